"""After tool calls: one reminder to update progress.md, and a note of the plan as the agent itself saw or left it."""

from __future__ import annotations

import os
from collections.abc import Iterator

from .. import model_text
from ..core import state
from ..events import Calls, Session
from ..replies import Context, Notice
from ..system import files
from . import FILES, PLAN, PROGRESS, choice, gate, memory, tracking
from .places import Place

SEVERAL = 3
SEEN = "plan-seen"
REMINDED = "reminded"  # while this file exists, launch.sh starts no Python for a write that names no plan file


def on_tools(session: Session, calls: Calls) -> Iterator[Context | Notice]:
    """These hooks run side by side in the background, so they leave the conversation's memory to the others."""
    known = memory.of(session.conversation)
    names_plan_file = PLAN in calls.inputs or PROGRESS in calls.inputs
    writes = 0 if _was_reminded(session) else sum(os.path.basename(path) not in FILES for path in calls.writes)
    place = choice.choose(session, known.id) if known and (names_plan_file or writes) else None
    if not (known and place):
        return
    if PROGRESS in calls.inputs:
        reset_if_heeded(session, place)
    if PLAN in calls.inputs:
        files.write(_file(session, SEEN), place.checksum)
        yield from tracking.follow(session, place, gate.is_on(place))
    is_finished = known.read and not known.anchor
    if writes and not is_finished:
        yield from _count(session, place, writes)


def take_seen(session: Session) -> str:
    """The plan's checksum when the agent last touched it, if it has since this was last asked."""
    seen = files.read(_file(session, SEEN)).decode()
    files.remove(_file(session, SEEN))
    return seen


def _was_reminded(session: Session) -> bool:
    return os.path.exists(_file(session, REMINDED))


def reset_if_heeded(session: Session, place: Place) -> None:
    """Writes count again once progress.md has changed."""
    if files.read(_file(session, REMINDED)).decode() not in ("", _tally_name(place)):
        files.remove(_file(session, REMINDED))


def _tally_name(place: Place) -> str:
    return f"writes-{place.written(PROGRESS)}"


def _count(session: Session, place: Place, writes: int) -> Iterator[Context]:
    tally = _tally_name(place)
    files.append(_file(session, tally), "." * writes)
    if os.path.getsize(_file(session, tally)) >= SEVERAL and files.create(_file(session, REMINDED), tally):
        progress = os.path.relpath(os.path.join(place.folder, PROGRESS), session.project)
        yield Context(model_text.UPDATE_PROGRESS.format(path=progress))


def _file(session: Session, name: str) -> str:
    return state.of_conversation(session.conversation, name)
