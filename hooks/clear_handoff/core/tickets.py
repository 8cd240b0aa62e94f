"""How a hook learns that `clear-handoff run` started its host.

A host that the agent starts from its shell inherits the variable too, so each ticket is good for one conversation.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..system import fields, files
from . import state

VARIABLE = "CLEAR_HANDOFF_DRIVER"


@contextmanager
def issued(driver: str) -> Iterator[str]:
    ticket = f"{driver}-{time.time_ns()}"
    files.write(os.path.join(state.folder("tickets"), ticket), json.dumps({"owner": driver}))
    try:
        yield ticket
    finally:
        for name in files.names(state.path("tickets")):
            if name.startswith(ticket):
                files.remove(state.path("tickets", name))


def driver_of(conversation: str) -> str:
    """The owner name of the driver that started this conversation, or ""."""
    ticket = state.safe_name(os.environ.get(VARIABLE, ""))
    if not ticket:
        return ""
    punched = state.path("tickets", f"{ticket}.{conversation}")
    files.move(state.path("tickets", ticket), punched)
    return fields.string(fields.parse(files.read(punched)), "owner") if os.path.exists(punched) else ""
