"""One package per host. A new host is a new package and a name in `NAMES`.

Hooks import the package itself, which translates payloads; its `store` and `setup` modules load only when needed.
"""

from __future__ import annotations

from .. import jsontext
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
        NEXT: str  # what the user does after installing

        def generate(self, bundle: str) -> None:
            """Add the files that this host alone needs."""

        def install(self, bundle: str, for_project: bool) -> list[Step]: ...

        def uninstall(self, bundle: str, for_project: bool, last: bool) -> list[Step]:
            """`last` is True when no other install uses the bundle."""

        def check(self, project: str) -> str:
            """How the plugin stands in this host, "" if it is not there. A Problem if its hooks will not run."""

        def headless(self, arguments: Sequence[str], document: str) -> list[str]:
            """The command that runs one prompt from standard input, and may write `document`."""


NAMES = ("claude", "codex", "gemini", "pi")
COMMANDS = ("clear-handoff", "handoffs", "clearthen", "clear-then", "task-plan")
PLUGIN = "clear-handoff@clear-handoff"


class Step:
    """One of the host's own commands. It may fail if that only means there was nothing to undo."""

    def __init__(self, *command: str, may_fail: bool = False, env: dict[str, str] | None = None) -> None:
        self.command, self.may_fail, self.env = command, may_fail, env or {}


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


def read_hook(event: Event, payload: Record) -> None:
    """The fields on which the hosts with command hooks agree."""
    event.name = jsontext.string(payload, "hook_event_name")
    event.conversation = jsontext.string(payload, "session_id") or event.conversation
    event.transcript, event.cwd = jsontext.string(payload, "transcript_path"), jsontext.string(payload, "cwd")
    event.source = jsontext.string(payload, "source") if event.kind in ("start", "wake") else ""
    event.prompt, event.reply = jsontext.string(payload, "prompt"), jsontext.string(payload, "last_assistant_message")
    event.plan_mode = payload.get("permission_mode") == "plan"
    event.subagent = bool(payload.get("agent_id"))


def write_hook(event: Event, result: Result, **specific: object) -> Record:
    """Their common output, with the host's own `specific` fields where those are set."""
    notice = "\n".join(result.notices)
    output: Record = {"systemMessage": notice} if notice and not result.answered else {}
    if result.answered or result.block:
        output.update(decision="block", reason=result.block or notice)
    else:
        specific["additionalContext"] = "\n\n".join(result.context)
    if event.name == "PermissionRequest":
        specific = {"decision": result.allow and {"behavior": "allow"}}
    if specific := {key: value for key, value in specific.items() if value}:
        output["hookSpecificOutput"] = {"hookEventName": event.name, **specific}
    return output


def spell(spelling: dict[str, str], notice: str) -> str:
    """`notice`, safe to print and with commands named as this host names them."""
    for usual, own in spelling.items():
        for end in "` ":
            notice = notice.replace(f"`{usual}{end}", f"`{own}{end}")
    return printable(notice)
