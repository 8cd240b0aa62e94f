"""A command typed during a turn runs only when that ends. What was typed behind it shows only in the transcript."""

from __future__ import annotations

from ... import jsontext
from ...transcripts import lines

REACH = 4 * 1024 * 1024


def typed_behind(transcript: str, command: str, arguments: str, just_dequeued: bool) -> list[str]:
    """The host leaves the text out of the row of a command that a mod may answer. Only the mod knows it was queued."""
    behind: list[str] = []
    for line in lines(transcript, REACH):
        if b'"enqueue"' in line[:100] and line.endswith(b"}"):
            words = jsontext.string(jsontext.loads(line), "content").strip()
            is_ours = words.startswith("/") and words.removesuffix(arguments).strip().endswith(command)
            if is_ours or (just_dequeued and not words):
                return behind[::-1]
            if words and not words.startswith("<task-notification>"):
                behind.append(words)
    return []
