"""The completion gate, which keeps the agent going while a phase is in progress."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from .. import model_text
from ..core import state
from ..events import Session, Stop
from ..replies import Block, Notice
from ..system import owners
from ..system.text import one_line, plural
from . import FINDINGS, PLAN, PROGRESS, ledger, memory, root, tracking
from .memory import Memory
from .places import GATE, Place

CAP = 20


class Keeper(NamedTuple):
    """Who turned the gate on. It is kept outside the project, so that a clone cannot bring it."""

    folder: str = ""
    owner: str = ""
    attended: bool = True


def _keeper(place: Place) -> Keeper:
    return place.load("gate", Keeper())


def turn_on(session: Session, place: Place) -> None:
    owner = session.terminal or owners.of(os.getpid())  # from the user's shell: the next terminal takes it over
    state.save(place.record_name("gate"), Keeper(place.folder, owner, session.attended))


def turn_off(place: Place) -> None:
    state.forget(place.record_name("gate"))


def is_on(place: Place) -> bool:
    return bool(_keeper(place).owner) and GATE in place.modes()


def take_over(session: Session, place: Place) -> Iterator[Notice]:
    """A gate outlives a crash: it passes to the next terminal, but never from a terminal to a stranger's script."""
    keeper = _keeper(place)
    if keeper.owner == session.terminal or (keeper.attended and not session.for_user):
        return
    if is_on(place) and not owners.alive(keeper.owner):
        state.save(place.record_name("gate"), keeper._replace(owner=session.terminal))
        yield Notice("This plan is gated: the agent goes on while a phase is in progress.")


def on_stop(event: Stop, goes_on: bool, hops: bool) -> Iterator[Block | Notice]:
    """Another feature may already have decided that the turn `goes_on`, or that it `hops`."""
    session = event.session
    yield from _tell_if_dismantled(session)
    place = memory.active(session)
    if not place:
        return
    known = memory.refreshed(session, place)
    yield from tracking.follow(session, place, is_on(place))
    if goes_on:
        return
    is_ours = is_on(place) and _keeper(place).owner == session.terminal
    holds = is_ours and known.in_progress and not (hops or _waits_for_user(event))
    if holds and event.tasks:
        what = one_line("; ".join(task.description or task.id for task in event.tasks), 200)
        yield from memory.tell_once(
            session, f"The gate lets the agent stop while this goes on in the background: {what}"
        )
    elif holds:
        why_not = _reason_to_let_go(place, known)
        if not why_not:
            yield from _block(session, place, known)
            return
        if known.blocks:
            yield Notice(f"The gate lets the agent stop: {why_not}.")
    yield from _tell_count(session, known)


def _tell_if_dismantled(session: Session) -> Iterator[Notice]:
    """Deleting the plan or its `.mode` gets past the gate, so the user hears of it."""
    place = Place(root(session), memory.load(session).id)
    if place.id and _keeper(place).owner == session.terminal and not (place.exists() and is_on(place)):
        turn_off(place)
        yield Notice(f"The gate is off: {PLAN} or .mode in {place.folder} was removed or changed.")


def _waits_for_user(event: Stop) -> bool:
    last_paragraph = event.reply.strip().rpartition("\n\n")[2]
    return event.session.plan_mode or any(map(_ends_a_question, last_paragraph.split()))


def _ends_a_question(word: str) -> bool:
    return "？" in word or word.rstrip("*_)\"'”").endswith(("?", "؟"))


def _reason_to_let_go(place: Place, known: Memory) -> str:
    if _fingerprint(place) == known.blocked_at:
        return "nothing has moved since its last block"
    cap = os.environ.get("PWF_GATE_CAP", "").strip()
    return "it has reached its cap" if known.blocks >= (int(cap) if cap.isdecimal() else CAP) else ""


def _block(session: Session, place: Place, known: Memory) -> Iterator[Block | Notice]:
    memory.save(session, known._replace(blocks=known.blocks + 1, blocked_at=_fingerprint(place)))
    left, path = plural(known.left, "phase"), os.path.join(place.folder, PLAN)
    yield Block(model_text.GATE.format(phase=f'"{known.phase}"', left=left, path=path))
    yield from tracking.log(session, place, ledger.Kind.GATE_BLOCK, known.phase, known.phase_key)


def _fingerprint(place: Place) -> str:
    """This changes whenever the work has moved."""
    tick = next((line.tick for line in ledger.latest(place) if line.kind is not ledger.Kind.GATE_BLOCK), 0)
    return f"{place.checksum} {tick} {[place.written(PROGRESS), place.written(FINDINGS)]}"


def _tell_count(session: Session, known: Memory) -> Iterator[Notice]:
    """How many phases are left, if that is news. A plan that was finished before the conversation is none."""
    was_finished = not (known.left or known.sent)
    if known.total and known.left != known.told_left and not was_finished:
        now = f" Now: {one_line(known.phase, 80)}" if known.left else ""
        yield Notice(f"Plan: {known.left:,} of {plural(known.total, 'phase')} left.{now}")
    memory.save(session, known._replace(told_left=known.left))
