"""The verbs of `/handoffs` and of the program that look after handoffs."""

from __future__ import annotations

import itertools
import os
import shutil
import sys
import time

from .. import Problem, files, git, owners, state
from ..event import Event, Result
from ..text import MAX_BYTES, age, decode, plural, read_text, width
from . import delivery, scratch, sentinels, writing
from .sentinels import ARMED, KEPT, LIVE, REQUESTED, UNARMED, Sentinel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..jsontext import Record

LISTED = 20
MATCHES_READ = 200  # more than one second's handoffs, which share the start of their ids
GIT_PATIENCE = 1.0  # someone asked, and is waiting


def _describe(sentinel: Sentinel) -> Record:
    condition = sentinel.state
    if condition in LIVE:
        condition = "expired" if sentinel.expired else ARMED
    return {
        "id": sentinel.id,
        "state": condition,
        "title": sentinel.title,
        "path": sentinel.path or sentinel.file("copy.md"),
        "age_seconds": max(0, int(sentinel.age)),
    }


def _kept_text(sentinel: Sentinel) -> str:
    """The file; or the copy, if the file is gone or is the user's own and may have been reused since."""
    current = os.path.exists(sentinel.path) and (sentinel.path == sentinel.own_path or sentinel.state in LIVE)
    return sentinel.text() if current else sentinel.copy() or sentinel.text()


def _worth_listing(sentinel: Sentinel) -> bool:
    return bool(sentinel.path) or sentinel.state != "used"  # a prompt that arrived is in its conversation


def _real_path(event: Event, typed: str) -> str:
    return os.path.realpath(os.path.join(event.cwd or event.project, os.path.expanduser(typed)))


def _find(event: Event, name: str) -> Sentinel:
    """By id, the start of one, or path. With no name: what waits for this terminal, or else the newest."""
    if not name:
        waiting = [each for each in sentinels.live(event.project) if each.written and delivery.may_take(event, each)]
        waiting.sort(key=lambda each: not delivery.is_own(event, each))
        for sentinel in itertools.chain(waiting, filter(_worth_listing, sentinels.kept(event.project))):
            return sentinel
        raise Problem(f"No handoff is kept for {event.project}. `/clear-handoff` writes one.")
    wanted = sentinels.id_in(os.path.basename(name)) or name.removeprefix("handoff-")
    path = _real_path(event, name)
    matches = list(itertools.islice(sentinels.kept(event.project, wanted), MATCHES_READ))
    matches = [each for each in matches if each.id == wanted] or matches
    if not matches and os.path.isfile(path):
        matches = list(itertools.islice((each for each in sentinels.kept(event.project) if each.path == path), 1))
    if len(matches) != 1:
        how_many = "More than one handoff" if matches else "No handoff"
        raise Problem(f"{how_many} matches {name}. `/handoffs list` shows their ids.")
    return matches[0]


def status(event: Event, result: Result) -> None:
    waiting = sentinels.waiting(event.project, result.notices)
    result.data.update(project=event.project, waiting=[_describe(each) for each in waiting])
    for sentinel, row in zip(waiting, result.data["waiting"]):
        result.notices.append(f'{row["id"]} "{row["title"]}", {age(sentinel.age)}: {_outlook(event, sentinel)}')
        result.notices.append(f"  {row['path']}")
    if not waiting:
        result.notices.append(f"No handoff waits in {event.project}.")
    result.notices += [f"One waits in {other.record['project']}." for other in sentinels.nearby(event.project)]


def _outlook(event: Event, sentinel: Sentinel) -> str:
    if sentinel.expired:
        return f"expired; `/handoffs load {sentinel.id}` loads it anyway"
    if owners.alive(sentinel.owner) and not delivery.is_own(event, sentinel):
        return f"armed for the terminal with process id {owners.pid_of(sentinel.owner)}"
    if sentinel.state == REQUESTED and not sentinel.path:
        return "pending; the clear comes when the turn ends"
    if sentinel.conversation == event.conversation != sentinel.record["made_in"]:
        return "loaded here; it counts as used with your next prompt"
    if delivery.is_own(event, sentinel):
        return "armed; it loads after `/clear`"
    return "armed for the next new conversation"


def list_kept(event: Event, result: Result, everything: bool) -> None:
    kept = filter(None if everything else _worth_listing, sentinels.kept(event.project))
    rows = [_describe(each) for each in itertools.islice(kept, None if everything else LISTED)]
    result.data["handoffs"] = rows
    result.notices += [f"{row['id']:<18} {row['state']:<11} {row['title']}" for row in rows]
    if not rows:
        result.notices.append(f"No handoff is kept for {event.project}.")
    elif next(kept, None):
        result.notices.append("`/handoffs list --all` shows older ones.")


def show(event: Event, result: Result, name: str) -> None:
    sentinel = _find(event, name)
    result.data.update(_describe(sentinel), text=_kept_text(sentinel))
    result.notices.append(delivery.compose(sentinel, result.data["text"]))


def load(event: Event, result: Result, name: str, printed: bool) -> None:
    load_sentinel(event, result, _find(event, name), printed)


