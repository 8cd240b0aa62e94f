"""Reading users' text files, and fitting text to a hook or a terminal."""

from __future__ import annotations

import os
import zlib

from .. import Problem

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


def checksum(content: str | bytes) -> str:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def first_word(text: str) -> tuple[str, str]:
    """The first word, and all that follows it."""
    word, *rest = text.split(None, 1) or [""]
    return word, "".join(rest)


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
