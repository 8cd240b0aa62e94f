"""What Claude Code keeps on disk: transcripts and task lists."""

from __future__ import annotations

import os

from ... import files, jsontext
from ...jsontext import child, children, number, string
from ...text import one_line, width
from ...transcripts import Entry, changed_in, lines
from . import WRITING_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...event import Event
    from ...jsontext import Record

TOOL_OUTPUT = (b'"tool_use_id":', b'"api-request')
TOKEN_KEYS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
NOT_TYPED = (
    *("<task-notification>", "<system-reminder>", "<local-command-", "<bash-", "[Request interrupted"),
    *("[clear-handoff", "The clear-handoff plugin sent"),
)
LONGEST_FOLDER = 200  # longer names are cut here, and end in a hash


def folder(*parts: str) -> str:
    return os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"), *parts)


def transcripts(project: str, since: float) -> dict[str, str]:
    slug = "".join(each if each.isascii() and each.isalnum() else "-" * width(each) for each in project)
    names = [slug]
    if len(slug) > LONGEST_FOLDER:
        names = [name for name in files.names(folder("projects")) if name.startswith(slug[:LONGEST_FOLDER])]
    return {key: path for name in names for key, path in changed_in(folder("projects", name), since).items()}


def entry(row: Record) -> Entry | None:
    if row.get("isSidechain") or row.get("isMeta") or row.get("isCompactSummary") or row.get("isApiErrorMessage"):
        return None
    at, cwd, message = string(row, "timestamp"), string(row, "cwd"), child(row, "message")
    if row.get("type") == "assistant":
        calls = [child(block, "input") for block in children(message, "content") if block.get("name") in WRITING_TOOLS]
        touched = [string(given, "file_path") or string(given, "notebook_path") for given in calls]
        tokens = sum(number(child(message, "usage"), key) for key in TOKEN_KEYS)
        return Entry("agent", at, _words(message, "content"), touched, tokens, cwd)
    if child(row, "attachment").get("type") == "queued_command":  # typed while the agent worked
        row, words = row["attachment"], _words(row["attachment"], "prompt")
    elif row.get("type") == "user":
        words = _words(message, "content")
    else:
        return None
    origin = child(row, "origin")
    if words.startswith(NOT_TYPED) or not (origin.get("kind", "human") == "human" or origin.get("asUser")):
        return None
    if words.startswith("<command-"):
        name, arguments = (
            words.partition(f"<command-{tag}>")[2].partition("</command-")[0] for tag in ("name", "args")
        )
        words = f"{name} {arguments}" if arguments and "<command-message>" in words[:20] else ""
    return Entry("user", at, words, cwd=cwd) if words else None


def _words(record: Record, key: str) -> str:
    texts = [string(block, "text") for block in children(record, key) if block.get("type") == "text"]
    return string(record, key) or "\n".join(text for text in texts if not text.startswith("<system-reminder>"))


def unfinished_work(event: Event) -> list[str]:
    found = [f"Open task ({task['status']}): {one_line(string(task, 'subject'), 200)}" for task in _open_tasks(event)]
    running = [task for task in event.tasks if "status" in task]
    outputs = _output_files(event.transcript, [string(task, "id") for task in running])
    for task in running:
        what = one_line(" | ".join(filter(None, (string(task, "description"), string(task, "command")))), 200)
        output = outputs.get(string(task, "id"), "see /tasks")
        found.append(
            f"Running in the background, {string(task, 'type')} {string(task, 'id')}: {what}; output: {output}"
        )
    return found


def _open_tasks(event: Event) -> list[Record]:
    tasks = folder("tasks", os.environ.get("CLAUDE_CODE_TASK_LIST_ID") or event.conversation)
    names = sorted((name for name in files.names(tasks) if name.endswith(".json")), key=lambda name: (len(name), name))
    found = []
    for name in names:
        try:
            found.append(jsontext.loads(files.read(os.path.join(tasks, name))))
        except ValueError:
            continue  # being written
    return [task for task in found if task.get("status") in ("pending", "in_progress")]


def _output_files(transcript: str, task_ids: list[str]) -> dict[str, str]:
    """Only the result of the call that started a task says where its output lands."""
    found: dict[str, str] = {}
    for line in lines(transcript) if task_ids else ():
        for task_id in set(task_ids) - set(found):
            before, name, _ = line.partition(f"{task_id}.output".encode())
            if name and b": " in before:
                found[task_id] = (before.rpartition(b": ")[2] + name).decode("utf-8", "replace").replace("\\\\", "\\")
        if len(found) == len(task_ids):
            break
    return found
