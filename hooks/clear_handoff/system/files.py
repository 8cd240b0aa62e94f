"""File operations that a crash cannot leave half done, and timestamped names."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import suppress


def read(path: str) -> bytes:
    """The file's bytes, or none if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return b""


def _put(path: str, content: str | bytes, flags: int, mode: int = 0o600) -> None:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    with open(path, "wb", opener=lambda name, given: os.open(name, given & ~os.O_TRUNC | flags, mode)) as file:
        file.write(data)


def write(path: str, content: str | bytes, keep_mode: bool = False) -> None:
    """Replace the file in one step. Only its owner can read it, unless it is there and is to keep its mode."""
    folder, name = os.path.split(path)
    staged = os.path.join(folder, f".{name}.{os.getpid()}")
    try:
        remove(staged)  # it could be a link
        _put(staged, content, os.O_EXCL)
        if keep_mode and os.path.exists(path):
            os.chmod(staged, os.stat(path).st_mode)
        os.replace(staged, path)
    except OSError as error:
        remove(staged)
        raise OSError(error.errno, error.strerror, path) from error


def create(path: str, content: str | bytes = b"", mode: int = 0o600) -> bool:
    """Make the file, unless it exists. Of several processes, one gets True."""
    try:
        _put(path, content, os.O_EXCL, mode)
    except FileExistsError:
        return False
    except OSError as error:
        remove(path)
        raise OSError(error.errno, error.strerror, path) from error
    return True


def append(path: str, content: str | bytes, mode: int = 0o600) -> None:
    _put(path, content, os.O_APPEND, mode)


def move(source: str, target: str) -> bool:
    """Rename, unless another process got there first."""
    try:
        os.replace(source, target)
    except FileNotFoundError:
        return False
    return True


def remove(path: str) -> None:
    with suppress(OSError):
        os.remove(path)


def names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return []


def modified(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0


def latest(paths: list[str], since: float, count: int) -> list[str]:
    """The `count` most recently written of those written `since`, newest first."""
    newest_first = sorted(((modified(path), path) for path in paths), reverse=True)
    return [path for written, path in newest_first[:count] if written >= since]


def inside(path: str, folder: str) -> bool:
    """Whether `path` really lies in `folder`, links followed."""
    real, root = (os.path.normcase(os.path.realpath(each)) for each in (path, folder))
    return os.path.join(real, "").startswith(os.path.join(root, ""))


def stamps() -> Iterator[str]:
    """The time in UTC, then the same with -2, -3 and so on, for when a name is taken."""
    stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    yield stamp
    yield from (f"{stamp}-{suffix}" for suffix in range(2, 10_000))


def stamp_order(stamp: str) -> tuple[str, int, str]:
    return stamp[:15], len(stamp), stamp
