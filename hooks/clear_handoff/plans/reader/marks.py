"""Takes a mark off a line: a box, a sign, or a status word that is set apart from the rest."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from . import statuses
from .vocabulary import BOXES, SIGNS, STATUS_NAMES, UNTICKED, Status

SEPARATORS = ":：—–-.、|→←"

_BRACKETED = re.compile(r"[(\[（【](.{0,60}?)[)\]）】](?!\()")
_PREFIX = re.compile(r"([\w ]{2,12})(?::|：| - | — ) *(?=\S)")


class Marked(NamedTuple):
    """A text without its mark, and what the mark said, if there was one."""

    text: str
    status: Status | None


def leading(text: str) -> Marked:
    """Take up to three marks off the front: "[x]", "[done]", "✅". The first that is not an empty box decides."""
    status = None
    for _ in range(3):
        opening = _opening(text)
        found = _of_opening(opening)
        if not found:
            break
        text = text[len(opening) :].lstrip("\ufe0f \t")
        if status in (None, UNTICKED):
            status = found
        if text[:1].isalnum():
            break
    return Marked(text, status)


def _opening(text: str) -> str:
    """The sign, the code span or the brackets that the text starts with, if any."""
    if text[:1] in SIGNS:
        return text[0]
    if text[:1] == "`":
        return text[: text.find("`", 1, 20) + 1]
    brackets = _BRACKETED.match(text)
    return brackets[0] if brackets else ""


@lru_cache(maxsize=256)
def _of_opening(opening: str) -> Status | None:
    if opening in SIGNS:
        return SIGNS[opening]
    if opening.startswith("`"):
        return statuses.exactly(opening)
    return _in_brackets(opening) if opening else None


@lru_cache(maxsize=256)
def _in_brackets(brackets: str) -> Status | None:
    inside = brackets[1:-1]
    if brackets[0] == "[" and inside.strip() in BOXES:
        return BOXES[inside.strip()]
    key, _, value = inside.replace("：", ":").partition(":")
    if key.lower() in STATUS_NAMES:
        return statuses.of_value(value)
    if inside[:1] in SIGNS:
        return statuses.of_value(inside)
    return statuses.with_remark(inside)


def prefixed(text: str) -> Marked | None:
    """Take a word off the front, as in "DONE: Map"."""
    prefix = _PREFIX.match(text)
    if prefix and (status := statuses.exactly(prefix[1])):
        return Marked(text[prefix.end() :], status)
    return None


def trailing(text: str, label_end: int) -> Marked:
    """Take the marks off the end: "(done)", "— in progress", "✅ 2027-01-02", "COMPLETE"."""
    for phrase_break in statuses.BREAK.finditer(text, max(label_end, len(text) - 300)):
        if status := _mark_at(phrase_break, text, label_end):
            kept = text[: phrase_break.start()].removesuffix("Status")
            return Marked(kept.rstrip(SEPARATORS + "([*_` "), status)
    if text[-2:].isupper() and not text[label_end:].isupper():
        return _in_capitals(text)
    return Marked(text, None)


def _mark_at(phrase_break: re.Match[str], text: str, label_end: int) -> Status | None:
    opener, rest = phrase_break[0].strip(), text[phrase_break.end() :]
    if opener in SIGNS:
        return statuses.with_remark(rest.lstrip("\ufe0f ([（")) or SIGNS[opener]
    if opener in "([（【":
        return _in_last_brackets(text, phrase_break.start())
    if opener in ',，、"“':  # "Slow, skipped and failed tests"
        return None
    if opener == "`":
        in_mid_sentence = rest.partition("`")[2].strip()[:1].isalpha()  # "Show `done` orders"
        return None if in_mid_sentence else statuses.with_remark(rest)
    follows_name = text[label_end : phrase_break.start()].strip(SEPARATORS + " ")
    if follows_name and opener not in ":：":
        return statuses.with_remark(rest)
    return statuses.exactly(rest)  # The rest may be the name itself.


def _in_last_brackets(text: str, start: int) -> Status | None:
    brackets = _BRACKETED.match(text, start)
    if not brackets:
        return None
    in_mid_sentence = text[brackets.end() :].lstrip("*_` ")[:1].isalpha()
    return None if in_mid_sentence else _in_brackets(brackets[0])


def _in_capitals(text: str) -> Marked:
    for length in (2, 1):
        kept, *last_words = text.rsplit(maxsplit=length)
        phrase = " ".join(last_words)
        if phrase.isupper() and (status := statuses.exactly(phrase)):
            return Marked(kept, status)
    return Marked(text, None)
