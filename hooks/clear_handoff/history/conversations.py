"""Finding a project's earlier conversations."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..hosts.protocols import Entry
from ..hosts.table import HOSTS
from ..system import files
from ..system.jsonl import REACH
from .transcripts import Transcript

MOST_READ = 8
MOST_CONSIDERED = 40


class Conversation(NamedTuple):
    id: str
    transcript: Transcript


def latest(project: str, hosts: Iterable[str], since: float) -> list[Conversation]:
    """Those that may be the project's, newest first."""
    found = [
        Conversation(conversation, Transcript(host, path))
        for host in hosts
        for conversation, path in HOSTS[host].transcripts.find(project, since).items()
    ]
    return sorted(found, key=lambda each: files.modified(each.transcript.path), reverse=True)[:MOST_CONSIDERED]


def said(project: str, transcript: Transcript, since: float, reach: int = REACH) -> list[Entry]:
    """One conversation's entries after `since`, newest first. Projects can share a folder of transcripts."""
    entries = [entry for entry in transcript.since(since, reach) if entry.text or entry.files]
    is_here = any(not cwd or files.inside(cwd, project) for cwd in {entry.cwd for entry in entries})
    return entries if is_here else []


def gather(project: str, hosts: Iterable[str], since: float, counts: Callable[[Conversation], bool]) -> list[Entry]:
    """The entries of the conversations that count, newest first."""
    entries: list[Entry] = []
    read = 0
    for conversation in filter(counts, latest(project, hosts, since)):
        reach = REACH // (1 + 2 * read) ** 2  # older conversations get little of the room anyway
        if found := said(project, conversation.transcript, since, reach):
            entries += found
            read += 1
        if read == MOST_READ:
            break
    return sorted(entries, key=lambda entry: entry.at, reverse=True)
