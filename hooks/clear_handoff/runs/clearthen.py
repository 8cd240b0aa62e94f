"""`/clearthen`, and the agent's tool. Everything is checked before anything is cleared."""

from __future__ import annotations

import os

from .. import Problem, files, model_text
from ..handoffs.sentinels import ARMED, REQUESTED
from ..text import MAX_BYTES
from . import arming, document, earlier, hops, mentions, store, watch
from .arguments import GRAMMAR, parse, shows_image

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record
    from .arguments import Arguments


def ask(event: Event, result: Result, line: str) -> None:
    if event.subagent:
        raise Problem(model_text.MAIN_ONLY)
    if event.by_agent and not line.strip():
        _withdraw(event, result)
        return
    arguments, source = check(event, line)
    try:
        if event.by_agent:
            _ask_as_agent(event, result, arguments, source)
        else:
            _ask_as_user(event, result, arguments, source)
    except earlier.Undecided:
        return


def check(event: Event, line: str) -> tuple[Arguments, str]:
    """The arguments, and the real path of the file that they name, if they do."""
    arming.refuse_if_headless(event)
    if len(line) > MAX_BYTES:
        raise Problem("The prompt is over the limit of 1 MB.")
    arguments = parse(line)
    if not arguments.text:
        command = "/clearthen" if event.conversation else "clear-handoff run"
        raise Problem(f"Usage: `{command} {GRAMMAR}`, where tokens is like 150000, 150k, 150,000 or 60%.")
    if event.attachments or (not event.by_agent and shows_image(arguments.text)):
        raise Problem("A pasted image cannot be carried over a clear. Save it to a file, and name that in the prompt.")
    name = arguments.text.removeprefix("@").strip("\"'")
    if not name.lower().endswith(".md"):
        return arguments, ""
    source = mentions.file_named(event, name)
    if event.by_agent:
        own = store.current(event).get("document")  # the user chose it, wherever it is
        if own in mentions.places(event, name) and not source:
            raise Problem(f"{name} is not written yet. Write it, then call again.")
        if source not in ("", own) and not files.inside(source, event.project):
            raise Problem(f"{source} is outside the project, so the agent cannot send it.")
    if source:
        document.body(source)
    return arguments, source


def _ask_as_user(event: Event, result: Result, arguments: Arguments, source: str) -> None:
    words = document.body(source) if source else arguments.text
    run = arming.prepare(event, result, arguments, source, words)
    if arguments.note and not source:
        result.notices.append(arguments.note)
    resumed = result.data.get("resumed")
    is_command = not (source or resumed) and _is_command(words)
    text = document.body(resumed) if resumed else words
    if event.driven and (source or resumed):  # an agent may have written it
        text = mentions.confined(event, text)
    if not is_command:
        text = hops.with_request(text, run) + mentions.attached(event, words, only_in_project=bool(source))
    if not (event.wakes or event.driven):  # it arrives as a hook's context, not as a prompt
        text = f"{model_text.FROM_USER}\n{text}"
    hop: Record = {"by": "user", "is_command": is_command, "notes": list(result.notices)}
    sentinel = hops.stage(event, ARMED, text, {**hop, "run": run} if run else hop)
    for message in event.behind:
        sentinel.add_later(message)
    if event.clears:  # the notes show after the clear
        result.clear = not event.busy
        result.notices = ["The context clears when this turn ends."] if event.busy else []
    hops.tell_to_clear(event, result)


def _is_command(words: str) -> bool:
    """Not so for a prompt such as "/usr/bin/env is slow"."""
    word = words.split(None, 1)[0]
    name = "".join(letter for letter in word[1:] if letter not in "-_:")
    return word.startswith("/") and name.isalnum() and not os.path.exists(word)


def _ask_as_agent(event: Event, result: Result, arguments: Arguments, source: str) -> None:
    if (waiting := watch.pending_hop(event)) and waiting.hop["by"] == "user":
        raise Problem("The user's own clear is already waiting for this turn to end.")
    hop: Record = {"by": "agent", "source": source, "prompt": arguments.text}
    is_armed = store.current(event)  # then the user's settings stand
    if not is_armed and (run := arming.prepare(event, result, arguments, source, arming.first_request(event))):
        hop.update(run=run, notes=list(result.notices))
    hops.stage(event, REQUESTED, arguments.text, hop)
    result.notices.append(model_text.PENDING)


def _withdraw(event: Event, result: Result) -> None:
    if (waiting := watch.pending_hop(event)) and waiting.hop["by"] != "user":
        waiting.retire("cancelled")
    result.notices.append(model_text.NOT_PENDING)
