"""The messages of our own JavaScript bridges, which already speak in `Event` and `Result`."""

from __future__ import annotations

from .. import jsontext, model_text
from ..text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record

FIELDS = (
    *("transcript", "cwd", "source", "prompt", "command", "arguments", "answer", "inputs", "reply"),
    *("writes", "busy", "by_agent", "subagent", "interrupted", "tokens", "window", "compacts_at"),
)


def read(event: Event, payload: Record) -> None:
    for name in FIELDS:
        if isinstance(payload.get(name), list if name == "writes" else type(getattr(event, name))):
            setattr(event, name, payload[name])
    event.conversation = jsontext.string(payload, "session_id")
    event.has_tool = event.aborts = True
    event.clears = event.wakes = event.asks = event.attended


def write(event: Event, result: Result) -> tuple[int, str]:
    result.footer, result.question = printable(result.footer), printable(result.question)
    return 0, jsontext.dumps({**vars(result), **({"tool": model_text.TOOL} if event.kind == "hello" else {})})
