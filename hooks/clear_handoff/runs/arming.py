"""Working out the run that a command arms. Every check comes before any change."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import NamedTuple

from .. import Problem
from ..core.records import RunSettings
from ..events import Session
from ..history import transcripts
from ..replies import Notice, Question
from ..system import guard
from ..system.markdown import split_frontmatter, title_of
from ..system.text import read_text
from . import boundaries, document, earlier, frontmatter, records
from .arguments import Arguments, parse
from .boundaries import Boundary
from .frontmatter import Stated
from .records import Run


class Order(NamedTuple):
    """What `/clearthen` or `arm` was given."""

    arguments: Arguments
    file: str = ""  # the file that the arguments name
    choice: str = ""  # the user's, about an earlier run's document


class Arming(NamedTuple):
    settings: RunSettings | None  # None if the order arms no run
    notes: list[str]  # for the user
    resumes: bool = False  # the default document is sent, in place of the prompt


def prepare(session: Session, order: Order, request: str) -> Arming:
    default = document.default(session.project)
    path = order.file if order.file and not session.by_agent else default
    names_document = order.file == path
    stated = _stated(order) if names_document else Stated()  # no other file that the agent names is read
    before = earlier.run_on(session, path) if names_document and not order.arguments.new else None
    boundary = _boundary(session, order, stated, before)
    if boundary:
        _check_document(session, path)

    notes = earlier.put_away(session) if order.arguments.new and order.file != default else []
    if not boundary:
        return Arming(None, notes)

    carried, resumes = before.settings if before else None, False
    if not names_document and document.look(path).checksum:
        typed = order.arguments.boundary or stated.context_limit
        resumes = earlier.wants_to_resume(session, typed, order.choice)
        if resumes:
            carried = _resumed(earlier.run_on(session, path), request)
        else:
            notes += earlier.put_away(session)

    settings = _counted(carried, stated)._replace(document=path, boundary=boundary.tokens, percent=boundary.percent)
    if not settings.request:
        settings = settings._replace(request=request)
    elif order.file:
        task = title_of(settings.request)
        notes.append(f'This is hop {settings.hop} of the earlier run "{task}". `--new` starts another.')
    document.hide(path, session.project)
    document.archive(path, session.project)
    armed = f"Armed with a boundary of {boundary.tokens:,} tokens. The document is {path}"
    return Arming(settings, [armed, *notes, *boundaries.warnings(session, boundary.tokens)], resumes)


def _stated(order: Order) -> Stated:
    text, _ = split_frontmatter(read_text(guard.checked(order.file)))
    return frontmatter.read(text, order.file, arming=bool(order.arguments.boundary))


def _boundary(session: Session, order: Order, stated: Stated, before: Run | None) -> Boundary | None:
    """The command's, or the frontmatter's, or that of a run which was cut short."""
    if order.arguments.boundary:
        return boundaries.read(session, order.arguments.boundary)
    if stated.context_limit:
        return boundaries.read(session, stated.context_limit, f"{order.file}: {frontmatter.LIMIT}: ")
    if before and (session.driven or not before.progress.ended):
        return boundaries.read(session, str(before.settings.boundary))
    return None


def _check_document(session: Session, path: str) -> None:
    try:
        guard.checked(path)
    except guard.Linked as linked:
        raise Problem(f"{linked} Give a document of your own: `/clearthen 150k notes.md`") from None
    earlier.refuse_if_owned(session, path)


def _resumed(run: Run | None, request: str) -> RunSettings:
    """What the user asks on resuming joins what they asked at first."""
    settings = run.settings if run else RunSettings(hop=0)
    requests = dict.fromkeys((settings.request, request))
    return settings._replace(request="\n\n".join(filter(None, requests)))


def _counted(carried: RunSettings | None, stated: Stated) -> RunSettings:
    """The earlier run's settings or the defaults, under those of the frontmatter. Hops never count backward."""
    base = carried or RunSettings()
    hop = base.hop if stated.hop is None else stated.hop
    if carried:
        hop = max(hop, carried.hop + 1)
    max_hops = stated.max_hops or base.max_hops
    if hop > max_hops:  # the user goes on past a stop
        max_hops += hop - 1
    return base._replace(turn_budget=stated.turn_budget or base.turn_budget, max_hops=max_hops, hop=hop)


def original_request(session: Session) -> str:
    return session.first_prompt or transcripts.of(session).first_prompt()


def refuse_if_headless(session: Session) -> None:
    if not session.for_user:
        raise Problem("A headless host ends with its turn, so it cannot clear and go on. Use `clear-handoff run …`.")


def arm_in_place(session: Session, words: list[str], choice: str) -> Iterator[Notice | Question]:
    """`/handoffs arm`: the present conversation becomes a hop."""
    if not session.conversation or session.by_agent:
        raise Problem("Only the user can arm a conversation, from inside it: `/handoffs arm 150k`")
    refuse_if_headless(session)
    arguments = parse(" ".join(words))
    if bool(arguments.boundary) == bool(arguments.text):
        raise Problem("Give a boundary, and no prompt: `/handoffs arm 150k`")
    arguments = arguments._replace(boundary=arguments.boundary or arguments.text)  # here a small number is one too
    if run := records.current(session):
        yield from map(Notice, _move_boundary(session, run, boundaries.read(session, arguments.boundary)))
        return
    try:
        settings, notes, _ = prepare(session, Order(arguments, choice=choice), original_request(session))
    except earlier.Undecided as undecided:
        yield undecided.reply
        return
    assert settings  # the order has a boundary
    records.begin(session, settings, had_room=True)
    yield from map(Notice, notes)


def _move_boundary(session: Session, run: Run, boundary: Boundary) -> list[str]:
    settings = run.settings._replace(boundary=boundary.tokens, percent=boundary.percent)
    progress = run.progress._replace(told=False, steers=0, ignored=0, had_room=True, began=time.time())
    records.save(session, settings, progress)
    return [f"The boundary is now {boundary.tokens:,} tokens.", *boundaries.warnings(session, boundary.tokens)]
