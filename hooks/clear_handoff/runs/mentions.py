"""The files that a prompt names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from .. import Problem, model_text
from ..events import Session
from ..system import files, guard
from ..system.text import MAX_BYTES, read_text

LONGEST_PATH = 1000
MENTION = r'(?<![\w\\])@(?="([^"\n]{1,1000})"|(\S{1,1000}))'


class Mention(NamedTuple):
    at: int  # the index of its `@`
    paths: list[str]  # that it may stand for


def places(session: Session, name: str) -> list[str]:
    """The paths that `name` may stand for, the likeliest first."""
    if "\0" in name:
        return []
    folders = map(os.path.realpath, filter(None, (session.cwd, session.project)))
    spellings = [os.path.expanduser(each) for each in (name, name.replace("\\ ", " "))]
    return [os.path.normpath(os.path.join(folder, each)) for folder in folders for each in spellings]


def first_file(paths: list[str]) -> str:
    return next(filter(os.path.isfile, paths), "")


def near_miss(session: Session, name: str) -> str:
    """The file in the project that `name`, which names none, is a slip of the finger for."""
    if len(name) > LONGEST_PATH:
        return ""
    folder, meant = session.cwd or session.project, []
    for part in re.split(r"[\\/]", name):
        if not files.inside(folder, session.project) or not os.path.isdir(folder):
            return ""
        meant.append(part if os.path.lexists(os.path.join(folder, part)) else _nearest(part, files.names(folder)))
        folder = os.path.join(folder, meant[-1])
    return "/".join(meant) if all(meant) and os.path.isfile(folder) else ""


def _nearest(part: str, names: list[str]) -> str:
    import difflib

    stem, extension = os.path.splitext(part.lower())
    alike = [name for name in names if name.lower().endswith(extension) and name.count(" ") == part.count(" ")]
    by_stem = {name.lower().removesuffix(extension): name for name in alike}
    return next((by_stem[each] for each in difflib.get_close_matches(stem, by_stem, 1, 0.8)), "")


def _mentions(session: Session, words: str) -> Iterator[Mention]:
    for match in re.finditer(MENTION, words):
        name = (match[1] or match[2]).partition("#")[0]
        without_punctuation = re.sub(r"\W{1,20}$", "", name)
        yield Mention(match.start(), places(session, name) + places(session, without_punctuation))


def attached(session: Session, words: str, are_typed: bool) -> str:
    """The files behind `@file` mentions. Hosts attach those only for a prompt that is typed.

    Words from a file may be a stranger's or the agent's, so what they mention is only named.
    """
    paths = list(filter(None, dict.fromkeys(first_file(each.paths) for each in _mentions(session, words))))
    sections, room = [], MAX_BYTES
    for path in paths:
        content = _content(session, path, room) if are_typed else None
        if content is None:
            sections.append(f"\n\n{model_text.MENTIONED_PATH.format(path=path)}\n")
        else:
            sections.append(f"\n\n{model_text.MENTIONED_FILE.format(path=path)}\n{content}")
            room -= len(content)
    return "".join(sections)


def _content(session: Session, path: str, room: int) -> str | None:
    try:
        return read_text(guard.resolved(session.project, path)) if os.path.getsize(path) <= room else None
    except Problem:
        return None


def confined(session: Session, words: str) -> str:
    """`words` with each mention that leads out of the project escaped: a headless host would attach it unasked."""
    for at, paths in reversed(list(_mentions(session, words))):
        if not all(files.inside(path, session.project) for path in paths if os.path.exists(path)):
            words = f"{words[:at]}\\{words[at:]}"
    return words
