"""Working out the run that a command arms."""

from __future__ import annotations

import os
import time

from .. import Problem, files, transcripts
from ..text import read_text, split_frontmatter, title_of
from . import document, earlier, settings, store
from .arguments import amount, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record
    from .arguments import Arguments

USUAL_WINDOW, LARGEST_WINDOW = 200_000, 1_048_576  # for a host that does not say
HANDOFF_ROOM = 15_000  # tokens that writing the document may take
LIMIT, *COUNTS = settings.KEYS


def prepare(event: Event, result: Result, arguments: Arguments, source: str, request: str) -> Record:
    """The settings of the run that these arguments arm, or nothing. `source` is the file in the path form.

    Every check comes before any change, and `result.notices` gets what the user should know.
    """
    default = document.default(event.project)
    path = source if source and not event.by_agent else default
    given = settings.read(split_frontmatter(read_text(source))[0], source, bool(arguments.boundary)) if source else {}
    before = earlier.run_on(event, path) if source == path and not arguments.new else {}

    boundary = arguments.boundary or given.get(LIMIT, "")
    if not boundary and before and (event.driven or not before["ended"]):
        boundary = str(before["boundary"])
    limits = {}
    if boundary:
        limits = _limits(event, boundary, "" if arguments.boundary or LIMIT not in given else f"{source}: {LIMIT}: ")
        _check_document(event, path)

    if arguments.new and source != default:
        earlier.put_away(event, result)
    elif boundary and source != path and document.look(path)[0] and earlier.ask_to_resume(event, result, boundary):
        before = _with_request(earlier.run_on(event, path) or {**store.SETTINGS, "hop": 0}, request)
        result.data["resumed"] = path
    if not boundary:
        return {}

    run = {**_counted(before, given), **limits, "document": path, "request": before.get("request") or request}
    document.hide(path, event.project)
    document.archive(path, event.project)
    result.notices.insert(0, f"Armed with a boundary of {run['boundary']:,} tokens. The document is {path}")
    if before.get("request") and source:
        task = title_of(run["request"])
        result.notices.append(f'This is hop {run["hop"]} of the earlier run "{task}". `--new` starts another.')
    _warn_if_tight(event, result, run["boundary"])
    return run


def _check_document(event: Event, path: str) -> None:
    if path == document.default(event.project) and (os.path.islink(path) or not files.inside(path, event.project)):
        raise Problem(f"{path} leads out of the project. Give a document of your own: `/clearthen 150k notes.md`")
    earlier.refuse_if_owned(event, path)


def _with_request(run: Record, request: str) -> Record:
    """What the user asks on resuming joins what they asked at first."""
    return {**run, "request": "\n\n".join(filter(None, dict.fromkeys((run["request"], request))))}


def _counted(before: Record, given: dict[str, str]) -> Record:
    """The earlier run's settings or the defaults, under those of the frontmatter. Hops never count backward."""
    run = store.settings_of(before or store.SETTINGS)
    run.update({key.removeprefix("clearthen."): int(given[key]) for key in COUNTS if key in given})
    if before:
        run["hop"] = max(run["hop"], before["hop"] + 1)
    if run["hop"] > run["max_hops"]:  # the user goes on past a stop
        run["max_hops"] += run["hop"] - 1
    return run


def _limits(event: Event, word: str, setting: str = "") -> Record:
    """`setting` says where the word is from, if not from the command line."""
    value, is_share = amount(word) or 0, word.endswith("%")
    boundary = round((event.window or USUAL_WINDOW) * value / 100 if is_share else value)
    if boundary < 1:
        raise Problem(f"{setting}{word} is not a boundary. Give one like 150000, 150k, 150,000 or 60%.")
    if (is_share and value >= 100) or boundary >= (event.window or LARGEST_WINDOW):
        window = f" of {event.window:,} tokens" if event.window else ""
        hint = "" if setting else " If it is part of the prompt, put `--` first."
        raise Problem(f"{setting}{word} is not below the model's window{window}.{hint}")
    return {"boundary": boundary, "percent": float(value) if is_share and not event.window else 0.0}


def _warn_if_tight(event: Event, result: Result, boundary: int) -> None:
    if event.compacts_at and boundary + HANDOFF_ROOM > event.compacts_at:
        result.notices.append(
            f"Warning: the host compacts at about {event.compacts_at:,} tokens, which leaves too little room to hand "
            f"off. A boundary under {max(event.compacts_at - HANDOFF_ROOM, 0):,} is safer."
        )


def first_request(event: Event) -> str:
    return event.request or transcripts.first_request(event.host, event.transcript)


def refuse_if_headless(event: Event) -> None:
    if not event.for_user:
        raise Problem("A headless host ends with its turn, so it cannot clear and go on. Use `clear-handoff run …`.")


def arm_in_place(event: Event, result: Result, words: list[str]) -> None:
    """`/handoffs arm`: the present conversation becomes a hop."""
    if not event.conversation or event.by_agent:
        raise Problem("Only the user can arm a conversation, from inside it: `/handoffs arm 150k`")
    refuse_if_headless(event)
    arguments = parse(" ".join(words))
    if bool(arguments.boundary) == bool(arguments.text):
        raise Problem("Give a boundary, and no prompt: `/handoffs arm 150k`")
    arguments.boundary = arguments.boundary or arguments.text
    if run := store.current(event):
        run.update(
            _limits(event, arguments.boundary), told=False, steers=0, ignored=0, had_room=True, began=time.time()
        )
        store.save(event, run)
        result.notices.append(f"The boundary is now {run['boundary']:,} tokens.")
        _warn_if_tight(event, result, run["boundary"])
        return
    try:
        run = prepare(event, result, arguments, "", first_request(event))
    except earlier.Undecided:
        return
    store.begin(event, run, had_room=True)
