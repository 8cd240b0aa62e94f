"""The files that a prompt names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from .. import Problem, model_text
from ..events import Session
from ..system import files
from ..system.text import MAX_BYTES, read_text

MENTION = r'(?<![\w\\])@(?="([^"\n]{1,1000})"|(\S{1,1000}))'


class Mention(NamedTuple):
    at: int  # the index of its `@`
    paths: list[str]  # that it may stand for


def places(session: Session, name: str) -> list[str]:
    """The real paths that `name` may stand for, the likeliest first."""
    if "\0" in name:
        return []
    folders = filter(None, (session.cwd, session.project))
    spellings = [os.path.expanduser(each) for each in (name, name.replace("\\ ", " "))]
    return [os.path.realpath(os.path.join(folder, each)) for folder in folders for each in spellings]


def first_file(paths: list[str]) -> str:
    return next(filter(os.path.isfile, paths), "")


def _mentions(session: Session, words: str) -> Iterator[Mention]:
    for match in re.finditer(MENTION, words):
        name = (match[1] or match[2]).partition("#")[0]
        without_punctuation = re.sub(r"\W{1,20}$", "", name)
        yield Mention(match.start(), places(session, name) + places(session, without_punctuation))


def attached(session: Session, words: str, only_in_project: bool) -> str:
    """The files behind `@file` mentions. Hosts attach those only for a prompt that is typed."""
    paths = list(filter(None, dict.fromkeys(first_file(each.paths) for each in _mentions(session, words))))
    if only_in_project:
        paths = [path for path in paths if files.inside(path, session.project)]
    sections, room = [], MAX_BYTES
    for path in paths:
        content = _content(path, room)
        if content is None:
            sections.append(f"\n\n{model_text.MENTIONED_PATH.format(path=path)}\n")
        else:
            sections.append(f"\n\n{model_text.MENTIONED_FILE.format(path=path)}\n{content}")
            room -= len(content)
    return "".join(sections)


def _content(path: str, room: int) -> str | None:
    try:
        return read_text(path) if os.path.getsize(path) <= room else None
    except Problem:
        return None


def confined(session: Session, words: str) -> str:
    """`words` with each mention that leads out of the project escaped: a headless host would attach it unasked."""
    for at, paths in reversed(list(_mentions(session, words))):
        if not all(files.inside(path, session.project) for path in paths if os.path.exists(path)):
            words = f"{words[:at]}\\{words[at:]}"
    return words
