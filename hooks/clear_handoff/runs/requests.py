"""Commands from the agent's shell. That may be sandboxed, so they wait in the project for the next hook."""

from __future__ import annotations

import os

from .. import Problem, files, jsontext, model_text, state
from ..event import Event, Result
from ..text import one_line
from . import request_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..jsontext import Record


def then(event: Event, result: Result, words: list[str]) -> None:
    from . import clearthen

    line = " ".join(words)
    if not event.conversation:
        raise Problem("`clear-handoff then` works from an agent's shell, in its project. Try `clear-handoff run`.")
    if line.strip():
        clearthen.check(event, line)
    leave(event, ["then", line])
    result.notices.append(model_text.PENDING if line.strip() else model_text.NOT_PENDING)


def leave(event: Event, words: list[str]) -> None:
    from ..handoffs import scratch

    if event.subagent:
        raise Problem(model_text.MAIN_ONLY)
    scratch.prepare(event.project)
    files.append(request_path(event), jsontext.dumps({"format": state.FORMAT, "words": words, "cwd": event.cwd}) + "\n")


def is_deferred(words: list[str]) -> bool:
    """Whether a hook does this for a sandboxed shell: it changes our state, and the agent needs no answer."""
    if words[:1] == ["plan"]:
        return words[1:2] in (["start"], ["use"], ["off"], ["archive"])
    return words[:1] in (["save"], ["cancel"])


def collect(event: Event, result: Result) -> None:
    path, taken = request_path(event), f"{request_path(event)}.{os.getpid()}"
    if event.subagent or not os.path.exists(path):
        return
    if event.silent and event.kind == "tools" and any(each["words"][0] == "then" for each in _requests_in(path)):
        return  # this hook runs in the background: the turn could end while it holds the request, and miss it
    if not files.move(path, taken):
        return
    for request in _requests_in(taken):
        asked, answer = Event(), Result()
        vars(asked).update(vars(event), kind="deferred", by_agent=True, cwd=request["cwd"], command="", attachments=())
        try:
            _carry_out(asked, answer, request["words"])
        except Problem as problem:  # the agent was told that it would work, and a later request may still do
            refusal = model_text.REFUSED.format(command=one_line(" ".join(request["words"]), 80), problem=problem)
            answer.notices = [refusal]
            if event.kind in ("tools", "step"):
                result.context.append(refusal)
        result.notices += answer.notices
    files.remove(taken)


def _requests_in(path: str) -> list[Record]:
    return [jsontext.loads(line) for line in files.read(path).splitlines()]


def _carry_out(event: Event, result: Result, words: list[str]) -> None:
    from .. import verbs
    from . import clearthen

    if words[0] == "then":
        clearthen.ask(event, Result(), words[1])
    elif is_deferred(words):
        verbs.run(event, result, words)
