"""The verbs of `/task-plan` and `clear-handoff plan` that change something."""

from __future__ import annotations

import os
from collections.abc import Iterator
from enum import Enum

from .. import Problem, model_text
from ..events import Session
from ..hosts.table import HOSTS
from ..replies import Context, Data, Notice, Signal
from ..system import files, git
from ..system.text import one_line
from . import (
    NAMED,
    PLAN,
    PROGRESS,
    catchup,
    choice,
    folders,
    gate,
    ledger,
    memory,
    places,
    reminder,
    reports,
    rights,
    root,
)
from .places import AUTONOMOUS, GATE, MODE_FILE, OFF, POINTER, ROOT_ID, Place


class Mode(Enum):
    AUTONOMOUS = "autonomous"
    GATED = "gated"
    UNGATED = "ungated"


def start(session: Session, title: str, named: bool, mode: Mode | None) -> Iterator[Notice | Data | Context | Signal]:
    _check_mode(session, mode)
    at_root = Place(root(session))
    if not (title or named) and _is_open(existing := reports.chosen(session) or at_root):
        yield from use(session, existing.id, mode)
        return
    if not named and _is_open(at_root):
        raise Problem(
            f"{at_root.file(PLAN)} is unfinished, and was left as it is. Go on with it, add `--named` to start another "
            "beside it, or `/task-plan archive` it first."
        )
    if not named and at_root.exists() and git.is_tracked(at_root.folder, PLAN):
        raise Problem(
            f"git tracks {at_root.file(PLAN)}, so it was left as it is. Add `--named` to start another beside it, or "
            "`/task-plan archive` it first."
        )
    _check_leaving(session, _present(session))
    yield Signal.NEEDS_MODEL  # the agent fills it in
    if session.can.run_commands:
        return  # so it comes again, as a prompt
    if not named and at_root.exists():
        yield from archive(session, ROOT_ID)
    place = folders.create(at_root.root, title, named)
    yield from _adopt(session, place, mode)
    yield Data({"id": place.id, "folder": place.folder})
    started = f"Plan started ({mode.value})" if mode else "Plan started"
    yield Notice(f"{started}: {place.file(PLAN)}")
    then = model_text.START_AT_ONCE if mode in (Mode.GATED, Mode.AUTONOMOUS) else model_text.WAIT_FOR_REVIEW
    yield Context(f"{model_text.FILL_IN_PLAN.format(folder=place.folder)} {then}")


def _is_open(place: Place) -> bool:
    return place.exists() and not place.is_finished()


def _check_mode(session: Session, mode: Mode | None) -> None:
    if session.by_agent and mode in (Mode.GATED, Mode.UNGATED):
        raise Problem("Only the user turns the gate on or off, with `/task-plan --gated`.")


def _present(session: Session) -> Place | None:
    try:
        return reports.chosen(session)
    except Problem:  # such as several open plans, which picking one puts right
        return None


def _check_leaving(session: Session, place: Place | None) -> None:
    if session.by_agent and place and gate.is_on(place) and not place.is_finished():
        raise Problem("Only the user puts an unfinished gated plan aside.")


def _adopt(session: Session, place: Place, mode: Mode | None) -> Iterator[Notice]:
    """Make it the terminal's plan or, from a shell, the project's."""
    if not session.by_agent:
        rights.save(place, rights.of(place)._replace(chosen=True))
    if session.conversation:
        memory.keep(session, place)
    elif os.path.isdir(os.path.join(place.root, NAMED)):
        git.ignore(place.root, POINTER.replace(os.sep, "/"))
        files.write(Place(place.root).file(POINTER), f"{place.id}\n")
    if choice.forced_id() not in ("", place.id):
        yield Notice(f"PLAN_ID={one_line(choice.forced_id(), 80)} picks the plan for as long as it is set.")
    if mode:
        _set_mode(session, place, mode)


def _set_mode(session: Session, place: Place, mode: Mode) -> None:
    """planning-with-files reads `.mode` too, and may have words of its own there."""
    before = set(place.modes())
    words = {
        Mode.AUTONOMOUS: before | {AUTONOMOUS},
        Mode.GATED: before | {AUTONOMOUS, GATE},
        Mode.UNGATED: before - {GATE},
    }[mode]
    if words != before:
        git.ignore(place.folder, MODE_FILE)
        files.write(place.file(MODE_FILE), " ".join(sorted(words)) + "\n")
    if mode is Mode.GATED:
        gate.turn_on(session, place)
    elif mode is Mode.UNGATED:
        gate.turn_off(place)


def use(session: Session, name: str, mode: Mode | None) -> Iterator[Notice | Data]:
    _check_mode(session, mode)
    place, present = places.named(root(session), name), _present(session)
    if present and present.id != place.id:
        _check_leaving(session, present)
    yield from _adopt(session, place, mode)
    yield from reports.status_of(place)


def off(session: Session) -> Iterator[Notice]:
    if not session.conversation:
        raise Problem("`off` is for one terminal: type `/task-plan off` there. PLANNING_DISABLED=1 turns plans off.")
    _check_leaving(session, _present(session))
    choice.set_for_terminal(session, OFF)
    memory.save(session, memory.load(session)._replace(id=OFF, folder=""))
    yield Notice("Plans are off in this terminal. `/task-plan use ID` turns one on.")


def archive(session: Session, name: str) -> Iterator[Notice | Data]:
    place = reports.required(session, name)
    _check_leaving(session, place)
    target = folders.archive(place)
    yield Data({"archived": target})
    yield Notice(f"Plan archived in {target}")


def catch_up(session: Session) -> Iterator[Notice | Data]:
    missed = catchup.build(session, reports.required(session), HOSTS)
    yield Data({"catch_up": missed.text if missed else ""})
    if not missed:
        yield Notice("Nothing was said about this plan after its files were last written.")
        return
    yield from (missed.notice, Notice(missed.text))
    if session.conversation and not session.by_agent:
        memory.active(session)
        memory.save(session, memory.load(session)._replace(held=missed.text))
        yield Notice("The agent gets this with your next prompt.")


def log(
    session: Session, summary: str, kind: ledger.Kind, phase: str, agent: str, paths: list[str]
) -> Iterator[Notice | Data]:
    place = reports.required(session)
    if not places.is_id(agent):
        raise Problem(f"--agent takes letters, digits, dots, dashes and underscores, not {one_line(agent, 40)}.")
    if not phase and place.plan.current:
        phase = place.plan.current.key
    row = ledger.append(place, kind, summary, phase, agent, paths)
    if AUTONOMOUS not in place.modes():  # then the digest shows progress.md, not the ledger
        files.append(place.file(PROGRESS), f"\n- {one_line(summary, 2000)}\n", 0o666)
        reminder.reset_if_heeded(session, place)
    yield Data(row)
    yield Notice(f"Logged as entry {row['tick']}.")
