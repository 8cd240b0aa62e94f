"""The completion gate, which keeps the agent going while a phase is in progress."""

from __future__ import annotations

import os

from .. import files, model_text, owners, standing
from ..text import plural
from . import FINDINGS, PLAN, PROGRESS, memory, root, tracking
from .places import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record

CAP = 20
SHAPE: Record = {"owner": "", "attended": True}  # kept outside the project, so that a clone cannot bring it


def turn_on(event: Event, place: Place) -> None:
    owner = event.terminal or owners.of(os.getpid())  # from the user's shell: the next terminal takes it over
    place.remember("gate", {"owner": owner, "attended": event.attended})


def turn_off(place: Place) -> None:
    place.forget("gate")


def is_on(place: Place) -> bool:
    return bool(place.recall("gate", SHAPE)["owner"]) and "gate" in place.modes()


def take_over(event: Event, result: Result, place: Place) -> None:
    """A gate outlives a crash: it passes to the next terminal, but never from a terminal to a stranger's script."""
    record = place.recall("gate", SHAPE)
    may_take = event.for_user or not record["attended"]
    if record["owner"] != event.terminal and may_take and is_on(place) and not owners.alive(record["owner"]):
        place.remember("gate", {**record, "owner": event.terminal})
        result.notices.append("This plan is gated: the agent goes on while a phase is in progress.")


@memory.tells_problems_once
def on_stop(event: Event, result: Result) -> None:
    _tell_if_dismantled(event, result)
    place = memory.active(event)
    if not place:
        return
    answer = standing.Answer("stop", place.file(PLAN))
    known = memory.refresh(event, place)
    tracking.follow(event, result, place, is_on(place))
    is_ours = is_on(place) and place.recall("gate", SHAPE)["owner"] == event.terminal
    if is_ours and known["in_progress"] and not (result.block or result.hopping or _is_waiting(event)):
        _block(event, result, place, known)
    if not result.block:
        tracking.tell_count(event, result, known)
        result.standing = None if is_ours else answer


def _tell_if_dismantled(event: Event, result: Result) -> None:
    """Deleting the plan or its `.mode` gets past the gate, so the user hears of it."""
    plan_id = memory.load(event)["id"]
    place = Place(root(event), plan_id)
    if plan_id and place.recall("gate", SHAPE)["owner"] == event.terminal and not (place.exists() and is_on(place)):
        turn_off(place)
        result.notices.append(f"The gate is off: {PLAN} or .mode in {place.folder} was removed or changed.")


def _is_waiting(event: Event) -> bool:
    """For a background task, or for the user."""
    last_words = event.reply.strip().rpartition("\n\n")[2].split()
    asks = any(word.rstrip("*_)\"'”").endswith(("?", "؟")) or "？" in word for word in last_words)
    return bool(event.tasks or event.plan_mode or asks)


def _block(event: Event, result: Result, place: Place, known: Record) -> None:
    cap = os.environ.get("PWF_GATE_CAP", "").strip()
    position = _position(place)
    if position == known["blocked_at"]:
        why_not = "nothing has moved since its last block"
    elif known["blocks"] >= (int(cap) if cap.isdecimal() else CAP):
        why_not = "it has reached its cap"
    else:
        memory.update(event, blocks=known["blocks"] + 1, blocked_at=position)
        left, path = plural(known["left"], "phase"), os.path.join(place.folder, PLAN)
        result.block = model_text.GATE.format(phase=f'"{known["phase"]}"', left=left, path=path)
        tracking.log(event, result, place, "gate_block", known["phase"], known["phase_key"])
        return
    if known["blocks"]:
        result.notices.append(f"The gate lets the agent stop: {why_not}.")


def _position(place: Place) -> str:
    """This changes whenever the work has moved."""
    from . import ledger

    tick = next((entry.get("tick") for entry in ledger.latest(place) if entry.get("event") != "gate_block"), 0)
    written = [files.modified(os.path.join(place.folder, name)) for name in (PROGRESS, FINDINGS)]
    return f"{place.checksum()} {tick} {written}"
