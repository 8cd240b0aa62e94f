"""Hops, which clear and go on, and runs, which hop at a token boundary. A hop is a kind of handoff."""

from __future__ import annotations

import os

from ..core import state
from ..events import Session


def may_be_armed(session: Session) -> bool:
    """A quick look, to spare the frequent events the import of this package's modules."""
    return os.path.exists(state.of_conversation(session.conversation, "run.json"))
