"""The verbs of `/handoffs` and of the program that look after handoffs."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .. import Problem
from ..core import archive, claims, live, scratch
from ..core.sentinel import Sentinel, State
from ..events import Session
from ..replies import Context, Data, Notice
from ..system import files, git, guard, owners
from ..system.text import MAX_BYTES, age, decode, read_text
from . import delivery, facts, lookup, parcel, writing
from .lookup import describe

LISTED = 20
SHELL_PATIENCE = 1.0  # seconds for git, where no hook's host is kept waiting


def status(session: Session) -> Iterator[Notice | Data]:
    problems: list[str] = []
    waiting = live.waiting(session.project, problems)
    yield from map(Notice, problems)
    yield Data({"project": session.project, "waiting": [describe(each) for each in waiting]})
    for each in waiting:
        yield Notice(f'{each.id} "{each.title}", {age(each.age)}: {_outlook(session, each)}')
        yield Notice(f"  {describe(each)['path']}")
    if not waiting:
        yield Notice(f"No handoff waits in {session.project}.")
    for other in live.nearby(session.project):
        yield Notice(f"One waits in {other.record.project}.")


def _outlook(session: Session, sentinel: Sentinel) -> str:
    if sentinel.is_expired:
        return f"expired; `/handoffs load {sentinel.id}` loads it anyway"
    if claims.is_anothers(session, sentinel):
        return f"armed for the terminal with process id {owners.pid_of(sentinel.owner)}"
    if sentinel.state is State.PENDING and not sentinel.path:
        return "pending; the clear comes when the turn ends"
    if sentinel.conversation == session.conversation != sentinel.record.made_in:
        return "loaded here; it counts as used with your next prompt"
    if claims.is_own(session, sentinel):
        return "armed; it loads after `/clear`"
    return "armed for the next new conversation"


def list_kept(session: Session, everything: bool) -> Iterator[Notice | Data]:
    kept = archive.kept(session.project)
    if not everything:
        kept = filter(lookup.is_worth_listing, kept)
    rows = [describe(each) for each in islice(kept, None if everything else LISTED)]
    yield Data({"handoffs": rows})
    for row in rows:
        yield Notice(f"{row['id']:<18} {row['state']:<11} {row['title']}")
    if not rows:
        yield Notice(f"No handoff is kept for {session.project}.")
    elif next(kept, None):
        yield Notice("`/handoffs list --all` shows older ones.")


def show(session: Session, name: str) -> Iterator[Notice | Data]:
    sentinel = lookup.find(session, name)
    text = lookup.kept_text(sentinel)
    yield Data({**describe(sentinel), "text": text})
    yield Notice(parcel.compose(sentinel, text))


def load(session: Session, sentinel: Sentinel, printed: bool) -> Iterator[Notice | Data | Context]:
    text = lookup.kept_text(sentinel)
    if printed or session.by_agent:
        yield Data({**describe(sentinel), "text": text})
        yield Notice(f"{parcel.preface(sentinel)}\n{parcel.compose(sentinel, text)}")
        if sentinel.is_live:
            sentinel.retire(State.USED)
        return
    sentinel = _revive(session, sentinel, text)
    yield Data({**describe(sentinel)})
    if session.can.run_commands:
        yield from delivery.send(session, sentinel, session.can.room)
    else:
        yield Notice(parcel.banner(sentinel, text, _when_it_loads(session, sentinel, text)))


def _revive(session: Session, sentinel: Sentinel, text: str) -> Sentinel:
    if sentinel.state is State.UNARMED:
        written, sentinel = sentinel.record.armed, live.create(session, State.KEPT, text, sentinel.path)
        sentinel.save(sentinel.record._replace(first_armed=written))
    if not _holds(sentinel.path, text):
        scratch.prepare(session.project)
        sentinel.save(sentinel.record._replace(path=sentinel.own_path))
        files.write(sentinel.path, text)
    if not sentinel.revive(session.owner, session.conversation, session.attended):
        raise Problem(f"Another terminal has just changed {sentinel.id}. Try again.")
    return sentinel


def _holds(path: str, text: str) -> bool:
    try:
        return read_text(guard.checked(path)) == text
    except Problem:
        return False


def _when_it_loads(session: Session, sentinel: Sentinel, text: str) -> str:
    if not session.conversation:
        return "armed for the next new conversation"
    if parcel.fits(sentinel, text, session.can.room):
        return "goes with your next prompt"
    return "is long: type `/clear` to load it, or the agent reads the file"


class Saved(NamedTuple):
    text: str
    path: str = ""  # "" if it is no file that stays where it is


def read_to_save(session: Session, name: str) -> Saved:
    if name == "-" and session.in_shell:
        saved = Saved(decode(sys.stdin.buffer.read(MAX_BYTES + 1), "standard input"))
    else:
        saved = Saved(read_text(path := lookup.real_path(session, name)), path)
    if not saved.text.strip():
        raise Problem(f"{saved.path or 'standard input'} is empty.")
    return saved


def save(session: Session, saved: Saved) -> Iterator[Notice | Data]:
    if saved.path:
        sentinel = live.create(session, State.PENDING, saved.text, saved.path)
    else:
        sentinel = writing.from_text(session, saved.text)
    patience = SHELL_PATIENCE if session.in_shell else git.PATIENCE
    changed = facts.changed_files(sentinel, facts.start_git(sentinel), patience)
    writing.arm(session, sentinel, changed + facts.unfinished(session))
    yield Data({**describe(sentinel)})
    when = "after `/clear`" if session.host else "in the next new conversation"
    yield Notice(f'Handoff armed: "{sentinel.title}"\n{sentinel.path}\nIt loads {when}.')


def cancel(session: Session, name: str, disarmed: bool) -> Iterator[Notice | Data]:
    cancelled = [each for each in _to_cancel(session, name, disarmed) if each.retire(State.CANCELLED)]
    yield Data({"cancelled": [each.id for each in cancelled]})
    for each in cancelled:
        yield Notice(f'Cancelled "{each.title}". `/handoffs load {each.id}` brings it back.')
    if not (cancelled or disarmed):
        yield Notice("There is nothing to cancel.")


def _to_cancel(session: Session, name: str, disarmed: bool) -> list[Sentinel]:
    """A terminal cancels its own, or else what it would get. The user's shell cancels all."""
    waiting = live.waiting(session.project)
    if name:
        wanted = lookup.find(session, name).id
        return [each for each in waiting if each.id == wanted]
    if not session.host:
        return waiting
    own = [each for each in waiting if claims.is_own(session, each) or each.conversation == session.conversation]
    hops = [each for each in own if each.hop]
    if hops or disarmed:  # the user meant the hop or the run, and not a handoff beside it
        return hops
    return own or [each for each in waiting if claims.may_take(session, each)]
