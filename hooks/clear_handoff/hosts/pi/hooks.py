"""The Python side of the extension in hooks/pi.js."""

from __future__ import annotations

import json
import os

from ...events import Calls, CommandName, Event, Invoke, Permit, Prompt, Refresh, Session, Source, Start, Stop, Tools
from ...plugin import layout
from ...replies import Replies
from ...system.fields import Json, child, children, flag, number, string
from .. import bridge, common
from ..protocols import HookCall, Kind, Output, ShellMarks
from .transcripts import WRITING_TOOLS

SPELLING = {"/clear": "/new"}
RESERVED_TOKENS = 16_384  # pi compacts this far below the window
SOURCES = {
    "startup": Source.STARTUP,
    "new": Source.CLEAR,
    "resume": Source.RESUME,
    "fork": Source.FORK,
    "compact": Source.COMPACT,
}


def read_shell() -> ShellMarks | None:
    return ShellMarks() if "PI_SESSION_ID" in os.environ else None


def read(call: HookCall) -> Event | None:
    if call.kind is Kind.HELLO:  # there is no conversation yet
        return None
    session, payload = _session(call), call.payload
    if call.kind is Kind.START:
        source = _source(payload)
        return Start(session, source) if source else Refresh(session)
    if call.kind is Kind.PROMPT:
        return _prompt(session, payload)
    if call.kind is Kind.COMMAND:
        command = bridge.command(payload)
        return Invoke(session, command) if command else None
    if call.kind is Kind.PERMIT:
        return Permit(session, _calls(session, payload))
    if call.kind is Kind.TOOLS:
        return Tools(session, _calls(session, payload))
    if call.kind is Kind.STOP:
        return Stop(session, string(payload, "reply"))
    return bridge.plain_event(call, session)


def _session(call: HookCall) -> Session:
    session = bridge.session("pi", call, flag(call.payload, "attended"))
    is_past_waking = call.kind is Kind.START and _source(call.payload) is not Source.CLEAR
    can = session.can._replace(send_command_text=False, wake=session.attended and not is_past_waking)
    compacts_at = max(session.window - RESERVED_TOKENS, 0)
    return common.settled(session._replace(owner=common.launcher_parent(), compacts_at=compacts_at, can=can))


def _source(payload: Json) -> Source | None:
    """None for a reload. `pi --continue` is a startup with a history."""
    source = SOURCES.get(string(payload, "reason"))
    return Source.RESUME if source is Source.STARTUP and flag(payload, "has_history") else source


def _prompt(session: Session, payload: Json) -> Prompt:
    text = string(payload, "prompt")
    attachments = ("an image, not carried",) if number(payload, "images") else ()
    command = common.command_in(text)
    if command:
        command = command._replace(attachments=attachments, in_turn=flag(payload, "in_turn"))
    return Prompt(session, text, not flag(payload, "from_hop"), command, attachments)


def _calls(session: Session, payload: Json) -> Calls:
    uses = [(string(each, "name"), child(each, "arguments")) for each in children(payload, "calls")]
    writes = [os.path.join(session.cwd, string(given, "path")) for tool, given in uses if tool in WRITING_TOOLS]
    return Calls(tuple(writes), " ".join(string(given, "path") or string(given, "command") for _, given in uses))


def write(call: HookCall, event: Event | None, replies: Replies) -> Output:
    if call.kind is not Kind.HELLO:
        return Output(json.dumps(bridge.answer(replies)))
    commands = {each.value: layout.command(each.value).description for each in CommandName}
    return Output(json.dumps({"orders": {"commands": commands, "tool": layout.tool(), "writing_tools": WRITING_TOOLS}}))
