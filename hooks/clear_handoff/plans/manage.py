"""The verbs of `/task-plan` and `clear-handoff plan`."""

from __future__ import annotations

import os
import re
import time
import unicodedata

from .. import Problem, files, git, hosts, model_text, terminals
from ..event import Event, Result
from ..text import one_line
from . import FILES, FINDINGS, NAMED, PLAN, PROGRESS, digest, gate, ledger, memory, places, root, tracking
from .places import OFF, POINTER, ROOT_ID, Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..jsontext import Record

TEMPLATES = {
    PLAN: """# Task Plan: {title}

## Goal
[One sentence: what is true when this is done]

## Next Step
[The one thing to do next]

## Phases

### Phase 1: [Title]
- [ ] [Task]
- **Status:** pending

## Decisions Made
| Decision | Why |
|---|---|

## Errors Encountered
| Error | Resolution |
|---|---|
""",
    FINDINGS: "# Findings\n<!-- What was learned, newest last. -->\n",
    PROGRESS: "# Progress\n<!-- What was done, newest last. -->\n",
}
NO_PLAN = "No plan is in use in {}. `/task-plan TITLE` starts one."
MARKS = {"complete": "[x]", "in_progress": "[>]", "pending": "[ ]"}


def _chosen(event: Event) -> Place | None:
    return places.choose(event, memory.load(event)["id"] if event.conversation else "")


def _required(event: Event, name: str = "") -> Place:
    place = places.named(root(event), name) if name else _chosen(event)
    if not place:
        raise Problem(NO_PLAN.format(root(event)))
    return place


def start(event: Event, result: Result, title: str, named: bool, mode: str) -> None:
    _check_mode(event, mode)
    top = root(event)
    place = Place(top, ROOT_ID)
    if not (title or named):
        existing = _chosen(event) or place
        if existing.exists() and not existing.finished():
            use(event, result, existing.id, mode)
            return
    if not named and place.exists() and not place.finished():
        raise Problem(
            f"{place.file(PLAN)} is unfinished, and was left as it is. Go on with it, add `--named` to start another "
            "beside it, or `/task-plan archive` it first."
        )
    result.answered = False  # the agent fills it in
    if event.kind == "command":
        return  # so it comes again, as a prompt
    if named:
        place = _new_folder(top, title)
        git.ignore(top, f"{NAMED}/{place.id}/")
    else:
        if place.exists():
            archive(event, result, place.id)
            place = Place(top, ROOT_ID)  # not the one that has read the old plan
        git.ignore(top, *FILES)
    for name, template in TEMPLATES.items():
        files.create(place.file(name), template.format(title=one_line(title, 200) or "[Title]"), 0o666)
    gate.turn_off(place)
    tracking.restart(place)
    _adopt(event, result, place, mode)
    result.data.update(id=place.id, folder=place.folder)
    started = f"Plan started ({mode})" if mode else "Plan started"
    result.notices.append(f"{started}: {place.file(PLAN)}")
    result.context.append(model_text.FILL_IN_PLAN.format(folder=place.folder))


def _new_folder(top: str, title: str) -> Place:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", letters))[:40].rstrip("-") or "plan"
    os.makedirs(Place(top, ROOT_ID).file(NAMED), exist_ok=True)
    stem = f"{time.strftime('%Y-%m-%d')}-{slug}"
    place, number = Place(top, stem), 1
    while True:
        try:
            os.mkdir(place.folder)
            return place
        except FileExistsError:
            number += 1
            place = Place(top, f"{stem}-{number}")


def _check_mode(event: Event, mode: str) -> None:
    if mode in ("gated", "ungated") and event.by_agent:
        raise Problem("Only the user turns the gate on or off, with `/task-plan --gated`.")


def _check_leaving(event: Event, place: Place | None) -> None:
    if event.by_agent and place and gate.is_on(place) and not place.finished():
        raise Problem("Only the user puts an unfinished gated plan aside.")


def _adopt(event: Event, result: Result, place: Place, mode: str) -> None:
    """Make it the terminal's plan or, from a shell, the project's."""
    if event.conversation:
        memory.keep(event, place)
    elif place.id != ROOT_ID or os.path.isdir(os.path.join(place.root, NAMED)):
        git.ignore(place.root, f"{NAMED}/{POINTER}")
        files.write(Place(place.root, ROOT_ID).file(os.path.join(NAMED, POINTER)), f"{place.id}\n")
    if places.forced_id() not in ("", place.id):
        result.notices.append(f"PLAN_ID={one_line(places.forced_id(), 80)} picks the plan for as long as it is set.")
    if mode:
        _set_mode(event, place, mode)


def _set_mode(event: Event, place: Place, mode: str) -> None:
    """planning-with-files reads `.mode` too, and may have words of its own there."""
    before = set(place.modes())
    words = {
        "autonomous": before | {"autonomous"},
        "gated": before | {"autonomous", "gate"},
        "ungated": before - {"gate"},
    }
    if words[mode] != before:
        git.ignore(place.folder, ".mode")
        files.write(place.file(".mode"), " ".join(sorted(words[mode])) + "\n")
    if mode == "gated":
        gate.turn_on(event, place)
    elif mode == "ungated":
        gate.turn_off(place)


