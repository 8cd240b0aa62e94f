"""What a conversation knows of its plan. It spares the hooks from parsing a plan that has not changed."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .. import Problem
from ..core import state, terminals
from ..events import Session
from ..replies import Notice, R
from ..system.text import age, checksum
from . import FILES, choice
from .places import Place

FORGOTTEN_SECONDS = 30 * 86400


class Memory(NamedTuple):
    id: str = ""
    folder: str = ""
    attended: bool = True
    # The plan as it was last read
    read: str = ""  # its checksum
    anchor: str = ""  # "" once every phase is complete
    total: int = 0
    left: int = 0
    phase: str = ""  # the current one's title
    phase_key: str = ""
    in_progress: bool = False
    # The agent
    sent: str = ""  # the checksum of the plan as the agent last had it
    digest_due: bool = True
    held: str = ""  # a catch-up that the user asked for
    compacted_at: int = -1  # the transcript's size
    # The user, and the gate
    told_left: int = -1
    blocks: int = 0
    blocked_at: str = ""


def of(conversation: str) -> Memory | None:
    return state.load(f"conversations/{conversation}/plan", Memory)


def load(session: Session) -> Memory:
    return of(session.conversation) or Memory(attended=session.for_user)


def save(session: Session, known: Memory) -> None:
    if known != of(session.conversation):
        state.save(f"conversations/{session.conversation}/plan", known)


def active(session: Session) -> Place | None:
    """The conversation's plan. The terminal keeps it from now on."""
    remembered = load(session).id
    place = choice.choose(session, remembered)
    if place and place.id != remembered:
        if place.id not in (terminals.load(session.terminal).plan, choice.forced_id()):
            _refuse_if_forgotten(place)
        keep(session, place)
    return place


def _refuse_if_forgotten(place: Place) -> None:
    written = max(map(place.written, FILES))
    idle = time.time() - written
    if written and idle > FORGOTTEN_SECONDS and not place.is_finished():
        raise Problem(
            f"The plan in {place.folder} was last changed {age(idle)}, so the agent is not given it. "
            f"`/task-plan use {place.name}` picks it."
        )


def keep(session: Session, place: Place) -> None:
    choice.set_for_terminal(session, place.id)
    save(session, Memory(place.id, place.folder, load(session).attended))


def refreshed(session: Session, place: Place) -> Memory:
    """True to the plan as it is now."""
    known = load(session)
    if known.read == place.checksum:
        return known
    from . import digest
    from .reader import Status

    plan = place.plan
    known = known._replace(
        read=place.checksum,
        anchor=digest.anchor(place),
        total=len(plan.phases),
        left=len(plan.phases) - plan.complete,
        phase=digest.phase_title(plan),
        phase_key=plan.current.key if plan.current else "",
        in_progress=plan.current is not None and plan.current.status is Status.IN_PROGRESS,
    )
    save(session, known)
    return known


def tell_once(session: Session, line: str) -> Iterator[Notice]:
    if state.once(session.conversation, f"told-{checksum(line)}"):
        yield Notice(line)


def telling_problems_once(session: Session, replies: Iterable[R]) -> Iterator[R | Notice]:
    """A plan that cannot be used is worth one line in a conversation, not one at every hook."""
    try:
        yield from replies
    except Problem as problem:
        yield from tell_once(session, str(problem))
