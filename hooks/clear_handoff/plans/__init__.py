"""Plans on disk, in the files that planning-with-files uses."""

from __future__ import annotations

import os

from .. import git, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event

PLAN, FINDINGS, PROGRESS = FILES = ("task_plan.md", "findings.md", "progress.md")
NAMED = ".planning"
LEDGER_EVENTS = ("progress", "phase_complete", "error", "gate_block", "attest", "note")


def root(event: Event) -> str:
    return os.path.realpath(os.path.join(event.project, os.environ.get("PWF_PLAN_ROOT", "")))


def _holds_plans(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, PLAN)) or os.path.isdir(os.path.join(folder, NAMED))


def further_up(project: str) -> list[str]:
    """The folders above the project, in its git worktree, that may hold a plan."""
    top, folder, found = git.worktree(project), project, []
    while top and folder != top:
        folder = os.path.dirname(folder)
        if _holds_plans(folder):
            found.append(folder)
    return found


def disabled() -> bool:
    return os.environ.get("PLANNING_DISABLED") == "1"


def may_exist(event: Event) -> bool:
    """A quick look, to spare projects without a plan the import of this package's modules."""
    if disabled() or event.subagent:
        return False
    named = os.environ.get("PLAN_ID") or os.environ.get("PWF_PLAN_ROOT")
    had_one = event.kind in ("stop", "finish") and os.path.exists(
        state.path("conversations", event.conversation, "plan.json")
    )
    return bool(named or had_one or _holds_plans(event.project) or (event.fresh and further_up(event.project)))
