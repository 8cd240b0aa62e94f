"""The opening that numbers a title, such as "Phase II", "第二阶段" or "2."."""

from __future__ import annotations

import re
from typing import NamedTuple

from .vocabulary import KINDS, NUMERALS, Kind

_LABEL = re.compile(
    r"\W*(?:(\d+(?:\.\d+)*)\W+)?"  # an ordinal
    r"(?:(?:[第제] *|(?=\d+단계))(\w{1,3}?) *(阶段|階段|步|단계)"  # then a number before its word,
    r"|(阶段|階段|步骤|步驟|[^\W\d]+(?![^\W\d]))[\s#_-]*"  # or a word
    r"([a-z]?\d+(?:[.-]\d+)*(?:[a-z]\b)?|[^\W\d]+)"  # before its number,
    r"(?:( *(?:[-–~～〜]|\.\.|to|through) *)(\d\d?)\b)?)?"  # which may start a range
)
_TELLING_WORDS = [word for word, kind in KINDS.items() if kind not in (Kind.TASK, Kind.INITIAL)]


class Label(NamedTuple):
    kind: Kind | None  # A bare number has none.
    number: str  # "2" for "02", "II" and "two"; "1~4" for a range; otherwise as written, such as "2b".
    end: int


_NO_LABEL = Label(None, "", 0)


def label_of(text: str) -> Label:
    match = _LABEL.match(text[:60].lower())
    assert match  # Every part of the pattern is optional.
    ordinal, cjk_number, cjk_word, word, number, joiner, last = match.groups()
    kind = KINDS.get(word or cjk_word)
    if not kind and word and word[-1] in "sn" and (joiner or "-" in number):  # "Phases 1-4"
        number = f"{number}~{last}" if joiner else number.replace("-", "~")
        if kind := KINDS.get(word[:-1]):
            return Label(kind, number, match.end())
    if kind and joiner and joiner not in (" - ", " – "):  # "Phase 1 - 5 screens" has a name, and no range.
        return Label(kind, f"{number}~{last}", match.end())
    number = number or cjk_number
    end = match.start(6) if joiner else match.end()
    if kind and number.isdecimal():
        return Label(kind, str(int(number)), end)
    if kind and _is_number(number, kind):
        return Label(kind, NUMERALS.get(number, number), end)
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


def is_subtask(text: str, parent_number: str) -> bool:
    """True of "2.1 Dig" below task 2, whether or not it is indented."""
    number, _, rest = text.lstrip("* ").partition(".")
    return number == parent_number and rest[:1].isdecimal()


def without_label(title: str) -> str:
    return title[label_of(title).end :]


def may_hold_label(text: str) -> bool:
    """A quick test that spares most text from being read line by line."""
    text = text.lower()
    return any(word in text for word in _TELLING_WORDS)
