"""Working out the run that a command arms, and making room for its document."""

from __future__ import annotations

import os

from .. import Problem, files, owners, transcripts
from ..handoffs import sentinels
from ..text import read_text, split_frontmatter
from . import document, settings, store
from .arguments import amount, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record
    from .arguments import Arguments

USUAL_WINDOW, LARGEST_WINDOW = 200_000, 1_048_576  # for a host that does not say
HANDOFF_ROOM = 15_000  # tokens that writing the document may take
RESUME, ARCHIVE, CANCEL = "Resume", "Archive", "Cancel"


class Undecided(Exception):
    """The command goes no further now: the user is being asked, or has said Cancel."""


def prepare(event: Event, result: Result, arguments: Arguments, source: str, request: str) -> Record:
    """The settings of the run that these arguments arm, or nothing. `source` is the file in the path form.

    Every check comes before any change, and `result.notices` gets what the user should know.
    """
    default = document.default(event.project)
    path = source if source and not event.by_agent else default
    given = settings.read(split_frontmatter(read_text(source))[0], source, bool(arguments.boundary)) if source else {}
    boundary = arguments.boundary or given.get("clearthen.context_limit", "")
    earlier = _earlier_run(event, path) if source == path and not arguments.new else {}
    if not boundary and not (earlier and (event.driven or not earlier["ended"])):
        if arguments.new:
            _archive_default(event, result)
        return {}
    limits = _limits(event, result, boundary or str(earlier["boundary"]))
    if path == default and (os.path.islink(path) or not files.inside(path, event.project)):
        raise Problem(f"{path} leads out of the project. Give a document of your own: `/clearthen 150k notes.md`")
    _refuse_if_owned(event, path)
    if arguments.new:
        _archive_default(event, result)
    elif source != path and os.path.exists(path) and _ask(event, result, path) == RESUME:
        earlier = _earlier_run(event, path) or {**store.SETTINGS, "hop": 0}
        request = "\n\n".join(filter(None, (earlier["request"], request * (request != earlier["request"]))))
        earlier = {**earlier, "request": request}
        result.data["resumed"] = path
    run = {**store.SETTINGS, **store.settings_of(earlier or store.SETTINGS), **limits, "document": path}
    run.update({key.rpartition(".")[2]: int(given[key]) for key in settings.KEYS[1:] if key in given})
    run.update(request=run["request"] or request, hop=max(run["hop"], earlier["hop"] + 1 if earlier else 0))
    if run["hop"] > run["max_hops"]:  # the user goes on past a stop
        run["max_hops"] += run["hop"] - 1
    document.hide(path, event.project)
    document.archive(path, event.project)
    result.notices.insert(0, f"Armed with a boundary of {run['boundary']:,} tokens. The document is {path}")
    return run


def _limits(event: Event, result: Result, word: str) -> Record:
    value, is_share = amount(word) or 0, word.endswith("%")
    boundary = int((event.window or USUAL_WINDOW) * value / 100 if is_share else value)
    if boundary < 1:
        raise Problem(f"{word} is not a boundary. Give one like 150000, 150k, 150,000 or 60%.")
    if (is_share and value >= 100) or boundary >= (event.window or LARGEST_WINDOW):
        window = f" of {event.window:,} tokens" * bool(event.window)
        raise Problem(f"{word} is not below the model's window{window}. If it is part of the prompt, put `--` first.")
    if event.compacts_at and boundary + HANDOFF_ROOM > event.compacts_at:
        result.notices.append(
            f"Warning: the host compacts at about {event.compacts_at:,} tokens, which leaves too little room to hand "
            f"off. A boundary under {max(event.compacts_at - HANDOFF_ROOM, 0):,} is safer."
        )
    return {"boundary": boundary, "percent": float(value) if is_share and not event.window else 0.0}


def _earlier_run(event: Event, path: str) -> Record:
    """The run that wrote the document. A user's own file may have been reused for something else since."""
    conversation = store.conversation_on(path)
    run = store.last_in(conversation) if conversation else {}
    ours = path == document.default(event.project) or conversation == event.conversation
    return run if run and (ours or run["steers"] or run["checksum"] == document.look(path)[0]) else {}


def _refuse_if_owned(event: Event, path: str) -> None:
    holders = [store.armed_in(store.conversation_on(path)).get("owner", "")]
    holders += [each.owner for each in sentinels.live(event.project) if each.hop.get("run", {}).get("document") == path]
    for owner in holders:
        if owner != event.owner and owners.alive(owner):
            raise Problem(
                f"{path} belongs to a run in another terminal (process {owners.pid_of(owner)}). "
                "Give this run a document of its own: `/clearthen 150k other.md`"
            )


def _archive_default(event: Event, result: Result) -> None:
    path = document.default(event.project)
    if os.path.isfile(path) and not os.path.islink(path):
        _refuse_if_owned(event, path)
        kept = document.archive(path, event.project)
        os.remove(path)
        result.notices += [f"The earlier document is archived as {kept}"] * bool(kept)


def _ask(event: Event, result: Result, path: str) -> str:
    shown = os.path.relpath(path, event.project)
    if not event.asks or event.by_agent:
        command = "clear-handoff run" if event.driven else "/clearthen"
        raise Problem(
            f"{shown} is there from an earlier run. To resume it: `{command} {shown}`. "
            f"To archive it and start anew: `{command} --new …`."
        )
    if event.answer == ARCHIVE:
        _archive_default(event, result)
    elif not event.answer:
        result.question, result.choices = f"{shown} is there from an earlier run. What now?", (RESUME, ARCHIVE, CANCEL)
        result.notices.clear()
        raise Undecided
    elif event.answer != RESUME:
        result.notices[:] = ["Cancelled. Nothing was cleared or archived."]
        raise Undecided
    return event.answer


def arm_in_place(event: Event, result: Result, words: list[str]) -> None:
    """`/handoffs arm`: the present conversation becomes a hop."""
    arguments = parse(" ".join(words))
    arguments.boundary = arguments.boundary or arguments.text
    if not event.conversation or event.by_agent:
        raise Problem("Only the user can arm a conversation, from inside it: `/handoffs arm 150k`")
    if not arguments.boundary:
        raise Problem("Give a boundary: `/handoffs arm 150k`")
    if run := store.current(event):
        run.update(_limits(event, result, arguments.boundary), told=False, steers=0, ignored=0, had_room=True)
        store.save(event, run)
        result.notices.insert(0, f"The boundary is now {run['boundary']:,} tokens.")
        return
    try:
        run = prepare(
            event, result, arguments, "", event.request or transcripts.first_request(event.host, event.transcript)
        )
    except Undecided:
        return
    store.begin(event, run, had_room=True)
