"""JSON Lines files, read from the end so that their size does not matter."""

from __future__ import annotations

import os
from collections.abc import Iterator

from . import files

REACH = 24 * 1024 * 1024  # bytes looked at, from the end
CHUNK = 256 * 1024
LONGEST_ROW = 8 * CHUNK
MOST_IN_A_FOLDER = 100


def lines(path: str, reach: int = REACH) -> Iterator[bytes]:
    """The file's lines, newest first. One that is too long to be anyone's words is left out."""
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        end = file.seek(0, os.SEEK_END)
        floor, unfinished = max(0, end - reach), b""
        while end > floor:
            start = file.seek(max(floor, end - CHUNK))
            unfinished, *whole = (file.read(end - start) + unfinished).split(b"\n")
            yield from reversed(whole)
            end = start
            if len(unfinished) > LONGEST_ROW:
                unfinished = b""
        if not floor:
            yield unfinished


def changed_in(folder: str, since: float) -> dict[str, str]:
    """The latest such files in `folder` that have changed `since`, by their names without the ending."""
    paths = [os.path.join(folder, name) for name in files.names(folder) if name.endswith(".jsonl")]
    latest = files.latest(paths, since, MOST_IN_A_FOLDER)
    return {os.path.basename(path).removesuffix(".jsonl"): path for path in latest}
