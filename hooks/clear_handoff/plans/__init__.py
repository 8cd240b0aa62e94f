"""Plans on disk, in the files that planning-with-files uses."""

from __future__ import annotations

import os

from ..core import state
from ..events import Session
from ..system import git

PLAN, FINDINGS, PROGRESS = FILES = ("task_plan.md", "findings.md", "progress.md")
NAMED = ".planning"


def root(session: Session) -> str:
    return os.path.realpath(os.path.join(session.project, os.environ.get("PWF_PLAN_ROOT", "")))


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


def may_exist(session: Session, above_too: bool = False) -> bool:
    """A quick look, to spare projects without a plan the import of this package's modules."""
    if disabled() or session.subagent:
        return False
    if os.environ.get("PLAN_ID") or os.environ.get("PWF_PLAN_ROOT") or _holds_plans(session.project):
        return True
    had_one = os.path.exists(state.of_conversation(session.conversation, "plan.json"))
    return had_one or (above_too and bool(further_up(session.project)))
