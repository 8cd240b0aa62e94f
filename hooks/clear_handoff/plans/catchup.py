"""Catch-up: what was said after the plan files were last written."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from .. import model_text
from ..core import claims
from ..events import Session
from ..history import conversations, retelling, transcripts
from ..history.conversations import Conversation
from ..replies import Notice
from ..system.text import plural
from . import FILES, NAMED, PLAN, digest, memory
from .places import ROOT_ID, Place

ROOM = 3800
LEAST_ROOM = 1000
FRAME_ROOM = 400
SEARCHED = 1024 * 1024  # bytes of a transcript that we have no record of

_NAMED_PLAN = re.compile(rf"{re.escape(NAMED)}[\\/]+([\w.-]+)[\\/]+{re.escape(PLAN)}".encode())


class CatchUp(NamedTuple):
    text: str
    notice: Notice


def for_fresh(session: Session, place: Place, room: int) -> CatchUp | None:
    """What to add to a conversation's first digest, in at most `room` characters."""
    arrival = claims.arrival(session)
    if arrival.hop or room < LEAST_ROOM or transcripts.of(session).has_reply():
        return None
    return build(session, place, [session.host], arrival.since, min(ROOM, room - FRAME_ROOM))


def build(session: Session, place: Place, hosts: Iterable[str], after: float = 0, room: int = ROOM) -> CatchUp | None:
    since = max(after, *map(place.written, FILES))
    entries = conversations.gather(session.project, hosts, since, lambda each: _counts(session, place, each))
    if not entries:
        return None
    messages = plural(sum(bool(entry.text) for entry in entries), "message")
    text = digest.frame(f"{model_text.CATCH_UP}\n{retelling.retell(session.project, entries, room)}")
    return CatchUp(text, Notice(f"Catch-up: {messages} since the plan files were last written."))


def _counts(session: Session, place: Place, conversation: Conversation) -> bool:
    """Whether it is an earlier conversation about this plan."""
    if conversation.id == session.conversation:
        return False
    known = memory.of(conversation.id)
    if not known:
        return place.id in _named_in(conversation.transcript.path)
    in_a_terminal = session.attended and session.host
    if in_a_terminal and not known.attended:  # another tool's script is given the plan too, but is not the user
        return False
    return known.folder == place.folder


def _named_in(transcript: str) -> set[str]:
    """The ids of the plans whose file is named near the transcript's end."""
    if not os.path.isfile(transcript):
        return set()
    with open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - SEARCHED))
        tail = file.read()
    named = _NAMED_PLAN.findall(tail)
    ids = {each.decode() for each in named}
    return ids | {ROOT_ID} if tail.count(PLAN.encode()) > len(named) else ids
