"""The frontmatter and the title of a user's markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .text import one_line

TITLE_LENGTH = 80
LINES_SEARCHED = 200  # for a title
KNOWN_KEYS = ("title", "clearthen", "hop")


def split_frontmatter(text: str) -> tuple[str, str]:
    """The frontmatter and the body. Prose between two `---` rules is body."""
    first, _, rest = text.lstrip("\n").partition("\n")
    if first.rstrip() != "---":
        return "", text
    lines = rest.split("\n")
    end = next((index for index, line in enumerate(lines) if line.rstrip() in ("---", "...")), None)
    if end is None or not _are_settings(lines[:end]):
        return "", text
    return "\n".join(lines[:end]), "\n".join(lines[end + 1 :]).lstrip("\n")


def _are_settings(lines: list[str]) -> bool:
    keys: list[str] = []
    for line in lines:
        is_filler = not line.strip() or line.startswith("#")
        continues_a_value = bool(keys) and line.startswith((" ", "\t", "- "))
        if key := _key_of(line):
            keys.append(key)
        elif not (is_filler or continues_a_value):
            return False
    # "Goal: ship it" is a sentence as much as a setting, and dropping a sentence is the worse mistake.
    return any(not key[0].isupper() or key.lower() in KNOWN_KEYS for key in keys)


def _key_of(line: str) -> str:
    key, colon, value = line.partition(":")
    key = key.strip("\"' ")
    is_name = key.replace("-", "_").replace(".", "_").isidentifier()
    return key if is_name and colon and value[:1] in " \t" else ""


def title_of(text: str) -> str:
    """The first heading outside a code fence; failing that, the frontmatter's title or the first line."""
    frontmatter, body = split_frontmatter(text)
    stated = [line for line in frontmatter.split("\n") if line.lower().startswith("title:")]
    candidates = [line.partition(":")[2].strip("\"' ") for line in stated]
    for line in _outside_fences(body):
        if line.startswith("# "):
            return one_line(line[2:], TITLE_LENGTH)
        words = _without_outer_tags(line)
        if words.strip("-=*_# "):
            candidates.append(words.lstrip("# "))
    titles = (one_line(each, TITLE_LENGTH) for each in candidates)
    return next(filter(None, titles), "Untitled")


def _without_outer_tags(line: str) -> str:
    opening = re.match(r"(?:</?[A-Za-z!][^<>]{0,200}>\s*)+", line)
    return re.sub(r"</[^<>]{1,80}>$", "", line[opening.end() :]) if opening else line


def _outside_fences(body: str) -> Iterator[str]:
    fence = ""
    for line in map(str.strip, body.split("\n", LINES_SEARCHED)[:LINES_SEARCHED]):
        if fence:
            fence = "" if line.startswith(fence) else fence
        elif line.startswith(("```", "~~~")):
            fence = line.removesuffix(line.lstrip(line[0]))
        else:
            yield line
