"""Reading a host's transcript from its end, so that its size does not matter."""

from __future__ import annotations

import os
import time

from . import files, hosts, jsontext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

REACH = 24 * 1024 * 1024  # bytes looked at, from the end; a quarter as many are parsed
ROW_COST = 2000  # parsing a row takes as long as this many bytes
LATEST = 100  # conversations of one folder
CHUNK = 256 * 1024
LONGEST_ROW = 8 * CHUNK
OUT_OF_ORDER = 5  # a queued message is stored late, with the time at which it was typed


class Entry:
    """One thing that the user or the agent said or did."""

    def __init__(self, role: str, at: str, text: str, files: Sequence[str] = (), tokens: int = 0, cwd: str = ""):
        self.role = role  # user or agent
        self.at = at  # ISO 8601, in UTC
        self.text = text
        self.files = files
        self.tokens = tokens
        self.cwd = cwd


def changed_in(folder: str, moment: float) -> dict[str, str]:
    """The latest transcripts in `folder` that changed after `moment`, by their names."""
    paths = [os.path.join(folder, name) for name in files.names(folder) if name.endswith(".jsonl")]
    return {os.path.basename(path).removesuffix(".jsonl"): path for path in latest(paths, moment, LATEST)}


def latest(paths: list[str], moment: float, count: int) -> list[str]:
    changed = sorted(((files.modified(path), path) for path in paths), reverse=True)
    return [path for modified, path in changed[:count] if modified >= moment]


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


def _parse(host_name: str, rows: Iterator[bytes], budget: int) -> Iterator[Entry]:
    store = hosts.store(host_name)
    for line in rows:
        budget -= ROW_COST // 8
        if budget < 0:
            return
        if line.startswith(b"{") and not any(map(line.__contains__, store.TOOL_OUTPUT)):
            budget -= len(line) + ROW_COST
            try:
                row = jsontext.loads(line)
            except ValueError:
                continue  # half written
            if entry := store.entry(row):
                yield entry


def entries(host_name: str, path: str, reach: int = REACH) -> Iterator[Entry]:
    """What was said and done, newest first."""
    return _parse(host_name, lines(path, reach), reach // 4)


def since(moment: float, host_name: str, path: str, reach: int = REACH) -> Iterator[Entry]:
    """The entries after `moment`, newest first."""
    cutoff = f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(moment))}.{int(moment % 1 * 1000):03}"
    older = 0
    for entry in entries(host_name, path, reach):
        if entry.at.rstrip("Z") >= cutoff:
            yield entry
        elif (older := older + 1) > OUT_OF_ORDER:
            return


def opening(host_name: str, path: str) -> Iterator[Entry]:
    """What was said first, oldest first."""
    if os.path.isfile(path):
        with open(path, "rb") as file:
            yield from _parse(host_name, iter(file.read(LONGEST_ROW).split(b"\n")), LONGEST_ROW)


def first_request(host_name: str, path: str) -> str:
    return next((entry.text for entry in opening(host_name, path) if entry.role == "user" and entry.text), "")


def has_reply(host_name: str, path: str) -> bool:
    return any(entry.role == "agent" for entry in entries(host_name, path))
