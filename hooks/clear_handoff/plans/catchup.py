"""Catch-up: what was said after the plan files were last written."""

from __future__ import annotations

import os
import re

from .. import files, model_text, recall, transcripts
from ..event import Event, Result
from ..handoffs import delivery
from ..text import plural
from . import FILES, NAMED, PLAN, digest, memory
from .places import ROOT_ID, Place

ROOM = 3800
SEARCHED = 1024 * 1024  # bytes of a transcript that we have no record of

_NAMED_PLAN = re.compile(rf"{re.escape(NAMED)}[\\/]+([\w.-]+)[\\/]+{re.escape(PLAN)}".encode())


def for_fresh(event: Event, result: Result, place: Place, room: int) -> str:
    """What to add to a conversation's first digest, in at most `room` characters."""
    arrival = delivery.arrival(event)
    if arrival["hop"] or room < 1000 or transcripts.has_reply(event.host, event.transcript):
        return ""
    text = build(event, result, place, [event.host], arrival["since"], min(ROOM, room - 400))
    return f"\n\n{text}" if text else ""


def build(event: Event, result: Result, place: Place, host_names: list[str], after: float = 0, room: int = ROOM) -> str:
    since = max(after, *(files.modified(os.path.join(place.folder, name)) for name in FILES))

    def counts(conversation: str, transcript: str) -> bool:
        return conversation != event.conversation and _worked_on(event, place, conversation, transcript)

    entries = recall.gather(event.project, host_names, since, counts)
    if not entries:
        return ""
    messages = plural(sum(bool(entry.text) for entry in entries), "message")
    result.notices.append(f"Catch-up: {messages} since the plan files were last written.")
    return digest.frame(f"{model_text.CATCH_UP}\n{recall.retell(event.project, entries, room)}")


def _worked_on(event: Event, place: Place, conversation: str, transcript: str) -> bool:
    if known := memory.of(conversation):
        # Another tool's headless run is given the plan too, but its prompts are not the user's words.
        return known["folder"] == place.folder and (known["attended"] or not (event.attended and event.host))
    return os.path.isfile(transcript) and place.id in _named_in(transcript)


def _named_in(transcript: str) -> set[str]:
    """The ids of the plans whose file is named near the transcript's end."""
    with open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - SEARCHED))
        tail = file.read()
    named = _NAMED_PLAN.findall(tail)
    ids = {each.decode() for each in named}
    return ids | {ROOT_ID} if tail.count(PLAN.encode()) > len(named) else ids
