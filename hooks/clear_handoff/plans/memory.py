"""What a conversation has been told of its plan."""

from __future__ import annotations

from .. import Problem, state, terminals
from . import places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record
    from .places import Place

SHAPE: Record = {
    "id": "",
    "worked_on": [],  # plans' folders, for catch-up
    "attended": True,
    "checksum": "",  # of the plan as the agent last had it
    "anchor": "",  # for that checksum; "" once every phase is complete
    "digest_due": True,
    "held": "",  # a catch-up that the user asked for
    "in_turn": False,
    "compacted_at": -1,  # the transcript's size
    "left": -1,  # phases, as the user was last told
    "counted": "",  # the checksum then
    "blocks": 0,
    "blocked_at": "",
}


def of(conversation: str) -> Record:
    return state.load(f"conversations/{conversation}/plan", SHAPE)


def load(event: Event) -> Record:
    return of(event.conversation) or {**SHAPE, "attended": event.attended or event.driven}


def update(event: Event, **fields: object) -> None:
    before = of(event.conversation)
    if (after := {**load(event), **fields}) != before:
        state.save(f"conversations/{event.conversation}/plan", after)


def active(event: Event, result: Result) -> tuple[Place, str] | None:
    """The conversation's plan and its text. The terminal keeps it from now on."""
    known = load(event)
    try:
        place = places.choose(event, known["id"])
        text = place.text() if place else ""
    except Problem as problem:
        tell_once(event, result, str(problem))
        return None
    if place and known["id"] != place.id:
        keep(event, place)
    return (place, text) if place else None


def keep(event: Event, place: Place) -> None:
    terminals.update(event, plan=place.id)
    known = load(event)
    worked_on = sorted({*known["worked_on"], place.folder})
    update(event, **{**SHAPE, "id": place.id, "worked_on": worked_on, "attended": known["attended"]})


def tell_once(event: Event, result: Result, line: str) -> None:
    if state.once(event.conversation, f"told-{places.checksum(line)}"):
        result.notices.append(line)
