"""A run's state. It is kept under its conversation, and a note under its document says which that is."""

from __future__ import annotations

import time
from typing import NamedTuple

from ..core import codec, state
from ..core.records import RunSettings
from ..events import Session
from ..system.fields import Json
from . import document


class Progress(NamedTuple):
    """How the present hop stands."""

    owner: str = ""
    began: float = 0.0
    opened_with: str = ""  # the document's checksum when the hop began
    checksum: str = ""  # the document at the last look, and its time
    written: float = 0.0
    stale: float = 0.0  # its time before the steer
    had_room: bool = False  # the context has been below the boundary
    steers: int = 0
    ignored: int = 0  # steps since the last steer; -1 while that is still on its way
    told: bool = False  # the agent knows that this is a run
    ended: str = ""  # why


class Run(NamedTuple):
    settings: RunSettings
    progress: Progress


class _DocumentNote(NamedTuple):
    document: str = ""
    conversation: str = ""


def _decode(stored: Json) -> Run:
    return Run(codec.decode(RunSettings, stored), codec.decode(Progress, stored))


def armed_in(conversation: str) -> Run | None:
    return state.load_with(f"conversations/{conversation}/run", _decode)


def last_in(conversation: str) -> Run | None:
    return armed_in(conversation) or state.load_with(f"conversations/{conversation}/run-ended", _decode)


def current(session: Session) -> Run | None:
    """The run that acts here. Another process that shares the conversation has none."""
    if session.subagent or not session.for_user:
        return None
    run = armed_in(session.conversation)
    return run if run and run.progress.owner == session.owner else None


def save(session: Session, settings: RunSettings, progress: Progress) -> None:
    state.save(f"conversations/{session.conversation}/run", settings, progress)


def conversation_on(path: str) -> str:
    """The conversation that last ran on the document at `path`."""
    note = state.load(f"documents/{state.key(path)}", _DocumentNote)
    return note.conversation if note and note.document == path else ""


def begin(session: Session, settings: RunSettings, had_room: bool = False) -> None:
    """Arm this conversation. The document's last conversation lets go."""
    path = settings.document
    if (before := conversation_on(path)) not in ("", session.conversation):
        end(before, "it went on in another conversation")
    checksum, written = document.look(path)
    progress = Progress(session.owner, time.time(), checksum, checksum, written, had_room=had_room)
    save(session, settings, progress)
    state.save(f"documents/{state.key(path)}", _DocumentNote(path, session.conversation))


def end(conversation: str, why: str) -> None:
    """Disarm. The state is kept, so that the document can be resumed."""
    if run := armed_in(conversation):
        state.save(f"conversations/{conversation}/run-ended", run.settings, run.progress._replace(ended=why))
        state.forget(f"conversations/{conversation}/run")
