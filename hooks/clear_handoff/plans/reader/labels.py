"""The opening that numbers a title, such as "Phase II", "第二阶段" or "2."."""

from __future__ import annotations

import re
from typing import NamedTuple

from .vocabulary import KINDS, NUMERALS, Kind

_LABEL = re.compile(
    r"\W*(?:(\d+(?:\.\d+)*)\W+)?"  # an ordinal
    r"(?:第 *(\w{1,3}?) *(阶段|階段|步)"  # then a number before its word,
    r"|(阶段|階段|步骤|步驟|[^\W\d]+(?![^\W\d]))[\s#_-]*"  # or a word
    r"([a-z]?\d+(?:[.-]\d+)*(?:[a-z]\b)?|[^\W\d]+))?"  # before its number
)
_TELLING_WORDS = [word for word, kind in KINDS.items() if kind not in (Kind.TASK, Kind.INITIAL)]


class Label(NamedTuple):
    kind: Kind | None  # A bare number has none.
    number: str  # "2" for "02", "II" and "two"; otherwise as written, such as "2b".
    end: int


_NO_LABEL = Label(None, "", 0)


def label_of(text: str) -> Label:
    match = _LABEL.match(text[:60].lower())
    assert match  # Every part of the pattern is optional.
    ordinal, chinese_number, chinese_word, word, number = match.groups()
    kind = KINDS.get(word or chinese_word)
    number = number or chinese_number
    if kind and number.isdecimal():
        return Label(kind, str(int(number)), match.end())
    if kind and _is_number(number, kind):
        return Label(kind, NUMERALS.get(number, number), match.end())
    if ordinal and len(ordinal.partition(".")[0]) < 4:  # Not a year.
        return Label(None, ordinal.lstrip("0") or "0", match.end(1))
    return _NO_LABEL


def _is_number(word: str, kind: Kind) -> bool:
    """True of what follows "Phase" in "Phase 2.5", "Phase two" and "Phase B", but not in "Phase out"."""
    if word[-1].isdecimal():
        return True
    if kind is Kind.INITIAL:
        return False
    is_letter = len(word) == 1 and word.isascii()
    return is_letter or word in NUMERALS or word[0] in "0123456789零二三"


def without_label(title: str) -> str:
    return title[label_of(title).end :]


def may_hold_label(text: str) -> bool:
    """A quick test that spares most text from being read line by line."""
    text = text.lower()
    return any(word in text for word in _TELLING_WORDS)
