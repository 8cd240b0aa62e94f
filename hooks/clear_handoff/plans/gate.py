"""The end of a turn: how many phases are left, and the gate that keeps the agent going."""

from __future__ import annotations

import os

from .. import Problem, files, model_text, owners, state
from ..text import one_line, plural
from . import FINDINGS, PLAN, PROGRESS, memory, places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record
    from .places import Place
    from .reader import Plan

CAP = 20
SHAPE: Record = {  # kept outside the project, so that a clone cannot bring it
    "folder": "",
    "owner": "",  # of the gate; "" while it is off
    "attended": True,
    "checksum": "",  # the plan at the last look, and what it said
    "goal": "",
    "phases": {},
}


def _name(place: Place) -> str:
    return f"plans/{state.key(place.folder)}"


def _load(place: Place) -> Record:
    record = state.load(_name(place), SHAPE)
    return record if record.get("folder") == place.folder else {**SHAPE, "folder": place.folder}


def turn_on(event: Event, place: Place) -> None:
    owner = event.terminal or owners.of(os.getpid())  # from the user's shell: the next terminal takes it over
    state.save(_name(place), {**_load(place), "owner": owner, "attended": event.attended, "checksum": ""})


def forget(place: Place) -> None:
    state.forget(_name(place))


def is_on(place: Place) -> bool:
    return bool(_load(place)["owner"]) and "gate" in place.modes()


def _holds(event: Event, place: Place) -> bool:
    return _load(place)["owner"] == event.terminal and is_on(place)


def on_prompt(event: Event, result: Result, place: Place, text: str) -> None:
    """A gate outlives a crash: it passes to the next terminal, but never from a terminal to a stranger's script."""
    record = _load(place)
    may_take = event.attended or event.driven or not record["attended"]
    if record["owner"] != event.terminal and may_take and is_on(place) and not owners.alive(record["owner"]):
        state.save(_name(place), {**record, "owner": event.terminal})
        result.notices.append("This plan is gated: the agent goes on while a phase is in progress.")
    follow(event, result, place, text)


def follow(event: Event, result: Result, place: Place, text: str) -> None:
    """Log phases that have moved, and tell the user if a gated plan has lost its goal or some of its work."""
    try:
        logged = "autonomous" in place.modes()
    except Problem as problem:
        memory.tell_once(event, result, str(problem))
        return
    before = _load(place)
    if before["checksum"] == places.checksum(text) or not (logged or _holds(event, place)):
        return
    from . import reader

    plan = reader.read(text)
    phases = {phase.key: [phase.title, phase.status] for phase in plan.phases}
    if not state.once(event.conversation, f"followed-{before['checksum']}-{places.checksum(text)}"):
        return  # a hook beside this one has it
    state.save(_name(place), {**before, "checksum": places.checksum(text), "goal": plan.goal, "phases": phases})
    if is_on(place):
        result.notices += _losses(before, plan)
    moved = [each for each in plan.phases if each.status not in ("pending", before["phases"].get(each.key, [""])[-1])]
    for phase in moved[-CAP:] if logged else ():
        done = phase.status == reader.COMPLETE
        _log(
            event,
            result,
            place,
            "phase_complete" if done else "progress",
            phase.title + " started" * (not done),
            phase.key,
        )


def _losses(before: Record, plan: Plan) -> list[str]:
    lines = []
    if before["goal"] and before["goal"].split() != plan.goal.split():
        lines.append(
            f'The gated plan\'s goal changed from "{one_line(before["goal"], 160)}" to "{one_line(plan.goal, 160)}".'
        )
    titles = {_bare(phase.title) for phase in plan.phases}
    reworded = {phase.key for phase in plan.phases} if len(plan.phases) >= len(before["phases"]) else set()
    gone = [
        one_line(title, 80)
        for key, (title, status) in before["phases"].items()
        if status != "complete" and _bare(title) not in titles and key not in reworded
    ]
    return lines + [f"An unfinished phase disappeared from the gated plan: {'; '.join(gone[:5])}"] * bool(gone)


def _bare(title: str) -> str:
    return title.rpartition(": ")[2].lower()  # phases get renumbered


def _log(event: Event, result: Result, place: Place, kind: str, summary: str, phase: str) -> None:
    from . import ledger

    try:
        ledger.append(place, kind, summary, phase)
    except (Problem, OSError) as error:  # the gate works without its ledger
        memory.tell_once(event, result, f"The ledger was not written. {error}")


def on_stop(event: Event, result: Result) -> None:
    found = memory.active(event, result)
    if not found:
        return
    place, text = found
    follow(event, result, place, text)
    known, checksum = memory.load(event), places.checksum(text)
    gated = _holds(event, place) and not (result.block or result.hopping)
    if known["counted"] == checksum and not gated:
        memory.update(event, in_turn=bool(result.block))
        return
    from . import reader

    plan = reader.read(text)
    left = len(plan.phases) - plan.complete
    if (
        gated
        and plan.current
        and plan.current.status == reader.IN_PROGRESS
        and _block(event, result, place, plan, checksum)
    ):
        return
    if plan.phases and left != known["left"] and (left or known["anchor"]):
        current = f" Now: {one_line(plan.current.title, 80)}" if plan.current else ""
        result.notices.append(f"Plan: {left} of {plural(len(plan.phases), 'phase')} left.{current}")
    memory.update(event, left=left, counted=checksum, in_turn=bool(result.block))


def _block(event: Event, result: Result, place: Place, plan: Plan, checksum: str) -> bool:
    from . import ledger

    known, cap = memory.load(event), os.environ.get("PWF_GATE_CAP", "").strip()
    last_words = event.reply.strip().rpartition("\n\n")[2]
    asks_user = any(
        line.rstrip("*_)\"' ").endswith(("?", "？", "؟")) or "? " in line for line in last_words.split("\n")
    )
    if event.tasks or event.plan_mode or asks_user or not plan.current:
        return False
    logged = next((entry.get("tick") for entry in ledger.latest(place) if entry.get("event") != "gate_block"), 0)
    mark = f"{checksum} {logged} {[files.modified(os.path.join(place.folder, name)) for name in (PROGRESS, FINDINGS)]}"
    if mark == known["blocked_at"] or known["blocks"] >= (int(cap) if cap.isdecimal() else CAP):
        why = "nothing has moved since its last block" if mark == known["blocked_at"] else "it has reached its cap"
        result.notices += [f"The gate lets the agent stop: {why}."] * bool(known["blocks"])
        return False
    memory.update(event, blocks=known["blocks"] + 1, blocked_at=mark)
    title, left = one_line(plan.current.title, 120), plural(len(plan.phases) - plan.complete, "phase")
    result.block = model_text.GATE.format(phase=f'"{title}"', left=left, path=os.path.join(place.folder, PLAN))
    _log(event, result, place, "gate_block", title, plan.current.key)
    return True
