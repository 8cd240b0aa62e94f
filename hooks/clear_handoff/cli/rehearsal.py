"""`doctor`'s round trip: the real hooks, called as a host calls them, in a scratch folder."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile

from .. import Problem
from ..core import scratch, state
from ..hosts.protocols import Kind
from ..plugin import layout
from ..system import files

MARKER = "round trip marker"
NOT_INHERITED = ("CLAUDE", "CLEAR_HANDOFF_DRIVER", "CLEAR_HANDOFF_DISABLED", "PLAN", "PWF_")


def round_trip() -> None:
    if not shutil.which("sh"):
        raise Problem("The hooks start through sh, which is not on the PATH. On Windows, install Git for Windows.")
    with tempfile.TemporaryDirectory() as home:
        project = os.path.realpath(layout.lay_out(os.path.join(home, "project")))
        files.write(os.path.join(home, "python"), files.read(state.path("python")))  # the one that hooks use
        said = _hook(project, Kind.PROMPT, "one", prompt="/clear-handoff")
        stamp = said.partition("Handoff path: ")[2].partition(".md")[0].rpartition("handoff-")[2]
        _expect(bool(stamp), "Asking for a handoff", said)
        files.write(scratch.handoff_path(project, stamp), f"# Doctor\n{MARKER}\n")
        said = _hook(project, Kind.STOP, "one")
        _expect("Handoff saved" in said, "Arming", said)
        said = _hook(project, Kind.START, "two", source="clear")
        _expect(MARKER in said, "Delivering", said)
        _hook(project, Kind.PROMPT, "two", prompt="go")
        said = _hook(project, Kind.START, "three", source="clear")
        _expect(MARKER not in said, "Delivering only once", said)


def _hook(project: str, kind: Kind, conversation: str, **payload: str) -> str:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}
    environment.update(CLEAR_HANDOFF_HOME=os.path.dirname(project), CLAUDE_PID=str(os.getpid()))
    done = subprocess.run(
        ["sh", os.path.join(project, "hooks", "launch.sh"), kind.value, "claude"],
        input=json.dumps({"session_id": conversation, "cwd": project, **payload}).encode(),
        env=environment,
        cwd=project,
        capture_output=True,
        timeout=20,
    )
    return (done.stdout + done.stderr).decode("utf-8", "replace")


def _expect(holds: bool, step: str, said: str) -> None:
    if not holds:
        cause = said.strip()[-300:] or "the hook said nothing"
        raise Problem(f"{step} failed: {cause}. If that names no remedy, install the plugin again.")
