"""Takes apart a line that may name a phase or a task."""

from __future__ import annotations

import re
from typing import NamedTuple

from . import marks, statuses
from .labels import label_of, without_label
from .marks import SEPARATORS, Marked
from .vocabulary import COMPLETE, STATUSES, UNTICKED, Kind, Status

_BOLD_OPENING = re.compile(r"(\[ \] +)?\*\*([\w -]{2,16})\*\* +(?=\w)")
_BEFORE_NAME = SEPARATORS + ") \t"


class Parsed(NamedTuple):
    title: str
    mark: Status | None
    kind: Kind | None
    number: str
    name: str


def parse(line: str) -> Parsed:
    """Each step is behind a quick test, since a plan may have thousands of titles, most with no mark."""
    in_front = struck = after_label = at_end = None
    title = line.strip()
    if "**" in title:
        title = _without_bold(title)
    if not title[:1].isalnum():
        title, in_front = marks.leading(title)
    if "~~" in title:
        title, struck = _without_strike(title)

    kind, number, label_end = label_of(title)
    if not label_end and (prefixed := marks.prefixed(title)):
        title, in_front = prefixed
        kind, number, label_end = label_of(title)

    name = title[label_end:].lstrip(_BEFORE_NAME)
    if _may_hold_mark(name):
        if not name[:1].isalnum():
            title, after_label = _without_mark_after_label(title, label_end, name)
        title, at_end = marks.trailing(title, label_end)
        name = title[label_end:].lstrip(_BEFORE_NAME)

    elsewhere = at_end or after_label or struck
    if elsewhere and in_front in (None, UNTICKED):
        return Parsed(title, elsewhere, kind, number, name)
    return Parsed(title, in_front, kind, number, name)


def _without_bold(title: str) -> str:
    bold = _BOLD_OPENING.match(title)
    if bold and _is_bold_mark(bold[2], title[bold.end() :]):
        title = f"[{bold[2]}] {title[bold.end() :]}"
    return title.replace("**", "").strip()


def _is_bold_mark(word: str, rest: str) -> bool:
    """True of "**complete** Map", but not where it is the name's first word, as in "**Complete** API docs"."""
    if not statuses.exactly(word):
        return False
    if label_of(rest).kind:
        return True
    return word != "Complete" and not rest[0].islower()


def _without_strike(title: str) -> Marked:
    """A name that is struck out is complete, unless only some of its words are."""
    before, _, rest = title.partition("~~")
    struck, _, after = rest.partition("~~")
    if without_label(before).strip(SEPARATORS + " ") or after.strip()[:1].islower():
        return Marked(title, None)
    return Marked(before + struck + after, COMPLETE)


def _may_hold_mark(name: str) -> bool:
    only_words = name.replace(" ", "").isalnum()
    return not only_words or name[-2:].isupper() or name.lower() in STATUSES


def _without_mark_after_label(title: str, label_end: int, name: str) -> Marked:
    """As in "Phase 1 (done): Map" and "Phase 1: ✅ Map"."""
    rest, status = marks.leading(name)
    if not status or not rest:
        return Marked(title, status)
    if name.startswith("`"):  # "`pending` orders" is a name.
        return Marked(title, None)
    if statuses.with_remark(rest):  # "✅ done" is all one mark, which comes off the end.
        return Marked(title, status)
    label = title[:label_end] if rest[0] in ":：" else title.removesuffix(name)
    return Marked(label + rest, status)
