"""Claude Code: command hooks on every version, and beside them the mod where the host has mods."""

from __future__ import annotations

import os

from ... import jsontext, model_text, owners
from ...jsontext import child, children, string
from .. import read_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...event import Event, Result
    from ...jsontext import Record

SPELLING: dict[str, str] = {}
HOOK_ROOM = 10_000
MOD_ROOM = 100_000
START_HOOKS = 5  # as many as hooks.json has
COMPACTION_BUFFER = 33_000
EVENT_NAMES = {"start": "SessionStart", "prompt": "UserPromptSubmit", "tools": "PostToolBatch", "permit": "PreToolUse"}
WRITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")


def read_shell(event: Event) -> bool:
    pid, entry = os.environ.get("CLAUDE_PID", ""), os.environ.get("CLAUDE_CODE_ENTRYPOINT", "")
    event.owner = owners.of(int(pid)) if pid.isdecimal() else ""
    event.conversation = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    said = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")  # newer versions; a nested older one inherits it
    event.attended = entry != "sdk-cli" and (said == "1" if said else not entry.startswith("sdk"))
    return bool(pid)


def read(event: Event, payload: Record) -> None:
    read_shell(event)
    event.project = os.environ.get("CLAUDE_PROJECT_DIR") or string(payload, "cwd")
    event.bridged = os.environ.get("CLEAR_HANDOFF_BRIDGE") == os.environ.get("CLAUDE_PID", "none")
    if payload.get("bridge"):
        from .. import bridge

        bridge.read(event, payload)
        event.name, event.room = "bridge", MOD_ROOM
    else:
        _read_hook(event, payload)


def _read_hook(event: Event, payload: Record) -> None:
    event.name = string(payload, "hook_event_name")
    event.conversation = string(payload, "session_id") or event.conversation
    event.transcript, event.cwd = string(payload, "transcript_path"), string(payload, "cwd")
    event.plan_mode = payload.get("permission_mode") == "plan"
    event.subagent = bool(payload.get("agent_id"))
    event.room, event.has_tool = HOOK_ROOM, event.bridged
    event.clears = event.bridged and event.attended
    event.window = _window(payload)
    event.compacts_at = max(event.window - COMPACTION_BUFFER, 0)
    if event.kind in ("start", "wake"):
        event.source, event.parts = string(payload, "source"), START_HOOKS
        if event.kind == "wake" and event.bridged:
            event.kind = ""
    elif event.kind == "prompt":
        event.prompt = string(payload, "prompt")
        event.typed = not event.prompt.lstrip().startswith("<task-notification>") and payload.get("source") != "system"
        event.attachments = [string(each, "file_path") or "a document" for each in children(payload, "attachments")]
        if event.typed:
            read_command(event, event.prompt)
    elif event.kind == "stop":
        event.reply = string(payload, "last_assistant_message")
        event.tasks = children(payload, "background_tasks") + children(payload, "session_crons")
    else:
        _read_tools(event, payload)
    event.wakes = event.attended and event.source in ("", "clear")


def _window(payload: Record) -> int:
    """Newer versions state it at some events. Older ones name the model at the start, and mark the large window."""
    if string(payload, "model").endswith("[1m]"):
        return 1_000_000
    older = "model" in payload and "CLAUDE_CODE_SESSION_ATTENDED" not in os.environ
    return jsontext.number(child(payload, "context_window"), "context_window_size") or 200_000 * older


def _read_tools(event: Event, payload: Record) -> None:
    calls = [
        (string(each, "tool_name"), child(each, "tool_input")) for each in children(payload, "tool_calls") or [payload]
    ]
    event.inputs = " ".join(string(given, key) for _, given in calls for key in ("file_path", "command"))
    asking = event.name == "PermissionRequest"  # reading a document outside the project asks too
    paths = [
        string(given, "file_path") for tool, given in calls if tool in WRITING_TOOLS or (asking and tool == "Read")
    ]
    event.writes = [os.path.join(event.cwd, path) for path in paths]
    event.silent = event.kind == "tools"  # that hook runs in the background
    if event.kind == "permit" and calls[0][0] == "Skill":
        read_command(event, f"/{string(calls[0][1], 'skill').lstrip('/')} {string(calls[0][1], 'args')}")


def write(event: Event, result: Result) -> tuple[int, str]:
    if event.name == "bridge":
        from .. import bridge

        return bridge.write(event, result)
    if event.kind == "wake":  # status 2 from an asyncRewake hook starts a turn, with no cap on the text
        text = "\n\n".join(filter(None, (result.command, result.submit)))
        return (2, f"{model_text.FROM_USER}\n{text}" if result.as_user else text) if text else (0, "")
    notice = "\n".join(result.notices)
    output: Record = {}
    specific: Record = {"additionalContext": "\n\n".join(result.context), "sessionTitle": result.title}
    if result.answered:
        output, specific = {"decision": "block", "reason": notice}, {"suppressOriginalPrompt": not result.status}
    elif notice:
        output["systemMessage"] = notice
    if result.block:
        output.update(decision="block", reason=result.block)
    if event.name == "PermissionRequest":
        specific = {"decision": {"behavior": "allow"} if result.allow else None}
    elif result.allow or result.deny:
        specific.update(permissionDecision="deny" if result.deny else "allow", permissionDecisionReason=result.deny)
    if specific := {key: value for key, value in specific.items() if value}:
        output["hookSpecificOutput"] = {"hookEventName": event.name or EVENT_NAMES[event.kind], **specific}
    return 0, jsontext.dumps(output) if output else ""
