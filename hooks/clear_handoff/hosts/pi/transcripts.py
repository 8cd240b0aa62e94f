"""pi's session files. One holds every conversation that a hop has branched from it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ...events import Session, Task
from ...system import fields, jsonl
from ...system.fields import Json, child, children, number, string
from ..protocols import Entry, Role

TOOL_OUTPUT = [b'"role":"toolResult"']
WRITING_TOOLS = ("write", "edit")


def folder(*parts: str) -> str:
    return os.path.join(os.environ.get("PI_CODING_AGENT_DIR") or os.path.expanduser("~/.pi/agent"), *parts)


def find(project: str, since: float) -> dict[str, str]:
    slug = project.lstrip("/\\").translate(dict.fromkeys(map(ord, "/\\:"), "-"))
    found = jsonl.changed_in(os.environ.get("PI_CODING_AGENT_SESSION_DIR") or folder("sessions", f"--{slug}--"), since)
    return {name.rpartition("_")[2]: path for name, path in found.items() if _started_in(path) == project}


def _started_in(path: str) -> str:
    """Different projects can share a folder, so the first row decides."""
    with open(path, "rb") as file:
        try:
            return os.path.realpath(string(fields.parse(file.readline(8192)), "cwd"))
        except ValueError:
            return ""


def entry(row: Json) -> Entry | None:
    at, message = string(row, "timestamp"), child(row, "message")
    blocks = children(message, "content")
    words = "\n".join(string(block, "text") for block in blocks if block.get("type") == "text")
    if message.get("role") == "assistant":
        writes = [child(block, "arguments") for block in blocks if block.get("name") in WRITING_TOOLS]
        written = tuple(string(given, "path") for given in writes)
        return Entry(Role.AGENT, at, words, written, number(child(message, "usage"), "totalTokens"))
    is_typed = message.get("role") == "user" and not words.startswith("[clear-handoff")
    return Entry(Role.USER, at, words) if is_typed else None


def unfinished_work(session: Session, tasks: Sequence[Task]) -> list[str]:
    return []  # pi has no task list and no background work
