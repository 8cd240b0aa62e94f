"""What each terminal is doing. This outlives a clear, and goes when the terminal has exited."""

from __future__ import annotations

from typing import NamedTuple

from ..events import Session
from ..system import files, owners
from . import state


class Terminal(NamedTuple):
    host: str = ""
    project: str = ""
    attended: bool = True
    driven: bool = False
    window: int = 0
    compacts_at: int = 0
    conversation: str = ""
    transcript: str = ""
    previous: str = ""  # the conversation before this one
    previous_transcript: str = ""
    submitted: str = ""  # what a hook last made the host submit, where that comes back like a typed prompt
    plan: str = ""  # a plan's id, or `places.OFF`


class Left(NamedTuple):
    conversation: str
    transcript: str


def load(name: str) -> Terminal:
    stored = state.load(f"terminals/{name}", Terminal) if name else None
    return stored or Terminal()


def save(name: str, terminal: Terminal) -> None:
    state.save(f"terminals/{name}", terminal)


def enter(session: Session) -> None:
    """Note the conversation that has just started in this terminal."""
    state.folder("conversations", session.conversation)  # tells launch.sh that the start was not missed
    before = load(session.terminal)
    if before.conversation == session.conversation:
        return
    entered = before._replace(
        host=session.host,
        project=session.project,
        attended=session.attended,
        driven=session.driven,
        window=session.window or before.window,
        compacts_at=session.compacts_at or before.compacts_at,
        conversation=session.conversation,
        transcript=session.transcript,
        previous=before.conversation,
        previous_transcript=before.transcript,
    )
    save(session.terminal, entered)


def just_left(session: Session) -> Left:
    """The conversation before this one, whether or not this one has been entered yet."""
    terminal = load(session.terminal)
    if terminal.conversation == session.conversation:
        return Left(terminal.previous, terminal.previous_transcript)
    return Left(terminal.conversation, terminal.transcript)


def _names() -> list[str]:
    return [name.removesuffix(".json") for name in files.names(state.path("terminals")) if name.endswith(".json")]


def running() -> list[Terminal]:
    return [load(name) for name in _names() if owners.alive(name)]


def forget_exited() -> None:
    for name in _names():
        if name.count("-") == 1 and not owners.alive(name):  # other names are conversations, not processes
            state.forget(f"terminals/{name}")
