"""A hook process: payload in, the host's dialect out."""

from __future__ import annotations

import json
import os
import sys

from .core import faults
from .dispatch import dispatch
from .hosts.common import spell
from .hosts.protocols import HookCall, Kind, Output
from .hosts.table import DEFAULT, HOSTS
from .replies import Notice, Replies
from .system import fields


def main(kind: str, host: str = DEFAULT, part: str = "1") -> None:
    if faults.disabled():
        return
    try:
        output = respond(host, HookCall(Kind(kind), fields.parse(sys.stdin.buffer.read()), int(part)))
    except Exception as error:
        output = Output(json.dumps({"systemMessage": f"clear-handoff: {faults.explain(error)}"}))
    stream = sys.stderr if output.status else sys.stdout
    stream.buffer.write(output.text.encode("utf-8", "replace"))
    stream.flush()
    os._exit(output.status)  # everything is written, and the interpreter's teardown is a tenth of a hook's time


def respond(host: str, call: HookCall) -> Output:
    hooks = HOSTS[host].hooks
    event = hooks.read(call)
    replies = dispatch(event).all if event else []
    spelled = (Notice(spell(hooks.SPELLING, each.text)) if isinstance(each, Notice) else each for each in replies)
    return hooks.write(call, event, Replies(spelled))
