"""Gemini CLI's transcripts."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ...events import Session, Task
from ...system import files, jsonl
from ...system.fields import Json, child, children, number, string
from ..protocols import Entry, Role

TOOL_OUTPUT = [b'{"$set"', b'"content":[{"functionResponse"']
WRITING_TOOLS = ("write_file", "replace")


def folder(*parts: str) -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini", *parts)


def find(project: str, since: float) -> dict[str, str]:
    for name in files.names(folder("tmp")):
        root = os.fsdecode(files.read(folder("tmp", name, ".project_root"))).strip()
        if root and os.path.realpath(root) == project:
            return jsonl.changed_in(folder("tmp", name, "chats"), since)
    return {}


def entry(row: Json) -> Entry | None:
    at = string(row, "timestamp")
    if row.get("type") == "gemini":
        writes = [child(call, "args") for call in children(row, "toolCalls") if call.get("name") in WRITING_TOOLS]
        written = tuple(string(given, "file_path") for given in writes)
        return Entry(Role.AGENT, at, string(row, "content"), written, number(child(row, "tokens"), "total"))
    sent, shown = _first_text(row, "content"), _first_text(row, "displayContent")
    if row.get("type") != "user" or not sent or sent.startswith(("<session_context>", "[clear-handoff")):
        return None
    # A hook's continuation is stored as the user's, but is displayed as the prompt that the user did type.
    return Entry(Role.USER, at, sent) if sent.startswith(shown.strip()) else None


def _first_text(row: Json, key: str) -> str:
    return next((string(part, "text") for part in children(row, key)), "")


def unfinished_work(session: Session, tasks: Sequence[Task]) -> list[str]:
    return []  # no hook is told of any
