"""What code records beside a handoff, so that the model need not."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.sentinel import Sentinel
from ..events import Session, Task
from ..hosts.table import HOSTS
from ..system import files, git
from ..system.text import one_line, plural

CHANGES_SHOWN = 40


def start_git(sentinel: Sentinel) -> str:
    """Git lists the changed files while the model writes, so that nobody waits for a large repository."""
    if not sentinel.record.worktree:
        return ""
    return git.start(sentinel.record.project, sentinel.file("changes"), "status", "--porcelain", "--branch")


def changed_files(sentinel: Sentinel, process: str, patience: float) -> list[str]:
    """What the `process` from `start_git` has found."""
    if not sentinel.record.worktree:
        return []
    finished = git.finish(process, patience)
    listing = files.read(sentinel.file("changes")).decode("utf-8", "replace").splitlines()
    files.remove(sentinel.file("changes"))
    if not (finished and listing):  # with --branch, a git that worked printed at least one line
        return ["Changed files: not recorded, git gave no answer in time"]
    changes = listing[1:]
    lines = [f"  {one_line(change, 200)}" for change in changes[:CHANGES_SHOWN]]
    if len(changes) > CHANGES_SHOWN:
        lines.append(f"  and {plural(len(changes) - CHANGES_SHOWN, 'other')}")
    return ["Changed files:" if changes else "Changed files: none", *lines]


def unfinished(session: Session, tasks: Sequence[Task] = ()) -> list[str]:
    return HOSTS[session.host].transcripts.unfinished_work(session, tasks) if session.host else []
