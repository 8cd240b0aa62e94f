"""`doctor`: checks that end in a cause and a remedy, and a real round trip through the hooks."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable

from . import Problem, faults, files, hosts, libraries, plans, rehearsal, state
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
    rehearsal.round_trip()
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
    return place.file(plans.PLAN) + (", finished, so it is not injected" if place.finished() else "")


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
