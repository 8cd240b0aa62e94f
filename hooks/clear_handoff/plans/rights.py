"""What is ours in a plan's folder, and what the user has opened to the agent. No clone can bring this record."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from ..core import state
from ..events import Calls, Session
from ..replies import Signal
from ..system import guard
from . import FILES, memory
from .places import Place


class Rights(NamedTuple):
    folder: str = ""
    chosen: bool = False  # the user started or picked the plan
    found: tuple[str, ...] = ()  # files that were there before it was started


def of(place: Place) -> Rights:
    return place.load("rights", Rights(place.folder))


def save(place: Place, rights: Rights) -> None:
    state.save(place.record_name("rights"), rights)


def permit(session: Session, calls: Calls) -> Iterator[Signal]:
    if session.plan_mode or not session.can.approve_writes:
        return
    place = memory.active(session) if any(os.path.basename(path) in FILES for path in calls.writes) else None
    if (
        place
        and of(place).chosen
        and guard.are_among(calls.writes, [os.path.join(place.folder, each) for each in FILES])
    ):
        yield Signal.ALLOW
