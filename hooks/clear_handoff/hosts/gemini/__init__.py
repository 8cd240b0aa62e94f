"""Gemini CLI. AfterAgent clears and submits in one answer, and the conversation is its transcript."""

from __future__ import annotations

import os

from ... import files, jsontext, model_text, owners, state, terminals
from ...jsontext import child, string
from .. import read_command, read_hook, write_hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...event import Event, Result
    from ...jsontext import Record

SPELLING: dict[str, str] = {}
WINDOW = 1_048_576
WRITING_TOOLS = ("write_file", "replace")
CLEARING = {"candidates": [{"content": {"role": "model", "parts": ["Clearing."]}, "finishReason": "STOP"}]}


def read_shell(event: Event) -> bool:
    return "GEMINI_CLI" in os.environ


def read(event: Event, payload: Record) -> None:
    read_hook(event, payload)
    event.project = os.environ.get("GEMINI_PROJECT_DIR") or event.cwd
    event.conversation = state.safe_name(
        os.path.basename(event.transcript).removesuffix(".jsonl") or event.conversation
    )
    event.owner, event.window, event.compacts_at = terminals.launcher_parent(), WINDOW, WINDOW // 2
    terminals.find_driver(event)
    known = terminals.load(event.owner)
    event.attended = known["attended"] if known["host"] else not event.driven and _is_attended(event.owner)
    event.clears = event.wakes = event.attended
    event.has_command_text, event.can_write = False, event.attended  # headless, the model has no tool to write with
    if event.kind == "start":  # PreCompress
        event.source, event.parts = "compact", 0
    elif event.kind == "prompt":
        _read_prompt(event, known["submitted"])
    elif event.kind == "stop":
        event.kind, event.reply = "finish", string(payload, "prompt_response").removesuffix("[no response text]")
    elif event.kind in ("permit", "tools"):
        _read_tool(event, string(payload, "tool_name"), child(payload, "tool_input"))


def _is_attended(owner: str) -> bool:
    """No field says so. A terminal's host reads from a terminal, and was given no prompt to run."""
    pid = owners.pid_of(owner)
    if os.path.isdir(f"/proc/{pid}"):
        words = os.fsdecode(files.read(f"/proc/{pid}/cmdline")).split("\0")
        on_terminal = os.path.realpath(f"/proc/{pid}/fd/0").startswith(("/dev/pts", "/dev/tty"))
    else:
        import subprocess

        device, *words = subprocess.getoutput(f"ps -o tty=,args= -p {pid:d}").split() or ["?"]
        on_terminal = not device.startswith("?")
    return on_terminal and not any(word.partition("=")[0] in ("-p", "--prompt") for word in words)


def _read_prompt(event: Event, submitted: str) -> None:
    """What AfterAgent submitted comes back as a prompt, like one that the user typed."""
    files.remove(_subagent_marker(event))
    kind, _, checksum = submitted.partition(" ")
    if checksum == _checksum(event.prompt):
        event.kind, event.typed, event.source = kind, False, "clear" if kind == "landed" else ""
    else:
        read_command(event, event.prompt)


def _checksum(text: str) -> str:
    return state.checksum(text.encode("utf-8", "replace"))


def _subagent_marker(event: Event) -> str:
    return state.path("conversations", event.conversation, "subagent")


def _read_tool(event: Event, tool: str, given: Record) -> None:
    """A subagent's calls look like the main agent's, but for falling inside an `invoke_agent` call."""
    if tool == "invoke_agent" and event.kind == "permit":
        state.once(event.conversation, "subagent")
    elif tool == "invoke_agent":
        files.remove(_subagent_marker(event))
    event.subagent = os.path.exists(_subagent_marker(event))
    event.inputs = f"{string(given, 'file_path')} {string(given, 'command')}"
    event.writes = [os.path.join(event.cwd, string(given, "file_path"))] if tool in WRITING_TOOLS else []
    event.content = string(given, "content") if tool == "write_file" else ""


def write(event: Event, result: Result) -> tuple[int, str]:
    specific: Record = {}
    if event.kind == "prompt" and result.clear:
        result.answered = False  # only a turn's end can clear, so the turn has to start
    elif event.kind == "request" and result.clear:  # answer in the model's place, so that the turn ends at once
        result.block, specific = "Clearing.", {"llm_response": CLEARING}
    elif event.kind == "permit" and result.allow and event.content:
        # No hook can approve a call, so the hook makes the one write that it would approve.
        os.makedirs(os.path.dirname(event.writes[0]), exist_ok=True)
        files.write(event.writes[0], event.content)
        result.block = model_text.WRITTEN_BY_HOOK.format(path=event.writes[0])
    elif event.kind == "finish" and result.block:
        result.block = f"[clear-handoff] {result.block}"  # or it would pass for the user's words
        terminals.update(event, submitted=f"prompt {_checksum(result.block)}")
    elif event.kind == "finish" and result.submit:
        result.block, specific = result.submit, {"clearContext": True}
        result.notices.append("Clearing, and going on.")  # shown in place of the whole prompt
        terminals.update(event, submitted=f"landed {_checksum(result.block)}")
    result.block = result.block or result.deny
    output = write_hook(event, result, **specific)
    return 0, jsontext.dumps(output) if output else ""
