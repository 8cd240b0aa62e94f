"""Watching an armed run: what can be seen goes to `rules.step`, and its rulings become steers and notices."""

from __future__ import annotations

import os
from typing import NamedTuple, Union

from .. import model_text
from ..core import state
from ..core.records import Asker, RunSettings
from ..core.sentinel import State
from ..events import Session
from ..history import transcripts
from ..replies import Abort, Block, Context, Notice
from . import document, pending, records, rules
from .pending import Pending
from .records import Run
from .rules import Action, Asked, Moment, Sight

Answer = Union[Context, Block, Abort, Notice]


class Advance(NamedTuple):
    action: Action | None
    answers: list[Answer]


def advance(session: Session, moment: Moment, inputs: str = "") -> Advance:
    """Apply the rules now, after tool calls with those `inputs`. All is done but the hop itself."""
    before = records.current(session)
    waiting = pending.find(session) if before else None
    if not before or (waiting and waiting.hop.by is not Asker.AGENT):  # the user's own clear needs no steer
        return Advance(None, [])
    settings = _fitted(before.settings, session.window)
    if settings.boundary >= session.window > 0:
        why = f"its boundary is not below the model's window of {session.window:,} tokens"
        return Advance(None, [_stop(session, settings, why)])
    sight = _look(session, Run(settings, before.progress), waiting, moment, inputs)
    progress, action = rules.step(settings, before.progress, sight)
    run = Run(settings, progress)
    if run != before:
        records.save(session, *run)
    answers = _carry_out(session, run, action, moment) if action else []
    if progress.checksum != before.progress.checksum:  # no hook sees a write coming if it is made through the shell
        document.archive(settings.document, session.project)
    return Advance(action, answers)


def _fitted(settings: RunSettings, window: int) -> RunSettings:
    """A share of the window becomes exact once that is known."""
    if settings.percent and window:
        return settings._replace(boundary=int(window * settings.percent / 100), percent=0.0)
    return settings


def _look(session: Session, run: Run, waiting: Pending | None, moment: Moment, inputs: str) -> Sight:
    path = run.settings.document
    tokens, fewest_tokens = _context_sizes(session, run)
    checksum, written = document.look(path)
    asked = None
    if waiting:
        asked = Asked.DOCUMENT if waiting.hop.file == path else Asked.TEXT
    is_late = moment is Moment.STEP and not session.can.steer_at_once
    return Sight(moment, tokens, fewest_tokens, checksum, written, os.path.basename(path) in inputs, asked, is_late)


def _context_sizes(session: Session, run: Run) -> tuple[int, int]:
    """The latest size, and the smallest of this hop as far as the rules need it."""

    def shows_room(tokens: int) -> bool:
        return run.progress.had_room or tokens < run.settings.boundary

    latest = fewest = session.tokens
    if latest and shows_room(latest):
        return latest, fewest
    for entry in transcripts.of(session).since(run.progress.began):
        if entry.tokens:
            latest, fewest = latest or entry.tokens, entry.tokens
            if shows_room(fewest):
                break
    return latest, fewest


def _carry_out(session: Session, run: Run, action: Action, moment: Moment) -> list[Answer]:
    settings = run.settings
    reasons_to_stop = {
        Action.NO_ROOM: f"a fresh conversation already starts above the boundary of {settings.boundary:,} tokens",
        Action.UNCHANGED: "the agent handed off an unchanged document",
        Action.LAST_HOP: f"it has made {settings.hop} hops (clearthen.max_hops)",
    }
    if action in reasons_to_stop:
        return [_stop(session, settings, reasons_to_stop[action])]
    if action is Action.GIVE_UP:
        return _give_up(session, settings)
    if action is Action.HOP:
        return []
    if action is Action.STEER and not state.once(session.conversation, f"steer-{run.progress.began}"):
        return []  # a hook beside this one has sent it
    return [_steer(session, settings, action, moment)]


def _steer(session: Session, settings: RunSettings, action: Action, moment: Moment) -> Answer:
    finish = model_text.FINISH_WITH_TOOL if session.can.offer_tool else model_text.FINISH_BY_STOPPING
    steer = model_text.STEER.format(boundary=f"{settings.boundary:,}", document=settings.document, finish=finish)
    if moment is Moment.END:
        return Block(steer)
    if action is Action.INSIST and session.can.abort and session.attended:  # a headless host would exit
        return Abort(then_submit=steer)
    return Context(steer)


def _give_up(session: Session, settings: RunSettings) -> list[Answer]:
    why = f"the agent did not hand off after {rules.MAX_STEERS} steers"
    warning = Notice(f"The context is past the boundary, and {why}. Hand off by hand: `/clear-handoff --go`")
    if not session.driven:
        return [warning]
    answers: list[Answer] = [_stop(session, settings, why), warning]
    return [*answers, Abort()] if session.can.abort else answers


def _stop(session: Session, settings: RunSettings, why: str) -> Notice:
    if (waiting := pending.find(session)) and waiting.hop.by is Asker.AGENT:
        waiting.sentinel.retire(State.CANCELLED)
    records.end(session.conversation, why)
    return Notice(f"The self-clearing run has stopped: {why}. Nothing was cleared. Its document is {settings.document}")
