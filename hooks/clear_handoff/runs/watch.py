"""Watching an armed run: its events go to `rules.step`, and the answers become steers and notices."""

from __future__ import annotations

import os
import time

from .. import files, model_text, owners, state, terminals, transcripts
from ..handoffs import delivery, sentinels
from ..text import one_line, title_of
from . import document, rules, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..handoffs.sentinels import Sentinel
    from ..jsontext import Record

REPEATED_REQUEST = 4000  # the longest request that is said again after a compaction
STOPS = {
    rules.NO_ROOM: "a fresh conversation already starts above the boundary of {boundary:,} tokens",
    rules.UNCHANGED: "the agent handed off an unchanged document",
    rules.LAST_HOP: "it has made {hop} hops (clearthen.max_hops)",
}


def pending_hop(event: Event) -> Sentinel | None:
    """The hop that this conversation has asked for, if the next one in this terminal would get it."""
    for each in sentinels.waiting(event.project):
        asked_here = each.hop and each.record["made_in"] == event.conversation and each.state != sentinels.CLAIMED
        if asked_here and not each.expired and delivery.may_take(event, each):
            return each
    return None


def on_start(event: Event, result: Result) -> None:
    if event.source in ("clear", "fork"):
        previous = terminals.load(event.terminal)["previous"]
        if store.armed_in(previous).get("owner") == event.owner:
            store.end(previous, f"of a {event.source}")
            if not delivery.arrival(event)["hop"]:
                result.notices.append("The self-clearing run is disarmed.")
    run = store.armed_in(event.conversation)
    if run and event.source == "resume" and event.attended and not owners.alive(run["owner"]):
        store.save(event, {**run, "owner": event.owner})
    elif event.source == "compact" and store.current(event):
        store.save(event, {**run, "began": time.time(), "steers": 0, "ignored": 0, "told": bool(event.parts)})
        result.context.append(_mode(run))
        if 0 < len(run["request"]) < REPEATED_REQUEST:
            result.context.append(f"{model_text.ORIGINAL_REQUEST}\n{run['request']}")


def _mode(run: Record) -> str:
    return model_text.RUN.format(hop=run["hop"], boundary=f"{run['boundary']:,}", document=run["document"])


def on_prompt(event: Event, result: Result) -> None:
    if event.plan_mode and event.bridged and delivery.arrival(event)["hop"] and state.once(event.conversation, "mode"):
        result.context.append(model_text.PLAN_MODE)  # after a mod's clear, the host says so one request late
    if "run" in result.arrived:
        store.begin(event, result.arrived["run"])
    run = store.current(event)
    if run and not run["told"]:
        if not run["request"] and event.typed and not delivery.arrival(event)["hop"]:  # armed before the first prompt
            run["request"] = event.prompt
        store.save(event, {**run, "told": True})
        result.context.append(_mode(run))
        result.title = f"{one_line(title_of(run['request']), 50)} (hop {run['hop']})"
    if run and not event.command:  # a steer would compete with `/clear-handoff`
        advance(event, result, rules.PROMPT)


def on_permit(event: Event, result: Result) -> None:
    path = store.current(event).get("document")
    if path and files.are_exactly(event.writes, path) and os.path.realpath(path) == path:
        document.archive(path, event.project)
        result.allow = True


def on_tools(event: Event, result: Result) -> None:
    if not event.bridged:
        on_step(event, result)


def on_step(event: Event, result: Result) -> None:
    advance(event, result, rules.REQUEST)


def advance(event: Event, result: Result, moment: str) -> str:
    """Apply the rules to what can be seen now. All is done but the hop itself."""
    before = store.current(event)
    hop = pending_hop(event) if before else None
    if not before or (hop and hop.hop["by"] != "agent"):  # the user's own clear needs no steer
        return ""
    run = dict(before)
    if run["percent"] and event.window:
        run.update(boundary=int(event.window * run["percent"] / 100), percent=0.0)
    if run["boundary"] >= event.window > 0:
        stop(event, result, f"its boundary is not below the model's window of {event.window:,} tokens")
        return ""
    run, action = rules.step(run, _look(event, run, hop, moment))
    if run != before:
        store.save(event, run)
    if action in STOPS:
        stop(event, result, STOPS[action].format(**run))
    elif action == rules.GIVE_UP:
        why = f"the agent did not hand off after {rules.MAX_STEERS} steers"
        if event.driven:
            stop(event, result, why)
        result.abort = event.driven and event.aborts
        result.notices.append(f"The context is past the boundary, and {why}. Hand off by hand: `/clear-handoff --go`")
    elif action == rules.INSIST or (action == rules.STEER and state.once(event.conversation, f"steer-{run['began']}")):
        _steer(event, result, run, action, moment)
    if run["checksum"] != before["checksum"]:  # no hook sees a write coming if it is made through the shell
        document.archive(run["document"], event.project)
    return action


def _look(event: Event, run: Record, hop: Sentinel | None, moment: str) -> rules.Sight:
    sight = rules.Sight()
    sight.moment, sight.tokens, sight.fewest_tokens = moment, event.tokens, event.tokens
    sight.checksum, sight.written = document.look(run["document"])
    sight.at_document = os.path.basename(run["document"]) in event.inputs
    if hop:
        sight.asked = rules.DOCUMENT if hop.hop.get("source") == run["document"] else rules.TEXT
    if not event.tokens or (event.tokens >= run["boundary"] and not run["had_room"]):
        for entry in transcripts.since(run["began"], event.host, event.transcript):
            if entry.tokens:
                sight.tokens, sight.fewest_tokens = sight.tokens or entry.tokens, entry.tokens
                if run["had_room"] or entry.tokens < run["boundary"]:
                    break
    return sight


def _steer(event: Event, result: Result, run: Record, action: str, moment: str) -> None:
    finish = model_text.FINISH_WITH_TOOL if event.has_tool else model_text.FINISH_BY_STOPPING
    steer = model_text.STEER.format(boundary=f"{run['boundary']:,}", document=run["document"], finish=finish)
    if moment == rules.END:
        result.block = steer
    elif action == rules.INSIST and event.aborts and event.attended:  # a headless host would exit
        result.abort, result.submit = True, steer
    else:
        result.context.append(steer)


def stop(event: Event, result: Result, why: str) -> None:
    path = store.current(event)["document"]
    if (hop := pending_hop(event)) and hop.hop["by"] == "agent":
        hop.retire("cancelled")
    store.end(event.conversation, why)
    result.notices.append(f"The self-clearing run has stopped: {why}. Nothing was cleared. Its document is {path}")


def footer(event: Event, result: Result) -> None:
    run, hop = store.current(event), pending_hop(event)
    parts = [f"clearthen armed {run['boundary']}", f"hop {run['hop']}"] if run else []
    if run and event.tokens:
        parts.append(f"{event.tokens} used")
    if hop:
        parts.append(f"clearthen pending: {hop.record['title']}")
    result.footer, result.watch = " · ".join(parts), bool(run)


def suggest_handoff(event: Event, result: Result) -> None:
    """The bridge reports that the host will soon compact."""
    if not store.current(event) and not sentinels.waiting(event.project) and state.once(event.conversation, "crowded"):
        result.notices.append("The context is close to compaction. `/clear-handoff` keeps what matters instead.")
