"""Transcripts in each host's shape and place, of any size."""

import json
import os
import time
import uuid

from clear_handoff.hosts import claude, codex, gemini, pi


def _claude(project, conversation, at):
    def row(kind, content):
        message = {"role": kind, "content": content, "usage": {"input_tokens": 9000}}
        return {"type": kind, "timestamp": at, "cwd": project, "message": message}

    slug = "".join(each if each.isalnum() else "-" for each in project)
    path = claude.transcripts.folder("projects", slug, f"{conversation}.jsonl")
    output = [{"tool_use_id": "1", "type": "tool_result", "content": OUTPUT}]
    return path, {"type": "mode"}, [row("user", ASKED), row("user", output), row("assistant", SAID)]


def _codex(project, conversation, at):
    def row(kind, text):
        item = {"type": kind, "content": [{"text": text}]}
        return {"timestamp": at, "type": "event_msg", "payload": {"type": "item_completed", "item": item}}

    path = codex.transcripts.folder("sessions", "2027", "01", conversation[:2], f"rollout-{conversation}.jsonl")
    first = {"type": "session_meta", "payload": {"cwd": project, "source": "vscode"}}
    output = {"timestamp": at, "type": "response_item", "payload": {"output": OUTPUT}}
    usage = {"timestamp": at, "type": "token_usage_record", "payload": {"usage": {"total_tokens": 9000}}}
    return path, first, [row("UserMessage", ASKED), output, row("AgentMessage", SAID), usage]


def _gemini(project, conversation, at):
    folder = gemini.transcripts.folder("tmp", "project")
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, ".project_root"), "w") as file:
        file.write(project)
    rows = [
        {"timestamp": at, "type": "user", "content": [{"text": ASKED}]},
        {"timestamp": at, "type": "user", "content": [{"functionResponse": {"output": OUTPUT}}]},
        {"timestamp": at, "type": "gemini", "content": SAID, "tokens": {"total": 9000}},
    ]
    return os.path.join(folder, "chats", f"{conversation}.jsonl"), {"kind": "main"}, rows


def _pi(project, conversation, at):
    def row(role, text):
        message = {"role": role, "content": [{"type": "text", "text": text}], "usage": {"totalTokens": 9000}}
        return {"type": "message", "timestamp": at, "message": message}

    path = pi.transcripts.folder("sessions", f"-{project.replace('/', '-')}--", f"t_{conversation}.jsonl")
    return (
        path,
        {"type": "session", "cwd": project},
        [row("user", ASKED), row("toolResult", OUTPUT), row("assistant", SAID)],
    )


ASKED, SAID, OUTPUT = (
    "Go on with task_plan.md, and use semicolons.",
    "I have changed the exporter. " * 8,
    "row\n" * 4000,
)
SHAPES = {"claude": _claude, "codex": _codex, "gemini": _gemini, "pi": _pi}


def write(host, project, size):
    """A conversation of about `size` bytes, all of it newer than the plan. Returns its id and its path."""
    conversation, at = str(uuid.uuid4()), time.strftime("%Y-%m-%dT%H:%M:%S.999Z", time.gmtime())
    path, first, turn = SHAPES[host](str(project), conversation, at)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    first_line, *lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in (first, *turn))
    with open(path, "w") as file:
        file.write(first_line)
        while size > 0:
            size -= file.write("".join(lines))
    return conversation, path
