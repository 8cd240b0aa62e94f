"""What findings.md and progress.md say, without the template that they were started from."""

from __future__ import annotations

import os
import re

from ... import Problem
from ...system.markdown import split_frontmatter
from ...system.text import decode
from .markdown import plain
from .tables import cells, is_rule
from .vocabulary import STATUS_NAMES

TAIL_BYTES = 32 * 1024

_COMMENT = re.compile(r"(?s)<!--(?:(?!<!--).)*?-->")
_BULLET = re.compile(r"[-*+•]\s+")
_HOLLOW = re.compile(
    rf"""
      [\W\d_]* | \#+(?:\s.*)? | ```.*
    | \*[^*\s][^*]*\*                             # a hint in italics
    | [^:：]*[:：][*\s]*(?:\[[^\]]*\])?            # a label with nothing after it, or a placeholder
    | \[[^\]]{{4,}}\]
    | \|[^|]*[?？؟]\s*\|.*                        # a row of a self-check
    | \W*(?:{"|".join(STATUS_NAMES)}|started)\W*[:：].{{0,25}}  # the plan has the status
    """,
    re.VERBOSE | re.IGNORECASE,
)
_POINTER = re.compile(r"\S*[/.]\w\S*(?:\s+\(.*\))?|(?:\S+\s+){0,5}\S*://\S+")


def read(path: str) -> list[str]:
    """The lines at the file's end, those that matter most last.

    Templates end in tables and lists of links, so sentences count as later than those, wherever they stand.
    """
    text = _COMMENT.sub("", plain(_tail(path)))
    lines = [" ".join(line[:500].split()) for line in text.split("\n")]
    sentences, asides = [], []
    for line, following in zip(lines, [*lines[1:], ""]):
        if bullet := _BULLET.match(line):
            line = line[bullet.end() :]
        if _HOLLOW.fullmatch(line) or is_rule(following):
            continue
        if line.startswith("|"):
            asides.append(" — ".join(filter(None, cells(line))))
        elif _POINTER.fullmatch(line):
            asides.append(line)
        else:
            sentences.append(line)
    return asides + sentences


def _tail(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            start = os.path.getsize(path) - TAIL_BYTES
            if start > 0:
                file.seek(start)
                file.readline()  # The cut may fall inside a line, or a character.
            return split_frontmatter(decode(file.read(), path))[1]
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from error
