"""Which plan a terminal works on."""

from __future__ import annotations

import os

from .. import Problem
from ..core import terminals
from ..events import Session
from ..system.text import one_line, read_text
from . import NAMED, places, root
from .places import OFF, POINTER, ROOT_ID, Place


def forced_id() -> str:
    return os.environ.get("PLAN_ID", "").strip()


def choose(session: Session, remembered: str = "") -> Place | None:
    """`PLAN_ID`, the terminal's own choice, the one `remembered` of its conversation, or the one that can be meant."""
    top = root(session)
    if not os.path.isdir(top):
        raise Problem(f"PWF_PLAN_ROOT names no folder: {top}")
    own = terminals.load(session.terminal).plan or remembered
    if own == OFF:
        return None
    if forced_id():
        return _forced(top)
    if own and Place(top, own).exists():
        return Place(top, own)
    pointed = _pointed_at(top)
    if pointed and _held_by_terminals(session) <= {pointed.id}:
        return pointed if _still_counts(pointed) else _only_one(top)
    return _only_one(top)


def set_for_terminal(session: Session, plan_id: str) -> None:
    terminals.save(session.terminal, terminals.load(session.terminal)._replace(plan=plan_id))


def _forced(top: str) -> Place:
    place = Place(top, forced_id())
    if not (places.is_id(place.id) and place.exists()):
        raise Problem(f"PLAN_ID={one_line(place.id, 80)} names no plan in {os.path.join(top, NAMED)}.")
    return place


def _pointed_at(top: str) -> Place | None:
    pointer = Place(top).file(POINTER)
    name = read_text(pointer).strip() if os.path.exists(pointer) else ""
    if not name:
        return None
    if name != ROOT_ID and not places.is_id(name):
        raise Problem(f"{pointer} points outside {NAMED}, so it is not followed. `/task-plan use ID` picks a plan.")
    return Place(top, name) if Place(top, name).exists() else None


def _still_counts(pointed: Place) -> bool:
    """A finished plan gives way to an open one."""
    still_open = [place.id for place in places.unfinished(pointed.root)] if len(places.every(pointed.root)) > 1 else []
    return pointed.id in still_open or not still_open


def _held_by_terminals(session: Session) -> set[str]:
    running = terminals.running() if session.host else []
    return {each.plan for each in running if each.project == session.project} - {"", OFF}


def _only_one(top: str) -> Place | None:
    candidates = places.every(top)
    if len(candidates) > 1:
        candidates = places.unfinished(top)
    if len(candidates) > 1:
        names = ", ".join(place.name for place in candidates[:10])
        raise Problem(f"Several plans are open: {names}. `/task-plan use ID` picks one for this terminal.")
    return next(iter(candidates), None)
