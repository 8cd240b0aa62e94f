"""The rolling document, and its archived versions."""

from __future__ import annotations

import os
from typing import NamedTuple

from .. import Problem
from ..system import files, git, guard
from ..system.markdown import split_frontmatter
from ..system.text import MAX_BYTES, checksum, read_text

ARCHIVE_PATTERN = f"-{'[0-9]' * 8}-{'[0-9]' * 6}*"


class Look(NamedTuple):
    checksum: str = ""  # of the words in it; "" if there are none
    written: float = 0.0


def default(project: str) -> str:
    return os.path.join(project, "docs", "clearthen-handoff.md")


def is_there(path: str) -> bool:
    return os.path.isfile(path) and guard.is_direct(path)


def look(path: str) -> Look:
    if not is_there(path):
        return Look()
    with open(path, "rb") as file:
        words = file.read(MAX_BYTES).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return Look(checksum_of(split_frontmatter(words)[1]), files.modified(path))


def checksum_of(words: str) -> str:
    return checksum(words.strip()) if words.strip() else ""


def body(path: str) -> str:
    """What a hop sends."""
    text = split_frontmatter(read_text(guard.checked(path)))[1]
    if not text.strip():
        raise Problem(f"{path} has no text to send.")
    return text


def hide(path: str, project: str) -> None:
    """Keep the archives out of `git status`, and the document too unless it is the user's own."""
    folder, name = os.path.split(path)
    stem, extension = os.path.splitext(name)
    patterns = [git.literal(stem) + ARCHIVE_PATTERN + extension]
    if path == default(project):
        patterns.append(name)
    git.ignore(folder, *patterns)


def archive(path: str, project: str) -> str:
    """Keep the present version beside it under a timestamp, unless it is the newest there. Returns that path."""
    content = files.read(path) if is_there(path) else b""
    if not content:
        return ""
    hide(path, project)
    newest = _newest_archived(path)
    if is_there(newest) and files.read(newest) == content:
        return newest
    names = (_archived_as(path, stamp) for stamp in files.stamps())
    return next(name for name in names if files.create(name, content))


def _archived_as(path: str, stamp: str) -> str:
    stem, extension = os.path.splitext(path)
    return f"{stem}-{stamp}{extension}"


def _newest_archived(path: str) -> str:
    folder, name = os.path.split(path)
    stem, extension = os.path.splitext(name)
    siblings = [each for each in files.names(folder) if each.startswith(f"{stem}-")]
    stamps = [each.removeprefix(f"{stem}-").removesuffix(extension) for each in siblings]
    newest = max(filter(_is_stamp, stamps), key=files.stamp_order, default="")
    return _archived_as(path, newest) if newest else ""


def _is_stamp(text: str) -> bool:
    """Not the 3 of a user's own `brief-3.md`."""
    return text.find("-") == 8 and text.replace("-", "").isdecimal()
