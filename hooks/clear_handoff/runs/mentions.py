"""The files that a prompt names."""

from __future__ import annotations

import os

from .. import Problem, files, model_text
from ..text import MAX_BYTES, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event

MENTION = r'(?<![\w\\])@(?="([^"\n]{1,1000})"|(\S{1,1000}))'


def places(event: Event, name: str) -> list[str]:
    """The real paths that `name` may stand for, the likeliest first."""
    folders = [] if "\0" in name else filter(None, (event.cwd, event.project))
    spellings = [os.path.expanduser(each) for each in (name, name.replace("\\ ", " ")) if folders]
    return [os.path.realpath(os.path.join(folder, each)) for folder in folders for each in spellings]


def file_named(event: Event, name: str) -> str:
    return next(filter(os.path.isfile, places(event, name)), "")


def _mentions(words: str) -> list[tuple[int, list[str]]]:
    """Where each `@` is, and the names that it may stand for."""
    if "@" not in words:
        return []
    import re

    found = []
    for match in re.finditer(MENTION, words):
        name = (match[1] or match[2]).partition("#")[0]
        found.append((match.start(), [name, re.sub(r"\W{1,20}$", "", name)]))
    return found


def attached(event: Event, words: str, only_in_project: bool) -> str:
    """The files behind `@file` mentions. Hosts attach those only for a prompt that is typed."""
    sections, room = {}, MAX_BYTES
    for _, names in _mentions(words):
        path = next(filter(None, (file_named(event, name) for name in names)), "")
        if path and path not in sections and (files.inside(path, event.project) or not only_in_project):
            try:
                content = read_text(path) if os.path.getsize(path) <= room else None
            except Problem:
                content = None
            room -= len(content or "")
            heading = model_text.MENTIONED_PATH if content is None else model_text.MENTIONED_FILE
            sections[path] = f"\n\n{heading.format(path=path)}\n{content or ''}"
    return "".join(sections.values())


def confined(event: Event, words: str) -> str:
    """`words` with each mention that leads out of the project escaped: a headless host would attach it unasked."""
    for at, names in reversed(_mentions(words)):
        paths = (path for name in names for path in places(event, name) if os.path.exists(path))
        if not all(files.inside(path, event.project) for path in paths):
            words = f"{words[:at]}\\{words[at:]}"
    return words
