"""The digest and the anchor: a plan as the model gets it, inside a frame that no file can close."""

from __future__ import annotations

import os
import re

from .. import Problem, model_text
from ..text import decode, one_line, printable, width
from . import FINDINGS, PROGRESS, ledger
from .places import Place
from .reader import Plan

BEGIN, END = "===BEGIN PLAN DATA===", "===END PLAN DATA==="
TAIL_BYTES = 32 * 1024

_MARKER = re.compile(r"(?i)(begin|end)[\W_]{0,40}plan[\W_]{0,40}data|<(/?system-reminder)")
_BOILERPLATE = re.compile(r"(?s)<!--.*?(?:-->|\Z)|\n#+ 5-Question.*?(?=\n#|\Z)")
_HOLLOW = re.compile(r"[\W_]*|#.*|\*[^*].*\*|[-*] +(\*\*)?[^:]*:(\*\*)? *(\[.*\])?|[-* ]*\[[^\]]{4,}\]")


def frame(text: str) -> str:
    inert = _MARKER.sub(lambda found: f"({found[1] or found[2]} marker)", printable(text))
    return f"{BEGIN}\n{inert}\n{END}"


def _heading(plan: Plan, limit: int) -> list[str]:
    """Goal, current phase and next step."""
    current = plan.current
    next_step = plan.next_step or (current.open_items[0] if current and current.open_items else "")
    phase = f"{one_line(current.title, 120)} ({plan.complete}/{len(plan.phases)} done)" if current else ""
    fields = {"Goal": one_line(plan.goal or plan.title, limit), "Now": phase, "Next": one_line(next_step, limit)}
    return [f"{name}: {value}" for name, value in fields.items() if value]


def anchor(place: Place, plan: Plan) -> str:
    if plan.phases and not plan.current:
        return ""
    return frame("\n".join(_heading(plan, 160)) or model_text.PLAN_FILES.format(folder=place.folder))


def digest(place: Place, plan: Plan, text: str, problems: list[str]) -> str:
    lines = _heading(plan, 400)
    if plan.current:
        upcoming = [phase.title for phase in plan.phases if phase.status != "complete" and phase is not plan.current]
        lines += _section("Open in this phase", plan.current.open_items, 1100, counted=True)
        lines += [f"Then: {one_line('; '.join(upcoming[:8]), 240)}"] * bool(upcoming)
    elif not plan.phases:
        lines += [model_text.NO_PHASES, text.strip()[:1200]]
    lines += _section("Recent decisions", plan.decisions, 550, latest=True)
    lines += _section("Recent errors", plan.errors, 400, latest=True)
    lines += _section("Latest findings", _notes(place, FINDINGS, problems), 600, latest=True)
    try:
        autonomous = "autonomous" in place.modes() and ledger.summary(place)
    except Problem as problem:
        problems.append(str(problem))
        autonomous = False
    lines += autonomous or _section("Latest progress", _notes(place, PROGRESS, problems), 600, latest=True)
    return frame("\n".join([*lines, model_text.PLAN_FILES.format(folder=place.folder)]))


def _section(title: str, items: list[str], room: int, latest: bool = False, counted: bool = False) -> list[str]:
    shown: list[str] = []
    for item in dict.fromkeys(items[::-1][:200] if latest else items[:200]):
        line = f"- {one_line(item, 220)}"
        room -= width(line) + 1
        if room < 0 and shown:
            break
        shown.append(line)
    more = [f"- and {len(items) - len(shown)} more"] * (counted and room < 0 < len(items) - len(shown))
    return [f"{title}:", *(shown[::-1] if latest else shown), *more] if shown else []


def _notes(place: Place, name: str, problems: list[str]) -> list[str]:
    """The lines at the end of a notes file that say something: no headings, table heads or unfilled template."""
    try:
        path = place.file(name)
        if not os.path.isfile(path):
            return []
        with open(path, "rb") as file:
            if file.seek(max(0, os.path.getsize(path) - TAIL_BYTES)):
                file.readline()
            text = decode(file.read(), path)
    except Problem as problem:
        problems.append(str(problem))
        return []
    lines = [line.strip()[:500] for line in _BOILERPLATE.sub("", text).splitlines()]
    heads = {
        index - 1 for index, line in enumerate(lines) if line.startswith("|") and not line.strip("|-: ") and "-" in line
    }
    kept = [line for index, line in enumerate(lines) if index not in heads and not _HOLLOW.fullmatch(line)]
    return [line.removeprefix("- ").removeprefix("* ") for line in kept]
