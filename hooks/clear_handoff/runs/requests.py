"""`clear-handoff then`. The agent's shell may be sandboxed, so it leaves a request in the project for the next hook."""

from __future__ import annotations

import os

from .. import Problem, files, model_text, state
from ..event import Event, Result
from . import request_path

SHAPE = {"arguments": "", "cwd": ""}


def leave(event: Event, result: Result, words: list[str]) -> None:
    from ..handoffs import scratch
    from . import clearthen

    line = " ".join(words)
    if not event.conversation:
        raise Problem("`clear-handoff then` works from an agent's shell, in its project. Try `clear-handoff run`.")
    if line.strip():
        clearthen.check(event, line)
    scratch.prepare(event.project)
    state.write(request_path(event), {"arguments": line, "cwd": event.cwd})
    result.notices.append(model_text.PENDING if line.strip() else model_text.NOT_PENDING)


def collect(event: Event, result: Result) -> None:
    taken = f"{request_path(event)}.{os.getpid()}"
    if event.subagent or not os.path.exists(request_path(event)) or not files.move(request_path(event), taken):
        return
    from . import clearthen

    request = state.read(taken, SHAPE)
    asked = Event()
    vars(asked).update(vars(event), by_agent=True, cwd=request["cwd"], attachments=())
    try:
        clearthen.ask(asked, Result(), request["arguments"])
    except Problem as problem:
        raise Problem(f"The agent's `clear-handoff then` was refused: {problem} It is kept in {taken}") from None
    files.remove(taken)
