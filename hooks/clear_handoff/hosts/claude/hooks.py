"""Claude Code's command hooks. What comes from the mod is passed on to `mod`."""

from __future__ import annotations

import os

from ... import model_text
from ...events import Abilities, Event, Lookout, Permit, Prompt, Session, Source, Start, Stop, Task, Tools, Wake
from ...replies import Deny, Replies, Signal, Submit, Title
from ...system.fields import Json, child, children, number, string
from .. import common
from ..protocols import HookCall, Kind, Output, ShellMarks
from . import environment, mod, payloads, queue

SPELLING: dict[str, str] = {}
ROOM = 10_000
START_HOOKS = 8  # as in hooks.json: enough for 36,000 characters even if line ends leave each hook half empty
COMPACTION_BUFFER = 33_000
EVENT_NAMES = {
    Kind.START: "SessionStart",
    Kind.PROMPT: "UserPromptSubmit",
    Kind.PERMIT: "PreToolUse",
    Kind.TOOLS: "PostToolUse",
}


def read_shell() -> ShellMarks | None:
    return environment.marks() if os.environ.get("CLAUDE_PID") else None


def read(call: HookCall) -> Event | None:
    if call.payload.get("bridge"):
        return mod.read(call)
    session, payload = _session(call), call.payload
    if call.kind is Kind.START:
        return None if mod.has_started_it() else Start(session, common.source_in(payload), call.part)
    if call.kind is Kind.PROMPT:
        return _prompt(session, payload)
    if call.kind is Kind.PERMIT:
        return _permit(session, payload)
    if call.kind is Kind.TOOLS:
        return Tools(session, payloads.calls(session.cwd, [_use(payload)]))
    if call.kind is Kind.STOP:
        tasks = children(payload, "background_tasks") + children(payload, "session_crons")
        return Stop(session, string(payload, "last_assistant_message"), tuple(map(_task, tasks)))
    if environment.has_mod():  # it does the rest
        return None
    if call.kind is Kind.WAKE:
        return Wake(session)
    return Lookout(session) if call.kind is Kind.LOOKOUT else None


def _session(call: HookCall) -> Session:
    marks, has_mod, window = environment.marks(), environment.has_mod(), _window(call.payload)
    is_past_waking = call.kind is Kind.START and common.source_in(call.payload) is not Source.CLEAR
    can = Abilities(
        room=ROOM,
        parts=START_HOOKS if call.kind is Kind.START else 1,
        waits=call.kind not in (Kind.TOOLS, Kind.LOOKOUT),
        report_steps=has_mod,
        state_plan_mode=not has_mod,
        clear=has_mod and marks.attended,
        wake=marks.attended and not is_past_waking,
        offer_tool=has_mod,
    )
    session = common.hook_session("claude", call.payload)
    return common.settled(
        session._replace(
            project=environment.project(session.cwd),
            conversation=session.conversation or marks.conversation,
            owner=marks.owner,
            attended=marks.attended,
            window=window,
            compacts_at=max(window - COMPACTION_BUFFER, 0),
            can=can,
        )
    )


def _window(payload: Json) -> int:
    """Newer versions state it at some events. Older ones name the model at the start, and mark the large window."""
    if stated := number(child(payload, "context_window"), "context_window_size"):
        return stated
    if string(payload, "model").endswith("[1m]"):
        return 1_000_000
    is_older = "CLAUDE_CODE_SESSION_ATTENDED" not in os.environ
    return 200_000 if is_older and "model" in payload else 0


def _prompt(session: Session, payload: Json) -> Prompt:
    text, typed = string(payload, "prompt"), payloads.is_typed(payload)
    attachments = tuple(string(each, "file_path") or "a document" for each in children(payload, "attachments"))
    command = common.command_in(text) if typed else None
    if command:
        command = queue.with_words_behind(session, command._replace(attachments=attachments), just_dequeued=False)
    return Prompt(session, text, typed, command, attachments)


def _use(payload: Json) -> tuple[str, Json]:
    return string(payload, "tool_name"), child(payload, "tool_input")


def _permit(session: Session, payload: Json) -> Permit:
    tool, given = _use(payload)
    file_tools: tuple[str, ...] = payloads.WRITING_TOOLS
    if payload.get("hook_event_name") == "PermissionRequest":
        file_tools += ("Read",)  # reading a document that lies outside the project asks too
    line = f"/{string(given, 'skill').lstrip('/')} {string(given, 'args')}"
    command = common.command_in(line) if tool == "Skill" else None
    return Permit(session, payloads.calls(session.cwd, [(tool, given)], file_tools), command)


def _task(task: Json) -> Task:
    description = " | ".join(filter(None, (string(task, "description"), string(task, "command"))))
    return Task(string(task, "id"), string(task, "type"), description, is_running="status" in task)


def write(call: HookCall, event: Event | None, replies: Replies) -> Output:
    if call.payload.get("bridge"):
        return mod.write(call, event, replies)
    if call.kind is Kind.WAKE:
        return _wake(replies.last(Submit))
    specific: Json = {"suppressOriginalPrompt": Signal.ANSWERED in replies and not replies.status}
    if title := replies.last(Title):
        specific.update(sessionTitle=title.text)
    if deny := replies.last(Deny):
        specific.update(permissionDecision="deny", permissionDecisionReason=deny.reason)
    elif Signal.ALLOW in replies:
        specific.update(permissionDecision="allow")
    event_name = string(call.payload, "hook_event_name") or EVENT_NAMES.get(call.kind, "")
    return common.hook_output(event_name, replies, specific)


def _wake(submit: Submit | None) -> Output:
    """Status 2 from an asyncRewake hook starts a turn, with no cap on the text."""
    if not submit:
        return Output()
    text = "\n\n".join(filter(None, (submit.command, submit.text)))
    return Output(f"{model_text.FROM_USER}\n{text}" if submit.as_user else text, status=2)
