"""`doctor`: checks that end in a cause and a remedy, and a real round trip through the hooks."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable, Iterator

from .. import Problem, __version__, plans
from ..core import faults, live, scratch, state
from ..events import Session
from ..hosts.table import HOSTS
from ..plans import choice, digest
from ..plugin import libraries, release
from ..replies import Data, Exit, Notice
from ..system import files
from . import rehearsal

LIBRARIES = ("frontmatter", "filelock", "platformdirs")


class Caution(Problem):
    """Worth a word, but handoffs and plans work all the same."""


def examine(session: Session) -> Iterator[Notice | Data | Exit]:
    checks: dict[str, Callable[[Session], str]] = {
        "hooks": _enabled,
        "state folder": _state_folder,
        "project": _project,
        "round trip": _round_trip,
        "handoffs": _handoffs,
        "plan": _plan,
        "libraries": _libraries,
        "hosts": _hosts,
        "release": _release,
    }
    rows = []
    for name, check in checks.items():
        try:
            verdict, detail = "ok", check(session)
        except (Problem, OSError, subprocess.SubprocessError) as error:
            verdict, detail = "warn" if isinstance(error, Caution) else "FAIL", str(error)
        rows.append({"check": name, "ok": verdict != "FAIL", "detail": detail})
        yield Notice(f"{verdict:<4}  {name}: {detail}")
    is_well = all(row["ok"] for row in rows)
    yield Data({"ok": is_well, "checks": rows})
    yield Exit(int(not is_well))


def _enabled(_: Session) -> str:
    if faults.disabled():
        raise Problem("CLEAR_HANDOFF_DISABLED turns every hook off. Unset it.")
    return f"on, with Python {sys.version.split()[0]} at {sys.executable}"


def _state_folder(_: Session) -> str:
    try:
        for name in ("staging", "live"):
            files.write(probe := os.path.join(state.folder(name), ".probe"), "x")
            os.remove(probe)
    except OSError as error:
        raise Problem(f"{state.path()}: {error.strerror}. Make it writable, or set CLEAR_HANDOFF_HOME.") from None
    return state.path()


def _project(session: Session) -> str:
    folder = scratch.folder_of(session.project)
    if not os.path.lexists(folder):
        folder = session.project
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        raise Problem(f"{folder} is not a writable folder, so no handoff can be saved. Make it one.")
    return session.project


def _round_trip(_: Session) -> str:
    rehearsal.round_trip()
    return "a handoff was written, armed, and delivered once"


def _handoffs(session: Session) -> str:
    problems: list[str] = []
    waiting = live.waiting(session.project, problems)
    if problems:
        raise Problem(problems[0])
    for sentinel in waiting:
        sentinel.text()
    return f"{len(waiting)} waiting"


def _plan(session: Session) -> str:
    if plans.disabled():
        return "off, by PLANNING_DISABLED=1"
    place = choice.choose(session)
    if not place:
        return "none in use"
    if problems := digest.digest(place).problems:
        raise Problem(problems[0])
    return place.file(plans.PLAN) + (", finished, so it is not injected" if place.is_finished() else "")


def _libraries(_: Session) -> str:
    try:
        for name in LIBRARIES:
            libraries.need(name, retry=True)
    except (Problem, OSError) as error:
        raise Caution(error) from None
    return ", ".join(LIBRARIES)


def _hosts(session: Session) -> str:
    found = []
    for name in [session.host] if session.host else HOSTS:
        try:
            condition = HOSTS[name].setup.check(session.project)
        except Problem as problem:
            raise Problem(f"{name}: {problem}") from None
        if condition:
            found.append(f"{name} ({condition})")
    return ", ".join(found) or "none has the plugin installed; `clear-handoff install HOST` does that"


def _release(session: Session) -> str:
    """The hosts share one state folder, so each should run the same code."""
    own = release.own()
    copies = [(name, release.at(copy)) for name, host in HOSTS.items() for copy in host.setup.copies(session.project)]
    older = [f"{name} runs {copy.version}" for name, copy in copies if copy and copy.is_older_than(own)]
    if older:
        raise Problem(f"{', '.join(older)}, an older copy than {__version__}. `clear-handoff install` updates it.")
    if others := [name for name, copy in copies if copy and copy != own]:
        raise Caution(
            f"{', '.join(others)} has another copy than this one, so one of them is older. "
            "Upgrade the program, run `clear-handoff install`, and start the hosts again."
        )
    return __version__
