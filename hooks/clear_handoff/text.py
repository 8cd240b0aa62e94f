"""Reading users' markdown, and fitting text to a hook or a terminal."""

from __future__ import annotations

import os

from . import Problem

MAX_BYTES = 1024 * 1024

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000)]
_UNPRINTABLE = dict.fromkeys((code for code in _CONTROLS if chr(code) not in "\n\t"), "\ufffd")


def read_text(path: str) -> str:
    """A user's file, without its BOM and with plain line ends."""
    if os.path.exists(path) and not os.path.isfile(path):  # opening a pipe would hang the host
        raise Problem(f"{path} is not a regular file.")
    try:
        with open(path, "rb") as file:
            return decode(file.read(MAX_BYTES + 1), path)
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from error


def decode(data: bytes, name: str) -> str:
    if len(data) > MAX_BYTES:
        raise Problem(f"{name} is over the limit of 1 MB. Shorten it.")
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:  # UTF-16 can be valid UTF-8
        raise Problem(f"{name} is not UTF-8 text. Save it as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def split_frontmatter(text: str) -> tuple[str, str]:
    """The frontmatter and the body. Prose between two `---` rules is body."""
    first, _, rest = text.lstrip("\n").partition("\n")
    if first.rstrip() != "---":
        return "", text
    lines, keys = rest.split("\n"), list[str]()
    for index, line in enumerate(lines):
        if line.rstrip() in ("---", "..."):
            # "Goal: ship it" is a sentence as much as a setting, and dropping a sentence is the worse mistake.
            if any(not key[0].isupper() or key.lower() in ("title", "clearthen", "hop") for key in keys):
                return "\n".join(lines[:index]), "\n".join(lines[index + 1 :]).lstrip("\n")
            break
        key, colon, value = line.partition(":")
        key = key.strip("\"' ")
        if colon and value[:1] in " \t" and key.replace("-", "_").replace(".", "_").isidentifier():
            keys.append(key)
        elif line.strip() and not line.startswith("#") and not (keys and line.startswith((" ", "\t", "- "))):
            break
    return "", text


def title_of(text: str) -> str:
    """The first heading outside a code fence; failing that, the frontmatter's title or the first line."""
    frontmatter, body = split_frontmatter(text)
    candidates = [line[6:].strip("\"' ") for line in frontmatter.split("\n") if line.lower().startswith("title:")]
    fence = ""
    for line in (line.strip() for line in body.split("\n", 200)[:200]):
        if fence:
            fence = "" if line.startswith(fence) else fence
        elif line.startswith(("```", "~~~")):
            fence = line[: len(line) - len(line.lstrip(line[0]))]
        elif line.startswith("# "):
            return one_line(line[2:], 80)
        elif line.strip("-=*_# "):
            candidates.append(line.lstrip("# "))
    return next(filter(None, (one_line(each, 80) for each in candidates)), "Untitled")


def printable(text: str) -> str:
    """`text` with nothing that a terminal would act on."""
    return text.translate(_UNPRINTABLE)


def one_line(text: str, limit: int) -> str:
    line = " ".join(text.lstrip()[: limit * 4].split())
    return printable(line if len(line) <= limit else line[: limit - 1] + "…")


def width(text: str) -> int:
    """Length as JavaScript hosts count it, in UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16", "surrogatepass")) // 2 - 1


def split_lines(text: str, room: int) -> list[str]:
    """`text` in parts of at most `room`, cut at line ends. A longer line is a part of its own."""
    parts: list[list[str]] = []
    left = -1
    for line in text.split("\n"):
        if width(line) > left:
            parts.append([])
            left = room
        parts[-1].append(line)
        left -= width(line) + 1
    return ["\n".join(part) for part in parts]


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def age(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{plural(int(seconds // length), unit)} ago"
    return "just now"
