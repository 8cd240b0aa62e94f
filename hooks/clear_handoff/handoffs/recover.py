"""`/handoffs recover`: a handoff for a conversation that was cleared, or crashed, without one."""

from __future__ import annotations

from .. import Problem, model_text
from ..core import terminals
from ..core.sentinel import Sentinel
from ..events import Session
from ..history import conversations, retelling
from ..history.transcripts import Transcript
from ..hosts.protocols import Entry, Role
from ..hosts.table import HOSTS
from ..system.markdown import title_of
from . import writing

ROOM = 7000  # with the first request and the facts, this fits one hook
REQUEST_ROOM = 1200


def recover(session: Session) -> Sentinel:
    for transcript in _candidates(session):
        entries = conversations.said(session.project, transcript, 0)
        if not all(map(_is_command, entries)):
            return writing.from_text(session, _compose(session.project, transcript.first_prompt(), entries))
    raise Problem(f"No earlier conversation was found for {session.project}.")


def _is_command(entry: Entry) -> bool:
    return entry.role is Role.USER and entry.text.startswith("/")


def _compose(project: str, first_prompt: str, entries: list[Entry]) -> str:
    request, story = retelling.shorten(first_prompt, REQUEST_ROOM), retelling.retell(project, entries, ROOM)
    parts = [f"# Recovered: {title_of(request)}", model_text.RECOVERED]
    if request not in story:
        parts.append(f"The user's first request: {request}")
    return "\n\n".join([*parts, story]) + "\n"


def _candidates(session: Session) -> list[Transcript]:
    """What this terminal has just left, then the latest conversations that no terminal has open."""
    open_now = {session.conversation, *(each.conversation for each in terminals.running())}
    latest = conversations.latest(session.project, [session.host] if session.host else HOSTS, 0)
    closed = [each.transcript for each in latest if each.id not in open_now]
    just_left = terminals.just_left(session).transcript
    return [Transcript(session.host, just_left), *closed] if just_left else closed
