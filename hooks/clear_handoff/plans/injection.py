"""Putting the plan before the model: the digest when it needs one, and otherwise the anchor."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ..events import CommandName, Prompt, Session, Source, Start
from ..replies import Context, Notice
from ..system.text import width
from . import choice, further_up, gate, memory, places, reminder, tracking
from .places import Place


def on_start(event: Start, room: int) -> Iterator[Context | Notice]:
    session = event.session
    place = memory.active(session)
    if place and event.source is Source.RESUME:
        choice.set_for_terminal(session, place.id)
    elif place and event.source is Source.COMPACT:
        yield from _after_compaction(session, place, room)
    elif not place and event.source.is_fresh and session.attended:
        for folder in filter(places.unfinished, further_up(session.project)):
            yield Notice(f"There is a plan further up, in {folder}. Start there to work on it.")


def on_prompt(event: Prompt, room: int) -> Iterator[Context | Notice]:
    session = event.session
    place = memory.active(session)
    if not place:
        return
    if event.typed:
        memory.save(session, memory.load(session)._replace(blocks=0))
    if event.command and event.command.name is CommandName.TASK_PLAN:  # the agent is about to fill the plan in
        memory.save(session, memory.load(session)._replace(sent=place.checksum, digest_due=False))
    else:
        yield from _inject(session, place, room)
    reminder.reset_if_heeded(session, place)
    yield from gate.take_over(session, place)
    yield from tracking.follow(session, place, gate.is_on(place))


def _after_compaction(session: Session, place: Place, room: int) -> Iterator[Context | Notice]:
    known = memory.load(session)
    size = os.path.getsize(session.transcript) if os.path.isfile(session.transcript) else 0
    if not session.can.parts:
        memory.save(session, known._replace(digest_due=True))
    elif size != known.compacted_at:  # the turn may go on with no prompt; and one compaction may be told twice
        memory.save(session, known._replace(digest_due=True, compacted_at=size))
        yield from _inject(session, place, room)


def _inject(session: Session, place: Place, room: int) -> Iterator[Context | Notice]:
    known = memory.refreshed(session, place)
    if not known.anchor:
        return
    text = known.anchor
    is_news = place.checksum not in (known.sent, reminder.take_seen(session))
    if known.digest_due or is_news:
        from . import digest

        text, problems = digest.digest(place)
        for line in problems:
            yield from memory.tell_once(session, line)
    if known.held:
        text += f"\n\n{known.held}"
    elif not known.sent:
        from . import catchup

        if missed := catchup.for_fresh(session, place, room - width(text)):
            text += f"\n\n{missed.text}"
            yield missed.notice
    if width(text) <= room:
        yield Context(text)
        memory.save(session, known._replace(sent=place.checksum, digest_due=False, held=""))
    elif width(known.anchor) <= room:  # a handoff has filled this hook; the rest comes with the next
        yield Context(known.anchor)
