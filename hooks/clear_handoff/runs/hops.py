"""A hop's life: from the end of the turn that asked for it to the conversation after the clear."""

from __future__ import annotations

from collections.abc import Iterator

from .. import model_text
from ..core import archive, claims
from ..core.records import Asker, Hop, RunSettings
from ..core.sentinel import Sentinel, State
from ..events import Failed, Idle, Overtaken, Session
from ..handoffs import parcel
from ..history import transcripts
from ..hosts.protocols import Role
from ..replies import Abort, Notice, Signal, Submit
from ..system.markdown import title_of
from . import document, mentions, pending, records, watch
from .arguments import shows_image
from .pending import Pending
from .records import Run
from .rules import Action, Moment


def with_request(text: str, run: RunSettings | None) -> str:
    """`text`, and the run's original request unless that is all of it."""
    if not run or run.request.strip() in ("", text.strip()):
        return text
    return f"{text}\n\n{model_text.ORIGINAL_REQUEST}\n{run.request}"


def tell_to_clear(session: Session) -> Iterator[Notice]:
    if not (session.can.clear or session.driven):
        how = "by itself" if session.can.wake else "with your next message"
        yield Notice(f"Type `/clear` now, and work goes on {how}. `/handoffs cancel` drops it.")


def on_stop(session: Session) -> Iterator[watch.Answer | Signal | Submit]:
    waiting, run = pending.find(session), records.current(session)
    if waiting and waiting.hop.by is not Asker.AGENT:
        if run and waiting.hop.by is Asker.HANDOFF:  # a handoff by hand keeps the run going
            waiting = _carrying(waiting, run)
    elif run:
        action, answers = watch.advance(session, Moment.END)
        yield from answers
        waiting = _hand_over(session, waiting) if action is Action.HOP else None
    elif waiting:
        _arm_for_agent(session, waiting, [])
    if not waiting:
        return
    yield Signal.HOPPING
    if waiting.hop.by is not Asker.HANDOFF:  # which has said so itself
        yield from tell_to_clear(session)
    if session.can.clear_at_stop:
        yield Submit(text_of(waiting.sentinel))


def _carrying(waiting: Pending, run: Run) -> Pending:
    hop = waiting.hop._replace(run=run.settings._replace(hop=run.settings.hop + 1))
    waiting.sentinel.save(waiting.sentinel.record._replace(hop=hop))
    return Pending(waiting.sentinel, hop)


def _hand_over(session: Session, asked: Pending | None) -> Pending | None:
    """The next hop of a run: its document if that is new, and whatever else the agent `asked` to send."""
    run = records.current(session)
    if not run:  # cancelled in this instant
        return None
    path = run.settings.document
    document.archive(path, session.project)
    waiting = _carrying(asked or pending.stage(session, State.PENDING, path, Hop(Asker.AGENT, file=path)), run)
    is_new = run.progress.checksum not in ("", run.progress.opened_with)
    _arm_for_agent(session, waiting, [document.body(path)] if is_new and waiting.hop.file != path else [])
    return waiting


def _arm_for_agent(session: Session, waiting: Pending, leading: list[str]) -> None:
    """The document is read only now, as the agent may have gone on writing it after its call."""
    sentinel, hop = waiting
    words = _agents_words(hop)
    note = mentions.confined(session, "\n\n".join([*leading, words]))
    for label in model_text.USER_LABELS:
        note = note.replace(label, model_text.QUOTED)
    sentinel.save(sentinel.record._replace(hop=hop._replace(streak=streak(session) + 1)))
    sentinel.save_copy(with_request(f"{model_text.FROM_AGENT}\n\n{note}", hop.run), title_of(words))
    sentinel.become(State.ARMED, sentinel.owner, sentinel.conversation)


