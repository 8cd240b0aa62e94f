"""The little Markdown that the reader needs besides headings and tables."""

from __future__ import annotations

import re
from typing import NamedTuple

from .vocabulary import BOXES, SET_ASIDE, SHORTCODES

# A star after an empty box makes the task optional.
BOX_STATUSES = {
    f"[{tick}]{star}": SET_ASIDE if star and tick == " " else status
    for tick, status in BOXES.items()
    for star in ("", "*", "\\*")
}

_SHORTCODE = re.compile(r":(?<!\w:)([a-z_]+):(?!\w)")
_FENCE_OR_COMMENT = re.compile(
    r"\n[ \t]*(?:[-*] )?(```+(?=[^`\n]*\n)|~~~+)[^\n]*(?:\n[^\n]*)*?(?:\n[ \t]*\1[`~]*[ \t]*(?=\n)|\Z)"
    r"|<(?<!`<)!--(?s:.*?)(?:-->|\Z)"
)
_BULLET = r"(?:[-+•](?!-)|\*(?=[ \[])|\d+(?:[.)](?!\d)|、))"
_ITEM = re.compile(
    r"\n([ \t]*)(?![ \t])"  # the indent
    rf"({_BULLET})[ \t]*"  # a bullet or an ordinal
    r"(\[.?\](?!\()(?:\\?\*(?= ))?)?"  # a box, but not a link, and the star of an optional task
    r"(.*)"
    rf"((?:\n(?:[ \t]+(?![\s|#]|\*\n|{_BULLET})|(?=[a-z])).+)*)"  # lines that are indented, or start in lower case
)
_UNFINISHED_LINE = re.compile(r"[^#|].{58,400}[^.!?:。|]")


class Item(NamedTuple):
    """An item of a list, such as "  2. [x] Dig". A part that it lacks is empty."""

    indent: str
    bullet: str
    box: str
    text: str  # On its first line.
    wrapped: str  # The lines that it runs on to.


def item_of(line: str) -> Item | None:
    match = _ITEM.match("\n" + line)
    return Item._make(match.groups("")) if match else None


def items_in(body: str) -> list[Item]:
    return [tuple.__new__(Item, parts) for parts in _ITEM.findall(body)]  # Twice as quick as `_make`.


def whole_lines(text: str) -> list[str]:
    """The lines, with each wrapped item or sentence on one."""
    lines = [""]
    for line in _ITEM.sub(_on_one_line, "\n" + text).split("\n"):
        starts_with_word = line[:1].isalpha() or line.startswith(("`", "("))
        if starts_with_word and _UNFINISHED_LINE.fullmatch(lines[-1]):
            lines[-1] += f" {line.rstrip()}"
        else:
            lines.append(line.rstrip())
    return lines


def _on_one_line(item: re.Match[str]) -> str:
    return f"\n{item[1]}{' '.join(item[0].split())}"


def plain(text: str) -> str:
    """With ordinary spaces, no colours pasted from a terminal, and signs for shortcodes such as ":x:"."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*m", "", text)
    text = text.replace("\xa0", " ").replace("\u3000", " ")
    return _SHORTCODE.sub(lambda found: SHORTCODES.get(found[1].replace("_", " "), found[0]), text)


def without_fences_and_comments(text: str) -> str:
    """The result starts with a line end, which patterns find much faster than "^"."""
    if not any(sign[0] in text and sign in text for sign in ("```", "~~~", "<!--")):  # One character is quick to find.
        return f"\n{text}\n"
    closed, end, rest = text.rpartition("-->")
    rest = rest.replace(" <!--", " ")  # In mid-line and never closed, it is only text.
    return _FENCE_OR_COMMENT.sub("", f"\n{closed}{end}{rest}\n")
