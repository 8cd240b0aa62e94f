"""Reads a status from a few words. The less sure it is that they are meant as one, the stricter the reading."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from .vocabulary import (
    BOXES,
    COMPLETE,
    IN_PROGRESS,
    LIGHTS,
    PENDING,
    REMARK_OPENERS,
    SET_ASIDE,
    SIGNS,
    STATUSES,
    UNTICKED,
    Status,
    is_cjk,
)

BREAK = re.compile(r" --? | _|[^\w\s./'&+-]")  # What ends a phrase: a dash, most punctuation, or a sign.
_WORD = re.compile(r"[\w/'%]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("_", " "))


@lru_cache(maxsize=256)
def of_value(value: str) -> Status | None:
    """The status in a status line or cell. Its first words decide, then its box or sign."""
    value = value[:200]
    value = value.rpartition("~~")[2].strip("*_` \t") or value  # What is struck out is no longer so.
    if changed_to := _second_of_two(value, " → ") or _second_of_two(value, " -> "):
        return changed_to
    if _second_of_two(value, " / ") or _second_of_two(value, " | "):  # A template's list of choices.
        return None
    box = BOXES.get(value[1 : value.find("]")].strip()) if value.startswith("[") else None
    words = words_of(value.partition("]")[2] if box else value)
    return _of_first_words(words) or box or _of_sign(value)


def _second_of_two(value: str, separator: str) -> Status | None:
    first, found, second = value.partition(separator)
    return of_value(second) if found and of_value(first) else None


def _of_first_words(words: list[str]) -> Status | None:
    if words[:1] in (["all"], ["fully"]):
        words = words[1:]
    if not words:
        return None
    first = words[0]
    openings = [" ".join(words[:2]), first]
    if is_cjk(first):  # It has no spaces to end a word.
        openings += first[:4], first[:3], first[:2]
    for opening in openings:
        if opening in STATUSES:
            return STATUSES[opening]
    return _of_fraction(first)


def _of_fraction(word: str) -> Status | None:
    done, _, total = word.replace("%", "/100").partition("/")
    if not (done.isdecimal() and total.isdecimal()):
        return None
    if done == total:
        return COMPLETE
    return IN_PROGRESS if int(done) else PENDING


def _of_sign(value: str) -> Status | None:
    first, last = value[:1], value.rstrip("\ufe0f")[-1:]
    return SIGNS.get(first) or LIGHTS.get(first) or SIGNS.get(last)


@lru_cache(maxsize=256)
def with_remark(text: str) -> Status | None:
    """The status in "done", "done on Monday" or "done, at last", but not in "done button"."""
    phrase = BREAK.split(text.lstrip("*_` "), maxsplit=1)[0]
    return _of_phrase(words_of(phrase), REMARK_OPENERS)


@lru_cache(maxsize=256)
def exactly(text: str) -> Status | None:
    """The status if the text says only that, and perhaps a date."""
    return _of_phrase(words_of(text), ())


def of_whole_line(line: str) -> Status | None:
    """The status if the line holds nothing else, as in "✅ Done"."""
    return exactly(line) if len(line) < 40 else None


def _of_phrase(words: list[str], may_follow: tuple[str, ...]) -> Status | None:
    length = 2 if " ".join(words[:2]) in STATUSES else 1
    status = STATUSES.get(" ".join(words[:length]))
    if len(words) <= length:
        return status
    following = words[length]
    is_date = len(following) >= 4 and following[:4].isdecimal()
    return status if is_date or following in may_follow else None


def overall(parts: Iterable[Status | None]) -> Status | None:
    """The status that the parts share. If they differ, the whole is in progress. What is set aside has no say."""
    shared = aside = None
    for part in filter(None, parts):
        status = PENDING if part is UNTICKED else part
        if status is SET_ASIDE:
            aside = status
        elif shared and status is not shared:
            return IN_PROGRESS
        else:
            shared = status
    return shared or aside
