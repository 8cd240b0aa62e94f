"""Following a plan as it changes: what goes in the ledger, and what the user is told."""

from __future__ import annotations

from .. import Problem, state
from ..text import one_line, plural
from . import memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record
    from .places import Place
    from .reader import Plan

MOST_LOGGED = 20  # at one look
SHAPE: Record = {"looks": 0, "checksum": "", "goal": "", "phases": {}}  # a phase's key gives its title and status


def tell_count(event: Event, result: Result, known: Record) -> None:
    """How many phases are left, if that is news. A plan that was finished before the conversation is none."""
    left = known["left"]
    if known["total"] and left != known["told_left"] and (left or known["sent"]):
        now = f" Now: {one_line(known['phase'], 80)}" if left else ""
        result.notices.append(f"Plan: {left:,} of {plural(known['total'], 'phase')} left.{now}")
    memory.update(event, told_left=left)


def follow(event: Event, result: Result, place: Place, gated: bool) -> None:
    """Log phases that have moved, and tell the user if a gated plan has lost its goal or some of its work."""
    try:
        logged = "autonomous" in place.modes()
    except Problem as problem:
        memory.tell_once(event, result, str(problem))
        return
    if not (logged or gated):
        return
    before = place.recall("tracking", SHAPE)
    if before["checksum"] == place.checksum():
        return
    plan = place.read()
    if not state.once(event.conversation, f"followed-{state.key(place.folder)}-{before['looks']}-{place.checksum()}"):
        return  # a hook beside this one has it
    phases = {phase.key: [phase.title, phase.status] for phase in plan.phases}
    seen = {"looks": before["looks"] + 1, "checksum": place.checksum(), "goal": plan.goal, "phases": phases}
    place.remember("tracking", seen)
    if gated:
        result.notices += _losses(before, plan)
    if logged:
        _log_moves(event, result, place, before)


def restart(place: Place) -> None:
    """The folder's next plan is another one."""
    place.remember("tracking", {"looks": place.recall("tracking", SHAPE)["looks"] + 1})


def _log_moves(event: Event, result: Result, place: Place, before: Record) -> None:
    was = {key: status for key, (_, status) in before["phases"].items()}
    moved = [phase for phase in place.read().phases if phase.status not in ("pending", was.get(phase.key))]
    for phase in moved[-MOST_LOGGED:]:
        if phase.status == "complete":
            log(event, result, place, "phase_complete", phase.title, phase.key)
        else:
            log(event, result, place, "progress", f"{phase.title} started", phase.key)


def log(event: Event, result: Result, place: Place, kind: str, summary: str, phase: str) -> None:
    from . import ledger

    try:
        ledger.append(place, kind, summary, phase)
    except (Problem, OSError) as error:  # the gate works without its ledger
        memory.tell_once(event, result, f"The ledger was not written. {error}")


def _losses(before: Record, plan: Plan) -> list[str]:
    lines = []
    if before["goal"] and before["goal"].split() != plan.goal.split():
        old, new = one_line(before["goal"], 160), one_line(plan.goal, 160)
        lines.append(f'The gated plan\'s goal changed from "{old}" to "{new}".')
    old_names = {_name(title) for title, _ in before["phases"].values()}
    names = {_name(phase.title) for phase in plan.phases}
    reworded = {phase.key for phase in plan.phases if _name(phase.title) not in old_names}
    gone = [
        one_line(title, 80)
        for key, (title, status) in before["phases"].items()
        if status != "complete" and _name(title) not in names and key not in reworded
    ]
    if gone:
        lines.append(f"An unfinished phase disappeared from the gated plan: {'; '.join(gone[:5])}")
    return lines


def _name(title: str) -> str:
    """Without its number, because phases get renumbered."""
    from . import marks

    return title[marks.label(title)[2] :].lower() or title
