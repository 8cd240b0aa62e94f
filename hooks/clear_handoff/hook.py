"""A hook process: payload in, the host's dialect out."""

from __future__ import annotations

import os
import sys

from . import faults, hosts, jsontext, state, terminals
from .dispatch import dispatch
from .event import Event, Result


def main(kind: str, host_name: str = "claude", part: str = "1") -> None:
    status, output = 0, ""
    if not faults.disabled():
        try:
            status, output = respond(kind, host_name, int(part), sys.stdin.buffer.read())
        except Exception as error:
            output = jsontext.dumps({"systemMessage": f"clear-handoff: {faults.explain(error)}"})
    stream = sys.stderr if status else sys.stdout
    stream.buffer.write(output.encode("utf-8", "replace"))
    stream.flush()
    os._exit(status)  # everything is written, and the interpreter's teardown is a tenth of a hook's time


def respond(kind: str, host_name: str, part: int, payload: bytes) -> tuple[int, str]:
    """The hook's exit status and output."""
    host = hosts.load(host_name)
    event = Event()
    event.kind, event.host, event.part = kind, host_name, part
    host.read(event, jsontext.loads(payload))
    event.project = os.path.realpath(event.project)
    event.conversation = state.safe_name(event.conversation)
    if not event.conversation:
        raise ValueError("the host named no conversation")
    terminals.find_driver(event)
    result = dispatch(event) if event.kind else Result()
    result.notices = [hosts.spell(host.SPELLING, notice) for notice in result.notices]
    answer, result.standing = result.standing, None
    if answer and not result.status:
        repeated = Result()
        repeated.context = [answer.context] if answer.context else []
        answer.leave(event.conversation, host.write(event, repeated)[1])
    return host.write(event, result)
