"""Which fresh conversation gets which sentinel, and what each conversation has been given."""

from __future__ import annotations

import os
from typing import NamedTuple

from .. import Problem
from ..events import Session
from ..system import owners
from . import live, state, terminals
from .sentinel import Sentinel, State


class Arrival(NamedTuple):
    """What a conversation has been given."""

    since: float = 0.0  # when the latest of it was written
    hop: bool = False
    holds: tuple[str, ...] = ()  # receipts of the sentinels whose text is in the conversation
    streak: int = 0  # of the hop that brought it

    def has(self, sentinel: Sentinel) -> bool:
        return _receipt(sentinel) in self.holds


def _receipt(sentinel: Sentinel) -> str:
    return f"{sentinel.id}@{sentinel.record.armed}"  # loading a handoff again makes it another delivery


def arrival(session: Session) -> Arrival:
    return state.load(f"conversations/{session.conversation}/arrival", Arrival) or Arrival()


def note_arrival(session: Session, sentinel: Sentinel, sent: bool) -> None:
    holds = arrival(session).holds
    if sent:
        holds += (_receipt(sentinel),)
    noted = Arrival(sentinel.record.armed, sentinel.hop is not None, holds, sentinel.hop.streak if sentinel.hop else 0)
    state.save(f"conversations/{session.conversation}/arrival", noted)


def is_own(session: Session, sentinel: Sentinel) -> bool:
    return bool(session.owner) and sentinel.owner == session.owner


def is_anothers(session: Session, sentinel: Sentinel) -> bool:
    """Whether it is kept for another terminal that still runs."""
    return not is_own(session, sentinel) and owners.alive(sentinel.owner)


def has_claimed(session: Session, sentinel: Sentinel) -> bool:
    return sentinel.state is State.CLAIMED and sentinel.conversation == session.conversation


def may_take(session: Session, sentinel: Sentinel) -> bool:
    if is_own(session, sentinel):
        return True
    if sentinel.record.attended and not session.attended:  # a script takes nothing that a person left
        return False
    return not owners.alive(sentinel.owner)


def claim(session: Session, only_hops: bool = False) -> Sentinel | None:
    """The sentinel that this fresh conversation gets. Its hooks may race one another, and other conversations."""
    while True:
        written = [each for each in live.of(session.project) if each.is_written]
        if only_hops:
            written = [each for each in written if each.hop]
        if claimed := next((each for each in written if has_claimed(session, each)), None):
            return claimed
        choice = _choose(session, [each for each in written if not each.is_expired and may_take(session, each)])
        if not choice or arrival(session).hop:  # a hop that has come and gone leaves other handoffs waiting
            return None
        _check_readable(choice)
        if choice.become(State.CLAIMED, session.owner or owners.of(os.getpid()), session.conversation):
            return choice


def _check_readable(sentinel: Sentinel) -> None:
    try:
        sentinel.text()
    except Problem as problem:
        remedy = f"`/handoffs load {sentinel.id}` tries again, and restores a file that is gone."
        raise Problem(f"The handoff was not loaded: {problem} It stays armed: {remedy}") from None


def _choose(session: Session, candidates: list[Sentinel]) -> Sentinel | None:
    if len(candidates) < 2:
        return next(iter(candidates), None)
    if not session.owner:  # any of them could be this terminal's
        hops = [each for each in candidates if each.hop]
        return hops[0] if len(hops) == 1 else None
    just_left = terminals.just_left(session).conversation

    def rank(each: Sentinel) -> tuple[bool, bool, float]:
        from_here = is_own(session, each) or (just_left != "" and each.record.made_in == just_left)
        return from_here, each.hop is not None, each.record.armed

    return max(candidates, key=rank)
