"""Following a plan as it changes: what goes in the ledger, and what the user is told."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .. import Problem
from ..core import state
from ..events import Session
from ..replies import Notice
from ..system.text import one_line
from . import ledger, memory
from .places import AUTONOMOUS, Place

MOST_LOGGED = 20  # at one look


class Seen(NamedTuple):
    """The plan at the last look."""

    folder: str = ""
    looks: int = 0
    checksum: str = ""
    goal: str = ""
    phases: dict[str, tuple[str, ...]] = {}  # a phase's key gives its title and its status


def _seen(place: Place) -> Seen:
    return place.load("tracking", Seen())


def follow(session: Session, place: Place, gated: bool) -> Iterator[Notice]:
    """Log phases that have moved, and tell the user if a gated plan has lost its goal or some of its work."""
    try:
        logged = AUTONOMOUS in place.modes()
    except Problem as problem:
        yield from memory.tell_once(session, str(problem))
        return
    if not (logged or gated):
        return
    before = _seen(place)
    if before.checksum == place.checksum:
        return
    phases: dict[str, tuple[str, ...]] = {each.key: (each.title, each.status.value) for each in place.plan.phases}
    if not state.once(session.conversation, f"followed-{state.key(place.folder)}-{before.looks}-{place.checksum}"):
        return  # a hook beside this one has it
    now = Seen(place.folder, before.looks + 1, place.checksum, place.plan.goal, phases)
    state.save(place.record_name("tracking"), now)
    if gated:
        yield from _losses(before, now)
    if logged:
        yield from _log_moves(session, place, before)


def restart(place: Place) -> None:
    """The folder's next plan is another one."""
    state.save(place.record_name("tracking"), Seen(place.folder, _seen(place).looks + 1))


def _log_moves(session: Session, place: Place, before: Seen) -> Iterator[Notice]:
    from .reader import Status

    was = {key: status for key, (_, status) in before.phases.items()}
    started = [phase for phase in place.plan.phases if phase.status is not Status.PENDING]
    moved = [phase for phase in started if phase.status.value != was.get(phase.key)]
    for phase in moved[-MOST_LOGGED:]:
        if phase.status is Status.COMPLETE:
            yield from log(session, place, ledger.Kind.PHASE_COMPLETE, phase.title, phase.key)
        else:
            yield from log(session, place, ledger.Kind.PROGRESS, f"{phase.title} started", phase.key)


def log(session: Session, place: Place, kind: ledger.Kind, summary: str, phase: str) -> Iterator[Notice]:
    try:
        ledger.append(place, kind, summary, phase)
    except (Problem, OSError) as error:  # the gate works without its ledger
        yield from memory.tell_once(session, f"The ledger was not written. {error}")


def _losses(before: Seen, now: Seen) -> Iterator[Notice]:
    if before.goal and before.goal.split() != now.goal.split():
        old, new = one_line(before.goal, 160), one_line(now.goal, 160)
        yield Notice(f'The gated plan\'s goal changed from "{old}" to "{new}".')
    if gone := _unfinished_and_gone(before, now):
        titles = "; ".join(one_line(title, 80) for title in gone[:5])
        yield Notice(f"An unfinished phase disappeared from the gated plan: {titles}")


def _unfinished_and_gone(before: Seen, now: Seen) -> list[str]:
    from .reader import Status, without_label

    def name(title: str) -> str:
        return without_label(title).lower() or title  # phases get renumbered

    old_names = {name(title) for title, _ in before.phases.values()}
    new_names = {key: name(title) for key, (title, _) in now.phases.items()}
    reworded = {key for key, each in new_names.items() if each not in old_names}
    still_there = set(new_names.values())
    unfinished = {key: title for key, (title, status) in before.phases.items() if status != Status.COMPLETE.value}
    return [title for key, title in unfinished.items() if key not in reworded and name(title) not in still_there]
