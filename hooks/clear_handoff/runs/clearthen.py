"""`/clearthen`, and the agent's tool. Everything is checked before anything is cleared."""

from __future__ import annotations

import os
from collections.abc import Iterator

from .. import Problem, model_text
from ..core.records import Asker, Hop, RunSettings
from ..core.sentinel import State
from ..events import Command, Session
from ..replies import Notice, Question, Signal
from ..system import guard
from ..system.text import MAX_BYTES, first_word
from . import arming, document, earlier, hops, mentions, pending, records
from .arguments import GRAMMAR, Arguments, parse, shows_image
from .arming import Arming, Order


def ask(session: Session, command: Command) -> Iterator[Notice | Question | Signal]:
    if session.subagent:
        raise Problem(model_text.MAIN_ONLY)
    if session.by_agent and not command.arguments.strip():
        _withdraw(session)
        yield Notice(model_text.NOT_PENDING)
        return
    order = check(session, command)
    try:
        yield from _ask_as_agent(session, order) if session.by_agent else _ask_as_user(session, command, order)
    except earlier.Undecided as undecided:
        yield undecided.reply


def check(session: Session, command: Command) -> Order:
    arming.refuse_if_headless(session)
    if len(command.arguments) > MAX_BYTES:
        raise Problem("The prompt is over the limit of 1 MB.")
    arguments = parse(command.arguments)
    if not arguments.text:
        name = "/clearthen" if session.conversation else "clear-handoff run"
        raise Problem(f"Usage: `{name} {GRAMMAR}`, where tokens is like 150000, 150k, 150,000 or 60%.")
    if command.attachments or (not session.by_agent and shows_image(arguments.text)):
        raise Problem("A pasted image cannot be carried over a clear. Save it to a file, and name that in the prompt.")
    if session.by_agent:
        _refuse_if_unwatched(session)
    return Order(arguments, _file_named(session, arguments), command.choice)


def _refuse_if_unwatched(session: Session) -> None:
    """A run has its own limit, and so has `clear-handoff run`."""
    most = RunSettings().max_hops
    if not (session.driven or records.current(session)) and hops.streak(session) >= most:
        raise Problem(model_text.TOO_MANY_HOPS.format(count=most))


def _file_named(session: Session, arguments: Arguments) -> str:
    """The file that the arguments name, if they do. The user's is read now, to see that it is fit to send."""
    name = arguments.text.removeprefix("@").strip("\"'")
    if not name.lower().endswith(".md"):
        return ""
    places = mentions.places(session, name)
    if session.by_agent and (own := _own_document(session, name, places)):
        return own
    file = mentions.first_file(places)
    if not file and not arguments.is_quoted and (meant := mentions.near_miss(session, name)):
        raise Problem(f"There is no {name}. Did you mean {meant}? If it is the prompt, put `--` first.")
    if file and not session.by_agent:
        file = guard.resolved(session.project, file)
        document.body(file)
    return file


def _own_document(session: Session, name: str, places: list[str]) -> str:
    """The armed run's document, if that is what the agent names. The user chose it, wherever it is."""
    run = records.current(session)
    if not run or run.settings.document not in (*places, *map(os.path.realpath, places)):
        return ""
    if not os.path.lexists(run.settings.document):
        raise Problem(f"{name} is not written yet. Write it, then call again.")
    document.body(run.settings.document)
    return run.settings.document


def _ask_as_user(session: Session, command: Command, order: Order) -> Iterator[Notice | Signal]:
    words = document.body(order.file) if order.file else order.arguments.text
    armed = arming.prepare(session, order, words)
    notes = armed.notes
    if order.arguments.note and not order.file:
        notes = [*notes, order.arguments.note]
    is_command = not (order.file or armed.resumes) and _is_command(words)
    text = words if is_command else _first_message(session, order, armed, words)
    if not (session.can.wake or session.driven):  # it arrives as a hook's context, not as a prompt
        text = f"{model_text.FROM_USER}\n{text}"
    staged = pending.stage(session, State.ARMED, text, Hop(Asker.USER, armed.settings, is_command, tuple(notes)))
    for message in command.behind:
        staged.sentinel.add_later(message)
    if not session.can.clear:  # otherwise the notes show after the clear
        yield from map(Notice, notes)
        yield from hops.tell_to_clear(session)
    elif command.in_turn:
        yield Notice("The context clears when this turn ends.")
    else:
        yield Signal.CLEAR


def _first_message(session: Session, order: Order, armed: Arming, words: str) -> str:
    text = document.body(document.default(session.project)) if armed.resumes else words
    if session.driven and (order.file or armed.resumes):  # an agent may have written it
        text = mentions.confined(session, text)
    return hops.with_request(text, armed.settings) + mentions.attached(session, words, are_typed=not order.file)


def _is_command(words: str) -> bool:
    """Not so for a prompt such as "/usr/bin/env is slow"."""
    word, _ = first_word(words)
    name = "".join(letter for letter in word[1:] if letter not in "-_:")
    return word.startswith("/") and name.isalnum() and not os.path.exists(word)


def _ask_as_agent(session: Session, order: Order) -> Iterator[Notice]:
    if (waiting := pending.find(session)) and waiting.hop.by is Asker.USER:
        raise Problem("The user's own clear is already waiting for this turn to end.")
    hop = Hop(Asker.AGENT, prompt=order.arguments.text, file=order.file)
    if not records.current(session):  # during a run, the user's settings stand
        settings, notes, _ = arming.prepare(session, order, arming.original_request(session))
        yield from map(Notice, notes)
        if settings:
            hop = hop._replace(run=settings, notes=tuple(notes))
    pending.stage(session, State.PENDING, order.arguments.text, hop)
    yield Notice(model_text.PENDING)


def _withdraw(session: Session) -> None:
    if (waiting := pending.find(session)) and waiting.hop.by is not Asker.USER:
        waiting.sentinel.retire(State.CANCELLED)
