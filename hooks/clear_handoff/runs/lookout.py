"""The boundary, where nothing reports a turn's steps: one background hook follows the transcript until it steers.

A hook after every tool call would do as well, but every conversation would pay for it, armed or not.
"""

from __future__ import annotations

import itertools
import os
import time

from .. import files, owners, state
from . import rules, store, watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result

PAUSE = 0.05
PATIENCE = 60  # looks before giving up: the prompt's own hook, beside this one, may be about to arm the run


def _post(event: Event) -> str:
    return state.path("conversations", event.conversation, "lookout")


def keep(event: Event, result: Result) -> None:
    """It ends with the turn or the host, or when the next prompt's lookout takes the post."""
    state.folder("conversations", event.conversation)
    files.write(_post(event), name := str(os.getpid()))
    seen = 0.0
    for looks in itertools.count(1):
        run = store.current(event)
        if result.context or run.get("steers") or files.read(_post(event)).decode() != name:
            return
        if looks % PATIENCE == 0 and not (run and owners.alive(event.owner)):
            return
        if run and seen != (seen := files.modified(event.transcript)):
            watch.advance(event, result, rules.REQUEST)
        else:
            time.sleep(PAUSE)


def on_stop(event: Event, result: Result) -> None:
    if not result.block:
        files.remove(_post(event))
