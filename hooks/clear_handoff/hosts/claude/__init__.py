"""Claude Code: command hooks on every version, and beside them the mod where the host has mods."""

from __future__ import annotations

import os

from ... import jsontext, model_text, owners
from ...jsontext import child, children, string
from .. import read_command, read_hook, write_hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...event import Event, Result
    from ...jsontext import Record

SPELLING: dict[str, str] = {}
HOOK_ROOM = 10_000
MOD_ROOM = 100_000
START_HOOKS = 8  # as in hooks.json: enough for 36,000 characters even if line ends leave each hook half empty
COMPACTION_BUFFER = 33_000
EVENT_NAMES = {"start": "SessionStart", "prompt": "UserPromptSubmit", "tools": "PostToolUse", "permit": "PreToolUse"}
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
    event.typed = "<task-notification>" not in string(payload, "prompt")[:200] and payload.get("source") != "system"
    event.bridged = os.environ.get("CLEAR_HANDOFF_BRIDGE") == os.environ.get("CLAUDE_PID", "none")
    if payload.get("bridge"):
        from .. import bridge

        bridge.read(event, payload)
        event.room = MOD_ROOM
    else:
        _read_hook(event, payload)
    if event.command in ("clearthen", "clear-then") and not event.by_agent:
        from . import queue

        event.behind = queue.typed_behind(event.transcript, event.command, event.arguments, bool(payload.get("queued")))


def _read_hook(event: Event, payload: Record) -> None:
    read_hook(event, payload)
    event.name = event.name or EVENT_NAMES.get(event.kind, "")
    event.room, event.has_tool = HOOK_ROOM, event.bridged
    event.clears = event.bridged and event.attended
    event.wakes = event.attended and event.source in ("", "clear")
    event.window = _window(payload)
    event.compacts_at = max(event.window - COMPACTION_BUFFER, 0)
    event.silent = event.kind in ("tools", "lookout")  # these run in the background
    if event.kind == "start":
        event.parts = START_HOOKS
    elif event.kind in ("wake", "lookout") and event.bridged:
        event.kind = ""  # the mod does that
    elif event.kind == "prompt":
        event.attachments = [string(each, "file_path") or "a document" for each in children(payload, "attachments")]
        if event.typed:
            read_command(event, event.prompt)
    elif event.kind == "stop":
        event.tasks = children(payload, "background_tasks") + children(payload, "session_crons")
    elif event.kind in ("permit", "tools"):
        _read_tools(event, children(payload, "tool_calls") or [payload])


def _window(payload: Record) -> int:
    """Newer versions state it at some events. Older ones name the model at the start, and mark the large window."""
    if stated := jsontext.number(child(payload, "context_window"), "context_window_size"):
        return stated
    if string(payload, "model").endswith("[1m]"):
        return 1_000_000
    return 200_000 if "model" in payload and "CLAUDE_CODE_SESSION_ATTENDED" not in os.environ else 0


def _read_tools(event: Event, tool_calls: list[Record]) -> None:
    calls = [(string(each, "tool_name"), child(each, "tool_input")) for each in tool_calls]
    event.inputs = " ".join(string(given, key) for _, given in calls for key in ("file_path", "command"))
    # Reading a document that lies outside the project asks for permission too.
    tools = (*WRITING_TOOLS, "Read") if event.name == "PermissionRequest" else WRITING_TOOLS
    event.writes = [os.path.join(event.cwd, string(given, "file_path")) for tool, given in calls if tool in tools]
    tool, given = calls[0]
    if event.kind == "permit" and tool == "Skill":
        read_command(event, f"/{string(given, 'skill').lstrip('/')} {string(given, 'args')}")


def write(event: Event, result: Result) -> tuple[int, str]:
    if event.name == "bridge":
        from .. import bridge

        return bridge.write(event, result)
    if event.kind == "wake":  # status 2 from an asyncRewake hook starts a turn, with no cap on the text
        text = "\n\n".join(filter(None, (result.command, result.submit)))
        return (2, f"{model_text.FROM_USER}\n{text}" if result.as_user else text) if text else (0, "")
    output = write_hook(
        event,
        result,
        sessionTitle=result.title,
        suppressOriginalPrompt=result.answered and not result.status,
        permissionDecision="deny" if result.deny else result.allow and "allow",
        permissionDecisionReason=result.deny,
    )
    return 0, jsontext.dumps(output) if output else ""
