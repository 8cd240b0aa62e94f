"""A run's state. It is kept under its conversation, and a note under its document says which that is."""

from __future__ import annotations

import time

from .. import files, state
from . import document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event
    from ..jsontext import Record

SETTINGS: Record = {  # carried from hop to hop
    "document": "",
    "request": "",  # the user's own, word for word
    "boundary": 0,
    "percent": 0.0,  # set while the window is a guess
    "turn_budget": 3,
    "max_hops": 25,
    "hop": 1,
}
SHAPE: Record = {
    **SETTINGS,
    "owner": "",
    "began": 0.0,
    "opened_with": "",  # the document's checksum when the hop began
    "checksum": "",  # the document at the last look, and its time
    "written": 0.0,
    "stale": 0.0,  # its time before the steer
    "had_room": False,  # the context has been below the boundary
    "steers": 0,
    "ignored": 0,  # requests since the last steer
    "told": False,  # the agent knows of the mode
    "ended": "",  # why
}


def settings_of(run: Record) -> Record:
    return {key: run[key] for key in SETTINGS}


def _name(conversation: str, ended: bool = False) -> str:
    return f"conversations/{conversation}/{'run-ended' if ended else 'run'}"


def armed_in(conversation: str) -> Record:
    return state.load(_name(conversation), SHAPE)


def last_in(conversation: str) -> Record:
    return armed_in(conversation) or state.load(_name(conversation, ended=True), SHAPE)


def current(event: Event) -> Record:
    """The run that acts on this event, or nothing. Another process that shares the conversation has none."""
    if event.subagent or not event.for_user:
        return {}
    run = armed_in(event.conversation)
    return run if run and run["owner"] == event.owner else {}


def save(event: Event, run: Record) -> None:
    state.save(_name(event.conversation), run)


def conversation_on(path: str) -> str:
    """The conversation that last ran on the document at `path`."""
    note = state.load(f"documents/{state.key(path)}", {"document": "", "conversation": ""})
    return str(note["conversation"]) if note.get("document") == path else ""


def begin(event: Event, settings: Record, had_room: bool = False) -> None:
    """Arm this conversation. The document's last conversation lets go."""
    path = settings["document"]
    if (before := conversation_on(path)) not in ("", event.conversation):
        end(before, "it went on in another conversation")
    checksum, written = document.look(path)
    hop = {"owner": event.owner, "began": time.time(), "opened_with": checksum, "checksum": checksum}
    save(event, {**SHAPE, **settings, **hop, "written": written, "had_room": had_room})
    state.save(f"documents/{state.key(path)}", {"document": path, "conversation": event.conversation})


def end(conversation: str, why: str) -> bool:
    """Disarm. The state is kept, so that the document can be resumed."""
    run = armed_in(conversation)
    if run:
        state.save(_name(conversation, ended=True), {**run, "ended": why})
        files.remove(state.path(f"{_name(conversation)}.json"))
    return bool(run)