def use(event: Event, result: Result, name: str, mode: str) -> None:
    _check_mode(event, mode)
    place = places.named(root(event), name)
    _adopt(event, result, place, mode)
    _show_status(result, place)


def off(event: Event, result: Result) -> None:
    if not event.conversation:
        raise Problem("`off` is for one terminal: type `/task-plan off` there. PLANNING_DISABLED=1 turns plans off.")
    if event.by_agent:
        _check_leaving(event, _chosen(event))
    terminals.update(event, plan=OFF)
    memory.update(event, id=OFF, folder="")
    result.notices.append("Plans are off in this terminal. `/task-plan use ID` turns one on.")


def _describe(place: Place) -> Record:
    plan = place.read()
    return {
        "id": place.id,
        "path": place.file(PLAN),
        "title": plan.title,
        "goal": plan.goal,
        "mode": "gated" if gate.is_on(place) else "autonomous" if "autonomous" in place.modes() else "default",
        "phases_total": len(plan.phases),
        "phases_complete": plan.complete,
        "current_phase": plan.current.title if plan.current else None,
        "phases": [
            {"title": each.title, "status": each.status, "open_items": len(each.open_items)} for each in plan.phases
        ],
    }


def _progress(row: Record) -> str:
    return f"{row['phases_complete']} of {row['phases_total']} complete" if row["phases_total"] else "no phases found"


def status(event: Event, result: Result) -> None:
    if place := _chosen(event):
        _show_status(result, place)
    else:
        result.data.update(id=None, phases_total=0, phases_complete=0, current_phase=None, phases=[])
        result.notices.append(NO_PLAN.format(root(event)))


def _show_status(result: Result, place: Place) -> None:
    result.data.update(row := _describe(place))
    standing = _progress(row) if row["mode"] == "default" else f"{_progress(row)}, {row['mode']}"
    result.notices += [f"{one_line(row['title'], 80) or 'Plan'} ({standing})", row["path"]]
    if row["goal"]:
        result.notices.append(f"Goal: {one_line(row['goal'], 200)}")
    for phase in row["phases"]:
        line = f"  {MARKS[phase['status']]} {one_line(phase['title'], 100)}"
        if phase["status"] != "complete" and phase["open_items"]:
            line += f" ({phase['open_items']} open)"
        result.notices.append(line)


def list_plans(event: Event, result: Result) -> None:
    try:
        mine = _chosen(event)
    except Problem:
        mine = None  # the list is how the user sorts that out
    result.data["plans"] = []
    for place in places.every(root(event)):
        try:
            row = _describe(place)
            line = f"{_progress(row)}  {one_line(row['title'], 60)}"
        except Problem as problem:
            row, line = {"id": place.id, "error": str(problem)}, str(problem)
        active = mine is not None and mine.id == place.id
        result.data["plans"].append({**row, "active": active})
        result.notices.append(f"{'*' if active else ' '} {place.name}  {line}")
    if not result.data["plans"]:
        result.notices.append(f"There is no plan in {root(event)}.")


def show(event: Event, result: Result) -> None:
    place = _required(event)
    result.data["digest"] = digest.digest(place, place.read(), place.text(), result.notices)
    result.notices.append(result.data["digest"])


def archive(event: Event, result: Result, name: str) -> None:
    place = _required(event, name)
    _check_leaving(event, place)
    shelf = Place(place.root, ROOT_ID).file(os.path.join(NAMED, ".archive"))
    git.ignore(place.root, f"{NAMED}/.archive/")
    os.makedirs(shelf, exist_ok=True)
    target = next(
        path for stamp in files.stamps() if not os.path.lexists(path := os.path.join(shelf, f"{place.name}-{stamp}"))
    )
    if place.id == ROOT_ID:
        os.mkdir(target)
        for each in (FINDINGS, PROGRESS, ".mode", *ledger.names(place), PLAN):  # the plan last, so a retry finds it
            files.move(os.path.join(place.folder, each), os.path.join(target, each))
    else:
        os.rename(place.folder, target)
    gate.turn_off(place)
    tracking.restart(place)
    result.data["archived"] = target
    result.notices.append(f"Plan archived in {target}")


def catch_up(event: Event, result: Result) -> None:
    from . import catchup

    place = _required(event)
    result.data["catch_up"] = text = catchup.build(event, result, place, list(hosts.NAMES))
    result.notices.append(text or "Nothing was said about this plan after its files were last written.")
    if text and event.conversation and not event.by_agent:
        memory.active(event)
        memory.update(event, held=text)
        result.notices.append("The agent gets this with your next prompt.")


def log(event: Event, result: Result, summary: str, kind: str, phase: str, agent: str, paths: list[str]) -> None:
    place = _required(event)
    if not places.is_id(agent):
        raise Problem(f"--agent takes letters, digits, dots, dashes and underscores, not {one_line(agent, 40)}.")
    if not phase and (current := place.read().current):
        phase = current.key
    result.data.update(ledger.append(place, kind, summary, phase, agent, paths))
    if "autonomous" not in place.modes():  # then the digest shows progress.md, not the ledger
        files.append(place.file(PROGRESS), f"\n- {one_line(summary, 2000)}\n", 0o666)
    result.notices.append(f"Logged as entry {result.data['tick']}.")
