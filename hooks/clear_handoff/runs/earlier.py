"""What an earlier run left, or another terminal still uses, when a new run wants the same document."""

from __future__ import annotations

import os

from .. import Problem, files, owners
from ..handoffs import sentinels
from . import document, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record

RESUME, ARCHIVE, CANCEL = "Resume", "Archive", "Cancel"


class Undecided(Exception):
    """The command goes no further now: the user is being asked, or has said Cancel."""


def run_on(event: Event, path: str) -> Record:
    """The run that wrote the document. The file may have been reused for something else since."""
    conversation = store.conversation_on(path)
    run = store.last_in(conversation) if conversation else {}
    is_here = conversation == event.conversation
    if not run or (event.by_agent and not is_here):
        return {}
    if path == document.default(event.project) or run["steers"] or run["checksum"] == document.look(path)[0]:
        return run
    was_the_brief = run["checksum"] == document.checksum(run["request"])  # so what is there now is a new one
    return run if is_here and not was_the_brief else {}


def refuse_if_owned(event: Event, path: str) -> None:
    holders = [store.armed_in(store.conversation_on(path)).get("owner", "")]
    holders += [each.owner for each in sentinels.live(event.project) if each.hop.get("run", {}).get("document") == path]
    for owner in holders:
        if owner != event.owner and owners.alive(owner):
            raise Problem(
                f"{path} belongs to a run in another terminal (process {owners.pid_of(owner)}). "
                "Give this run a document of its own: `/clearthen 150k other.md`"
            )


def put_away(event: Event, result: Result) -> None:
    """Archive the default document, and leave its place empty."""
    path = document.default(event.project)
    if os.path.isfile(path) and not os.path.islink(path) and files.inside(path, event.project):
        refuse_if_owned(event, path)
        if kept := document.archive(path, event.project):
            result.notices.append(f"The earlier document is archived as {kept}")
        os.remove(path)


def ask_to_resume(event: Event, result: Result, boundary: str) -> bool:
    """True to go on from the default document, and False once it is archived."""
    shown = os.path.relpath(document.default(event.project), event.project)
    if not event.asks or event.by_agent:
        command = "clear-handoff run" if event.driven else "/clearthen"
        resume = shown if event.driven else f"{boundary} {shown}"
        raise Problem(
            f"{shown} is there from an earlier run. To resume it: `{command} {resume}`. "
            f"To archive it and start anew: `{command} --new …`."
        )
    if not event.answer:
        result.question, result.choices = f"{shown} is there from an earlier run. What now?", (RESUME, ARCHIVE, CANCEL)
        raise Undecided
    if event.answer not in (RESUME, ARCHIVE):
        result.notices.append("Cancelled. Nothing was cleared or archived.")
        raise Undecided
    if event.answer == ARCHIVE:
        put_away(event, result)
    return event.answer == RESUME
