"""Hops, which clear and go on, and runs, which hop at a token boundary."""

from __future__ import annotations

import os

from .. import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result


def request_path(event: Event) -> str:
    return os.path.join(event.project, ".tmp", f".clearthen-{event.conversation}")


def may_exist(event: Event, result: Result) -> bool:
    """A quick look, to spare the frequent events the import of this package's modules."""
    if event.kind not in ("start", "prompt", "tools", "permit") or result.arrived or event.plan_mode:
        return True
    conversations = [event.conversation]
    if event.source in ("clear", "fork"):
        from .. import terminals

        conversations.append(terminals.load(event.terminal)["previous"])
    paths = [request_path(event), *(state.path("conversations", each, "run.json") for each in conversations)]
    return any(map(os.path.exists, paths))
