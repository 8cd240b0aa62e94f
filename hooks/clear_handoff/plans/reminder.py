"""After tool calls: one reminder to update progress.md, and a note of the agent's own edits to the plan."""

from __future__ import annotations

import os

from .. import files, model_text, state
from . import FILES, PLAN, PROGRESS, memory, places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result

SEVERAL = 3


def on_tools(event: Event, result: Result) -> None:
    """These hooks run side by side in the background, so they leave the conversation's record to the others."""
    known = memory.of(event.conversation)
    place = places.choose(event, known["id"]) if known else None
    if not place:
        return
    folder = state.path("conversations", event.conversation)
    if PLAN in event.inputs:
        from . import gate

        text = place.text()
        files.write(os.path.join(folder, "plan-seen"), places.checksum(text))
        gate.follow(event, result, place, text)
    writes = sum(os.path.basename(path) not in FILES for path in event.writes)
    progress = os.path.join(place.folder, PROGRESS)
    if writes and known["anchor"]:
        tally = f"writes-{files.modified(progress)}"
        files.append(os.path.join(folder, tally), "." * writes)
        if os.path.getsize(os.path.join(folder, tally)) >= SEVERAL and state.once(event.conversation, f"{tally}-told"):
            result.context.append(model_text.UPDATE_PROGRESS.format(path=os.path.relpath(progress, event.project)))
