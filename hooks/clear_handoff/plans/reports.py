"""`plan status`, `list` and `show`."""

from __future__ import annotations

from collections.abc import Iterator

from .. import Problem
from ..events import Session
from ..replies import Data, Notice
from ..system.fields import Json
from ..system.text import one_line
from . import PLAN, choice, digest, gate, memory, places, root
from .places import AUTONOMOUS, Place
from .reader import Plan, Status

MARKS = {Status.COMPLETE: "[x]", Status.IN_PROGRESS: "[>]", Status.PENDING: "[ ]"}


def chosen(session: Session) -> Place | None:
    return choice.choose(session, memory.load(session).id if session.conversation else "")


def required(session: Session, name: str = "") -> Place:
    place = places.named(root(session), name) if name else chosen(session)
    if not place:
        raise Problem(_no_plan(session))
    return place


def _no_plan(session: Session) -> str:
    return f"No plan is in use in {root(session)}. `/task-plan TITLE` starts one."


def _mode(place: Place) -> str:
    if gate.is_on(place):
        return "gated"
    return "autonomous" if AUTONOMOUS in place.modes() else "default"


def _describe(place: Place) -> Json:
    plan = place.plan
    return {
        "id": place.id,
        "path": place.file(PLAN),
        "title": plan.title,
        "goal": plan.goal,
        "mode": _mode(place),
        "phases_total": len(plan.phases),
        "phases_complete": plan.complete,
        "current_phase": plan.current.title if plan.current else None,
        "phases": [
            {"title": each.title, "status": each.status.value, "open_items": len(each.open_items)}
            for each in plan.phases
        ],
    }


def _count(plan: Plan) -> str:
    return f"{plan.complete} of {len(plan.phases)} complete" if plan.phases else "no phases found"


def status(session: Session) -> Iterator[Notice | Data]:
    if place := chosen(session):
        yield from status_of(place)
        return
    yield Data({"id": None, "phases_total": 0, "phases_complete": 0, "current_phase": None, "phases": []})
    yield Notice(_no_plan(session))


def status_of(place: Place) -> Iterator[Notice | Data]:
    plan, mode = place.plan, _mode(place)
    yield Data(_describe(place))
    summary = _count(plan) if mode == "default" else f"{_count(plan)}, {mode}"
    lines = [f"{one_line(plan.title, 80) or 'Plan'} ({summary})", place.file(PLAN)]
    if plan.goal:
        lines.append(f"Goal: {one_line(plan.goal, 200)}")
    for phase in plan.phases:
        is_open = phase.status is not Status.COMPLETE and phase.open_items
        left = f" ({len(phase.open_items)} open)" if is_open else ""
        lines.append(f"  {MARKS[phase.status]} {one_line(phase.title, 100)}{left}")
    yield Notice("\n".join(lines))


def list_plans(session: Session) -> Iterator[Notice | Data]:
    try:
        own = chosen(session)
    except Problem:
        own = None  # the list is how the user sorts that out
    rows = []
    for place in places.every(root(session)):
        try:
            row, line = _describe(place), f"{_count(place.plan)}  {one_line(place.plan.title, 60)}"
        except Problem as problem:
            row, line = {"id": place.id, "error": str(problem)}, str(problem)
        is_active = own is not None and own.id == place.id
        rows.append({**row, "active": is_active})
        yield Notice(f"{'*' if is_active else ' '} {place.name}  {line}")
    yield Data({"plans": rows})
    if not rows:
        yield Notice(f"There is no plan in {root(session)}.")


def show(session: Session) -> Iterator[Notice | Data]:
    text, problems = digest.digest(required(session))
    yield Data({"digest": text})
    yield from map(Notice, [*problems, text])
