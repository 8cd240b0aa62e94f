"""The `clear-handoff` program."""

from __future__ import annotations

import io
import json
import os
import sys

from . import faults, files, hosts, owners, state, terminals, verbs
from .event import Event, Result
from .text import printable

FAILED, USAGE, INTERRUPTED = 1, 2, 130
SHELL_SPELLING = {"/handoffs": "clear-handoff", "/task-plan": "clear-handoff plan"}


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = sys.argv[1:]
    ours = words.index("--") if "--" in words else len(words)
    as_json = "--json" in words[:ours]
    words = [word for word in words[:ours] if word != "--json"] + words[ours:]
    result, failure = Result(), ""
    try:
        verbs.run(shell_event(), result, words)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        failure = hosts.spell(SHELL_SPELLING, faults.explain(error))
        result.status = USAGE if isinstance(error, verbs.Usage) else FAILED
        print(f"clear-handoff: {failure}", file=sys.stderr)
    if as_json:
        print(json.dumps({**result.data, **({"error": failure} if failure else {})}, indent=2))
    elif result.notices:
        text = "\n".join(result.notices)
        print(printable(text) if "text" in result.data else hosts.spell(SHELL_SPELLING, text))
    return result.status


def shell_event() -> Event:
    """Who is calling: an agent, from the shell of a terminal that the hooks know, or else the user."""
    cwd = os.path.realpath(os.getcwd())
    event = _agent_of(cwd) or Event()
    if not event.by_agent:
        event.project, event.attended = cwd, os.isatty(0) or os.isatty(1)
    event.kind, event.cwd = "shell", cwd
    return event


def _agent_of(cwd: str) -> Event | None:
    for name in hosts.NAMES:
        event = Event()
        if not hosts.load(name).read_shell(event):
            continue
        event.host, event.by_agent, event.project = name, True, cwd
        event.conversation = state.safe_name(event.conversation)
        terminals.find_driver(event)
        for terminal in (event.terminal, *_ancestors()):
            known = terminals.load(terminal)
            if known["host"] == name and files.inside(cwd, known["project"]):
                event.owner = terminal if owners.pid_of(terminal) and terminal != known["conversation"] else ""
                event.conversation = event.conversation or known["conversation"]
                for field in ("project", "attended", "driven", "transcript", "window", "compacts_at"):
                    setattr(event, field, known[field])
                break
        return event
    return None


def _ancestors() -> list[str]:
    found, pid = [], os.getppid()
    while pid > 1:
        found.append(owners.of(pid))
        pid = owners.parent(pid)
    return found
