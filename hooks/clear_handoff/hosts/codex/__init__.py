"""Codex CLI. Its terminals share one daemon, so there is no owner, and no hook can clear."""

from __future__ import annotations

import os

from ... import jsontext
from ...jsontext import child, string
from .. import COMMANDS, read_command, read_hook, write_hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...event import Event, Result
    from ...jsontext import Record

SPELLING = {f"/{name}": f"$clear-handoff:{name}" for name in COMMANDS}
PATCH_TARGETS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
HEAD_BYTES = 4096  # of the transcript, where its first row says who started it


def read_shell(event: Event) -> bool:
    thread = os.environ.get("CODEX_THREAD_ID", "")
    event.conversation = os.environ.get("CODEX_SESSION_ID", thread)
    event.subagent = thread != event.conversation
    return bool(thread)


def read(event: Event, payload: Record) -> None:
    read_hook(event, payload)
    event.project, event.has_command_text = event.cwd, False
    event.attended = not _is_headless(event.transcript)
    if event.kind == "prompt" and event.subagent:
        event.kind = ""
    elif event.kind == "prompt":
        read_command(event, event.prompt, "$")
    elif event.kind in ("permit", "tools"):
        command = string(child(payload, "tool_input"), "command")
        lines = command.split("\n") if payload.get("tool_name") == "apply_patch" else []
        targets = [line.partition(": ")[2].strip() for line in lines if line.startswith(PATCH_TARGETS)]
        event.writes = [os.path.join(event.cwd, target) for target in targets]
        event.inputs = " ".join(targets) or command
    if event.command or event.kind == "tools":
        from . import store

        event.window = store.window(event.transcript)
        event.compacts_at = event.window * 9 // 10


def _is_headless(transcript: str) -> bool:
    if not os.path.isfile(transcript):
        return False
    with open(transcript, "rb") as file:
        return b'"source":"exec"' in file.read(HEAD_BYTES)


def write(event: Event, result: Result) -> tuple[int, str]:
    output = write_hook(event, result)
    return 0, jsontext.dumps(output) if output else ""
