"""The boundary, where nothing reports a turn's steps: one background hook follows the transcript until it steers.

A hook after every tool call would do as well, but every conversation would pay for it, armed or not.
"""

from __future__ import annotations

import itertools
import os
import time
from collections.abc import Iterator

from ..core import state
from ..events import Session
from ..replies import Context
from ..system import files, owners
from . import records, watch
from .rules import Moment

PAUSE = 0.05
PATIENCE = 60  # looks before giving up: the prompt's own hook, beside this one, may be about to arm the run


def _post(session: Session) -> str:
    return state.of_conversation(session.conversation, "lookout")


def keep(session: Session) -> Iterator[watch.Answer]:
    """It ends with the turn or the host, or when the next prompt's lookout takes the post."""
    state.folder("conversations", session.conversation)
    name, seen = str(os.getpid()).encode(), 0.0
    files.write(_post(session), name)
    for looks in itertools.count(1):
        run = records.current(session)
        if files.read(_post(session)) != name or (run and run.progress.steers):
            return
        if looks % PATIENCE == 0 and not (run and owners.alive(session.owner)):
            return
        written = files.modified(session.transcript)
        if not run or written == seen:
            time.sleep(PAUSE)
            continue
        seen, answers = written, watch.advance(session, Moment.STEP).answers
        yield from answers
        if any(isinstance(each, Context) for each in answers):
            return


def dismiss(session: Session) -> None:
    files.remove(_post(session))
