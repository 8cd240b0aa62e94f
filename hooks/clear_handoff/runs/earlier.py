"""What an earlier run left, or another terminal still uses, when a new run wants the same document."""

from __future__ import annotations

import os

from .. import Problem
from ..core import live
from ..events import Session
from ..replies import Notice, Question
from ..system import owners
from . import document, records
from .records import Run

RESUME, ARCHIVE, CANCEL = CHOICES = ("Resume", "Archive", "Cancel")


class Undecided(Exception):
    """The command goes no further now: the user is being asked, or has said Cancel."""

    def __init__(self, reply: Question | Notice) -> None:
        self.reply = reply


def run_on(session: Session, path: str) -> Run | None:
    """The run that wrote the document. The file may have been reused for something else since."""
    conversation = records.conversation_on(path)
    run = records.last_in(conversation) if conversation else None
    is_here = conversation == session.conversation
    if not run or (session.by_agent and not is_here):
        return None
    is_as_it_was_left = run.progress.checksum == document.look(path).checksum
    if is_as_it_was_left or run.progress.steers or path == document.default(session.project):
        return run
    was_the_brief = run.progress.checksum == document.checksum_of(run.settings.request)  # so this is a new one
    return run if is_here and not was_the_brief else None


def refuse_if_owned(session: Session, path: str) -> None:
    for owner in _holders(session.project, path):
        if owner != session.owner and owners.alive(owner):
            raise Problem(
                f"{path} belongs to a run in another terminal (process {owners.pid_of(owner)}). "
                "Give this run a document of its own: `/clearthen 150k other.md`"
            )


def _holders(project: str, path: str) -> list[str]:
    """The owners of the armed run on that document, and of the hops that carry one."""
    armed = records.armed_in(records.conversation_on(path))
    holders = [armed.progress.owner] if armed else []
    for sentinel in live.of(project):
        if sentinel.hop and sentinel.hop.run and sentinel.hop.run.document == path:
            holders.append(sentinel.owner)
    return holders


def put_away(session: Session) -> list[str]:
    """Archive the default document, and leave its place empty. Returns what to tell the user."""
    path = document.default(session.project)
    if not document.is_there(path):
        return []
    refuse_if_owned(session, path)
    kept = document.archive(path, session.project)
    os.remove(path)
    return [f"The earlier document is archived as {kept}"] if kept else []


def wants_to_resume(session: Session, boundary: str, choice: str) -> bool:
    """Whether the user goes on from the default document, as opposed to archiving it."""
    shown = os.path.relpath(document.default(session.project), session.project)
    if session.by_agent or not session.can.ask:
        command = "clear-handoff run" if session.driven else "/clearthen"
        resume = shown if session.driven else f"{boundary} {shown}"
        raise Problem(
            f"{shown} is there from an earlier run. To resume it: `{command} {resume}`. "
            f"To archive it and start anew: `{command} --new …`."
        )
    if not choice:
        raise Undecided(Question(f"{shown} is there from an earlier run. What now?", CHOICES))
    if choice not in (RESUME, ARCHIVE):
        raise Undecided(Notice("Cancelled. Nothing was cleared or archived."))
    return choice == RESUME
