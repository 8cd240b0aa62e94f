"""One package per host. A new host is a new package and a name in `NAMES`.

Hooks import the package itself, which translates payloads; its `store` and `setup` modules load only when needed.
"""

from __future__ import annotations

from ..text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from ..event import Event, Result
    from ..jsontext import Record
    from ..transcripts import Entry

    class Host(Protocol):
        SPELLING: dict[str, str]  # this host's names for the commands that notices mention

        def read(self, event: Event, payload: Record) -> None:
            """Fill in `event` from a hook's payload. An empty `event.kind` means that there is nothing to do."""

        def write(self, event: Event, result: Result) -> tuple[int, str]:
            """The hook's exit status and output."""

        def read_shell(self, event: Event) -> bool:
            """If this process runs in the agent's shell, fill in what the environment tells of `event`."""

    class Store(Protocol):
        TOOL_OUTPUT: Sequence[bytes]  # marks of rows that are not worth parsing

        def transcripts(self, project: str, since: float) -> dict[str, str]:
            """The transcript of each conversation that may be this project's and changed after `since`."""

        def entry(self, row: Record) -> Entry | None: ...

        def unfinished_work(self, event: Event) -> list[str]:
            """Lines for a handoff: open tasks, and what runs in the background."""

    class Setup(Protocol):
        def headless(self, arguments: Sequence[str]) -> list[str]:
            """The command that runs one prompt from standard input."""


NAMES = ("claude",)
COMMANDS = ("clear-handoff", "handoffs", "clearthen", "clear-then", "task-plan")


def load(name: str) -> Host:
    host: Host = __import__(f"{__name__}.{name}", fromlist=["read"])
    return host


def store(name: str) -> Store:
    module: Store = __import__(f"{__name__}.{name}.store", fromlist=["entry"])
    return module


def setup(name: str) -> Setup:
    module: Setup = __import__(f"{__name__}.{name}.setup", fromlist=["headless"])
    return module


def read_command(event: Event, line: str, sign: str = "/") -> None:
    """If `line` calls one of our commands, by its bare or its long name, put that in `event`."""
    word, *rest = line.split(None, 1) or [""]
    name = word.removeprefix(sign).removeprefix("clear-handoff:")
    if word.startswith(sign) and name in COMMANDS:
        event.command, event.arguments = name, "".join(rest).strip()


def spell(spelling: dict[str, str], notice: str) -> str:
    """`notice`, safe to print and with commands named as this host names them."""
    for usual, own in spelling.items():
        for end in "` ":
            notice = notice.replace(f"`{usual}{end}", f"`{own}{end}")
    return printable(notice)
