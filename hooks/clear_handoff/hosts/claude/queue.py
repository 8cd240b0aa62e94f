"""A command typed during a turn runs only when that ends. What was typed behind it shows only in the transcript."""

from __future__ import annotations

from collections.abc import Iterator

from ...events import Command, Session
from ...system import fields, jsonl

REACH = 4 * 1024 * 1024


def with_words_behind(session: Session, command: Command, just_dequeued: bool) -> Command:
    """The host leaves the text out of the row of a command that a mod may answer. Only the mod knows it was queued."""
    if session.by_agent or not command.name.clears:
        return command
    behind: list[str] = []
    for words in _queued(session.transcript):
        if _spells(command, words) or (just_dequeued and not words):
            return command._replace(behind=tuple(reversed(behind)))
        if words and not words.startswith("<task-notification>"):
            behind.append(words)
    return command


def _queued(transcript: str) -> Iterator[str]:
    """Newest first."""
    for line in jsonl.lines(transcript, REACH):
        if b'"enqueue"' in line[:100] and line.endswith(b"}"):
            yield fields.string(fields.parse(line), "content").strip()


def _spells(command: Command, words: str) -> bool:
    return words.startswith("/") and words.removesuffix(command.arguments).strip().endswith(command.name.value)
