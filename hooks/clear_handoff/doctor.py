"""`doctor`: checks that end in a cause and a remedy, and a real round trip through the hooks."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable

from . import Problem, faults, files, hosts, jsontext, layout, libraries, plans, state
from .event import Event, Result
from .handoffs import sentinels

LIBRARIES = ("frontmatter", "filelock", "platformdirs")


def examine(event: Event, result: Result) -> None:
    checks: dict[str, Callable[[Event], str]] = {
        "hooks": _enabled,
        "state folder": _state_folder,
        "project": _project,
        "round trip": _round_trip,
        "handoffs": _handoffs,
        "plan": _plan,
        "libraries": _libraries,
        "hosts": _hosts,
    }
    rows = []
    for name, check in checks.items():
        try:
            verdict, detail = "ok", check(event)
        except (Problem, OSError, subprocess.SubprocessError) as error:
            # Handoffs and plans work without the libraries.
            verdict, detail = "warn" if check is _libraries else "FAIL", str(error)
        rows.append({"check": name, "ok": verdict != "FAIL", "detail": detail})
        result.notices.append(f"{verdict:<4}  {name}: {detail}")
    result.data.update(ok=all(row["ok"] for row in rows), checks=rows)
    result.status = int(not result.data["ok"])


def _enabled(_: Event) -> str:
    if faults.disabled():
        raise Problem("CLEAR_HANDOFF_DISABLED turns every hook off. Unset it.")
    return f"on, with Python {sys.version.split()[0]} at {sys.executable}"


def _state_folder(_: Event) -> str:
    try:
        for name in ("staging", "live"):
            files.write(probe := os.path.join(state.folder(name), ".probe"), "x")
            os.remove(probe)
    except OSError as error:
        raise Problem(f"{state.path()}: {error.strerror}. Make it writable, or set CLEAR_HANDOFF_HOME.") from None
    return state.path()


def _project(event: Event) -> str:
    scratch = os.path.join(event.project, ".tmp")
    folder = scratch if os.path.lexists(scratch) else event.project
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        raise Problem(f"{folder} is not a writable folder, so no handoff can be saved. Make it one.")
    return event.project


def _round_trip(_: Event) -> str:
    """Run the hooks as a host does: ask for a handoff, write it, end the turn, clear, and clear again."""
    shell = shutil.which("sh")
    if not shell:
        raise Problem("The hooks start through sh, which is not on the PATH. On Windows, install Git for Windows.")
    with tempfile.TemporaryDirectory() as scratch:
        project = os.path.realpath(os.path.join(scratch, "project"))
        os.mkdir(project)
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "CLEAR_", "P"))
        }
        environment.update(PATH=os.environ.get("PATH", ""), CLEAR_HANDOFF_PYTHON=sys.executable)
        environment.update(CLEAR_HANDOFF_HOME=scratch, CLAUDE_PROJECT_DIR=project, CLAUDE_PID=str(os.getpid()))
        launcher = os.path.join(layout.lay_out(os.path.join(scratch, "plugin")), "hooks", "launch.sh")

        def hook(kind: str, **payload: str) -> str:
            given = jsontext.dumps({"cwd": project, **payload})
            done = subprocess.run(
                [shell, launcher, kind, "claude"],
                input=given.encode(),
                env=environment,
                cwd=project,
                capture_output=True,
                timeout=20,
            )
            return (done.stdout + done.stderr).decode("utf-8", "replace")

        def expect(holds: object, step: str, said: str) -> None:
            if not holds:
                raise Problem(f"{step} failed: {said.strip()[-300:] or 'the hook said nothing'}. Reinstall the plugin.")

        said = hook("prompt", session_id="one", prompt="/clear-handoff")
        name = said.partition("handoff-20")[2].partition(".md")[0]
        expect(name, "Asking for a handoff", said)
        files.write(sentinels.handoff_path(project, f"20{name}"), "# Doctor\nround trip marker\n")
        expect("Handoff saved" in (said := hook("stop", session_id="one")), "Arming", said)
        expect("round trip marker" in (said := hook("start", session_id="two", source="clear")), "Delivering", said)
        hook("prompt", session_id="two", prompt="go")
        expect(
            "round trip marker" not in (said := hook("start", session_id="three", source="clear")),
            "Using it once",
            said,
        )
    return "a handoff was written, armed, and delivered once"


def _handoffs(event: Event) -> str:
    problems: list[str] = []
    waiting = sentinels.waiting(event.project, problems)
    if problems:
        raise Problem(problems[0])
    for sentinel in waiting:
        sentinel.text()
    return f"{len(waiting)} waiting"


def _plan(event: Event) -> str:
    from .plans import digest, places

    if plans.disabled():
        return "off, by PLANNING_DISABLED=1"
    place = places.choose(event)
    if not place:
        return "none in use"
    problems: list[str] = []
    digest.digest(place, place.read(), place.text(), problems)
    if problems:
        raise Problem(problems[0])
    return place.file(plans.PLAN) + ", finished, so it is not injected" * place.finished()


def _hosts(event: Event) -> str:
    found = []
    for name in [event.host] if event.host else hosts.NAMES:
        try:
            standing = hosts.setup(name).check(event.project)
        except Problem as problem:
            raise Problem(f"{name}: {problem}") from None
        if standing:
            found.append(f"{name} ({standing})")
    return ", ".join(found) or "none has the plugin installed; `clear-handoff install HOST` does that"


def _libraries(_: Event) -> str:
    for name in LIBRARIES:
        libraries.need(name, retry=True)
    return ", ".join(LIBRARIES)
