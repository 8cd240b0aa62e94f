"""What a host's package provides: its hooks, its transcripts and its set-up, each a module."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from ..events import Event, Session, Task
from ..replies import Replies
from ..system.fields import Json


class Kind(Enum):
    """What launch.sh is called for."""

    HELLO = "hello"
    START = "start"
    PROMPT = "prompt"
    COMMAND = "command"
    PERMIT = "permit"
    WROTE = "wrote"
    TOOLS = "tools"
    STEP = "step"
    LOOKOUT = "lookout"
    SENDING = "sending"
    STOP = "stop"
    IDLE = "idle"
    OVERTAKEN = "overtaken"
    WAKE = "wake"
    FAILED = "failed"
    CROWDED = "crowded"
    REFRESH = "refresh"


class HookCall(NamedTuple):
    kind: Kind
    payload: Json
    part: int = 1


class Output(NamedTuple):
    text: str = ""
    status: int = 0


class ShellMarks(NamedTuple):
    """What a host leaves in the environment of its agent's shell."""

    conversation: str = ""
    owner: str = ""
    attended: bool = True
    subagent: bool = False


class Hooks(Protocol):
    SPELLING: dict[str, str]  # this host's names for the commands that notices mention

    def read(self, call: HookCall) -> Event | None:
        """None if the features need not hear of it."""

    def write(self, call: HookCall, event: Event | None, replies: Replies) -> Output: ...

    def read_shell(self) -> ShellMarks | None:
        """None unless this process runs in the shell of this host's agent."""


class Role(Enum):
    USER = "User"
    AGENT = "Agent"


class Entry(NamedTuple):
    """One thing that the user or the agent said or did."""

    role: Role
    at: str  # ISO 8601, in UTC
    text: str
    files: tuple[str, ...] = ()  # written
    tokens: int = 0
    cwd: str = ""


class Transcripts(Protocol):
    TOOL_OUTPUT: list[bytes]  # marks of rows that are not worth parsing

    def find(self, project: str, since: float) -> dict[str, str]:
        """The transcript of each conversation that may be this project's and has changed `since`."""

    def entry(self, row: Json) -> Entry | None: ...

    def unfinished_work(self, session: Session, tasks: Sequence[Task]) -> list[str]:
        """Lines for a handoff: open tasks, and what runs in the background."""


class HostCommand(NamedTuple):
    """A call of the host's own program."""

    words: list[str]
    may_fail: bool = False  # if that only means there was nothing to undo
    env: tuple[tuple[str, str], ...] = ()
    cwd: str | None = None


class Setup(Protocol):
    NEXT: str  # what the user does after installing

    def generate(self, bundle: str) -> None:
        """Add the files that this host alone needs."""

    def install(self, bundle: str, for_project: bool) -> list[HostCommand]: ...

    def update(self, bundle: str, project: str) -> list[HostCommand]:
        """Have it take the newest copy from wherever it was installed from."""

    def uninstall(self, bundle: str, for_project: bool, last: bool) -> list[HostCommand]:
        """`last` is True when no other install uses the bundle."""

    def copies(self, project: str) -> list[str]:
        """The folders from which it runs the plugin."""

    def check(self, project: str) -> str:
        """How the plugin stands in this host, "" if it is not there. A Problem if its hooks will not run."""

    def headless(self, arguments: Sequence[str], document: str) -> list[str]:
        """The command that runs one prompt from standard input, and may write `document`."""


class Host(NamedTuple):
    hooks: Hooks
    transcripts: Transcripts
    setup: Setup
