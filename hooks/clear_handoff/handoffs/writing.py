"""From `/clear-handoff` to an armed sentinel. Code picks the path and records the facts; the model writes prose."""

from __future__ import annotations

import time

from .. import Problem, files, git, hosts, model_text
from ..text import one_line, plural
from . import scratch, sentinels
from .sentinels import ARMED, REQUESTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from .sentinels import Sentinel

CHANGES_SHOWN = 40


def request(event: Event, result: Result) -> None:
    """Give the model the path for a new handoff."""
    if earlier := requested(event):
        _close(earlier, event)
    scratch.prepare(event.project)
    go_on = "--go" in event.arguments.lower().split() and event.for_user
    sentinel = sentinels.create(event, REQUESTED, hop={"by": "handoff"} if go_on else {})
    as_reply = event.plan_mode or not event.can_write
    sentinel.update(request={"git": start_git(sentinel), "as_reply": as_reply})
    text = model_text.REPLY_WITH_HANDOFF if as_reply else model_text.WRITE_HANDOFF
    result.context.append(text.format(path=sentinel.path))


def start_git(sentinel: Sentinel) -> str:
    """Git lists the changed files while the model writes, so that nobody waits for a large repository."""
    if not sentinel.record["worktree"]:
        return ""
    return git.start(sentinel.record["project"], sentinel.file("changes"), "status", "--porcelain", "--branch")


def requested(event: Event) -> Sentinel | None:
    mine = (each for each in sentinels.live(event.project) if each.conversation == event.conversation)
    return next((each for each in mine if each.state == REQUESTED and each.path), None)


def on_permit(event: Event, result: Result) -> None:
    sentinel = requested(event) if event.writes and not event.subagent else None
    if sentinel and files.are_exactly(event.writes, sentinel.path):
        result.allow = True


def on_written(event: Event, result: Result) -> None:
    on_permit(event, result)
    sentinel = requested(event) if result.allow else None
    result.end_turn = sentinel is not None and sentinel.written and not sentinel.record["request"].get("overtaken")


def on_prompt(event: Event, result: Result) -> None:
    """The turn that was to write the handoff is over, or has other business now."""
    sentinel = requested(event) if event.typed and event.command != "clear-handoff" else None
    if sentinel:
        sentinel.update(request={**sentinel.record["request"], "overtaken": True})


def on_stop(event: Event, result: Result) -> None:
    sentinel = requested(event)
    if not sentinel:
        return
    asked = sentinel.record["request"]
    if not sentinel.written and not asked.get("overtaken"):
        if asked.get("as_reply") and event.reply.strip():
            files.write(sentinel.path, event.reply)
        elif not asked.get("twice"):
            sentinel.update(request={**asked, "twice": True})
            text = model_text.REPLY_WITH_HANDOFF if asked.get("as_reply") else model_text.HANDOFF_MISSING
            result.block = text.format(path=sentinel.path)
            return
    if not _close(sentinel, event):
        result.notices.append(
            f"No handoff was written to {sentinel.path}. Do not clear yet: run `/clear-handoff` again."
        )
    elif not (sentinel.hop and (event.clears or event.driven)):
        result.notices.append(
            f"Handoff saved: {sentinel.path}\nNext: type `/clear`, and it loads by itself. "
            f"If it does not, paste:\nResume from {sentinel.path}"
        )


def _close(sentinel: Sentinel, event: Event) -> bool:
    """End a request: arm what was written, or drop it."""
    if not sentinel.written:
        git.finish(sentinel.record["request"].get("git", ""), 0)
        sentinel.delete()
        return False
    try:
        arm(sentinel, event, git.PATIENCE)
    except Problem as problem:
        sentinel.update(hop={})
        raise Problem(f"{problem} Do not clear before that is put right.") from None
    return True


def arm(sentinel: Sentinel, event: Event, patience: float) -> None:
    """Record the facts, and make this the handoff that the terminal's next conversation gets."""
    facts = _changed_files(sentinel, patience)
    if event.host:
        facts += hosts.store(event.host).unfinished_work(event)
    branch, commit = git.position(event.project)
    sentinel.update(armed=time.time(), branch=branch, commit=commit, facts=facts, request={})
    sentinel.become(ARMED, event.owner, event.conversation)
    sentinel.keep()
    sentinel.supersede()


def _changed_files(sentinel: Sentinel, patience: float) -> list[str]:
    finished = git.finish(sentinel.record["request"].get("git", ""), patience)
    listing = files.read(sentinel.file("changes")).decode("utf-8", "replace").splitlines()
    files.remove(sentinel.file("changes"))
    if not sentinel.record["worktree"]:
        return []
    if not finished or not listing:  # with --branch, a git that worked printed at least one line
        return ["Changed files: not recorded, git gave no answer in time"]
    changes = listing[1:]
    lines = [f"  {one_line(change, 200)}" for change in changes[:CHANGES_SHOWN]]
    if len(changes) > CHANGES_SHOWN:
        lines.append(f"  and {plural(len(changes) - CHANGES_SHOWN, 'other')}")
    return ["Changed files:" if changes else "Changed files: none", *lines]
