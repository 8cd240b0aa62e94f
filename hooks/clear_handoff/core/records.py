"""What a sentinel stores. The annotations are read at run time, so they are spelled as Python 3.9 can."""

from enum import Enum
from typing import NamedTuple, Optional


class Asker(Enum):
    """Who asked for a hop."""

    USER = "user"  # with /clearthen
    AGENT = "agent"
    HANDOFF = "handoff"  # the user, with /clear-handoff --go


class RunSettings(NamedTuple):
    """What a run carries from hop to hop."""

    document: str = ""
    request: str = ""  # the user's own, word for word
    boundary: int = 0
    percent: float = 0.0  # set while the window is a guess
    turn_budget: int = 3
    max_hops: int = 25
    hop: int = 1


class Hop(NamedTuple):
    """The next conversation starts by itself."""

    by: Asker
    run: Optional[RunSettings] = None
    is_command: bool = False  # the prompt is a slash command
    notes: tuple[str, ...] = ()  # for the user, after the clear
    prompt: str = ""  # the agent's, until its turn ends
    file: str = ""  # the file that the agent's prompt names
    streak: int = 0  # how many the agent has made, with this one, since the user last typed


class Draft(NamedTuple):
    """The model is still writing the handoff."""

    git: str = ""  # the process that lists the changed files meanwhile
    as_reply: bool = False  # it cannot write a file, so its reply is the handoff
    overtaken: bool = False  # the user has typed something else since
    twice: bool = False  # it has been asked a second time


class SentinelRecord(NamedTuple):
    project: str
    worktree: str = ""
    path: str = ""  # the handoff; "" for a hop's prompt, which exists only as the sentinel's copy
    title: str = ""
    made_in: str = ""  # a conversation
    attended: bool = True
    armed: float = 0.0  # when
    first_armed: float = 0.0  # set once it has been loaded again
    branch: str = ""
    commit: str = ""
    facts: tuple[str, ...] = ()
    hop: Optional[Hop] = None
    draft: Optional[Draft] = None
