"""After tool calls: one reminder to update progress.md, and a note of the plan as the agent itself saw or left it."""

from __future__ import annotations

import os

from .. import files, model_text, standing, state
from . import FILES, PLAN, PROGRESS, gate, memory, places, tracking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from .places import Place

SEVERAL = 3


@memory.tells_problems_once
def on_tools(event: Event, result: Result) -> None:
    """These hooks run side by side in the background, so they leave the conversation's record to the others."""
    known = memory.of(event.conversation)
    place = places.choose(event, known["id"]) if known else None
    if not place:
        return
    if PLAN in event.inputs:
        files.write(_file(event, "plan-seen"), place.checksum())
        tracking.follow(event, result, place, gate.is_on(place))
    writes = sum(os.path.basename(path) not in FILES for path in event.writes)
    if writes and (known["anchor"] or not known["read"]):
        _count(event, result, place, writes)


def take_seen(event: Event) -> str:
    """The plan's checksum when the agent last touched it, if it has since this was last asked."""
    seen = files.read(_file(event, "plan-seen")).decode()
    files.remove(_file(event, "plan-seen"))
    return seen


def _count(event: Event, result: Result, place: Place, writes: int) -> None:
    progress = os.path.join(place.folder, PROGRESS)
    answer = standing.Answer("tools", progress)
    tally = f"writes-{files.modified(progress)}"
    files.append(_file(event, tally), "." * writes)
    if os.path.getsize(_file(event, tally)) >= SEVERAL and state.once(event.conversation, f"{tally}-told"):
        result.standing = answer  # it has been said, until progress.md changes
        result.context.append(model_text.UPDATE_PROGRESS.format(path=os.path.relpath(progress, event.project)))


def _file(event: Event, name: str) -> str:
    return state.path("conversations", event.conversation, name)
