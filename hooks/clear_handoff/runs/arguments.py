"""`[--new] [tokens] <prompt | path.md>`"""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import Problem
from ..system.text import first_word

GRAMMAR = "[--new] [tokens] <prompt | path.md>"
SMALLEST_BOUNDARY = 10_000  # below this, a leading number is more likely "404 page is broken"
MOST_DIGITS = 15
_UNITS = {"": 1, "k": 1_000, "m": 1_000_000, "%": 1}
_AMOUNT = re.compile(r"(?P<whole>\d+(?:[,_]\d{3})*)(?:(?P<fraction>\.\d+)?(?P<unit>[kKmM%]))?")


class Arguments(NamedTuple):
    text: str
    new: bool = False
    boundary: str = ""  # as typed
    note: str = ""  # says so when a leading number was read as text
    is_quoted: bool = False  # it follows `--`


def amount(word: str) -> float | None:
    """The number of tokens, or the percentage, that `word` spells."""
    match = _AMOUNT.fullmatch(word)
    if not match:
        return None
    digits, unit = re.sub("[,_]", "", match["whole"]), match["unit"] or ""
    if len(digits) > MOST_DIGITS:
        return None
    return float(digits + (match["fraction"] or "")) * _UNITS[unit.lower()]


def parse(line: str) -> Arguments:
    arguments = Arguments(line.strip())
    while True:
        word, rest = first_word(arguments.text)
        if word.lower() == "--new" and not arguments.new:
            arguments = arguments._replace(text=rest, new=True)
        elif not arguments.boundary and _is_boundary(word):
            arguments = arguments._replace(text=rest, boundary=word)
        elif word == "--":
            return arguments._replace(text=rest, is_quoted=True)
        elif not arguments.boundary and amount(word) is not None:
            note = f"{word} is under {SMALLEST_BOUNDARY:,}, so it was read as part of the prompt, not a boundary."
            return arguments._replace(note=note)
        else:
            return arguments


def _is_boundary(word: str) -> bool:
    value = amount(word)
    if value is not None:
        return word.endswith("%") or value >= SMALLEST_BOUNDARY
    if word.count(".") in (1, 2) and (amount(word.replace(".", ",")) or 0) >= SMALLEST_BOUNDARY:
        plain = word.replace(".", "")
        raise Problem(f"{word} could be a boundary or not. Write {plain}, or put `--` before the prompt.")
    return False


def shows_image(text: str) -> bool:
    return re.search(r"\[Image #\d+(?:\]|$)", text) is not None
