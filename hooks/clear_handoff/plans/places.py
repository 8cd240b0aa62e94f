"""Where plans lie."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from .. import Problem
from ..core import state
from ..system import files, guard
from ..system.markdown import split_frontmatter
from ..system.text import checksum, one_line, read_text
from . import NAMED, PLAN

if TYPE_CHECKING:  # most prompts need only the checksum
    from .reader import Plan

Record = TypeVar("Record", bound=NamedTuple)

ROOT_ID = "."
OFF = "-"  # no plan's id starts with a dash
POINTER = os.path.join(NAMED, ".active_plan")
MODE_FILE = ".mode"
AUTONOMOUS, GATE = "autonomous", "gate"  # the words in it


class Place:
    """The folder of one plan. The plan is read once, so a hook sees one version of it."""

    def __init__(self, top: str, plan_id: str = ROOT_ID) -> None:
        self.root, self.id = top, plan_id
        self.folder = top if plan_id == ROOT_ID else os.path.join(top, NAMED, plan_id)
        self.name = "root" if plan_id == ROOT_ID else plan_id

    def file(self, name: str) -> str:
        return guard.checked(os.path.join(self.folder, name))

    def exists(self) -> bool:
        return os.path.lexists(os.path.join(self.folder, PLAN))

    def written(self, name: str) -> float:
        return files.modified(os.path.join(self.folder, name))

    @cached_property
    def text(self) -> str:
        return split_frontmatter(read_text(self.file(PLAN)))[1]

    @cached_property
    def checksum(self) -> str:
        return checksum(self.text)

    @cached_property
    def plan(self) -> Plan:
        from . import reader

        try:
            return reader.read(self.text)
        except reader.TooLong as excess:
            raise Problem(f"{self.file(PLAN)} is over the limit of {excess}. Shorten it.") from None

    def is_finished(self) -> bool:
        try:
            return bool(self.plan.phases) and not self.plan.current
        except Problem:
            return False  # the fault is reported if this plan is chosen

    def modes(self) -> list[str]:
        path = self.file(MODE_FILE)
        return read_text(path).lower().replace(",", " ").split() if os.path.exists(path) else []

    def load(self, what: str, empty: Record) -> Record:
        """That record about this folder, or `empty`. Two folders can share a record's name."""
        record = state.load(self.record_name(what), type(empty))
        return record if record and record._asdict()["folder"] == self.folder else empty

    def record_name(self, what: str) -> str:
        """Of a record about this folder, in the state folder."""
        return f"plans/{state.key(self.folder)}-{what}"


class _Finished(NamedTuple):
    checksums: tuple[str, ...] = ()


def is_id(name: str) -> bool:
    return name.isascii() and name[:1] not in ".-" and all(letter.isalnum() or letter in "._-" for letter in name)


def every(top: str) -> list[Place]:
    ids = [ROOT_ID, *sorted(filter(is_id, files.names(os.path.join(top, NAMED))), reverse=True)]
    return [place for place in (Place(top, each) for each in ids) if place.exists()]


def unfinished(top: str) -> list[Place]:
    """Finished plans pile up, so each text is parsed only once."""
    record_name = Place(top).record_name("finished")
    known = state.load(record_name, _Finished) or _Finished()
    finished, still_open = [], []
    for place in every(top):
        if _checksum_if_readable(place) in known.checksums or place.is_finished():
            finished.append(place.checksum)
        else:
            still_open.append(place)
    if tuple(finished) != known.checksums:
        state.save(record_name, _Finished(tuple(finished)))
    return still_open


def _checksum_if_readable(place: Place) -> str:
    try:
        return place.checksum
    except Problem:
        return ""


def named(top: str, name: str) -> Place:
    """By its id, or by the id's end: the date may be left out."""
    places = every(top)
    exact = [place for place in places if name in (place.id, place.name)]
    matches = exact[-1:] or [place for place in places if place.id.endswith(f"-{name.lower()}")]
    if len(matches) != 1:
        raise Problem(f"{one_line(name, 80)} names {'several plans' if matches else 'no plan'}. See `/task-plan list`.")
    return matches[0]
