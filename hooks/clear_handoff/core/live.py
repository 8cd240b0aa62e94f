"""The sentinels that still wait: making one, and finding them."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from functools import partial

from .. import Problem
from ..events import Session
from ..system import files, git
from . import codec, scratch, state
from .records import Hop, SentinelRecord
from .sentinel import Sentinel, State, live_folder, token


def create(
    session: Session, first_state: State, text: str | None = None, path: str | None = None, hop: Hop | None = None
) -> Sentinel:
    """A new sentinel, whole or not at all. With no `path`, it gets one in the project that no file has."""
    project = session.project
    branch, commit = git.position(project)
    record = SentinelRecord(
        project,
        git.worktree(project),
        made_in=session.conversation,
        attended=session.for_user,
        armed=time.time(),
        branch=branch,
        commit=commit,
        hop=hop,
    )
    staged = state.staging()
    files.create(os.path.join(staged, token(first_state, session.owner, session.conversation)))
    sentinel = Sentinel(staged, record)
    if text is not None:
        sentinel.save_copy(text)
    for sentinel.id in _free_ids(project):
        sentinel.save(sentinel.record._replace(path=sentinel.own_path if path is None else path))
        if _publish(sentinel):
            return sentinel
    raise Problem("Every handoff name for this second is taken. Try again.")


def _free_ids(project: str) -> Iterator[str]:
    for stamp in files.stamps():
        archived = state.path("archive", state.key(project), stamp)
        if not any(map(os.path.lexists, (live_folder(project, stamp), archived, scratch.handoff_path(project, stamp)))):
            yield stamp


def _publish(sentinel: Sentinel) -> bool:
    """False if another terminal took the name in this instant."""
    target = live_folder(sentinel.record.project, sentinel.id)
    try:
        os.rename(sentinel.folder, target)
    except OSError:
        if os.path.exists(target):
            return False
        raise
    sentinel.folder = target
    return True


def supersede_others(sentinel: Sentinel) -> None:
    """Retire the others of its kind that the same terminal or conversation left."""
    for other in waiting(sentinel.record.project):
        if other.id != sentinel.id and _are_alike(sentinel, other) and _have_one_maker(sentinel, other):
            other.retire(State.REPLACED)


def _are_alike(one: Sentinel, other: Sentinel) -> bool:
    both_hop = one.hop is not None and other.hop is not None
    return both_hop or bool(one.path) == bool(other.path)


def _have_one_maker(one: Sentinel, other: Sentinel) -> bool:
    if one.owner and one.owner == other.owner:
        return True
    if one.record.made_in != other.record.made_in:
        return False
    return bool(one.record.made_in) or one.owner == other.owner  # with neither, both come from the user's shell


def open_at(folder: str, problems: list[str] | None = None) -> Sentinel | None:
    """One that cannot be read is named in `problems`, if given. A damaged one is then archived, to be told once."""
    try:
        return _read(folder)
    except Problem as problem:
        if problems is not None:
            problems.append(f"{problem} Its handoff is still in `/handoffs list`.")
            if isinstance(problem, state.Damaged):
                Sentinel(folder, SentinelRecord("")).archive()
        return None


def _read(folder: str) -> Sentinel | None:
    record = state.read(os.path.join(folder, "sentinel.json"), partial(codec.decode, SentinelRecord))
    if record and (sentinel := Sentinel(folder, record)).state is not State.UNARMED:
        return sentinel
    if os.path.isdir(folder):
        raise state.Damaged(f"{folder} is damaged.")
    return None  # archived in this instant


def unarchived(project: str, problems: list[str] | None = None) -> Iterator[Sentinel]:
    names = [name for name in files.names(state.path("live")) if name.startswith(state.key(project))]
    for name in names:
        sentinel = open_at(state.path("live", name), problems)
        if sentinel and os.path.normcase(sentinel.record.project) == os.path.normcase(project):
            if not sentinel.is_live:
                sentinel.archive()  # its process died between the two renames
            yield sentinel


def of(project: str, problems: list[str] | None = None) -> list[Sentinel]:
    """The project's live sentinels, newest first."""
    found = [sentinel for sentinel in unarchived(project, problems) if sentinel.is_live]
    return sorted(found, key=lambda sentinel: files.stamp_order(sentinel.id), reverse=True)


def waiting(project: str, problems: list[str] | None = None) -> list[Sentinel]:
    """The same, less the handoffs that are not written yet."""
    return [each for each in of(project, problems) if each.is_written or not each.path]


def nearby(project: str) -> list[Sentinel]:
    """What waits in other folders of the same git worktree."""
    top = git.worktree(project)
    if not top:
        return []
    names = [name for name in files.names(state.path("live")) if not name.startswith(state.key(project))]
    others = filter(None, (open_at(state.path("live", name)) for name in names))
    ready = (other for other in others if other.state in (State.ARMED, State.CLAIMED) and not other.is_expired)
    return [other for other in ready if other.record.worktree == top]
