"""What was said, short and with credentials masked. Catch-up and `recover` share it."""

from __future__ import annotations

import os
import time

from ..hosts.protocols import Entry, Role
from ..system import git
from ..system.text import width
from .masking import mask

FILES_NAMED = 15
LONGEST_READ = 10_000  # characters at each end of a message
SHORTEST_TOLD = 80


def shorten(text: str, limit: int) -> str:
    """Masked first, because half a credential is no longer recognised. The middle is what goes."""
    if len(text) > 2 * LONGEST_READ:
        text = f"{text[:LONGEST_READ]}\n{text[-LONGEST_READ:]}"
    text = mask(text.strip())
    return text if len(text) <= limit else f"{text[: limit * 2 // 3]} […] {text[-limit // 3 :]}"


def retell(project: str, entries: list[Entry], room: int) -> str:
    """`entries`, which come newest first, in their order and in about `room` characters."""
    closing = _files_touched(project, entries, room // 10) + _diff_stat(project, room // 8)
    left = room - sum(map(width, closing))
    told: dict[int, str] = {}
    for role, longest in ((Role.USER, room // 2), (Role.AGENT, room // 6)):  # in the order of their claims
        for index, entry in enumerate(entries):
            if entry.role is role and left > SHORTEST_TOLD and entry.text.strip():
                told[index] = f"{role.value}: {shorten(entry.text, min(longest, left - 20))}"
                left -= width(told[index]) + 1
    return "\n".join([told[index] for index in sorted(told, reverse=True)] + closing)


def _files_touched(project: str, entries: list[Entry], room: int) -> list[str]:
    touched = list(dict.fromkeys(path for entry in entries for path in entry.files if path))[:FILES_NAMED]
    names = ", ".join(path.removeprefix(os.path.join(project, "")) for path in touched)
    return [f"Files touched: {shorten(names, room)}"] if names else []


def _diff_stat(project: str, room: int) -> list[str]:
    if not git.worktree(project):
        return []
    against = ["HEAD"] if git.position(project).commit else []
    patience = max(git.PATIENCE - time.process_time(), git.PATIENCE / 3)  # less, if reading has taken long already
    lines = git.output(project, "diff", "--stat=80", "--no-color", *against, patience=patience).splitlines()
    shown = lines[:-1][: room // 80] + lines[-1:]
    return ["git diff --stat:", *shown] if shown else []
