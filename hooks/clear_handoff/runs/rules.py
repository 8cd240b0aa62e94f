"""A run's rules, as one pure function. Every host and the driver feed it the same way."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..jsontext import Record

PROMPT, REQUEST, END = "prompt", "request", "end"  # moments of a turn
DOCUMENT, TEXT = "document", "text"  # what an agent can hand off
STEER, INSIST, GIVE_UP, HOP = "steer", "insist", "give up", "hop"
NO_ROOM, UNCHANGED, LAST_HOP = "no room", "unchanged", "last hop"  # these stop the run
MAX_STEERS = 3


class Sight:
    """What is seen at one moment."""

    moment = REQUEST
    tokens = 0  # 0 if unknown
    fewest_tokens = 0  # the smallest context of this hop
    checksum = ""  # the document's, "" if it has no text
    written = 0.0
    at_document = False  # the last request read or wrote it
    asked = ""  # what the agent has asked to hand off


def step(before: Record, sight: Sight) -> tuple[Record, str]:
    """The run's next state, and what to do, if anything."""
    run = {**before, "checksum": sight.checksum, "written": sight.written}
    run["had_room"] = run["had_room"] or 0 < sight.fewest_tokens < run["boundary"]
    full = sight.tokens >= run["boundary"]
    if full and not run["had_room"]:
        return run, NO_ROOM
    if sight.moment == END:
        return _end_turn(run, sight) if sight.asked or run["steers"] else (run, "")
    if not run["steers"]:
        # A write in the very request that crossed the boundary is fresh. One between turns is not the agent's.
        stale = before["written"] if sight.moment == REQUEST else sight.written
        return ({**run, "steers": 1, "stale": stale}, STEER) if full and not sight.asked else (run, "")
    if run["steers"] > MAX_STEERS or (sight.asked and sight.written != run["stale"]):
        return run, ""
    if sight.moment == PROMPT or sight.written != before["written"]:
        return {**run, "ignored": 0}, ""
    run["ignored"] += 1
    writing = sight.at_document and run["ignored"] < 2 * run["turn_budget"]  # reading it for ever is not writing
    return _insist(run) if run["ignored"] >= run["turn_budget"] and not writing else (run, "")


def _end_turn(run: Record, sight: Sight) -> tuple[Record, str]:
    rewritten = bool(sight.checksum) and (not run["steers"] or sight.written != run["stale"])
    changed = sight.checksum != run["opened_with"]
    if (rewritten and changed) or (sight.asked == TEXT and not run["steers"]):
        return run, HOP if run["hop"] < run["max_hops"] else LAST_HOP
    if sight.checksum and not changed and (rewritten or sight.asked == DOCUMENT):
        return run, UNCHANGED
    return _insist(run) if run["steers"] <= MAX_STEERS else (run, "")


def _insist(run: Record) -> tuple[Record, str]:
    run = {**run, "steers": run["steers"] + 1, "ignored": 0}
    return run, INSIST if run["steers"] <= MAX_STEERS else GIVE_UP
