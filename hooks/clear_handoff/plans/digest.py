"""The digest and the anchor: a plan as the model gets it, inside a frame that no file can close."""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import Problem, model_text
from ..system.text import one_line, printable, width
from . import FINDINGS, PROGRESS, ledger
from .places import AUTONOMOUS, Place
from .reader import Phase, Plan, Status, notes

BEGIN, END = "===BEGIN PLAN DATA===", "===END PLAN DATA==="
OPENING = 1200  # characters of a plan that has no phases

# "backend plan data" is prose.
_MARKER = re.compile(
    r"(BEGIN|END|(?<![a-z])(?i:begin|end))(?i:[\W_]{0,40}plan[\W_]{0,40}data)|<(/?(?i:system-reminder))"
)


class Digest(NamedTuple):
    text: str
    problems: list[str]  # why parts are left out


def _inert(text: str) -> str:
    return _MARKER.sub(lambda found: f"({found[1] or found[2]} marker)", printable(text))


def frame(text: str) -> str:
    return f"{BEGIN}\n{_inert(text)}\n{END}"


def phase_title(plan: Plan) -> str:
    return _inert(one_line(plan.current.title, 120)) if plan.current else ""


def anchor(place: Place) -> str:
    plan = place.plan
    if plan.phases and not plan.current:
        return ""
    return frame("\n".join(_heading(plan, 160)) or model_text.PLAN_FILES.format(folder=place.folder))


def digest(place: Place) -> Digest:
    plan, problems = place.plan, []
    lines = _heading(plan, 400)
    if plan.phases and not plan.goal and plan.about:
        lines.append(f"About: {one_line(plan.about, 400)}")
    lines += _first("Constraints", plan.constraints, 900)
    lines += _work_left(plan) if plan.phases else [model_text.NO_PHASES, place.text.strip()[:OPENING]]
    lines += _latest("Recent decisions", plan.decisions, 550)
    lines += _latest("Recent errors", plan.errors, 400)
    for part in (_findings, _progress):
        try:
            lines += part(place)
        except Problem as problem:
            problems.append(str(problem))
    return Digest(frame("\n".join([*lines, model_text.PLAN_FILES.format(folder=place.folder)])), problems)


def _heading(plan: Plan, limit: int) -> list[str]:
    fields = {
        "Goal": one_line(plan.goal or plan.title, limit),
        "Now": f"{phase_title(plan)} ({plan.complete}/{len(plan.phases)} done)" if plan.current else "",
        "Next": one_line(plan.next_step, limit),
    }
    return [f"{name}: {value}" for name, value in fields.items() if value]


def _work_left(plan: Plan) -> list[str]:
    if not plan.current:
        return ["Every phase is complete."]
    position = plan.phases.index(plan.current)
    return [
        *_first("Open in this phase", plan.current.open_items, 1100),
        *_unfinished("Then", plan.phases[position + 1 :]),
        *_unfinished("Left open", plan.phases[:position]),
    ]


def _unfinished(title: str, phases: list[Phase]) -> list[str]:
    titles = list(dict.fromkeys(phase.title for phase in phases if phase.status is not Status.COMPLETE))
    return [f"{title}: {one_line('; '.join(titles[:8]), 240)}"] if titles else []


def _findings(place: Place) -> list[str]:
    return _latest("Latest findings", notes.read(place.file(FINDINGS)), 600)


def _progress(place: Place) -> list[str]:
    if AUTONOMOUS in place.modes():
        return ledger.summary(place)
    return _latest("Latest progress", notes.read(place.file(PROGRESS)), 600)


def _first(title: str, items: list[str], room: int) -> list[str]:
    shown = _bullets(items, room)
    if len(items) > len(shown):
        shown.append(f"- and {len(items) - len(shown)} more")
    return [f"{title}:", *shown] if shown else []


def _latest(title: str, items: list[str], room: int) -> list[str]:
    shown = _bullets(list(dict.fromkeys(reversed(items))), room)
    return [f"{title}:", *reversed(shown)] if shown else []


def _bullets(items: list[str], room: int) -> list[str]:
    """As many of the first items as fit."""
    lines: list[str] = []
    for item in items:
        line = f"- {one_line(item, 400)}"
        room -= width(line) + 1
        if room < 0 and lines:
            break
        lines.append(line)
    return lines
