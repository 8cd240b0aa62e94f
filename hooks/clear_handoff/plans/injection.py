"""Putting the plan before the model: the digest when it needs one, and otherwise the anchor."""

from __future__ import annotations

import os

from .. import standing
from ..text import width
from . import PLAN, further_up, gate, memory, places, reminder, tracking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from .places import Place


@memory.tells_problems_once
def on_start(event: Event, result: Result) -> None:
    standing.withdraw(event.conversation)
    place = memory.active(event)
    if place and event.source == "compact":
        _after_compaction(event, result, place)
    elif not place and event.fresh:
        for folder in further_up(event.project):
            if places.unfinished(folder):
                result.notices.append(f"There is a plan further up, in {folder}. Start there to work on it.")


@memory.tells_problems_once
def on_prompt(event: Event, result: Result) -> None:
    place = memory.active(event)
    if not place:
        return
    answer = standing.Answer("prompt", place.file(PLAN))
    if event.typed:
        memory.update(event, blocks=0)
    if event.command == "task-plan":  # the agent is about to fill the plan in
        memory.update(event, sent=place.checksum(), digest_due=False)
    else:
        _inject(event, result, place)
    known = memory.load(event)
    if known["read"] == known["sent"] == place.checksum() and not (known["digest_due"] or known["held"]):
        answer.context, result.standing = known["anchor"], answer
    elif known["read"] == place.checksum() and not known["anchor"]:  # finished
        result.standing = answer
    gate.take_over(event, result, place)
    tracking.follow(event, result, place, gate.is_on(place))


def _after_compaction(event: Event, result: Result, place: Place) -> None:
    known = memory.load(event)
    size = os.path.getsize(event.transcript) if os.path.isfile(event.transcript) else 0
    if not event.parts:
        memory.update(event, digest_due=True)
    elif size != known["compacted_at"]:  # the turn may go on with no prompt; and one compaction may be told twice
        memory.update(event, digest_due=True, compacted_at=size)
        _inject(event, result, place)


def _inject(event: Event, result: Result, place: Place) -> None:
    known = memory.refresh(event, place)
    if not known["anchor"]:
        return
    changed = place.checksum() not in (known["sent"], reminder.take_seen(event))
    text = _digest(event, result, place) if known["digest_due"] or changed else known["anchor"]
    if known["held"]:
        text += f"\n\n{known['held']}"
    elif not known["sent"]:
        from . import catchup

        text += catchup.for_fresh(event, result, place, _room(event, result) - width(text))
    if width(text) <= _room(event, result):
        result.context.append(text)
        memory.update(event, sent=place.checksum(), digest_due=False, held="")
    elif width(known["anchor"]) <= _room(event, result):  # a handoff has filled this hook; the rest comes with the next
        result.context.append(known["anchor"])


def _digest(event: Event, result: Result, place: Place) -> str:
    from . import digest

    problems: list[str] = []
    text = digest.digest(place, place.read(), place.text(), problems)
    for line in problems:
        memory.tell_once(event, result, line)
    return text


def _room(event: Event, result: Result) -> int:
    return event.room - sum(width(text) + 2 for text in result.context)