def load_sentinel(event: Event, result: Result, sentinel: Sentinel, printed: bool) -> None:
    text = _kept_text(sentinel)
    if printed or event.by_agent:
        result.data.update(_describe(sentinel), text=text)
        result.notices.append(f"{delivery.preface(sentinel)}\n{delivery.compose(sentinel, text)}")
        if sentinel.state in LIVE:
            sentinel.retire("used")
        return
    if sentinel.state == UNARMED:
        sentinel = sentinels.create(event, KEPT, text, sentinel.path)
    if not _holds(sentinel.path, text):
        scratch.prepare(event.project)
        sentinel.update(path=sentinel.own_path)
        files.write(sentinel.path, text)
    if not sentinel.revive(event.owner, event.conversation, event.attended):
        raise Problem(f"Another terminal has just changed {sentinel.id}. Try again.")
    result.data.update(_describe(sentinel))
    if event.kind == "command":
        delivery.send(event, result, sentinel)
        return
    if not event.conversation:
        outcome = "armed for the next new conversation"
    elif width(delivery.compose(sentinel, text)) <= delivery.room_left(event, result):
        outcome = "goes with your next prompt"
    else:
        outcome = "is long: type `/clear` to load it, or the agent reads the file"
    result.notices.append(delivery.banner(sentinel, text, outcome))


def _holds(path: str, text: str) -> bool:
    try:
        return read_text(path) == text
    except Problem:
        return False


def store(event: Event, text: str) -> Sentinel:
    """A request that is fulfilled at once, with `text` in a new handoff file."""
    scratch.prepare(event.project)
    sentinel = sentinels.create(event, REQUESTED, text)
    files.write(sentinel.path, text)
    return sentinel


def save(event: Event, result: Result, path: str) -> None:
    piped = path == "-" and event.kind == "shell"
    path = "standard input" if piped else _real_path(event, path)
    text = decode(sys.stdin.buffer.read(MAX_BYTES + 1), path) if piped else read_text(path)
    if not text.strip():
        raise Problem(f"{path} is empty.")
    sentinel = store(event, text) if piped else sentinels.create(event, REQUESTED, text, path)
    sentinel.record["request"] = {"git": writing.start_git(sentinel)}
    writing.arm(sentinel, event, GIT_PATIENCE if event.kind == "shell" else git.PATIENCE)
    result.data.update(_describe(sentinel))
    when = "after `/clear`" if event.host else "in the next new conversation"
    result.notices.append(f'Handoff armed: "{sentinel.title}"\n{sentinel.path}\nIt loads {when}.')


def _to_cancel(event: Event, name: str, disarmed: bool) -> list[Sentinel]:
    """A terminal cancels its own, or else what it would get. The user's shell cancels all."""
    waiting = sentinels.waiting(event.project)
    if name:
        wanted = _find(event, name).id
        return [each for each in waiting if each.id == wanted]
    if not event.host:
        return waiting
    own = [each for each in waiting if delivery.is_own(event, each) or each.conversation == event.conversation]
    hops = [each for each in own if each.hop]
    if hops or disarmed:  # the user meant the hop or the run, and not a handoff beside it
        return hops
    return own or [each for each in waiting if delivery.may_take(event, each)]


def cancel(event: Event, result: Result, name: str, disarmed: bool) -> None:
    cancelled = [each for each in _to_cancel(event, name, disarmed) if each.retire("cancelled")]
    result.data["cancelled"] = [each.id for each in cancelled]
    result.notices += [f'Cancelled "{each.title}". `/handoffs load {each.id}` brings it back.' for each in cancelled]
    if not (cancelled or disarmed):
        result.notices.append("There is nothing to cancel.")


def prune(event: Event, result: Result, days: int) -> None:
    """Delete archived handoffs, never a waiting one or a file of the user's own."""
    cutoff = time.time() - days * 86400
    old = [each for each in sentinels.kept(event.project) if each.record["armed"] < cutoff]
    old = [each for each in old if not sentinels.may_be_live(event.project, each.id)]
    needed = {each.path for each in sentinels.live(event.project)}
    for sentinel in old:
        for path in {sentinel.own_path, sentinel.own_path.removesuffix(".md") + "-whole.md"} - needed:
            files.remove(path)
        sentinel.delete()
    _prune_bookkeeping(min(cutoff, time.time() - 30 * 86400))
    result.data["deleted"] = [each.id for each in old]
    result.notices.append(f"Deleted {plural(len(old), 'archived handoff')} older than {plural(days, 'day')}.")


def _prune_bookkeeping(cutoff: float) -> None:
    """Notes about conversations long over, and what crashes left. A run's state stays."""
    for kind in ("conversations", "terminals", "tickets", "staging"):
        for name in files.names(state.path(kind)):
            path = state.path(kind, name)
            has_run = any(each.startswith("run") for each in files.names(path))
            if files.modified(path) >= cutoff or has_run or owners.alive(name.removesuffix(".json")):
                continue
            if os.path.isdir(path):
                shutil.rmtree(path)
            else:
                os.remove(path)
