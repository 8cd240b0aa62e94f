"""What reads the same from a command hook and from the mod."""

from __future__ import annotations

import os

from ...events import Calls
from ...system.fields import Json, string

WRITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")


def calls(cwd: str, uses: list[tuple[str, Json]], file_tools: tuple[str, ...] = WRITING_TOOLS) -> Calls:
    """`uses` has each call's tool and input."""
    writes = [os.path.join(cwd, string(given, "file_path")) for tool, given in uses if tool in file_tools]
    inputs = [string(given, key) for _, given in uses for key in ("file_path", "command")]
    return Calls(tuple(writes), " ".join(inputs))


def is_typed(payload: Json) -> bool:
    is_notification = "<task-notification>" in string(payload, "prompt")[:200]
    return not is_notification and payload.get("source") != "system"
