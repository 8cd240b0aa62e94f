"""The hop that a conversation has asked for, while it waits for the clear."""

from __future__ import annotations

from typing import NamedTuple

from ..core import claims, live
from ..core.records import Hop
from ..core.sentinel import Sentinel, State
from ..events import Session


class Pending(NamedTuple):
    sentinel: Sentinel
    hop: Hop


def find(session: Session) -> Pending | None:
    """Only one that the next conversation in this terminal would get."""
    for each in live.waiting(session.project):
        was_asked_here = each.record.made_in == session.conversation and each.state is not State.CLAIMED
        if each.hop and was_asked_here and not each.is_expired and claims.may_take(session, each):
            return Pending(each, each.hop)
    return None


def stage(session: Session, first_state: State, text: str, hop: Hop) -> Pending:
    """The latest hop wins, and takes over what the user typed while the one before it waited."""
    earlier = find(session)
    sentinel = live.create(session, first_state, text, path="", hop=hop)
    if earlier and (later := earlier.sentinel.later()):
        sentinel.add_later(later)
    live.supersede_others(sentinel)
    return Pending(sentinel, hop)