def _agents_words(hop: Hop) -> str:
    """We send the run's document. Any other file is read by the new conversation, under the host's rules."""
    if not hop.file:
        return hop.prompt
    is_document = hop.run is not None and hop.file == hop.run.document
    return document.body(hop.file) if is_document else model_text.READ_FILE.format(path=hop.file)


def streak(session: Session) -> int:
    """How many hops the agent has made since the user last typed."""
    arrival = claims.arrival(session)
    said_since = transcripts.of(session).since(arrival.since) if arrival.streak else ()
    return 0 if any(entry.role is Role.USER for entry in said_since) else arrival.streak


def on_idle(event: Idle) -> Iterator[Signal]:
    """The user's hop goes however the turn ended, and the agent's only after a normal end."""
    waiting = pending.find(event.session) if event.session.can.clear else None
    if not waiting or waiting.sentinel.state is not State.ARMED:
        return
    waiting.sentinel.text()  # nothing is cleared for a handoff that cannot be read
    if waiting.hop.by is Asker.USER or not event.interrupted:
        yield Signal.CLEAR


def on_sending(session: Session) -> Iterator[Signal]:
    """No model request is needed if the user has asked to clear."""
    waiting = pending.find(session)
    if waiting and waiting.hop.by is Asker.USER and session.can.clear:
        yield Signal.CLEAR


def on_overtaken(event: Overtaken) -> Iterator[Abort]:
    """The message goes along with the hop, instead of starting a turn here."""
    waiting = pending.find(event.session)
    if not (waiting and event.typed and event.text):
        return
    is_carried = f"\n\n{event.text.strip()}\n\n" in f"\n\n{waiting.sentinel.later()}\n\n"
    if not is_carried:
        waiting.sentinel.add_later(event.text)
    works_only_here = shows_image(event.text) or event.text.startswith("/")
    if not works_only_here:
        yield Abort()


def text_of(sentinel: Sentinel) -> str:
    """The first message of the new conversation."""
    assert sentinel.hop
    text = parcel.compose(sentinel, sentinel.text())
    if sentinel.path:
        return f"{parcel.preface(sentinel)}\n{with_request(text, sentinel.hop.run)}\n\n{model_text.GO_ON}"
    return text if sentinel.hop.is_command else _as_prose(text)


def _as_prose(text: str) -> str:
    """A host would take a leading slash for a command."""
    return f"{model_text.FROM_USER}\n{text}" if text.lstrip().startswith("/") else text


def on_wake(session: Session) -> Iterator[Notice | Submit]:
    """The conversation is new: give it the hop's prompt."""
    is_new = session.can.wake and not pending.find(session)
    sentinel = claims.claim(session, only_hops=True) if is_new else None
    if not sentinel or not (hop := sentinel.hop):
        return
    submit = Submit(text_of(sentinel), as_user=hop.by is Asker.USER, sentinel_id=sentinel.id)
    if hop.is_command:
        submit = submit._replace(command=sentinel.text(), text=_as_prose(sentinel.later()))
    notes = (parcel.banner(sentinel, sentinel.text()),) if sentinel.path else hop.notes
    yield from map(Notice, notes)
    is_ours = True
    try:
        claims.note_arrival(session, sentinel, sent=True)
        if hop.run:
            records.begin(session, hop.run)
        is_ours = sentinel.retire(State.USED)  # if not, a prompt got there first, and carried it
    finally:  # the context is gone already, so not even a full disk may hold the prompt back
        if is_ours:
            yield submit


def on_failure(event: Failed) -> Iterator[Notice]:
    if event.sentinel_id:
        kept = archive.kept(event.session.project, event.sentinel_id)
        sentinel = next((each for each in kept if each.id == event.sentinel_id), None)
    else:
        waiting = pending.find(event.session)
        sentinel = waiting.sentinel if waiting else None
    if sentinel and sentinel.retire(State.UNDELIVERED):
        yield Notice(f"clearthen failed: {event.cause}\nThe prompt is kept: `/handoffs show {sentinel.id}` prints it.")
