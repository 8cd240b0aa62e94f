"""From `/clear-handoff` to an armed sentinel. Code picks the path and records the facts; the model writes prose."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence

from .. import Problem, model_text
from ..core import live, scratch
from ..core.records import Asker, Draft, Hop
from ..core.sentinel import Sentinel, State
from ..events import Calls, Session, Stop, Task
from ..replies import Block, Context, Notice, Signal
from ..system import files, git, guard
from . import facts


def ask(session: Session, arguments: str) -> Iterator[Context]:
    """Give the model the path for a new handoff."""
    if earlier := drafted(session):
        _close(session, earlier)
    scratch.prepare(session.project)
    words = arguments.lower().split()
    goes_on = session.for_user and "--go" in words[:1] + words[-1:]  # in between, it is part of the focus
    sentinel = live.create(session, State.PENDING, hop=Hop(Asker.HANDOFF) if goes_on else None)
    as_reply = session.plan_mode or not (session.can.write_files and scratch.is_in_project(session.project))
    _save_draft(sentinel, Draft(facts.start_git(sentinel), as_reply))
    if as_reply:
        yield Context(model_text.REPLY_WITH_HANDOFF.format(path=sentinel.path))
    else:
        yield Context(model_text.WRITE_HANDOFF.format(path=sentinel.path))


def drafted(session: Session) -> Sentinel | None:
    """The handoff that this conversation has been asked to write."""
    for each in live.of(session.project):
        if each.state is State.PENDING and each.path and each.conversation == session.conversation:
            return each
    return None


def _draft(sentinel: Sentinel) -> Draft:
    return sentinel.record.draft or Draft()


def _save_draft(sentinel: Sentinel, draft: Draft) -> None:
    sentinel.save(sentinel.record._replace(draft=draft))


def _written_by(session: Session, calls: Calls) -> Sentinel | None:
    """The drafted handoff, if that is all that `calls` write."""
    sentinel = drafted(session) if calls.writes and not session.subagent else None
    return sentinel if sentinel and guard.are_among(calls.writes, [sentinel.path]) else None


def permit(session: Session, calls: Calls) -> Iterator[Signal]:
    if _written_by(session, calls):
        yield Signal.ALLOW


def end_turn_if_written(session: Session, calls: Calls) -> Iterator[Signal]:
    """The model has nothing more to say, which saves a model request on the fullest context."""
    sentinel = _written_by(session, calls)
    if sentinel and sentinel.is_written and not _draft(sentinel).overtaken:
        yield Signal.END_TURN


def note_overtaken(session: Session) -> None:
    """The turn that was to write the handoff is over, or has other business now."""
    if sentinel := drafted(session):
        _save_draft(sentinel, _draft(sentinel)._replace(overtaken=True))


def on_stop(event: Stop) -> Iterator[Block | Notice]:
    session, sentinel = event.session, drafted(event.session)
    if not sentinel:
        return
    draft = _draft(sentinel)
    if not (sentinel.is_written or draft.overtaken):
        if draft.as_reply and event.reply.strip():
            files.write(guard.checked(sentinel.path), event.reply)
        elif not draft.twice:
            _save_draft(sentinel, draft._replace(twice=True))
            yield _ask_again(sentinel.path, draft)
            return
    if not _close(session, sentinel, event.tasks):
        yield Notice(f"No handoff was written to {sentinel.path}. Do not clear yet: run `/clear-handoff` again.")
        return
    goes_by_itself = sentinel.hop is not None and (session.can.clear or session.driven)
    if not goes_by_itself:
        yield Notice(
            f"Handoff saved: {sentinel.path}\nNext: type `/clear`, and it loads by itself. "
            f"If it does not, paste:\nResume from {sentinel.path}"
        )


def _ask_again(path: str, draft: Draft) -> Block:
    if draft.as_reply:
        return Block(model_text.REPLY_WITH_HANDOFF.format(path=path))
    return Block(model_text.HANDOFF_MISSING.format(path=path))


def _close(session: Session, sentinel: Sentinel, tasks: Sequence[Task] = ()) -> bool:
    """End a draft: arm what was written, or drop it."""
    listing = _draft(sentinel).git
    if not sentinel.is_written:
        git.finish(listing, 0)
        sentinel.delete()
        return False
    try:
        arm(session, sentinel, facts.changed_files(sentinel, listing, git.PATIENCE) + facts.unfinished(session, tasks))
    except Problem as problem:
        sentinel.save(sentinel.record._replace(hop=None))
        raise Problem(f"{problem} Do not clear before that is put right.") from None
    return True


def arm(session: Session, sentinel: Sentinel, found: list[str]) -> None:
    """Record the facts, and make this the handoff that the terminal's next conversation gets."""
    branch, commit = git.position(session.project)
    record = sentinel.record._replace(armed=time.time(), branch=branch, commit=commit, facts=tuple(found), draft=None)
    sentinel.save(record)
    sentinel.become(State.ARMED, session.owner, session.conversation)
    secure(sentinel)


def secure(sentinel: Sentinel) -> None:
    """Make a handoff that the model wrote private, take a copy, and let it replace the one before."""
    if sentinel.path == sentinel.own_path and guard.is_direct(sentinel.path):
        os.chmod(sentinel.path, 0o600)
    sentinel.save_copy(sentinel.text())
    live.supersede_others(sentinel)


def from_text(session: Session, text: str) -> Sentinel:
    """A handoff that needs no model, in a new file. It is not armed yet."""
    scratch.prepare(session.project)
    sentinel = live.create(session, State.PENDING, text)
    files.write(sentinel.path, text)
    return sentinel
