"""A run in its conversation: staying armed or not, telling the agent and the user, and unlocking the document."""

from __future__ import annotations

import time
from collections.abc import Iterator

from .. import model_text
from ..core import claims, live, state, terminals
from ..core.records import Hop, RunSettings
from ..events import Calls, Prompt, Session, Source, Start
from ..replies import Context, Footer, Notice, Signal, Title
from ..system import guard, owners
from ..system.markdown import title_of
from ..system.text import one_line
from . import document, pending, records, watch
from .rules import Moment

REPEATED_REQUEST = 4000  # the longest request that is said again after a compaction


def on_start(event: Start) -> Iterator[Context | Notice]:
    if event.source in (Source.CLEAR, Source.FORK):
        yield from _disarm_previous(event.session, event.source)
    elif event.source is Source.RESUME:
        _take_over(event.session)
    elif event.source is Source.COMPACT:
        yield from _after_compaction(event.session)


def _disarm_previous(session: Session, source: Source) -> Iterator[Notice]:
    previous = terminals.load(session.terminal).previous
    run = records.armed_in(previous)
    if run and run.progress.owner == session.owner:
        records.end(previous, f"of a {source.value}")
        if not claims.arrival(session).hop:
            yield Notice("The self-clearing run is disarmed.")


def _take_over(session: Session) -> None:
    run = records.armed_in(session.conversation)
    if run and session.attended and not owners.alive(run.progress.owner):
        records.save(session, run.settings, run.progress._replace(owner=session.owner))


def _after_compaction(session: Session) -> Iterator[Context]:
    run = records.current(session)
    if not run:
        return
    progress = run.progress._replace(began=time.time(), steers=0, ignored=0, told=session.can.parts > 0)
    records.save(session, run.settings, progress)
    yield _introduction(run.settings)
    if 0 < len(run.settings.request) < REPEATED_REQUEST:
        yield Context(f"{model_text.ORIGINAL_REQUEST}\n{run.settings.request}")


def _introduction(settings: RunSettings) -> Context:
    boundary = f"{settings.boundary:,}"
    return Context(model_text.RUN.format(hop=settings.hop, boundary=boundary, document=settings.document))


def on_prompt(event: Prompt, arrived: Hop | None) -> Iterator[watch.Answer | Title]:
    session = event.session
    if _has_lost_plan_mode(session) and state.once(session.conversation, "mode"):
        yield Context(model_text.PLAN_MODE)
    if arrived and arrived.run:
        records.begin(session, arrived.run)
    run = records.current(session)
    if not run:
        return
    settings = run.settings
    if not run.progress.told:
        was_armed_empty = not settings.request and not claims.arrival(session).hop
        if was_armed_empty and event.typed:
            settings = settings._replace(request=event.text)
        records.save(session, settings, run.progress._replace(told=True))
        yield _introduction(settings)
        yield Title(f"{one_line(title_of(settings.request), 50)} (hop {settings.hop})")
    if not event.command:  # a steer would compete with `/clear-handoff`
        yield from watch.advance(session, Moment.PROMPT).answers


def _has_lost_plan_mode(session: Session) -> bool:
    return session.plan_mode and not session.can.state_plan_mode and claims.arrival(session).hop


def on_step(session: Session, calls: Calls) -> Iterator[watch.Answer]:
    yield from watch.advance(session, Moment.STEP, calls.inputs).answers


def permit(session: Session, calls: Calls) -> Iterator[Signal]:
    run = records.current(session)
    if not run:
        return
    path = run.settings.document
    if guard.are_among(calls.writes, [path]):
        document.archive(path, session.project)
        yield Signal.ALLOW


def footer(session: Session) -> Iterator[Footer]:
    run, waiting = records.current(session), pending.find(session)
    parts = [f"clearthen armed {run.settings.boundary}", f"hop {run.settings.hop}"] if run else []
    if run and session.tokens:
        parts.append(f"{session.tokens} used")
    if waiting:
        parts.append(f"clearthen pending: {waiting.sentinel.record.title}")
    yield Footer(" · ".join(parts), wants_steps=run is not None)


def suggest_handoff(session: Session) -> Iterator[Notice]:
    is_provided_for = records.current(session) or live.waiting(session.project)
    if not is_provided_for and state.once(session.conversation, "crowded"):
        yield Notice("The context is close to compaction. `/clear-handoff` keeps what matters instead.")
