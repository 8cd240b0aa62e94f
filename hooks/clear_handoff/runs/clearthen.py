"""`/clearthen`, and the agent's tool. Everything is checked before anything is cleared."""

from __future__ import annotations

import os

from .. import Problem, files, model_text, transcripts
from ..handoffs.sentinels import ARMED, REQUESTED
from ..text import MAX_BYTES, read_text
from . import arming, document, hops, store, watch
from .arguments import USAGE, parse, shows_image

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
        (_ask_as_agent if event.by_agent else _ask_as_user)(event, result, arguments, source)
    except arming.Undecided:
        return


def check(event: Event, line: str) -> tuple[Arguments, str]:
    """The arguments, and the real path of the file that they name, if they do."""
    if not (event.attended or event.driven):
        raise Problem("A headless host ends with its turn, so it cannot clear and go on. Use `clear-handoff run …`.")
    if len(line) > MAX_BYTES:
        raise Problem("The prompt is over the limit of 1 MB.")
    arguments = parse(line)
    if not arguments.text:
        raise Problem(USAGE)
    if event.attachments or (not event.by_agent and shows_image(arguments.text)):
        raise Problem("A pasted image cannot be carried over a clear. Save it to a file, and name that in the prompt.")
    name = arguments.text.strip("\"'").removeprefix("@")
    source = (
        _file_named(event, name) or _file_named(event, name.replace("\\ ", " ")) if name[-3:].lower() == ".md" else ""
    )
    if event.by_agent and source and not files.inside(source, event.project):
        raise Problem(f"{source} is outside the project, so the agent cannot send it.")
    if source:
        document.body(source)
    elif event.by_agent and os.path.join(event.project, name) == store.current(event).get("document"):
        raise Problem(f"{name} is not written yet. Write it, then call again.")
    return arguments, source


def _file_named(event: Event, name: str) -> str:
    paths = (os.path.join(folder, os.path.expanduser(name)) for folder in (event.cwd, event.project) if folder)
    return next((os.path.realpath(path) for path in paths if "\0" not in name and os.path.isfile(path)), "")


def _ask_as_user(event: Event, result: Result, arguments: Arguments, source: str) -> None:
    words = document.body(source) if source else arguments.text
    run = arming.prepare(event, result, arguments, source, words)
    result.notices += [arguments.note] * bool(arguments.note and not source)
    command = words.split(None, 1)[0]
    is_command = not source and command.startswith("/") and command[1:].translate(_COMMAND_MARKS).isalnum()
    if resumed := result.data.get("resumed"):
        text, is_command = hops.with_request(document.body(resumed), run), False
    else:
        text = words if is_command else hops.with_request(words, run) + _mentioned(event, words, bool(source))
    hop = {"by": "user", "is_command": is_command, "notes": list(result.notices), **({"run": run} if run else {})}
    if not (event.wakes or event.driven):  # it arrives as a hook's context, not as a prompt
        text = f"{model_text.FROM_USER}\n{text}"
    sentinel = hops.stage(event, ARMED, text, hop)
    for words in event.behind:
        sentinel.add_later(words)
    if event.clears:
        result.clear = not event.busy
        result.notices[:] = ["The context clears when this turn ends."] * event.busy  # the rest shows after the clear
    hops.tell_to_clear(event, result)


_COMMAND_MARKS = dict.fromkeys(map(ord, "-_:"))


def _mentioned(event: Event, words: str, only_in_project: bool) -> str:
    """The files behind `@file` mentions. Hosts attach those only for a prompt that is typed."""
    import re

    sections, room = {}, MAX_BYTES
    for quoted, bare in re.findall(r'(?<!\S)@(?:"([^"\n]+)"|(\S+))', words) if "@" in words else []:
        name = (quoted or bare).partition("#L")[0]
        path = _file_named(event, name) or _file_named(event, name.rstrip(".,;:!?)"))
        if path and path not in sections and (files.inside(path, event.project) or not only_in_project):
            try:
                content = read_text(path) if os.path.getsize(path) <= room else None
            except Problem:
                content = None
            room -= len(content or "")
            heading = model_text.MENTIONED_PATH if content is None else model_text.MENTIONED_FILE
            sections[path] = f"\n\n{heading.format(path=path)}\n{content or ''}"
    return "".join(sections.values())


def _ask_as_agent(event: Event, result: Result, arguments: Arguments, source: str) -> None:
    if (waiting := watch.pending_hop(event)) and waiting.hop["by"] == "user":
        raise Problem("The user's own clear is already waiting for this turn to end.")
    hop: Record = {"by": "agent", "source": source, "prompt": arguments.text}
    if not store.current(event):  # in a run, the user's settings stand
        request = event.request or transcripts.first_request(event.host, event.transcript)
        if run := arming.prepare(event, result, arguments, source, request):
            hop.update(run=run, notes=list(result.notices))
    hops.stage(event, REQUESTED, arguments.text, hop)
    result.notices.append(model_text.PENDING)


def _withdraw(event: Event, result: Result) -> None:
    if (waiting := watch.pending_hop(event)) and waiting.hop["by"] != "user":
        waiting.retire("cancelled")
    result.notices.append(model_text.NOT_PENDING)
