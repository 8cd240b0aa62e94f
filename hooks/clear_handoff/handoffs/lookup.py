"""Finding the handoff that a verb means, and describing it."""

from __future__ import annotations

import os
from itertools import chain, islice
from typing import TypedDict

from .. import Problem
from ..core import archive, claims, live, scratch
from ..core.sentinel import Sentinel, State
from ..events import Session
from ..system import guard

MATCHES_READ = 200  # more than one second's handoffs, which share the start of their ids


class Row(TypedDict):
    id: str
    state: str
    title: str
    path: str
    age_seconds: int


def describe(sentinel: Sentinel) -> Row:
    shown = sentinel.state
    if sentinel.is_live:
        shown = State.EXPIRED if sentinel.is_expired else State.ARMED
    return Row(
        id=sentinel.id,
        state=shown.value,
        title=sentinel.title,
        path=sentinel.path or sentinel.file("copy.md"),
        age_seconds=max(0, int(sentinel.age)),
    )


def kept_text(sentinel: Sentinel) -> str:
    """The file; or the copy, if the file is gone or is the user's own and may have been reused since."""
    is_still_the_handoff = sentinel.path == sentinel.own_path or sentinel.is_live
    if is_still_the_handoff and os.path.exists(sentinel.path) and guard.is_direct(sentinel.path):
        return sentinel.text()
    return sentinel.copy() or sentinel.text()


def is_worth_listing(sentinel: Sentinel) -> bool:
    return bool(sentinel.path) or sentinel.state is not State.USED  # a prompt that arrived is in its conversation


def real_path(session: Session, typed: str) -> str:
    start = os.path.realpath(session.cwd or session.project)
    return guard.resolved(session.project, os.path.join(start, os.path.expanduser(typed)))


def find(session: Session, name: str) -> Sentinel:
    """By id, the start of one, or path. With no name: what waits for this terminal, or else the newest."""
    if not name:
        return _likeliest(session)
    matches = _by_id(session.project, name) or _by_path(session.project, real_path(session, name))
    if len(matches) != 1:
        how_many = "More than one handoff" if matches else "No handoff"
        raise Problem(f"{how_many} matches {name}. `/handoffs list` shows their ids.")
    return matches[0]


def _likeliest(session: Session) -> Sentinel:
    waiting = [each for each in live.of(session.project) if each.is_written and claims.may_take(session, each)]
    own_first = sorted(waiting, key=lambda each: not claims.is_own(session, each))
    found = next(chain(own_first, filter(is_worth_listing, archive.kept(session.project))), None)
    if not found:
        raise Problem(f"No handoff is kept for {session.project}. `/clear-handoff` writes one.")
    return found


def _by_id(project: str, name: str) -> list[Sentinel]:
    wanted = scratch.id_in(os.path.basename(name)) or name.removeprefix("handoff-")
    matches = list(islice(archive.kept(project, wanted), MATCHES_READ))
    return [each for each in matches if each.id == wanted] or matches


def _by_path(project: str, path: str) -> list[Sentinel]:
    """The latest that was saved from it."""
    if not os.path.isfile(path):
        return []
    return list(islice((each for each in archive.kept(project) if each.path == path), 1))
