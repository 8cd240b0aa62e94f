"""pi. It has no command hooks, so everything comes through the extension in hooks/pi.js."""

from __future__ import annotations

import os

from ... import terminals
from .. import bridge, read_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...event import Event
    from ...jsontext import Record

SPELLING = {"/clear": "/new"}
RESERVED_TOKENS = 16_384  # pi compacts this far below the window

write = bridge.write


def read_shell(event: Event) -> bool:
    return "PI_SESSION_ID" in os.environ


def read(event: Event, payload: Record) -> None:
    bridge.read(event, payload)
    event.project, event.owner, event.has_command_text = event.cwd, terminals.launcher_parent(), False
    event.compacts_at = max(event.window - RESERVED_TOKENS, 0)
    event.writes = [os.path.join(event.cwd, path) for path in event.writes]
    event.wakes = event.wakes and event.source in ("", "clear")
    if event.kind == "prompt":
        read_command(event, event.prompt)
