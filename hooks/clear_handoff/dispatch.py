"""What each event sets off, in order. Every hook and bridge goes through here.

A feature's modules are imported only once it may have work, as importing is most of a hook's time.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from . import events, model_text, plans, runs
from .core import faults, scratch, state, terminals
from .events import CommandName, Session, Source
from .handoffs import delivery, writing
from .replies import Arrived, Block, Deny, Exit, Notice, Replies, Reply, Signal
from .system import files

HELD_NOTICES = "notices"


class Hearing(Replies):
    """The error boundary: a fault in one feature is reported, and the others go on."""

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            line = faults.explain(error)
            self.add([Exit(1)] if line in self.notices else [Exit(1), Notice(line)])

    def hear(self, feature: Iterable[Reply]) -> None:
        """`feature` is a generator, so all of its work is done in here."""
        with self.guarded():
            self.add(feature)


def dispatch(event: events.Event) -> Replies:
    out, session = Hearing(), event.session
    if isinstance(event, events.Start) and event.part > 1:  # the first hook speaks to the user, of faults too
        out.hear(delivery.later_part(event))
        return Replies(each for each in out.all if not isinstance(each, Notice))
    _route(event, out)
    if session.can.draw_footer:
        from .runs import turns

        out.hear(turns.footer(session))
    return out if session.can.waits else _holding_notices(session, out)


def _route(event: events.Event, out: Hearing) -> None:
    if isinstance(event, events.Start):
        on_start(event, out)
    elif isinstance(event, events.Prompt):
        on_prompt(event, out)
    elif isinstance(event, events.Invoke):
        _run_errands(event.session, out)
        _answer(event.session, event.command, out)
    elif isinstance(event, events.Permit):
        on_permit(event, out)
    elif isinstance(event, events.Wrote):
        out.hear(writing.end_turn_if_written(event.session, event.calls))
    elif isinstance(event, events.Tools):
        on_tools(event, out)
    elif isinstance(event, events.Stop):
        on_stop(event, out)
    elif isinstance(event, events.Landed):
        on_landed(event, out)
    elif not isinstance(event, events.Refresh):
        on_run_event(event, out)


def on_start(event: events.Start, out: Hearing) -> None:
    from .runs import turns

    session = event.session
    with out.guarded():
        if event.source is Source.STARTUP:
            terminals.forget_exited()
        terminals.enter(session)
    if event.source.is_fresh:
        out.hear(delivery.on_start(event, out.room_left(session)))
    out.hear(turns.on_start(event))
    if plans.may_exist(session, above_too=event.source.is_fresh):
        from .plans import injection, memory

        out.hear(memory.telling_problems_once(session, injection.on_start(event, out.room_left(session))))


def on_prompt(event: events.Prompt, out: Hearing) -> None:
    session = event.session
    _run_errands(session, out)
    if event.command:
        _answer(session, event.command, out)
    if event.typed and Signal.ANSWERED not in out:
        with out.guarded():
            if start := _missed_start(session):
                on_start(start, out)
        with out.guarded():
            if not (event.command and event.command.name is CommandName.CLEAR_HANDOFF):
                writing.note_overtaken(session)
        out.hear(delivery.on_prompt(event, out.room_left(session)))
    if Signal.ANSWERED not in out:
        _brief(event, out)


def _missed_start(session: Session) -> events.Start | None:
    """Some hosts clear without a word, or drop what is said at the start. Then the first prompt stands in."""
    if terminals.load(session.terminal).conversation == session.conversation:
        return None
    from .history import transcripts

    source = Source.RESUME if transcripts.of(session).has_reply() else Source.CLEAR
    return events.Start(session, source, inferred=True)


def _brief(event: events.Prompt, out: Hearing) -> None:
    """What goes with a prompt about its run and its plan."""
    session, arrived = event.session, out.last(Arrived)
    if arrived or session.plan_mode or runs.may_be_armed(session):
        from .runs import turns

        out.hear(turns.on_prompt(event, arrived.hop if arrived else None))
    if plans.may_exist(session):
        from .plans import injection, memory

        out.hear(memory.telling_problems_once(session, injection.on_prompt(event, out.room_left(session))))


def _answer(session: Session, command: events.Command, out: Hearing) -> None:
    from .cli import commands

    out.hear(commands.answer(session, command))
    if Signal.NEEDS_MODEL not in out:  # so a refused command does not reach the model either
        out.add([Signal.ANSWERED])


def _run_errands(session: Session, out: Hearing, in_turn: bool = False) -> None:
    if not session.subagent and os.path.exists(scratch.errands_path(session.project, session.conversation)):
        from .cli import commands

        out.hear(commands.run_errands(session, in_turn))


def on_permit(event: events.Permit, out: Hearing) -> None:
    session = event.session
    runs_then = "clear-handoff then" in " ".join(event.calls.inputs.split())
    if session.subagent and (event.command or runs_then):
        out.add([Deny(model_text.MAIN_ONLY)])
    elif event.command and event.command.name is CommandName.CLEAR_HANDOFF:
        out.hear(writing.ask(session, event.command.arguments))
    out.hear(writing.permit(session, event.calls))
    if runs.may_be_armed(session):
        from .runs import turns

        out.hear(turns.permit(session, event.calls))
    if plans.may_exist(session):
        from .plans import memory, rights

        out.hear(memory.telling_problems_once(session, rights.permit(session, event.calls)))


def on_tools(event: events.Tools, out: Hearing) -> None:
    session = event.session
    if plans.may_exist(session):
        from .plans import memory, reminder

        out.hear(memory.telling_problems_once(session, reminder.on_tools(session, event.calls)))
    _run_errands(session, out, in_turn=True)
    if not session.can.report_steps and runs.may_be_armed(session):
        from .runs import turns

        out.hear(turns.on_step(session, event.calls))


def on_stop(event: events.Stop, out: Hearing) -> None:
    from .runs import hops, lookout

    session = event.session
    out.hear(_held_notices(session))
    _run_errands(session, out)
    out.hear(writing.on_stop(event))
    if not out.last(Block):
        out.hear(hops.on_stop(session))
    if plans.may_exist(session):
        from .plans import gate, memory

        gating = gate.on_stop(event, goes_on=out.last(Block) is not None, hops=Signal.HOPPING in out)
        out.hear(memory.telling_problems_once(session, gating))
    if not out.last(Block):
        lookout.dismiss(session)


def on_landed(event: events.Landed, out: Hearing) -> None:
    from .runs import hops

    on_start(events.Start(event.session, Source.CLEAR, inferred=True), out)
    out.hear(hops.on_wake(event.session))
    _brief(events.Prompt(event.session, event.text, typed=False), out)


def on_run_event(event: events.RunEvent, out: Hearing) -> None:
    from .runs import hops, lookout, turns

    session = event.session
    if isinstance(event, events.Step):
        _run_errands(session, out, in_turn=True)
        out.hear(turns.on_step(session, event.calls))
    elif isinstance(event, events.Lookout):
        out.hear(lookout.keep(session))
    elif isinstance(event, events.Sending):
        out.hear(hops.on_sending(session))
    elif isinstance(event, events.Idle):
        _run_errands(session, out)
        out.hear(hops.on_idle(event))
    elif isinstance(event, events.Overtaken):
        out.hear(hops.on_overtaken(event))
    elif isinstance(event, events.Wake):
        out.hear(hops.on_wake(session))
    elif isinstance(event, events.Failed):
        out.hear(hops.on_failure(event))
    elif isinstance(event, events.Crowded):
        out.hear(turns.suggest_handoff(session))
    else:
        _unhandled(event)


def _unhandled(event: NoReturn) -> NoReturn:
    """mypy refuses this call while any kind of event can reach it."""
    raise TypeError(f"no handler for {event}")


def _holding_notices(session: Session, replies: Replies) -> Replies:
    """Notices that the host would drop wait for the end of the turn."""
    if replies.notices:
        state.folder("conversations", session.conversation)
        files.append(state.of_conversation(session.conversation, HELD_NOTICES), "\n".join(replies.notices) + "\n")
    return Replies(each for each in replies.all if not isinstance(each, Notice))


def _held_notices(session: Session) -> Iterator[Notice]:
    held = state.of_conversation(session.conversation, HELD_NOTICES)
    yield from map(Notice, dict.fromkeys(files.read(held).decode().splitlines()))
    files.remove(held)
