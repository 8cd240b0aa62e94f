"""Gemini CLI's hooks."""

from __future__ import annotations

import os

from ... import model_text
from ...core import state, terminals
from ...events import Abilities, Calls, Event, Landed, Permit, Prompt, Sending, Session, Source, Start, Stop, Tools
from ...replies import Block, Deny, Notice, Replies, Signal, Submit
from ...system import files
from ...system.fields import Json, child, string
from ...system.text import checksum
from .. import common
from ..protocols import HookCall, Kind, Output, ShellMarks
from . import presence
from .transcripts import WRITING_TOOLS

SPELLING: dict[str, str] = {}
WINDOW = 1_048_576
CLEARING = {"candidates": [{"content": {"role": "model", "parts": ["Clearing."]}, "finishReason": "STOP"}]}
# What AfterAgent submits comes back like a typed prompt, so the terminal's record notes it as one of these.
CONTINUATION, HOP = "prompt", "landed"
IN_SUBAGENT = "subagent"  # a file that exists during an `invoke_agent` call


def read_shell() -> ShellMarks | None:
    return ShellMarks() if "GEMINI_CLI" in os.environ else None


def read(call: HookCall) -> Event | None:
    session, payload = _session(call.payload), call.payload
    if call.kind is Kind.START:  # PreCompress
        return Start(session._replace(can=session.can._replace(parts=0)), Source.COMPACT)
    if call.kind is Kind.PROMPT:
        return _prompt(session, string(payload, "prompt"))
    if call.kind is Kind.SENDING:
        return Sending(session)
    if call.kind is Kind.PERMIT:
        return Permit(_with_subagent(session, call), _calls(session, payload))
    if call.kind is Kind.TOOLS:
        return Tools(_with_subagent(session, call), _calls(session, payload))
    if call.kind is Kind.STOP:
        return Stop(session, string(payload, "prompt_response").removesuffix("[no response text]"))
    return None


def _session(payload: Json) -> Session:
    session = common.hook_session("gemini", payload)
    session = common.settled(
        session._replace(
            project=os.environ.get("GEMINI_PROJECT_DIR") or session.cwd,
            conversation=os.path.basename(session.transcript).removesuffix(".jsonl") or session.conversation,
            owner=common.launcher_parent(),
            window=WINDOW,
            compacts_at=WINDOW // 2,
        )
    )
    attended = not session.driven and presence.is_attended(session.owner)
    can = Abilities(
        write_files=attended,  # headless, the model has no tool to write with
        approve_writes=False,
        send_command_text=False,
        clear=attended,
        clear_at_stop=attended,
        wake=attended or session.driven,
    )
    return session._replace(attended=attended, can=can)


def _prompt(session: Session, text: str) -> Event:
    files.remove(state.of_conversation(session.conversation, IN_SUBAGENT))
    submitted = terminals.load(session.owner).submitted
    if submitted == f"{HOP} {checksum(text)}":
        return Landed(session, text)
    if submitted == f"{CONTINUATION} {checksum(text)}":
        return Prompt(session, text, typed=False)
    return Prompt(session, text, command=common.command_in(text))


def _with_subagent(session: Session, call: HookCall) -> Session:
    """A subagent's calls look like the main agent's, but for falling inside an `invoke_agent` call."""
    marker = state.of_conversation(session.conversation, IN_SUBAGENT)
    if call.payload.get("tool_name") == "invoke_agent":
        if call.kind is Kind.PERMIT:
            state.once(session.conversation, IN_SUBAGENT)
        else:
            files.remove(marker)
    return session._replace(subagent=os.path.exists(marker))


def _calls(session: Session, payload: Json) -> Calls:
    given = child(payload, "tool_input")
    path = string(given, "file_path")
    writes = (os.path.join(session.cwd, path),) if payload.get("tool_name") in WRITING_TOOLS else ()
    return Calls(writes, f"{path} {string(given, 'command')}")


def write(call: HookCall, event: Event | None, replies: Replies) -> Output:
    specific: Json = {}
    if isinstance(event, Prompt) and Signal.CLEAR in replies:  # only a turn's end can clear, so the turn has to start
        replies = Replies(each for each in replies.all if each is not Signal.ANSWERED)
    elif isinstance(event, Sending) and Signal.CLEAR in replies:  # and is answered here, so that it ends at once
        replies, specific = Replies([*replies.all, Block("Clearing.")]), {"llm_response": CLEARING}
    elif isinstance(event, Permit):
        replies = _permitted(event, call.payload, replies)
    elif isinstance(event, Stop) and (block := replies.last(Block)):
        text = f"[clear-handoff] {block.reason}"  # or it would pass for the user's words
        replies = _submitting(event.session, CONTINUATION, text, replies)
    elif isinstance(event, Stop) and (submit := replies.last(Submit)):
        shown_instead = Replies([*replies.all, Notice("Clearing, and going on.")])
        replies, specific = _submitting(event.session, HOP, submit.text, shown_instead), {"clearContext": True}
    return common.hook_output(string(call.payload, "hook_event_name"), replies, specific)


def _permitted(event: Permit, payload: Json, replies: Replies) -> Replies:
    """No hook can approve a call, so the hook makes the one write that it would approve."""
    if deny := replies.last(Deny):
        return Replies([*replies.all, Block(deny.reason)])
    content = string(child(payload, "tool_input"), "content") if payload.get("tool_name") == "write_file" else ""
    if not content or Signal.ALLOW not in replies:
        return replies
    path = os.path.realpath(event.calls.writes[0])
    os.makedirs(os.path.dirname(path), exist_ok=True)
    files.write(path, content, keep_mode=True)
    return Replies([*replies.all, Block(model_text.WRITTEN_BY_HOOK.format(path=path))])


def _submitting(session: Session, kind: str, text: str, replies: Replies) -> Replies:
    terminals.save(session.terminal, terminals.load(session.terminal)._replace(submitted=f"{kind} {checksum(text)}"))
    return Replies([*replies.all, Block(text)])
