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
    """A host that was started from another's shell leaves the marks of both, so the nearest one counts."""
    marked = {}
    for name in hosts.NAMES:
        event = Event()
        if hosts.load(name).read_shell(event):
            event.host, event.by_agent, event.project = name, True, cwd
            event.conversation = state.safe_name(event.conversation)
            marked[name] = event
    if not marked:
        return None
    # A sandbox hides the ancestors, and a host that cannot name its terminal is known by its conversation.
    nameless = [event.conversation for event in marked.values() if not event.owner]
    for terminal in (*nameless, *_ancestors(), *(event.owner for event in marked.values())):
        known = terminals.load(terminal)
        if known["host"] in marked and files.inside(cwd, known["project"]):
            event = marked[known["host"]]
            event.owner = "" if terminal == known["conversation"] else terminal
            event.conversation = event.conversation or known["conversation"]
            for field in ("project", "attended", "driven", "transcript", "window", "compacts_at"):
                setattr(event, field, known[field])
            return event
    return next(iter(marked.values()))


def _ancestors() -> list[str]:
    found, pid = [], os.getppid()
    while pid > 1:
        found.append(owners.of(pid))
        pid = owners.parent(pid)
    return found
