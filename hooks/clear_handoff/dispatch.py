"""Which feature hears which event, in order. Every hook, bridge and command goes through here."""

from __future__ import annotations

import os

from . import faults, files, plans, runs, state
from .event import Event, Result

DELIVER = "handoffs.delivery.on_start"
START = [DELIVER, "runs.watch.on_start", "plans.injection.on_start"]
COLLECT = "runs.requests.collect"
FOOTER = "runs.watch.footer"
HANDLERS = {
    "start": ["terminals.enter", *START],
    "wake": ["runs.hops.on_wake", FOOTER],
    "command": [COLLECT, "commands.answer", FOOTER],
    "prompt": [
        COLLECT,
        "commands.answer",
        "terminals.notice_missed_start",
        *START,
        "handoffs.writing.on_prompt",
        "handoffs.delivery.on_prompt",
        "runs.watch.on_prompt",
        "plans.injection.on_prompt",
    ],
    "permit": ["commands.on_permit", "handoffs.writing.on_permit", "runs.watch.on_permit"],
    "wrote": ["handoffs.writing.on_written", FOOTER],
    "tools": ["plans.reminder.on_tools", COLLECT, "runs.watch.on_tools", FOOTER],
    "lookout": ["runs.lookout.keep"],
    "step": [COLLECT, "runs.watch.on_step", FOOTER],
    "stop": [COLLECT, "handoffs.writing.on_stop", "runs.hops.on_stop", "plans.gate.on_stop", "runs.lookout.on_stop"],
    "overtaken": ["runs.hops.on_overtaken", FOOTER],
    "request": ["runs.hops.on_request"],
    "idle": [COLLECT, "runs.hops.on_idle", FOOTER],
    "failed": ["runs.hops.on_failure", FOOTER],
    "crowded": ["runs.watch.suggest_handoff", FOOTER],
    "status": [FOOTER],
}
# For a host that clears and submits in the answer to its stop event, and says nothing until that prompt arrives.
HANDLERS["finish"] = [*HANDLERS["stop"], "runs.hops.depart"]
HANDLERS["landed"] = [*HANDLERS["start"], "runs.hops.on_wake", "runs.watch.on_prompt", "plans.injection.on_prompt"]


def dispatch(event: Event) -> Result:
    """A fault in one feature is reported, and the others go on."""
    result = Result()
    for name in HANDLERS[event.kind] if event.part == 1 else [DELIVER]:
        module, _, function = name.rpartition(".")
        try:
            if _concerns(name, event, result):
                getattr(__import__(f"{__package__}.{module}", fromlist=[function]), function)(event, result)
        except Exception as error:
            result.status = 1
            if event.part == 1 and (line := faults.explain(error)) not in result.notices:
                result.notices.append(line)
    _hold_notices(event, result)
    return result


def _concerns(name: str, event: Event, result: Result) -> bool:
    """Importing is most of a hook's time, so a feature with nothing to do is not loaded."""
    if (result.answered and name != FOOTER) or (name in START and not event.source):
        return False
    if name == FOOTER and event.name != "bridge":  # only a bridge draws one
        return False
    if name.startswith("plans."):
        return plans.may_exist(event)
    if name.startswith("runs."):
        return runs.may_exist(event, result)
    return True


def _hold_notices(event: Event, result: Result) -> None:
    """Notices that the host would drop wait for the end of the turn."""
    held = state.path("conversations", event.conversation, "notices")
    if event.silent and result.notices:
        state.folder("conversations", event.conversation)
        files.append(held, "\n".join(result.notices) + "\n")
        result.notices = []
    elif event.kind == "stop" and os.path.exists(held):
        result.notices[:0] = dict.fromkeys(files.read(held).decode().splitlines())
        files.remove(held)
