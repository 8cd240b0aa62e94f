"""What Claude Code keeps on disk: transcripts and task lists."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ...events import Session, Task
from ...system import fields, files, jsonl
from ...system.fields import Json, child, children, number, string
from ...system.text import one_line, width
from ..protocols import Entry, Role
from .environment import folder
from .payloads import WRITING_TOOLS

TOOL_OUTPUT = [b'"tool_use_id":', b'"api-request']
TOKEN_KEYS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
NOT_SPEECH = ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")
NOT_TYPED = (
    *("<task-notification>", "<system-reminder>", "<local-command-", "<bash-", "[Request interrupted"),
    *("[clear-handoff", "The clear-handoff plugin sent"),
)
LONGEST_FOLDER = 200  # longer names are cut here, and end in a hash


def find(project: str, since: float) -> dict[str, str]:
    slug = "".join(each if each.isascii() and each.isalnum() else "-" * width(each) for each in project)
    names = [slug]
    if len(slug) > LONGEST_FOLDER:
        names = [name for name in files.names(folder("projects")) if name.startswith(slug[:LONGEST_FOLDER])]
    return {key: path for name in names for key, path in jsonl.changed_in(folder("projects", name), since).items()}


def entry(row: Json) -> Entry | None:
    if any(map(row.get, NOT_SPEECH)):
        return None
    if row.get("type") == "assistant":
        return _agent_entry(row)
    words = _user_words(row)
    return Entry(Role.USER, string(row, "timestamp"), words, cwd=string(row, "cwd")) if words else None


def _agent_entry(row: Json) -> Entry:
    message = child(row, "message")
    writes = [child(block, "input") for block in children(message, "content") if block.get("name") in WRITING_TOOLS]
    written = tuple(string(given, "file_path") or string(given, "notebook_path") for given in writes)
    tokens = sum(number(child(message, "usage"), key) for key in TOKEN_KEYS)
    return Entry(Role.AGENT, string(row, "timestamp"), _text(message, "content"), written, tokens, string(row, "cwd"))


def _user_words(row: Json) -> str:
    attachment = child(row, "attachment")
    if attachment.get("type") == "queued_command":  # typed while the agent worked
        words, origin = _text(attachment, "prompt"), child(attachment, "origin")
    elif row.get("type") == "user":
        words, origin = _text(child(row, "message"), "content"), child(row, "origin")
    else:
        return ""
    is_human = origin.get("kind", "human") == "human" or origin.get("asUser")
    if not is_human or words.startswith(NOT_TYPED):
        return ""
    return _command_line(words) if words.startswith("<command-") else words


def _command_line(words: str) -> str:
    """A command counts as words only if it has arguments, and goes to the model."""
    name, arguments = (words.partition(f"<command-{tag}>")[2].partition("</command-")[0] for tag in ("name", "args"))
    return f"{name} {arguments}" if arguments and words.startswith("<command-message>") else ""


def _text(holder: Json, key: str) -> str:
    texts = [string(block, "text") for block in children(holder, key) if block.get("type") == "text"]
    return string(holder, key) or "\n".join(text for text in texts if not text.startswith("<system-reminder>"))


def unfinished_work(session: Session, tasks: Sequence[Task]) -> list[str]:
    lines = [f"Open task ({each['status']}): {one_line(string(each, 'subject'), 200)}" for each in _open(session)]
    running = [task for task in tasks if task.is_running]
    outputs = _output_files(session.transcript, {task.id for task in running})
    for task in running:
        what, output = one_line(task.description, 200), outputs.get(task.id, "see /tasks")
        lines.append(f"Running in the background, {task.kind} {task.id}: {what}; output: {output}")
    return lines


def _open(session: Session) -> list[Json]:
    """The open items of the agent's task list."""
    tasks = folder("tasks", os.environ.get("CLAUDE_CODE_TASK_LIST_ID") or session.conversation)
    names = sorted((name for name in files.names(tasks) if name.endswith(".json")), key=lambda name: (len(name), name))
    found = []
    for name in names:
        try:
            found.append(fields.parse(files.read(os.path.join(tasks, name))))
        except ValueError:
            continue  # being written
    return [task for task in found if task.get("status") in ("pending", "in_progress")]


def _output_files(transcript: str, task_ids: set[str]) -> dict[str, str]:
    """Only the result of the call that started a task says where its output lands."""
    found: dict[str, str] = {}
    for line in jsonl.lines(transcript) if task_ids else ():
        for task_id in task_ids - found.keys():
            before, name, _ = line.partition(f"{task_id}.output".encode())
            if name and b": " in before:
                found[task_id] = (before.rpartition(b": ")[2] + name).decode("utf-8", "replace").replace("\\\\", "\\")
        if len(found) == len(task_ids):
            break
    return found
