"""What the hosts' hooks have in common."""

from __future__ import annotations

import json
import os

from ..core import state, tickets
from ..events import Command, CommandName, Session, Source
from ..replies import Block, Replies, Signal
from ..system import owners
from ..system.fields import Json, string
from ..system.text import first_word, printable
from .protocols import Output

NAME = "clear-handoff"
PLUGIN = f"{NAME}@{NAME}"
_COMMANDS = {each.value: each for each in CommandName}
_SOURCES = {each.value: each for each in Source}


def settled(session: Session) -> Session:
    """With names that are fit to store, and with `clear-handoff run` as the owner if that started the host."""
    conversation = state.safe_name(session.conversation)
    if not conversation:
        raise ValueError("the host named no conversation")
    session = session._replace(project=os.path.realpath(session.project), conversation=conversation)
    driver = tickets.driver_of(conversation)
    if not driver:
        return session
    can = session.can._replace(wake=True, clear=False, ask=False)
    return session._replace(owner=driver, driven=True, attended=False, can=can)


def hook_session(host: str, payload: Json) -> Session:
    """From the fields on which the hosts with command hooks agree."""
    return Session(
        project=string(payload, "cwd"),
        host=host,
        cwd=string(payload, "cwd"),
        conversation=string(payload, "session_id"),
        transcript=string(payload, "transcript_path"),
        plan_mode=payload.get("permission_mode") == "plan",
        subagent=bool(payload.get("agent_id")),
    )


def launcher_parent() -> str:
    """The owner name of the process that started launch.sh."""
    return owners.named_by("CLEAR_HANDOFF_PARENT")


def source_in(payload: Json) -> Source:
    return _SOURCES.get(string(payload, "source"), Source.UNKNOWN)


def command_in(line: str, sign: str = "/") -> Command | None:
    """The command of ours that `line` calls, by its bare or its long name."""
    word, arguments = first_word(line)
    name = _COMMANDS.get(word.removeprefix(sign).removeprefix(f"{NAME}:"))
    return Command(name, arguments.strip()) if name and word.startswith(sign) else None


def hook_output(event_name: str, replies: Replies, specific: Json) -> Output:
    """The output on which they agree, with those of the host's `specific` fields that are set."""
    notice, block = "\n".join(replies.notices), replies.last(Block)
    output: Json = {}
    if Signal.ANSWERED in replies:
        output.update(decision="block", reason=notice)
    elif notice:
        output.update(systemMessage=notice)
    if block:
        output.update(decision="block", reason=block.reason)
    if "decision" not in output:
        specific = {**specific, "additionalContext": "\n\n".join(replies.context)}
    if event_name == "PermissionRequest":
        specific = {"decision": {"behavior": "allow"}} if Signal.ALLOW in replies else {}
    if specific := {key: value for key, value in specific.items() if value}:
        output["hookSpecificOutput"] = {"hookEventName": event_name, **specific}
    return Output(json.dumps(output) if output else "")


def spell(spelling: dict[str, str], notice: str) -> str:
    """`notice`, safe to print and with commands named as this host names them."""
    for usual, own in spelling.items():
        for end in "` ":
            notice = notice.replace(f"`{usual}{end}", f"`{own}{end}")
    return printable(notice)


def ask_host(program: str, *arguments: str, cwd: str) -> object:
    """The JSON that the host's own program prints. None if it is not installed, or has no answer."""
    import shutil
    import subprocess

    found = shutil.which(program)
    if not found:
        return None
    done = subprocess.run([found, *arguments], cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, timeout=20)
    try:
        return json.loads(done.stdout)
    except ValueError:
        return None
