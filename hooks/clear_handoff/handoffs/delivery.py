"""Getting a handoff to the right fresh conversation, whole and once."""

from __future__ import annotations

from collections.abc import Iterator

from ..core import claims, live
from ..core.records import Asker
from ..core.sentinel import Sentinel, State
from ..events import Prompt, Session, Start
from ..replies import Arrived, Context, Notice, Signal
from ..system.text import width
from . import parcel, writing

TOO_LONG = "too long to send whole; the agent has its opening and is told to read the file first"
MOST_MENTIONED = 5


def on_start(event: Start, room: int) -> Iterator[Context | Notice]:
    session = event.session
    yield from _sweep(session)
    sentinel = claims.claim(session)
    if sentinel and sentinel.record.draft:  # written, but its turn never ended
        writing.secure(sentinel)
    if sentinel and _is_submitted(session, sentinel):
        claims.note_arrival(session, sentinel, sent=session.driven)
    elif sentinel and not (event.inferred and claims.arrival(session).has(sentinel)):
        yield from send(session, sentinel, room)
    if session.attended:
        yield from _mention_others(session, sentinel)


def later_part(event: Start) -> Iterator[Context]:
    """Each numbered hook makes the same claim as the first, and sends its own part."""
    session, sentinel = event.session, claims.claim(event.session)
    if sentinel and not _is_submitted(session, sentinel):
        parts = parcel.pack(sentinel, sentinel.text(), session.can.room, session.can.parts).parts
        yield from map(Context, parts[event.part - 1 : event.part])


def _is_submitted(session: Session, sentinel: Sentinel) -> bool:
    """Whether it comes as the first prompt, and not as context."""
    return sentinel.hop is not None and session.can.wake


def send(session: Session, sentinel: Sentinel, room: int) -> Iterator[Context | Notice]:
    yield from _first_part(session, sentinel, room)
    claims.note_arrival(session, sentinel, sent=True)


def _first_part(session: Session, sentinel: Sentinel, room: int) -> tuple[Context, Notice]:
    text = sentinel.text()
    packed = parcel.pack(sentinel, text, room, session.can.parts)
    return Context(packed.parts[0]), Notice(parcel.banner(sentinel, text, "loaded" if packed.is_whole else TOO_LONG))


def on_prompt(event: Prompt, room: int) -> Iterator[Context | Notice | Arrived | Signal]:
    """A typed prompt uses up what the conversation was given, and goes along with what it has left for the next."""
    session = event.session
    for sentinel in live.waiting(session.project):
        if claims.arrival(session).has(sentinel):
            yield from _use(sentinel)
        elif claims.has_claimed(session, sentinel):
            context, banner = _first_part(session, sentinel, room)
            room -= width(context.text)
            yield from (context, banner)
            yield from _use(sentinel)  # before any write, or a full disk would have it sent with every prompt
            claims.note_arrival(session, sentinel, sent=True)
        elif not event.command and sentinel.record.made_in == session.conversation:
            yield from _carry(event, sentinel)


def _use(sentinel: Sentinel) -> Iterator[Arrived]:
    if sentinel.hop:
        yield Arrived(sentinel.hop)
    sentinel.retire(State.USED)


def _carry(event: Prompt, sentinel: Sentinel) -> Iterator[Notice | Signal]:
    if not claims.may_take(event.session, sentinel):  # another process that shares the conversation
        return
    sentinel.add_later("\n".join([event.text, *(f"[attached: {path}]" for path in event.attachments)]))
    is_behind_clearthen = sentinel.hop is not None and sentinel.hop.by is Asker.USER
    if is_behind_clearthen and event.session.can.clear:
        yield Signal.ANSWERED
        yield Notice("Your message goes to the new conversation, after the prompt.")


def _sweep(session: Session) -> Iterator[Notice]:
    """Retire what has expired or was abandoned.

    What is another terminal's is left to it, as that is where the user will look for the notice.
    """
    problems: list[str] = []
    sentinels = live.of(session.project, problems)
    yield from map(Notice, problems)
    for sentinel in (each for each in sentinels if claims.may_take(session, each)):
        again = f"`/handoffs load {sentinel.id}` loads it anyway."
        if sentinel.is_written:
            if sentinel.is_expired and sentinel.retire(State.EXPIRED):
                yield Notice(f'The handoff "{sentinel.title}" has expired. {again}')
        elif _is_abandoned(session, sentinel):
            if sentinel.path:
                sentinel.delete()
            elif sentinel.retire(State.CANCELLED):
                yield Notice(f"The pending clearthen prompt was dropped. {again}")


def _is_abandoned(session: Session, pending: Sentinel) -> bool:
    """With no owner to ask after, only its age tells that its turn is not still running."""
    is_over = bool(pending.owner) or pending.is_expired
    return is_over and pending.conversation != session.conversation


def _mention_others(session: Session, taken: Sentinel | None) -> Iterator[Notice]:
    others = [each for each in live.of(session.project) if not taken or each.id != taken.id]
    for other in [each for each in others if each.is_written and not each.is_expired][:MOST_MENTIONED]:
        is_anothers = claims.is_anothers(session, other)
        if other.hop and (is_anothers or claims.has_claimed(session, other)):
            continue  # it is on its way
        whose = " for another terminal" if is_anothers else ""
        yield Notice(f'The handoff "{other.title}" waits{whose}. `/handoffs load {other.id}` loads it here.')
    for other in live.nearby(session.project)[:MOST_MENTIONED]:
        yield Notice(f'The handoff "{other.title}" waits in {other.record.project}.')
