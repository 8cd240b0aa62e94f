"""`prune`: delete archived handoffs, never a waiting one or a file of the user's own."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator

from ..core import archive, live, scratch, state
from ..core.sentinel import live_folder
from ..events import Session
from ..replies import Data, Notice
from ..system import files, owners
from ..system.text import plural

DAY = 86400
BOOKKEEPING_DAYS = 30  # at least


def prune(session: Session, days: int) -> Iterator[Notice | Data]:
    project, cutoff = session.project, time.time() - days * DAY
    old = [each for each in archive.kept(project) if each.record.armed < cutoff]
    old = [each for each in old if os.path.isdir(each.folder)]  # a file with no sentinel is not ours
    # The folder tells, because a newer release's sentinel may wait there unread.
    finished = [each for each in old if not os.path.isdir(live_folder(project, each.id))]
    needed = {each.path for each in live.of(project)}
    for sentinel in finished:
        for path in {sentinel.own_path, scratch.whole_path(project, sentinel.id)} - needed:
            files.remove(path)
        sentinel.delete()
    _prune_bookkeeping(min(cutoff, time.time() - BOOKKEEPING_DAYS * DAY))
    yield Data({"deleted": [each.id for each in finished]})
    yield Notice(f"Deleted {plural(len(finished), 'archived handoff')} older than {plural(days, 'day')}.")


def _prune_bookkeeping(cutoff: float) -> None:
    """Notes about conversations long over, and what crashes left. A run's state stays."""
    for kind in ("conversations", "terminals", "tickets", "staging"):
        for name in files.names(state.path(kind)):
            path = state.path(kind, name)
            if files.modified(path) >= cutoff or owners.alive(name.removesuffix(".json")):
                continue
            if not os.path.isdir(path):
                os.remove(path)
            elif not any(each.startswith("run") for each in files.names(path)):
                shutil.rmtree(path)
