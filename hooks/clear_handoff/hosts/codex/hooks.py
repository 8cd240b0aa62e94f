"""Codex's hooks."""

from __future__ import annotations

import os

from ...events import Abilities, Calls, CommandName, Event, Permit, Prompt, Session, Start, Stop, Tools
from ...replies import Replies
from ...system.fields import Json, child, string
from .. import common
from ..protocols import HookCall, Kind, Output, ShellMarks
from . import transcripts

SPELLING = {f"/{name.value}": f"${common.NAME}:{name.value}" for name in CommandName}
PATCH_TARGETS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def read_shell() -> ShellMarks | None:
    thread = os.environ.get("CODEX_THREAD_ID", "")
    conversation = os.environ.get("CODEX_SESSION_ID", thread)
    return ShellMarks(conversation, subagent=thread != conversation) if thread else None


def read(call: HookCall) -> Event | None:
    payload = call.payload
    session = common.hook_session("codex", payload)
    attended = not transcripts.is_headless(session.transcript)
    session = common.settled(session._replace(attended=attended, can=Abilities(send_command_text=False)))
    if call.kind is Kind.START:
        return Start(session, common.source_in(payload))
    if call.kind is Kind.PROMPT and not session.subagent:
        command = common.command_in(string(payload, "prompt"), "$")
        return Prompt(_with_window(session) if command else session, string(payload, "prompt"), command=command)
    if call.kind is Kind.PERMIT:
        return Permit(session, _calls(session, payload))
    if call.kind is Kind.TOOLS:
        return Tools(_with_window(session), _calls(session, payload))
    if call.kind is Kind.STOP:
        return Stop(session, string(payload, "last_assistant_message"))
    return None


def _with_window(session: Session) -> Session:
    window = transcripts.window(session.transcript)
    return session._replace(window=window, compacts_at=window * 9 // 10)


def _calls(session: Session, payload: Json) -> Calls:
    command = string(child(payload, "tool_input"), "command")
    patch = command.split("\n") if payload.get("tool_name") == "apply_patch" else []
    targets = [line.partition(": ")[2].strip() for line in patch if line.startswith(PATCH_TARGETS)]
    return Calls(tuple(os.path.join(session.cwd, target) for target in targets), " ".join(targets) or command)


def write(call: HookCall, event: Event | None, replies: Replies) -> Output:
    return common.hook_output(string(call.payload, "hook_event_name"), replies, {})
