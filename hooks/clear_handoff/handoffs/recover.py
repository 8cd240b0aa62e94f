"""`/handoffs recover`: a handoff for a conversation that was cleared, or crashed, without one."""

from __future__ import annotations

from .. import Problem, hosts, model_text, owners, recall, terminals, transcripts
from ..event import Event, Result
from ..text import title_of
from . import manage

ROOM = 7000  # with the first request and the facts, this fits one hook


def recover(event: Event, result: Result, printed: bool) -> None:
    for host, path in _candidates(event):
        entries = recall.said(event.project, host, path, 0)
        if any(entry.role == "agent" for entry in entries) or any(not entry.text.startswith("/") for entry in entries):
            first = recall.shorten(transcripts.first_request(host, path), 1200)
            story = recall.retell(event.project, entries, ROOM)
            opening = [f"The user's first request: {first}"] * (first not in story)
            text = "\n\n".join([f"# Recovered: {title_of(first)}", model_text.RECOVERED, *opening, story]) + "\n"
            manage.load_sentinel(event, result, manage.store(event, text), printed)
            return
    raise Problem(f"No earlier conversation was found for {event.project}.")


def _candidates(event: Event) -> list[tuple[str, str]]:
    """What this terminal has just left, then the latest conversations that no terminal has open."""
    own = terminals.load(event.terminal)
    left = own["previous_transcript"] if own["conversation"] == event.conversation else own["transcript"]
    open_now = {terminals.load(each)["conversation"] for each in terminals.known() if owners.alive(each)}
    latest = recall.conversations(event.project, [event.host] if event.host else hosts.NAMES, 0)
    others = [
        (host, path) for host, conversation, path in latest if conversation not in {*open_now, event.conversation}
    ]
    return [(event.host, left)] * bool(left) + others
