"""The rolling document, and its archived versions."""

from __future__ import annotations

import os

from .. import Problem, files, git, state
from ..text import MAX_BYTES, read_text, split_frontmatter

ARCHIVE_PATTERN = f"-{'[0-9]' * 8}-{'[0-9]' * 6}*"


def default(project: str) -> str:
    return os.path.join(os.path.realpath(os.path.join(project, "docs")), "clearthen-handoff.md")


def look(path: str) -> tuple[str, float]:
    """A checksum of the words in it, and when it was written. The checksum is "" if there are none."""
    if not os.path.isfile(path):
        return "", 0.0
    with open(path, "rb") as file:
        words = file.read(MAX_BYTES).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return checksum(split_frontmatter(words)[1]), files.modified(path)


def checksum(words: str) -> str:
    return state.checksum(words.strip().encode("utf-8", "replace")) if words.strip() else ""


def body(path: str) -> str:
    """What a hop sends. `path` was real when it was checked, and may not lead elsewhere now."""
    if os.path.realpath(path) != path:
        raise Problem(f"{path} is a link to another file, so it was not read.")
    text = split_frontmatter(read_text(path))[1]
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
    content = b"" if os.path.islink(path) else files.read(path)
    if not content:
        return ""
    hide(path, project)
    stem, extension = os.path.splitext(path)
    prefix = f"{os.path.basename(stem)}-"
    names = [name for name in files.names(os.path.dirname(path)) if name.startswith(prefix)]
    stamps = [name.removeprefix(prefix).removesuffix(extension) for name in names]
    newest = max(filter(_is_stamp, stamps), key=files.stamp_order, default="")
    if newest and files.read(f"{stem}-{newest}{extension}") == content:
        return f"{stem}-{newest}{extension}"
    return next(name for stamp in files.stamps() if files.create(name := f"{stem}-{stamp}{extension}", content))


def _is_stamp(text: str) -> bool:
    """Not the 3 of a user's own `brief-3.md`."""
    return text.find("-") == 8 and text.replace("-", "").isdecimal()
