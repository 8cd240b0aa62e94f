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
        if any(entry.role == "agent" or not entry.text.startswith("/") for entry in entries):  # not only commands
            text = _compose(event.project, transcripts.first_request(host, path), entries)
            manage.load_sentinel(event, result, manage.store(event, text), printed)
            return
    raise Problem(f"No earlier conversation was found for {event.project}.")


def _compose(project: str, first_request: str, entries: list[transcripts.Entry]) -> str:
    first, story = recall.shorten(first_request, 1200), recall.retell(project, entries, ROOM)
    parts = [f"# Recovered: {title_of(first)}", model_text.RECOVERED]
    if first not in story:
        parts.append(f"The user's first request: {first}")
    return "\n\n".join([*parts, story]) + "\n"


def _candidates(event: Event) -> list[tuple[str, str]]:
    """What this terminal has just left, then the latest conversations that no terminal has open."""
    own = terminals.load(event.terminal)
    left = own["previous_transcript"] if own["conversation"] == event.conversation else own["transcript"]
    open_now = {terminals.load(each)["conversation"] for each in terminals.known() if owners.alive(each)}
    latest = recall.conversations(event.project, [event.host] if event.host else hosts.NAMES, 0)
    others = [
        (host, path) for host, conversation, path in latest if conversation not in {*open_now, event.conversation}
    ]
    return [(event.host, left), *others] if left else others
