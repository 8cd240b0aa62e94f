"""What the features answer. A feature yields these, so a fault halfway does not take back what it has said."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple, TypeVar, Union

from .core.records import Hop
from .events import Session
from .system.fields import Json
from .system.text import width


class Context(NamedTuple):
    """For the model."""

    text: str


class Notice(NamedTuple):
    """For the user. Commands in it are named as in Claude Code, and each host respells them."""

    text: str


class Block(NamedTuple):
    """The turn goes on."""

    reason: str


class Deny(NamedTuple):
    """The tool call does not run."""

    reason: str


class Abort(NamedTuple):
    """End the turn."""

    then_submit: str = ""


class Submit(NamedTuple):
    """The first message of the new conversation."""

    text: str
    as_user: bool = False
    command: str = ""  # a slash command to run first
    sentinel_id: str = ""  # under which it can be had again


class Title(NamedTuple):
    """Of the conversation."""

    text: str


class Footer(NamedTuple):
    text: str
    wants_steps: bool


class Question(NamedTuple):
    """The command comes again, with the user's choice."""

    text: str
    choices: tuple[str, ...]


class Data(NamedTuple):
    """A verb's answer, for --json."""

    fields: Json


class Exit(NamedTuple):
    """A command's status. The highest counts."""

    status: int


class Arrived(NamedTuple):
    """For `dispatch`: a hop has come with this prompt."""

    hop: Hop


class Signal(Enum):
    ALLOW = auto()  # the tool call needs no permission
    ANSWERED = auto()  # the prompt goes no further
    END_TURN = auto()  # cleanly, with no further model request
    CLEAR = auto()  # and then send `Wake`
    HOPPING = auto()  # for `dispatch`: a hop waits for the clear
    NEEDS_MODEL = auto()  # for `dispatch`: the command goes on as a prompt


Reply = Union[Context, Notice, Block, Deny, Abort, Submit, Title, Footer, Question, Data, Exit, Arrived, Signal]
R = TypeVar("R", bound=Reply)


class Replies:
    """All that was answered to one event, in order."""

    def __init__(self, replies: Iterable[Reply] = ()) -> None:
        self.all = list(replies)

    def add(self, replies: Iterable[Reply]) -> None:
        """If `replies` ends in a fault, those before it are kept."""
        for reply in replies:
            self.all.append(reply)

    def __contains__(self, signal: Signal) -> bool:
        return signal in self.all

    def every(self, kind: type[R]) -> list[R]:
        return [reply for reply in self.all if isinstance(reply, kind)]

    def last(self, kind: type[R]) -> R | None:
        return next(reversed(self.every(kind)), None)

    @property
    def context(self) -> list[str]:
        return [each.text for each in self.every(Context)]

    @property
    def notices(self) -> list[str]:
        return [each.text for each in self.every(Notice)]

    @property
    def status(self) -> int:
        return max((each.status for each in self.every(Exit)), default=0)

    def room_left(self, session: Session) -> int:
        """For more context. A blank line goes between any two."""
        return session.can.room - sum(width(text) + 2 for text in self.context)
