"""The messages of our own JavaScript bridges, which already speak in `Event` and `Result`."""

from __future__ import annotations

from .. import jsontext
from ..text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record

TEXTS = ("transcript", "cwd", "source", "prompt", "request", "command", "arguments", "answer", "inputs", "reply")
NUMBERS = ("tokens", "window", "compacts_at")
FLAGS = ("attended", "typed", "busy", "by_agent", "subagent", "interrupted")
LISTS = ("writes", "attachments")


def read(event: Event, payload: Record) -> None:
    for names, kind in ((TEXTS, str), (NUMBERS, int), (FLAGS, bool)):
        vars(event).update({name: payload[name] for name in names if isinstance(payload.get(name), kind)})
    for name in LISTS:
        if isinstance(items := payload.get(name), list):
            setattr(event, name, [item for item in items if isinstance(item, str)])
    event.name, event.conversation = "bridge", jsontext.string(payload, "session_id")
    event.has_tool = event.aborts = True
    event.clears = event.wakes = event.asks = event.attended


def write(event: Event, result: Result) -> tuple[int, str]:
    result.footer, result.question = printable(result.footer), printable(result.question)
    return 0, jsontext.dumps(vars(result))
