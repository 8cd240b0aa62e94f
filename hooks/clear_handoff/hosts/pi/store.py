"""pi's session files. One holds every conversation that a hop has branched from it."""

from __future__ import annotations

import os

from ...jsontext import child, children, loads, number, string
from ...transcripts import Entry, changed_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...event import Event
    from ...jsontext import Record

TOOL_OUTPUT = (b'"role":"toolResult"',)


def folder(*parts: str) -> str:
    return os.path.join(os.environ.get("PI_CODING_AGENT_DIR") or os.path.expanduser("~/.pi/agent"), *parts)


def transcripts(project: str, since: float) -> dict[str, str]:
    slug = project.lstrip("/\\").translate(dict.fromkeys(map(ord, "/\\:"), "-"))
    found = changed_in(os.environ.get("PI_CODING_AGENT_SESSION_DIR") or folder("sessions", f"--{slug}--"), since)
    return {name.rpartition("_")[2]: path for name, path in found.items() if _started_in(path) == project}


def _started_in(path: str) -> str:
    """Different projects can share a folder, so the first row decides."""
    with open(path, "rb") as file:
        try:
            return os.path.realpath(string(loads(file.readline(8192)), "cwd"))
        except ValueError:
            return ""


def entry(row: Record) -> Entry | None:
    at, message = string(row, "timestamp"), child(row, "message")
    blocks = children(message, "content")
    words = "\n".join(string(block, "text") for block in blocks if block.get("type") == "text")
    if message.get("role") == "assistant":
        touched = [string(child(each, "arguments"), "path") for each in blocks if each.get("name") in ("write", "edit")]
        return Entry("agent", at, words, touched, number(child(message, "usage"), "totalTokens"))
    is_typed = message.get("role") == "user" and not words.startswith("[clear-handoff")
    return Entry("user", at, words) if is_typed else None


def unfinished_work(event: Event) -> list[str]:
    return []  # pi has no task list and no background work
