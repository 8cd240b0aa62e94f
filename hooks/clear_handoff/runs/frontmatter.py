"""What a document's frontmatter says about a run."""

from __future__ import annotations

from typing import NamedTuple

from .. import Problem
from ..plugin import libraries
from ..system.text import one_line
from .arguments import amount

LIMIT, TURN_BUDGET, MAX_HOPS, HOP = KEYS = (
    "clearthen.context_limit",
    "clearthen.turn_budget",
    "clearthen.max_hops",
    "hop",
)
MAX_LENGTH = 20_000


class Stated(NamedTuple):
    context_limit: str = ""  # as typed
    turn_budget: int | None = None
    max_hops: int | None = None
    hop: int | None = None


def read(frontmatter: str, path: str, arming: bool) -> Stated:
    """`hop` alone matters only to a run that something else is `arming`."""
    sections = {_section(line.partition(":")[0].strip("\"' ")) for line in frontmatter.split("\n")}
    if "clearthen" not in sections and not (arming and HOP in sections):
        return Stated()
    values = {key: _checked(key, value, path) for key, value in _ours(_parse(frontmatter, path)).items()}
    counts = {key: int(value) for key, value in values.items() if key != LIMIT}
    return Stated(values.get(LIMIT, ""), counts.get(TURN_BUDGET), counts.get(MAX_HOPS), counts.get(HOP))


def _section(key: str) -> str:
    return key.lower().partition(".")[0]


def _ours(settings: dict[object, object]) -> dict[str, object]:
    """Our keys, dotted and in lower case."""
    found: dict[str, object] = {}
    for name, value in settings.items():
        key = str(name).lower()
        if key == "clearthen" and isinstance(value, dict):
            found.update({f"clearthen.{inner}".lower(): each for inner, each in value.items()})
        elif _section(key) in ("clearthen", HOP):
            found[key] = value
    return found


def _parse(frontmatter: str, path: str) -> dict[object, object]:
    if len(frontmatter) > MAX_LENGTH:
        raise Problem(f"The frontmatter of {path} is over the limit of {MAX_LENGTH:,} characters.")
    handler, yaml = libraries.need("frontmatter").YAMLHandler(), libraries.need("yaml")
    try:
        # The base loader leaves values as typed and merges no aliases, which could grow without bound.
        values = handler.load(frontmatter.expandtabs(2), Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise Problem(f"The frontmatter of {path} is not valid YAML: {one_line(str(error), 200)}") from None
    return values if isinstance(values, dict) else {}


def _checked(key: str, value: object, path: str) -> str:
    if key not in KEYS:
        raise Problem(f"{path}: {one_line(key, 60)} is not a setting. The settings are {', '.join(KEYS)}.")
    text = value.strip() if isinstance(value, str) else ""
    if key == LIMIT:
        wanted, is_right = "a number of tokens, such as 150000, 150k or 60%", bool(amount(text))
    else:
        least = 0 if key == HOP else 1
        wanted, is_right = (
            f"a whole number, {least} or more",
            text.isdecimal() and len(text) < 10 and int(text) >= least,
        )
    if not is_right:
        raise Problem(f'{path}: {key} must be {wanted}, not "{one_line(text, 40)}".')
    return text
