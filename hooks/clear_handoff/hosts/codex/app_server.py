"""Asking Codex about its hooks. Only it knows whether a review still holds: its settings keep old ones too."""

from __future__ import annotations

import json
import subprocess
import threading

from ... import Problem, __version__
from ...system import fields
from ...system.fields import Json, child, children
from ..common import NAME

ANSWER_SECONDS = 15


def list_hooks(program: str, project: str) -> list[Json]:
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": NAME, "version": __version__}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [project]}},
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen([program, "app-server"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as server:
        assert server.stdin and server.stdout
        timer = threading.Timer(ANSWER_SECONDS, server.terminate)
        timer.start()
        try:
            server.stdin.write("".join(f"{json.dumps(each)}\n" for each in messages).encode())
            server.stdin.flush()
            answer = next((each for each in map(fields.parse, server.stdout) if each.get("id") == 2), None)
        finally:
            timer.cancel()
            server.terminate()
    if not answer:
        raise Problem("`codex app-server` gave no answer. Check that Codex starts.")
    return [hook for listing in children(child(answer, "result"), "data") for hook in children(listing, "hooks")]
