"""What findings.md and progress.md say, without the template that they were started from."""

from __future__ import annotations

import os
import re

from ... import Problem
from ...system.markdown import split_frontmatter
from ...system.text import decode
from .fields import is_unfilled
from .markdown import plain, whole_lines
from .tables import cells, is_rule
from .vocabulary import STATUS_NAMES

END_BYTES = 32 * 1024  # Read from each end of a file.

_COMMENT = re.compile(r"(?s)<!--(?:(?!<!--).)*?-->")
_BULLET = re.compile(r"[-*+•]\s+")
_HOLLOW = re.compile(
    rf"""
      [\W\d_]* | \#+(?:\s.*)? | ```.*
    | \*[^*\s][^*]*\*                             # a hint in italics
    | [^:：]*[:：][*\s]*                          # a label with nothing after it
    | \|[^|]*[?？؟]\s*\|.*                        # a row of a self-check
    | \W*(?:{"|".join(STATUS_NAMES)}|started)\W*[:：].{{0,25}}  # the plan has the status
    """,
    re.VERBOSE | re.IGNORECASE,
)
_POINTER = re.compile(r"\S*[/.]\w\S*(?:\s+\(.*\))?|(?:\S+\s+){0,5}\S*://\S+")
_DATE = r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?:[^\d\n]{1,3}(\d\d?):(\d\d))?"
_SESSION = r"(?:session|sesión|sitzung|会话|會話) #?(\d{1,3})\b"
# What starts an entry of a log. The first that a file has decides.
_STAMPS = (rf"\n#.{{0,80}}?{_DATE}", rf"(?i)\n#.{{0,80}}?{_SESSION}", rf"\n(?! )[-*+|\[ ]{{0,6}}{_DATE}")


def read(path: str) -> list[str]:
    """The newest lines, those that matter most last.

    Templates end in tables and lists of links, so sentences count as later than those, wherever they stand.
    """
    text = _oldest_first("\n" + _COMMENT.sub("", plain(_ends(path))))
    if len(text) > END_BYTES:
        text = text[-END_BYTES:].partition("\n")[2]
    lines = [" ".join(line[:500].split()) for line in whole_lines(text)]
    sentences, asides = [], []
    for line, following in zip(lines, [*lines[1:], ""]):
        if bullet := _BULLET.match(line):
            line = line[bullet.end() :]
        if _HOLLOW.fullmatch(line) or is_rule(following):
            continue
        is_row = line.startswith("|")
        if is_row:
            line = " — ".join(filter(None, cells(line)))
        if is_unfilled(line):
            continue
        if is_row or _POINTER.fullmatch(line):
            asides.append(line)
        else:
            sentences.append(line)
    return asides + sentences


def _oldest_first(text: str) -> str:
    """If the stamps of the entries mostly run backwards, put the entries in order."""
    for pattern in _STAMPS:
        found = list(re.finditer(pattern, text))
        if len(found) > 1:
            break
    stamps = [tuple(map(int, each.groups("0"))) for each in found]
    steps = list(zip(stamps, stamps[1:]))
    if sum(after < before for before, after in steps) <= sum(after > before for before, after in steps):
        return text
    starts = [each.start() for each in found]
    entries = [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)])]
    in_order = sorted(range(len(entries)), key=lambda index: (stamps[index], -index))
    return text[: starts[0]] + "".join(entries[index] for index in in_order)


def _ends(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            data = file.read(2 * END_BYTES)
            if file.read(1):  # A cut may fall inside a line, or a character.
                file.seek(-END_BYTES, os.SEEK_END)
                data = data[:END_BYTES].rpartition(b"\n")[0] + b"\n\n" + file.read().partition(b"\n")[2]
            return split_frontmatter(decode(data, path))[1]
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from error
