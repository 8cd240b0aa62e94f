"""The state folder, and the versioned JSON records in it."""

from __future__ import annotations

import os
import time
import zlib

from . import Problem, files, jsontext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .jsontext import Record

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


def checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def key(real_path: str) -> str:
    """A short name for a path. Records hold the path too, so a collision mixes nothing up."""
    return checksum(os.fsencode(os.path.normcase(real_path)))


def safe_name(name: str) -> str:
    """A host's id for something, fit to be part of a file name."""
    plain = len(name) <= 80 and name.isascii() and name.replace("-", "").replace("_", "").isalnum()
    return name if plain or not name else checksum(name.encode("utf-8", "replace"))


def read(file: str, shape: Record) -> Record:
    """The record in `file`, or an empty one if there is no file. `shape` has a default for each field."""
    try:
        with open(file, "rb") as opened:
            record = jsontext.loads(opened.read())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except ValueError:
        record = {}
    version = jsontext.number(record, "format")
    if version > FORMAT:
        raise Problem(f"{file} is from a newer clear-handoff, and was left as it is. Upgrade to use it.")
    if not version or any(type(record.get(name, value)) is not type(value) for name, value in shape.items()):
        raise Damaged(f"{file} is damaged.")
    return {**shape, **record}


def write(file: str, record: Record) -> None:
    files.write(file, jsontext.dumps({**record, "format": FORMAT}))


def load(name: str, shape: Record) -> Record:
    """The record called `name`, such as `terminals/1`. A damaged one is set aside, so it is reported once."""
    file = path(f"{name}.json")
    try:
        return read(file, shape)
    except Damaged:
        files.move(file, f"{file}.damaged")
        raise Problem(f"{file} was damaged and has been set aside.") from None


def save(name: str, record: Record) -> None:
    parent, _, base = name.rpartition("/")
    write(os.path.join(folder(parent), f"{base}.json"), record)


def forget(name: str) -> None:
    files.remove(path(f"{name}.json"))


def once(conversation: str, what: str) -> bool:
    """True for the first caller in this conversation, even among hooks that run side by side."""
    return files.create(os.path.join(folder("conversations", conversation), what))
