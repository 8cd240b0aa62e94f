"""`[--new] [tokens] <prompt | path.md>`"""

from __future__ import annotations

from .. import Problem

GRAMMAR = "[--new] [tokens] <prompt | path.md>"
SMALLEST_BOUNDARY = 10_000  # below this, a leading number is more likely "404 page is broken"
_UNITS = {"k": 1_000, "m": 1_000_000, "%": 1}


class Arguments:
    new = False
    boundary = ""  # as typed
    text = ""
    note = ""  # says so when a leading number was read as text


def amount(word: str) -> float | None:
    """The number of tokens, or the percentage, that `word` spells."""
    unit = _UNITS.get(word[-1:].lower())
    whole, dot, fraction = (word[:-1] if unit else word).partition(".")
    first, *groups = whole.replace("_", ",").split(",")
    digits = "".join([first, *groups])
    if not (first and digits + fraction).isdecimal() or len(digits) > 15 or any(len(group) != 3 for group in groups):
        return None
    return None if dot and not (unit and fraction) else float(f"{digits}.{fraction}") * (unit or 1)


def _first_word(text: str) -> tuple[str, str]:
    word, *rest = text.split(None, 1) or [""]
    return word, "".join(rest)


def parse(line: str) -> Arguments:
    arguments, text = Arguments(), line.strip()
    while True:
        word, rest = _first_word(text)
        if word.lower() == "--new" and not arguments.new:
            arguments.new = True
        elif not arguments.boundary and _is_boundary(word):
            arguments.boundary = word
        else:
            break
        text = rest
    if word == "--":
        text = rest
    elif not arguments.boundary and amount(word) is not None:
        arguments.note = f"{word} is under {SMALLEST_BOUNDARY:,}, so it was read as part of the prompt, not a boundary."
    arguments.text = text
    return arguments


def _is_boundary(word: str) -> bool:
    value = amount(word)
    if value is None and word.count(".") in (1, 2) and (amount(word.replace(".", ",")) or 0) >= SMALLEST_BOUNDARY:
        raise Problem(
            f"{word} could be a boundary or not. Write {word.replace('.', '')}, or put `--` before the prompt."
        )
    return value is not None and (word.endswith("%") or value >= SMALLEST_BOUNDARY)


def shows_image(text: str) -> bool:
    return any(rest.partition("]")[0].isdecimal() for rest in text.split("[Image #")[1:])
