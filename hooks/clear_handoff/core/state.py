"""The state folder, and the versioned records in it."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from .. import Problem
from ..system import fields, files
from ..system.fields import Json
from ..system.text import checksum
from . import codec
from .codec import R

T = TypeVar("T")
FORMAT = 1


class Damaged(Problem):
    """A record that no release can read."""


def path(*parts: str) -> str:
    home = os.environ.get("CLEAR_HANDOFF_HOME") or os.path.join(os.path.expanduser("~"), ".clear-handoff")
    return os.path.join(home, *parts)


def folder(*parts: str) -> str:
    """A folder under the state folder, made if need be."""
    if not os.path.isdir(path(*parts)):
        os.makedirs(path(), 0o700, exist_ok=True)
        os.makedirs(path(*parts), 0o700, exist_ok=True)
    return path(*parts)


def staging() -> str:
    """A new folder in which to build something, before one rename puts it in view."""
    return folder("staging", f"{os.getpid()}-{time.time_ns()}")


def key(real_path: str) -> str:
    """A short name for a path. Records hold the path too, so a collision mixes nothing up."""
    return checksum(os.fsencode(os.path.normcase(real_path)))


def safe_name(name: str) -> str:
    """A host's id for something, fit to be part of a file name."""
    is_plain = len(name) <= 80 and name.isascii() and name.replace("-", "").replace("_", "").isalnum()
    return name if is_plain or not name else checksum(name)


def read(file: str, decode: Callable[[Json], T]) -> T | None:
    try:
        with open(file, "rb") as opened:
            stored = fields.parse(opened.read())
        version = fields.number(stored, "format")
        if version > FORMAT:
            raise Problem(f"{file} is from a newer clear-handoff, and was left as it is. Upgrade to use it.")
        if version:
            return decode(stored)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (TypeError, ValueError):
        pass
    raise Damaged(f"{file} is damaged.")


def write(file: str, *records: NamedTuple) -> None:
    """Several records share the file, side by side."""
    stored = {name: value for record in records for name, value in codec.encode(record).items()}
    files.write(file, json.dumps({**stored, "format": FORMAT}))


def load(name: str, shape: type[R]) -> R | None:
    """The record called `name`, such as `terminals/1`."""
    return load_with(name, partial(codec.decode, shape))


def load_with(name: str, decode: Callable[[Json], T]) -> T | None:
    """A damaged record is set aside, so it is reported once."""
    file = path(f"{name}.json")
    try:
        return read(file, decode)
    except Damaged:
        files.move(file, f"{file}.damaged")
        raise Problem(f"{file} was damaged and has been set aside.") from None


def save(name: str, *records: NamedTuple) -> None:
    parent, _, base = name.rpartition("/")
    write(os.path.join(folder(parent), f"{base}.json"), *records)


def forget(name: str) -> None:
    files.remove(path(f"{name}.json"))


def of_conversation(conversation: str, name: str) -> str:
    """The path of a file that is kept about a conversation."""
    return path("conversations", conversation, name)


def once(conversation: str, what: str) -> bool:
    """True for the first caller in this conversation, even among hooks that run side by side."""
    return files.create(os.path.join(folder("conversations", conversation), what))
