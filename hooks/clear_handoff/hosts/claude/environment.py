"""What Claude Code's environment tells its hooks, the mod's processes and the agent's shell."""

from __future__ import annotations

import os

from ...system import owners
from ..protocols import ShellMarks


def folder(*parts: str) -> str:
    return os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"), *parts)


def marks() -> ShellMarks:
    return ShellMarks(os.environ.get("CLAUDE_CODE_SESSION_ID", ""), owners.named_by("CLAUDE_PID"), _is_attended())


def _is_attended() -> bool:
    entry_point = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "")
    if entry_point == "sdk-cli":  # an older host that a newer one started inherits the variable below
        return False
    if stated := os.environ.get("CLAUDE_CODE_SESSION_ATTENDED"):
        return stated == "1"
    return not entry_point.startswith("sdk")


def project(cwd: str) -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR") or cwd


def has_mod() -> bool:
    """Whether the mod follows this host's turns. A host that was started from another's shell inherits the name."""
    return os.environ.get("CLEAR_HANDOFF_BRIDGE") == os.environ.get("CLAUDE_PID", "none")
