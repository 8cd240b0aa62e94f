"""Every handoff that a project has had, waiting or finished."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ..system import files, guard
from . import live, scratch, state
from .records import SentinelRecord
from .sentinel import Sentinel, State


def kept(project: str, id_start: str = "") -> Iterator[Sentinel]:
    """Newest first. Each is read only when it is reached."""
    unarchived = {sentinel.id: sentinel for sentinel in live.unarchived(project)}
    archive = state.path("archive", state.key(project))
    names = {*unarchived, *files.names(archive), *scratch.handoff_ids(project)}
    ids = [name for name in names if name.startswith(id_start) and name.replace("-", "").isdecimal()]
    for each in sorted(ids, key=files.stamp_order, reverse=True):
        sentinel = unarchived.get(each) or _archived(project, os.path.join(archive, each))
        is_strangers_link = sentinel.state is State.UNARMED and not guard.is_direct(sentinel.path)
        if sentinel.is_written and not is_strangers_link:
            yield sentinel


def _archived(project: str, folder: str) -> Sentinel:
    sentinel = live.open_at(folder)
    if not sentinel:  # it is lost or cannot be read, or the file came from another machine
        path = scratch.handoff_path(project, os.path.basename(folder))
        written = files.modified(path) or files.modified(folder)
        sentinel = Sentinel(folder, SentinelRecord(project, path=path, armed=written))
        sentinel.state = State.UNARMED
    elif sentinel.is_live:  # a load died before it left the archive
        sentinel.state = State.KEPT
    return sentinel
