"""A plan's ledger: one JSON line an entry, in a file for each agent."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from ..plugin import libraries
from ..system import fields, files, git, guard, jsonl
from ..system.fields import Json
from ..system.text import one_line
from .places import Place

LOCK = ".ledger.lock"
TAIL_BYTES = 64 * 1024


class Kind(Enum):
    PROGRESS = "progress"
    PHASE_COMPLETE = "phase_complete"
    ERROR = "error"
    GATE_BLOCK = "gate_block"
    ATTEST = "attest"
    NOTE = "note"


class Line(NamedTuple):
    tick: int
    kind: Kind | None  # None for another tool's
    summary: str


def names(place: Place) -> list[str]:
    found = [name for name in files.names(place.folder) if name.startswith("ledger-") and name.endswith(".jsonl")]
    return [name for name in found if guard.is_direct(os.path.join(place.folder, name))]


def latest(place: Place) -> list[Line]:
    """The last lines of every ledger in the folder, newest first."""
    kinds, lines = {each.value: each for each in Kind}, []
    for text in (text for name in names(place) for text in jsonl.lines(place.file(name), TAIL_BYTES)):
        try:
            row = fields.parse(text)
        except ValueError:
            continue  # blank, or torn by a writer that took no lock
        kind = kinds.get(fields.string(row, "event"))
        lines.append(Line(fields.number(row, "tick"), kind, fields.string(row, "summary")))
    return sorted(lines, key=lambda line: line.tick, reverse=True)


def _last_tick(lines: list[Line]) -> int:
    return lines[0].tick if lines else 0


def append(
    place: Place, kind: Kind, summary: str, phase: str = "", agent: str = "main", paths: Sequence[str] = ()
) -> Json:
    """Returns the line as it was written."""
    git.ignore(place.folder, "ledger-*.jsonl", LOCK)
    path = place.file(f"ledger-{agent}.jsonl")
    with libraries.lock(place.file(LOCK)):
        row = {
            "tick": _last_tick(latest(place)) + 1,
            "ts": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "agent": agent,
            "phase": phase,
            "event": kind.value,
            "summary": one_line(summary, 200),
            "files": list(paths),
        }
        text = f"{json.dumps(row)}\n"
        ends_torn = next(jsonl.lines(path, TAIL_BYTES), b"")
        files.append(path, f"\n{text}" if ends_torn else text, 0o666)
    return row


def summary(place: Place) -> list[str]:
    """The same four lines, however long the ledger."""
    lines = latest(place)

    def last(*kinds: Kind) -> str:
        return one_line(next((line.summary for line in lines if line.kind in kinds), ""), 200) or "none"

    return [
        f"Ledger: {_last_tick(lines)} entries",
        f"- last progress: {last(Kind.PROGRESS, Kind.NOTE)}",
        f"- last phase completed: {last(Kind.PHASE_COMPLETE)}",
        f"- last error: {last(Kind.ERROR)}",
    ]
