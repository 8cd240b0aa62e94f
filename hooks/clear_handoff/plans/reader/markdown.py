"""The little Markdown that the reader needs besides headings and tables."""

from __future__ import annotations

import re
from typing import NamedTuple

from .vocabulary import SHORTCODES

_SHORTCODE = re.compile(r":(?<!\w:)([a-z_]+):(?!\w)")
_FENCE_OR_COMMENT = re.compile(
    r"\n[ \t]*(?:[-*] )?(```+(?=[^`\n]*\n)|~~~+)[^\n]*(?:\n[^\n]*)*?(?:\n[ \t]*\1[`~]*[ \t]*(?=\n)|\Z)"
    r"|<(?<!`<)!--(?s:.*?)(?:-->|\Z)"
)
_ITEM = re.compile(
    r"\n([ \t]*)(?![ \t])"  # the indent
    r"(?:[-+•](?!-)|\*(?=[ \[])|(\d+)(?:[.)](?!\d)|、))[ \t]*"  # a bullet or an ordinal
    r"(\[(.?)\](?!\())?"  # a box, but not a link
    r"(.*)"
)


class Item(NamedTuple):
    """One line of a list, such as "  2. [x] Dig". A part that it lacks is empty."""

    indent: str
    ordinal: str
    box: str
    tick: str  # What is inside the box.
    text: str


def item_of(line: str) -> Item | None:
    match = _ITEM.match("\n" + line)
    return Item._make(match.groups("")) if match else None


def items_in(body: str) -> list[Item]:
    return list(map(Item._make, _ITEM.findall(body)))


def plain(text: str) -> str:
    """With ordinary spaces, no colours pasted from a terminal, and signs for shortcodes such as ":x:"."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*m", "", text)
    text = text.replace("\xa0", " ").replace("\u3000", " ")
    return _SHORTCODE.sub(lambda found: SHORTCODES.get(found[1].replace("_", " "), found[0]), text)


def without_fences_and_comments(text: str) -> str:
    """The result starts with a line end, which patterns find much faster than "^"."""
    closed, end, rest = text.rpartition("-->")
    rest = rest.replace(" <!--", " ")  # In mid-line and never closed, it is only text.
    return _FENCE_OR_COMMENT.sub("", f"\n{closed}{end}{rest}\n")
