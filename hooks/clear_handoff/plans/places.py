"""Where plans lie, and which one a terminal works on."""

from __future__ import annotations

import os

from .. import Problem, files, owners, state, terminals
from ..text import one_line, read_text, split_frontmatter
from . import NAMED, PLAN, root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event
    from ..jsontext import Record
    from .reader import Plan

ROOT_ID = "."
OFF = "-"  # no plan's id starts with a dash
POINTER = ".active_plan"


class Place:
    """The folder of one plan. The plan is read once, so a hook sees one version of it."""

    def __init__(self, top: str, plan_id: str) -> None:
        self.root, self.id = top, plan_id
        self.folder = top if plan_id == ROOT_ID else os.path.join(top, NAMED, plan_id)
        self.name = "root" if plan_id == ROOT_ID else plan_id
        self._text: str | None = None
        self._plan: Plan | None = None

    def file(self, name: str) -> str:
        """A file of the plan. A cloned repository's link must not put the user's other files before the model."""
        path = os.path.join(self.folder, name)
        if not files.inside(path, self.root):
            raise Problem(f"{path} points outside the project, so it is not read.")
        return path

    def exists(self) -> bool:
        return os.path.lexists(os.path.join(self.folder, PLAN))

    def text(self) -> str:
        if self._text is None:
            self._text = split_frontmatter(read_text(self.file(PLAN)))[1]
        return self._text

    def checksum(self) -> str:
        return state.checksum(self.text().encode())

    def read(self) -> Plan:
        if self._plan is None:
            text = self.text()
            from . import reader

            try:
                self._plan = reader.read(text)
            except reader.TooLong as excess:
                raise Problem(f"{self.file(PLAN)} is over the limit of {excess}. Shorten it.") from None
        return self._plan

    def finished(self) -> bool:
        try:
            plan = self.read()
        except Problem:
            return False  # the fault is reported if this plan is chosen
        return bool(plan.phases) and not plan.current

    def modes(self) -> list[str]:
        path = self.file(".mode")
        return read_text(path).lower().replace(",", " ").split() if os.path.exists(path) else []

    def recall(self, what: str, shape: Record) -> Record:
        """A record about this folder, from the state folder."""
        record = state.load(self._record(what), shape)
        return record if record.get("folder") == self.folder else dict(shape)

    def remember(self, what: str, record: Record) -> None:
        state.save(self._record(what), {**record, "folder": self.folder})

    def forget(self, what: str) -> None:
        state.forget(self._record(what))

    def _record(self, what: str) -> str:
        return f"plans/{state.key(self.folder)}-{what}"


def is_id(name: str) -> bool:
    return name.isascii() and name[:1] not in ".-" and all(letter.isalnum() or letter in "._-" for letter in name)


def every(top: str) -> list[Place]:
    ids = [ROOT_ID, *sorted(filter(is_id, files.names(os.path.join(top, NAMED))), reverse=True)]
    return [place for place in (Place(top, each) for each in ids) if place.exists()]


def unfinished(top: str) -> list[Place]:
    """Finished plans pile up, so each is read again only when its file has changed."""
    before = Place(top, ROOT_ID).recall("finished", {"plans": {}})["plans"]
    verdicts = {}
    for place in every(top):
        written = files.modified(os.path.join(place.folder, PLAN))
        is_known = place.id in before and before[place.id][0] == written
        verdicts[place.id] = before[place.id] if is_known else [written, Place(top, place.id).finished()]
    if verdicts != before:
        Place(top, ROOT_ID).remember("finished", {"plans": verdicts})
    return [Place(top, plan_id) for plan_id, (_, finished) in verdicts.items() if not finished]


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


def forced_id() -> str:
    return os.environ.get("PLAN_ID", "").strip()


def choose(event: Event, remembered: str = "") -> Place | None:
    """The plan of this terminal: `PLAN_ID`, its own choice, its conversation's, or the one that can be meant."""
    top = root(event)
    if not os.path.isdir(top):
        raise Problem(f"PWF_PLAN_ROOT names no folder: {top}")
    own = terminals.load(event.terminal)["plan"] or remembered
    if own == OFF:
        return None
    if forced := forced_id():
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
        places = unfinished(top)
    if len(places) > 1:
        names = ", ".join(place.name for place in places[:10])
        raise Problem(f"Several plans are open: {names}. `/task-plan use ID` picks one for this terminal.")
    return next(iter(places), None)


def _held_elsewhere(event: Event) -> set[str]:
    others = [terminals.load(each) for each in terminals.known() if event.host and owners.alive(each)]
    return {other["plan"] for other in others if other["project"] == event.project} - {"", OFF}
