"""The harness without a process for each hook: many times faster, and open to injected faults.

It skips launch.sh, whose guards only save time: test_launch.py shows that.
"""

import io
import json
import os
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest import mock

import pytest

import harness
from clear_handoff import hook
from clear_handoff.cli import program
from clear_handoff.hosts.protocols import HookCall, Kind

HOUR = 3600
PARTS = range(1, harness.START_HOOKS + 1)


class Terminal(harness.Terminal):
    def respond(self, kind, payload, part=1):
        with mock.patch.dict(os.environ, {**self.world.env, **self.env}, clear=True):
            output = hook.respond("claude", HookCall(Kind(kind), payload, part))
        return CompletedProcess(kind, output.status, output.text, "")

    def run(self, kind, part=1, **fields):
        known = {"session_id": self.conversation, "transcript_path": str(self.transcript), "cwd": str(self.project)}
        return self.respond(kind, {**known, **fields}, part)

    def start(self, source="startup", conversation=None, parts=PARTS):
        """SessionStart, with the numbered hooks in the order of `parts`."""
        if source != "compact":
            self.conversation = conversation or f"conversation-{os.urandom(6).hex()}"
        parts = parts if source in ("startup", "clear") else [1]
        return harness.Output(*(self.run("start", part, source=source) for part in parts))

    def request(self):
        """`/clear-handoff`, up to the model's write. Returns the path."""
        note = self.prompt("/clear-handoff").context
        return self.project / note.partition("Handoff path: ")[2].splitlines()[0]


class World(harness.World):
    def terminal(self, project=None, headless=False, mods=False):
        self.terminals.append(Terminal(self, project or self.project, headless, mods))
        return self.terminals[-1]

    def started(self, project=None, headless=False):
        terminal = self.terminal(project, headless)
        terminal.start()
        return terminal

    def program(self, *arguments, cwd=None, env=None, stdin=""):
        given = io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
        with (
            mock.patch.dict(os.environ, env or self.env, clear=True),
            mock.patch.multiple(sys, argv=["clear-handoff", *map(str, arguments)], stdin=given),
            mock.patch("os.getcwd", return_value=str(cwd or self.project)),
            mock.patch("os.isatty", return_value=True),
            redirect_stdout(io.StringIO()) as out,
            redirect_stderr(io.StringIO()) as err,
        ):
            status = program.main()
        return CompletedProcess(arguments, status, out.getvalue(), err.getvalue())

    def listed(self, project=None):
        """The state of each kept handoff, by title."""
        rows = json.loads(self.program("list", "--all", "--json", cwd=project).stdout)["handoffs"]
        return {row["title"]: row["state"] for row in rows}

    def only_sentinel(self):
        (folder,) = self.state.glob("live/*")
        return folder


def clock(shift):
    """The wall clock, `shift` seconds ahead."""
    real, gmtime = time.time, time.gmtime
    return mock.patch.multiple(time, time=lambda: real() + shift, gmtime=lambda at=None: gmtime(at or real() + shift))


@pytest.fixture(name="world")
def quick_world(tmp_path):
    """Import this to have the `world` and `terminal` fixtures work in-process."""
    with World(tmp_path) as made:
        yield made
