"""The verbs of `/handoffs` and of the program that look after handoffs."""

from __future__ import annotations

import itertools
import os
import shutil
import sys
import time

from .. import Problem, files, git, owners, state
from ..event import Event, Result
from ..text import MAX_BYTES, age, decode, plural, read_text, title_of
from . import delivery, scratch, sentinels, writing
from .sentinels import LIVE, REQUESTED, TTL, Sentinel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..jsontext import Record

LISTED = 20
GIT_PATIENCE = 1.0  # someone asked, and is waiting


def _describe(sentinel: Sentinel) -> Record:
    live = sentinel.state in LIVE
    return {
        "id": sentinel.id,
        "state": "expired" if live and sentinel.age >= TTL else "armed" if live else sentinel.state,
        "title": sentinel.record["title"] or _title(sentinel),
        "path": sentinel.path or sentinel.file("copy.md"),
        "age_seconds": max(0, int(sentinel.age)),
    }


def _title(sentinel: Sentinel) -> str:
    try:
        return title_of(_kept_text(sentinel))
    except Problem:
        return "(unreadable)"


def _kept_text(sentinel: Sentinel) -> str:
    """The file; or the copy, if the file is gone or is the user's own and may have been reused since."""
    ours = sentinel.path == sentinels.handoff_path(sentinel.record["project"], sentinel.id)
    current = os.path.exists(sentinel.path) and (ours or sentinel.state in LIVE)
    return sentinel.text() if current else sentinel.copy() or sentinel.text()


def _worth_listing(sentinel: Sentinel) -> bool:
    return bool(sentinel.path) or sentinel.state != "used"  # a prompt that arrived is in its conversation


def _find(event: Event, name: str) -> Sentinel:
    """By id, the start of one, or path. With no name: what waits for this terminal, or else the newest."""
    if not name:
        waiting = [each for each in sentinels.live(event.project) if each.written and delivery.may_take(event, each)]
        waiting.sort(key=lambda each: not delivery.is_own(event, each))
        for sentinel in itertools.chain(waiting, filter(_worth_listing, sentinels.kept(event.project))):
            return sentinel
        raise Problem(f"No handoff is kept for {event.project}. `/clear-handoff` writes one.")
    wanted = os.path.basename(name).removeprefix("handoff-").removesuffix(".md")
    matches = list(sentinels.kept(event.project, wanted))
    matches = [each for each in matches if each.id == wanted] or matches
    if not matches:
        path = os.path.realpath(os.path.join(event.project, name))
        matches = list(itertools.islice((each for each in sentinels.kept(event.project) if each.path == path), 1))
    if len(matches) != 1:
        raise Problem(f"{plural(len(matches), 'handoff')} match {name}. `/handoffs list` shows their ids.")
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
    if sentinel.age >= TTL:
        return f"expired; `/handoffs load {sentinel.id}` loads it anyway"
    if owners.alive(sentinel.owner) and not delivery.is_own(event, sentinel):
        return f"armed for the terminal with process id {owners.pid_of(sentinel.owner)}"
    if sentinel.state == REQUESTED and not sentinel.path:
        return "pending; the clear comes when the turn ends"
    if sentinel.conversation == event.conversation != sentinel.record["made_in"]:
        return "loaded here; it counts as used with your next prompt"
    return (
        "armed; it loads after `/clear`" if delivery.is_own(event, sentinel) else "armed for the next new conversation"
    )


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
    if sentinel.state == "unarmed":
        sentinel = sentinels.create(event, "kept", text, sentinel.path)
    if not sentinel.path or not os.path.isfile(sentinel.path) or read_text(sentinel.path) != text:
        scratch.prepare(event.project)
        sentinel.update(path=sentinels.handoff_path(event.project, sentinel.id))
        files.write(sentinel.path, text)
    if not sentinel.revive(event.owner, event.conversation, event.attended):
        raise Problem(f"Another terminal has just changed {sentinel.id}. Try again.")
    result.data.update(_describe(sentinel))
    if event.kind == "command":
        delivery.send(event, result, sentinel)
    elif not event.conversation:
        result.notices.append(delivery.banner(sentinel, text, "armed for the next new conversation"))
    elif len(delivery.compose(sentinel, text)) < event.room - delivery.PREFACE_ROOM:
        result.notices.append(delivery.banner(sentinel, text, "goes with your next prompt"))
    else:
        result.notices.append(
            delivery.banner(sentinel, text, "is long: type `/clear` to load it, or the agent reads the file")
        )


def store(event: Event, text: str) -> Sentinel:
    """A request that is fulfilled at once, with `text` in a new handoff file."""
    scratch.prepare(event.project)
    sentinel = sentinels.create(event, REQUESTED, text)
    files.write(sentinel.path, text)
    return sentinel


def save(event: Event, result: Result, path: str) -> None:
    piped = path == "-" and event.kind == "shell"
    path = "standard input" if piped else os.path.realpath(os.path.join(event.cwd, os.path.expanduser(path)))
    text = decode(sys.stdin.buffer.read(MAX_BYTES + 1), path) if piped else read_text(path)
    if not text.strip():
        raise Problem(f"{path} is empty.")
    sentinel = store(event, text) if piped else sentinels.create(event, REQUESTED, text, path)
    sentinel.record["request"] = {"git": writing.start_git(sentinel)}
    writing.arm(sentinel, event, GIT_PATIENCE if event.kind == "shell" else git.PATIENCE)
    result.data.update(_describe(sentinel))
    when = "after `/clear`" if event.host else "in the next new conversation"
    result.notices.append(f'Handoff armed: "{sentinel.record["title"]}"\n{sentinel.path}\nIt loads {when}.')


def cancel(event: Event, result: Result, name: str) -> None:
    """A terminal cancels its own, or else what it would get. The user's shell cancels all."""
    waiting = sentinels.waiting(event.project)
    if name:
        waiting = [each for each in waiting if each.id == _find(event, name).id]
    elif event.host:
        own = [each for each in waiting if delivery.is_own(event, each) or each.conversation == event.conversation]
        pending = [each for each in own if each.hop]
        waiting = pending or (
            [] if result.notices else own or [each for each in waiting if delivery.may_take(event, each)]
        )
    cancelled = [each for each in waiting if each.retire("cancelled")]
    result.data["cancelled"] = [each.id for each in cancelled]
    result.notices += [
        f'Cancelled "{each.record["title"]}". `/handoffs load {each.id}` brings it back.' for each in cancelled
    ]
    if not result.notices:
        result.notices.append("There is nothing to cancel.")


def prune(event: Event, result: Result, days: int) -> None:
    """Delete archived handoffs, never a waiting one or a file of the user's own."""
    cutoff = time.time() - days * 86400
    old = [each for each in sentinels.kept(event.project) if each.state not in LIVE and each.record["armed"] < cutoff]
    needed = {each.path for each in sentinels.live(event.project)}
    for sentinel in old:
        ours = sentinels.handoff_path(event.project, sentinel.id)
        for path in {ours, ours.removesuffix(".md") + "-whole.md"} - needed:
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
            in_use = owners.alive(name.removesuffix(".json")) or any(
                each.startswith("run") for each in files.names(path)
            )
            if files.modified(path) < cutoff and not in_use:
                shutil.rmtree(path) if os.path.isdir(path) else os.remove(path)
