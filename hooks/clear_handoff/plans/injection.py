"""Putting the plan before the model: the digest when it needs one, and otherwise the anchor."""

from __future__ import annotations

import os

from .. import files, state
from ..text import width
from . import further_up, gate, memory, places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from .places import Place


def on_start(event: Event, result: Result) -> None:
    found = memory.active(event, result)
    if not found and event.fresh:
        for folder in further_up(event.project):
            if not all(place.finished() for place in places.every(folder)):
                result.notices.append(f"There is a plan further up, in {folder}. Start there to work on it.")
    elif found and event.source == "compact":
        known = memory.load(event)
        size = os.path.getsize(event.transcript) if os.path.isfile(event.transcript) else 0
        if not known["in_turn"]:
            memory.update(event, digest_due=True)
        elif size != known["compacted_at"]:  # no prompt will come to carry it; and one compaction may be told twice
            memory.update(event, digest_due=True, compacted_at=size)
            _inject(event, result, *found)


def on_prompt(event: Event, result: Result) -> None:
    if found := memory.active(event, result):
        _inject(event, result, *found)
        gate.on_prompt(event, result, *found)


def _inject(event: Event, result: Result, place: Place, text: str) -> None:
    known, checksum = memory.load(event), places.checksum(text)
    changes = {"in_turn": True, "blocks": 0 if event.typed and event.kind == "prompt" else known["blocks"], "held": ""}
    anchor, blocks = known["anchor"], [known["held"]]
    if known["digest_due"] or checksum != known["checksum"]:
        from . import digest, reader

        plan = reader.read(text)
        anchor = digest.anchor(place, plan)
        own_edit = files.read(state.path("conversations", event.conversation, "plan-seen")).decode() == checksum
        due = anchor and event.command != "task-plan" and (known["digest_due"] or not own_edit)
        if due:
            problems: list[str] = []
            blocks.append(digest.digest(place, plan, text, problems))
            for line in problems:
                memory.tell_once(event, result, line)
            if not known["checksum"] and not known["held"]:
                from . import catchup

                blocks.append(catchup.for_fresh(event, result, place, _room(event, result, blocks)))
        changes.update(checksum=checksum, anchor=anchor, digest_due=False)
    if not any(blocks[1:]) and event.command != "task-plan":
        blocks.append(anchor)
    if _room(event, result, blocks) >= 0:  # or a handoff has filled this hook, and the plan comes with the next
        result.context += filter(None, blocks)
        memory.update(event, **changes)


def _room(event: Event, result: Result, blocks: list[str]) -> int:
    return event.room - sum(width(text) + 2 for text in result.context + blocks)
