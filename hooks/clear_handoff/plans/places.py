"""Where plans lie, and which one a terminal works on."""

from __future__ import annotations

import os

from .. import Problem, files, owners, state, terminals
from ..text import one_line, read_text, split_frontmatter
from . import NAMED, PLAN, root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event
    from .reader import Plan

ROOT_ID = "."
OFF = "-"  # no plan's id starts with a dash
POINTER = ".active_plan"


class Ambiguous(Problem):
    """Several plans could be meant."""


class Place:
    """The folder of one plan."""

    def __init__(self, top: str, plan_id: str) -> None:
        self.root, self.id = top, plan_id
        self.folder = top if plan_id == ROOT_ID else os.path.join(top, NAMED, plan_id)
        self.name = "root" if plan_id == ROOT_ID else plan_id

    def file(self, name: str) -> str:
        """A file of the plan. A cloned repository's link must not put the user's other files before the model."""
        path = os.path.join(self.folder, name)
        if not files.inside(path, self.root):
            raise Problem(f"{path} points outside the project, so it is not read.")
        return path

    def exists(self) -> bool:
        return os.path.lexists(os.path.join(self.folder, PLAN))

    def text(self) -> str:
        return split_frontmatter(read_text(self.file(PLAN)))[1]

    def read(self) -> Plan:
        from . import reader

        return reader.read(self.text())

    def finished(self) -> bool:
        try:
            plan = self.read()
        except Problem:
            return False  # the fault is reported if this plan is chosen
        return bool(plan.phases) and not plan.current

    def modes(self) -> list[str]:
        path = self.file(".mode")
        return read_text(path).lower().split() if os.path.exists(path) else []


def checksum(text: str) -> str:
    return state.checksum(text.encode())


def is_id(name: str) -> bool:
    return name.isascii() and name[:1] not in ".-" and name.translate(dict.fromkeys(map(ord, "._-"), "x")).isalnum()


def every(top: str) -> list[Place]:
    ids = [ROOT_ID, *sorted(filter(is_id, files.names(os.path.join(top, NAMED))), reverse=True)]
    return [place for place in (Place(top, each) for each in ids) if place.exists()]


def named(top: str, name: str) -> Place:
    """By its id, or by the id's end: the date may be left out."""
    places = every(top)
    exact = [place for place in places if name in (place.id, place.name)]
    matches = exact[-1:] or [place for place in places if place.id.endswith(f"-{name.lower()}")]
    if len(matches) != 1:
        raise Problem(f"{one_line(name, 80)} names {'several plans' if matches else 'no plan'}. See `/task-plan list`.")
    return matches[0]


def pointed_at(top: str) -> Place | None:
    pointer = Place(top, ROOT_ID).file(os.path.join(NAMED, POINTER))
    name = read_text(pointer).strip() if os.path.exists(pointer) else ""
    if name not in ("", ROOT_ID) and not is_id(name):
        raise Problem(f"{pointer} points outside {NAMED}, so it is not followed. `/task-plan use ID` picks a plan.")
    return Place(top, name) if name and Place(top, name).exists() else None


def choose(event: Event, remembered: str = "") -> Place | None:
    """The plan of this terminal: `PLAN_ID`, its own choice, its conversation's, or the one that can be meant."""
    top = root(event)
    if not os.path.isdir(top):
        raise Problem(f"PWF_PLAN_ROOT names no folder: {top}")
    own = terminals.load(event.terminal)["plan"] or remembered
    if own == OFF:
        return None
    if forced := os.environ.get("PLAN_ID", "").strip():
        if not (is_id(forced) and Place(top, forced).exists()):
            raise Problem(f"PLAN_ID={one_line(forced, 80)} names no plan in {os.path.join(top, NAMED)}.")
        return Place(top, forced)
    if own and Place(top, own).exists():
        return Place(top, own)
    pointed = pointed_at(top)
    if pointed and _held_elsewhere(event) <= {pointed.id}:
        return pointed
    places = every(top)
    if len(places) > 1:
        places = [place for place in places if not place.finished()]
    if len(places) > 1:
        names = ", ".join(place.name for place in places[:10])
        raise Ambiguous(f"Several plans are open: {names}. `/task-plan use ID` picks one for this terminal.")
    return next(iter(places), None)


def _held_elsewhere(event: Event) -> set[str]:
    others = [terminals.load(each) for each in terminals.known() if event.host and owners.alive(each)]
    return {other["plan"] for other in others if other["project"] == event.project} - {"", OFF}
