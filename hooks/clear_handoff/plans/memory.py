"""What a conversation knows of its plan. It spares the hooks from reading a plan that has not changed."""

from __future__ import annotations

from .. import Problem, standing, state, terminals
from . import places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..event import Event, Result
    from ..jsontext import Record
    from .places import Place

    Handler = Callable[[Event, Result], None]

SHAPE: Record = {
    "id": "",
    "folder": "",
    "attended": True,
    # The plan as it was last read
    "read": "",  # its checksum
    "anchor": "",  # "" once every phase is complete
    "total": 0,
    "left": 0,
    "phase": "",  # the current one's title
    "phase_key": "",
    "in_progress": False,
    # The agent
    "sent": "",  # the checksum of the plan as the agent last had it
    "digest_due": True,
    "held": "",  # a catch-up that the user asked for
    "compacted_at": -1,  # the transcript's size
    # The user, and the gate
    "told_left": -1,
    "blocks": 0,
    "blocked_at": "",
}


def of(conversation: str) -> Record:
    return state.load(f"conversations/{conversation}/plan", SHAPE)


def load(event: Event) -> Record:
    return of(event.conversation) or {**SHAPE, "attended": event.for_user}


def update(event: Event, **fields: object) -> None:
    before = of(event.conversation)
    if (after := {**load(event), **fields}) != before:
        if fields.keys() & {"id", "held"}:
            standing.withdraw(event.conversation)
        state.save(f"conversations/{event.conversation}/plan", after)


def active(event: Event) -> Place | None:
    """The conversation's plan. The terminal keeps it from now on."""
    known = load(event)
    place = places.choose(event, known["id"])
    if place and known["id"] != place.id:
        keep(event, place)
    elif place and event.source == "resume":
        terminals.update(event, plan=place.id)
    return place


def keep(event: Event, place: Place) -> None:
    terminals.update(event, plan=place.id)
    update(event, **{**SHAPE, "id": place.id, "folder": place.folder, "attended": load(event)["attended"]})


def refresh(event: Event, place: Place) -> Record:
    """The conversation's record, true to the plan as it is now."""
    if load(event)["read"] != place.checksum():
        from . import digest, marks

        plan = place.read()
        current = plan.current
        update(
            event,
            read=place.checksum(),
            anchor=digest.anchor(place),
            total=len(plan.phases),
            left=len(plan.phases) - plan.complete,
            phase=digest.phase_title(plan),
            phase_key=current.key if current else "",
            in_progress=current is not None and current.status == marks.IN_PROGRESS,
        )
    return load(event)


def tell_once(event: Event, result: Result, line: str) -> None:
    if state.once(event.conversation, f"told-{state.checksum(line.encode('utf-8', 'replace'))}"):
        result.notices.append(line)


def tells_problems_once(handler: Handler) -> Handler:
    """A plan that cannot be used is worth one line in a conversation, not one at every hook."""

    def guarded(event: Event, result: Result) -> None:
        try:
            handler(event, result)
        except Problem as problem:
            tell_once(event, result, str(problem))

    return guarded
