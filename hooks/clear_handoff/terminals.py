"""What each terminal is doing. This outlives a clear, and goes when the terminal has exited."""

from __future__ import annotations

import os

from . import files, jsontext, owners, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Event, Result
    from .jsontext import Record

DRIVER = "CLEAR_HANDOFF_DRIVER"
SHAPE = {
    "host": "",
    "project": "",
    "attended": True,
    "driven": False,
    "window": 0,
    "compacts_at": 0,
    "conversation": "",
    "transcript": "",
    "previous": "",  # the conversation before this one
    "previous_transcript": "",
    "submitted": "",  # what a hook last made the host submit, where that comes back like a typed prompt
    "plan": "",  # a plan's id, or `plans.OFF`
}


def load(terminal: str) -> Record:
    return (state.load(f"terminals/{terminal}", SHAPE) if terminal else {}) or dict(SHAPE)


def update(event: Event, **fields: object) -> None:
    state.save(f"terminals/{event.terminal}", {**load(event.terminal), **fields})


def enter(event: Event, _: Result) -> None:
    """Note the conversation that has just started in this terminal."""
    if event.source == "startup":
        _forget_exited()
    before = load(event.terminal)
    if before["conversation"] != event.conversation:
        update(
            event,
            **{name: getattr(event, name) for name in ("host", "project", "attended", "driven", "transcript")},
            **{name: getattr(event, name) or before[name] for name in ("window", "compacts_at")},
            conversation=event.conversation,
            previous=before["conversation"],
            previous_transcript=before["transcript"],
        )


def notice_missed_start(event: Event, result: Result) -> None:
    """Some hosts clear without a word, or drop what is said at the start. Then the first prompt stands in."""
    if event.typed and load(event.terminal)["conversation"] != event.conversation:
        from . import transcripts

        event.source = "resume" if transcripts.has_reply(event.host, event.transcript) else "clear"
        enter(event, result)


def known() -> list[str]:
    return [name[:-5] for name in files.names(state.path("terminals")) if name.endswith(".json")]


def _forget_exited() -> None:
    for terminal in known():
        if terminal.count("-") == 1 and not owners.alive(terminal):  # other names are conversations, not processes
            state.forget(f"terminals/{terminal}")


def launcher_parent() -> str:
    """The owner name of the process that started launch.sh."""
    pid = os.environ.get("CLEAR_HANDOFF_PARENT", "")
    return owners.of(int(pid)) if pid.isdecimal() else ""


def find_driver(event: Event) -> None:
    """Make `clear-handoff run` the owner of the conversation that it started.

    A host that the agent starts from its shell inherits the variable too, so each hop's ticket is good for one.
    """
    ticket = state.safe_name(os.environ.get(DRIVER, ""))
    if not ticket:
        return
    unused, ours = state.path("tickets", ticket), state.path("tickets", f"{ticket}.{event.conversation}")
    files.move(unused, ours)
    if os.path.exists(ours):
        event.owner = jsontext.string(jsontext.loads(files.read(ours)), "owner")
        event.driven = event.wakes = True
        event.attended = event.clears = event.asks = False
