"""Gemini CLI's transcripts."""

from __future__ import annotations

import os

from ... import files
from ...jsontext import child, children, number, string
from ...transcripts import Entry, changed_in
from . import WRITING_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...event import Event
    from ...jsontext import Record

TOOL_OUTPUT = (b'{"$set"', b'"content":[{"functionResponse"')


def folder(*parts: str) -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini", *parts)


def transcripts(project: str, since: float) -> dict[str, str]:
    for name in files.names(folder("tmp")):
        root = os.fsdecode(files.read(folder("tmp", name, ".project_root"))).strip()
        if root and os.path.realpath(root) == project:
            return changed_in(folder("tmp", name, "chats"), since)
    return {}


def entry(row: Record) -> Entry | None:
    at = string(row, "timestamp")
    if row.get("type") == "gemini":
        calls = [child(call, "args") for call in children(row, "toolCalls") if call.get("name") in WRITING_TOOLS]
        touched = [string(given, "file_path") for given in calls]
        return Entry("agent", at, string(row, "content"), touched, number(child(row, "tokens"), "total"))
    sent, shown = (
        next((string(part, "text") for part in children(row, key)), "") for key in ("content", "displayContent")
    )
    # A hook's continuation is stored as the user's, but is displayed as the prompt that the user did type.
    is_typed = sent.startswith(shown.strip()) and not sent.startswith(("<session_context>", "[clear-handoff"))
    return Entry("user", at, sent) if row.get("type") == "user" and sent and is_typed else None


def unfinished_work(event: Event) -> list[str]:
    return []  # no hook is told of any
