"""A run's settings, from a document's frontmatter."""

from __future__ import annotations

from .. import Problem
from ..text import one_line
from .arguments import amount

KEYS = ("clearthen.context_limit", "clearthen.turn_budget", "clearthen.max_hops", "hop")
MAX_LENGTH = 20_000


def read(frontmatter: str, path: str, arming: bool) -> dict[str, str]:
    """The known keys and their checked values. `hop` alone matters only to a run that something else arms."""
    names = {line.partition(":")[0].strip("\"' ").lower().partition(".")[0] for line in frontmatter.split("\n")}
    if "clearthen" not in names and not (arming and "hop" in names):
        return {}
    found: dict[str, object] = {}
    for name, value in _parse(frontmatter, path).items():
        if str(name).lower() == "clearthen" and isinstance(value, dict):
            found.update({f"clearthen.{key}".lower(): each for key, each in value.items()})
        elif str(name).lower().partition(".")[0] in ("clearthen", "hop"):
            found[str(name).lower()] = value
    return {key: _checked(key, value, path) for key, value in found.items()}


def _parse(frontmatter: str, path: str) -> dict[object, object]:
    from .. import libraries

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
    if key == "clearthen.context_limit":
        right, wanted = bool(amount(text)), "a number of tokens, such as 150000, 150k or 60%"
    else:
        least = 0 if key == "hop" else 1
        right, wanted = text.isdecimal() and len(text) < 10 and int(text) >= least, f"a whole number, {least} or more"
    if not right:
        raise Problem(f'{path}: {key} must be {wanted}, not "{one_line(text, 40)}".')
    return text
