"""Codex's transcripts, which lie in one tree for all projects."""

from __future__ import annotations

import os

from ... import jsontext
from ...jsontext import child, children, number, string
from ...transcripts import Entry, latest, lines
from . import HEAD_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...event import Event
    from ...jsontext import Record

TOOL_OUTPUT = (b'"type":"response_item"', b'"type":"CommandExecution"')
ROLES = {"UserMessage": "user", "AgentMessage": "agent"}
NEWEST_OPENED = 500
ID_LENGTH = 36


def folder(*parts: str) -> str:
    return os.path.join(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"), *parts)


def transcripts(project: str, since: float) -> dict[str, str]:
    paths = [os.path.join(day, name) for day, _, names in os.walk(folder("sessions")) for name in names]
    recent = latest([path for path in paths if path.endswith(".jsonl")], since, NEWEST_OPENED)
    return {path.removesuffix(".jsonl")[-ID_LENGTH:]: path for path in recent if _is_main_thread_of(project, path)}


def _is_main_thread_of(project: str, path: str) -> bool:
    """The first row runs to tens of kilobytes, and these fields come early in it."""
    with open(path, "rb") as file:
        head = file.readline(HEAD_BYTES)
    try:
        value = head.partition(b'"cwd":')[2].partition(b'",')[0].rstrip(b'"}\n')
        cwd = string(jsontext.loads(b'{"cwd":' + value + b'"}'), "cwd")
    except ValueError:
        return False
    return b'"subagent"' not in head and bool(cwd) and os.path.realpath(cwd) == project


def entry(row: Record) -> Entry | None:
    at, payload = string(row, "timestamp"), child(row, "payload")
    usage = child(payload, "usage") if row.get("type") == "token_usage_record" else {}
    if usage := usage or child(child(payload, "info"), "last_token_usage"):
        return Entry("agent", at, "", tokens=number(usage, "total_tokens"))
    item = child(payload, "item") if payload.get("type") == "item_completed" else {}
    if item.get("type") == "FileChange":
        return Entry("agent", at, "", list(child(item, "changes")))
    words = "\n".join(string(block, "text") for block in children(item, "content"))
    role = ROLES.get(string(item, "type"))
    return Entry(role, at, words) if role and not words.startswith("[clear-handoff") else None


def window(transcript: str) -> int:
    for line in lines(transcript, 1024 * 1024):
        digits = line.partition(b'"model_context_window":')[2][:12].partition(b",")[0].rstrip(b"}")
        if digits.isdigit():
            return int(digits)
    return 0


def unfinished_work(event: Event) -> list[str]:
    return []  # no hook is told of any
