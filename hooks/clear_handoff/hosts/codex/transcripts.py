"""Codex's transcripts, which lie in one tree for all projects."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ...events import Session, Task
from ...system import fields, files, jsonl
from ...system.fields import Json, child, children, number, string
from ..protocols import Entry, Role

TOOL_OUTPUT = [b'"type":"response_item"', b'"type":"CommandExecution"']
ROLES = {"UserMessage": Role.USER, "AgentMessage": Role.AGENT}
HEAD_BYTES = 4096  # the first row runs to tens of kilobytes, and says early on who started it, and where
NEWEST_OPENED = 500
ID_LENGTH = 36


def folder(*parts: str) -> str:
    return os.path.join(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"), *parts)


def find(project: str, since: float) -> dict[str, str]:
    paths = [os.path.join(day, name) for day, _, names in os.walk(folder("sessions")) for name in names]
    recent = files.latest([path for path in paths if path.endswith(".jsonl")], since, NEWEST_OPENED)
    return {path.removesuffix(".jsonl")[-ID_LENGTH:]: path for path in recent if _is_main_thread_of(project, path)}


def _head(transcript: str) -> bytes:
    with open(transcript, "rb") as file:
        return file.readline(HEAD_BYTES)


def is_headless(transcript: str) -> bool:
    return os.path.isfile(transcript) and b'"source":"exec"' in _head(transcript)


def _is_main_thread_of(project: str, transcript: str) -> bool:
    head = _head(transcript)
    value = head.partition(b'"cwd":')[2].partition(b'",')[0].rstrip(b'"}\n')
    try:
        cwd = string(fields.parse(b'{"cwd":' + value + b'"}'), "cwd")
    except ValueError:
        return False
    return b'"subagent"' not in head and bool(cwd) and os.path.realpath(cwd) == project


def entry(row: Json) -> Entry | None:
    at, payload = string(row, "timestamp"), child(row, "payload")
    if usage := _usage(row):
        return Entry(Role.AGENT, at, "", tokens=number(usage, "total_tokens"))
    if payload.get("type") != "item_completed":
        return None
    item = child(payload, "item")
    if item.get("type") == "FileChange":
        return Entry(Role.AGENT, at, "", tuple(child(item, "changes")))
    words = "\n".join(string(block, "text") for block in children(item, "content"))
    role = ROLES.get(string(item, "type"))
    return Entry(role, at, words) if role and not words.startswith("[clear-handoff") else None


def _usage(row: Json) -> Json:
    payload = child(row, "payload")
    if row.get("type") == "token_usage_record":
        return child(payload, "usage")
    return child(child(payload, "info"), "last_token_usage")


def window(transcript: str) -> int:
    for line in jsonl.lines(transcript, 1024 * 1024):
        digits = line.partition(b'"model_context_window":')[2][:12].partition(b",")[0].rstrip(b"}")
        if digits.isdigit():
            return int(digits)
    return 0


def unfinished_work(session: Session, tasks: Sequence[Task]) -> list[str]:
    return []  # no hook is told of any
