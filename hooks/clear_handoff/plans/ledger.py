"""A plan's run ledger: one JSON line an event, in a file for each agent."""

from __future__ import annotations

import time

from .. import files, git, jsontext, transcripts
from ..text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..jsontext import Record
    from .places import Place

LOCK = ".ledger.lock"
TAIL_BYTES = 64 * 1024


def names(place: Place) -> list[str]:
    return [name for name in files.names(place.folder) if name.startswith("ledger-") and name.endswith(".jsonl")]


def latest(place: Place) -> list[Record]:
    """The last entries of every ledger in the folder, newest first."""
    entries = []
    for line in (line for name in names(place) for line in transcripts.lines(place.file(name), TAIL_BYTES)):
        try:
            entries.append(jsontext.loads(line))
        except ValueError:
            continue  # blank, or torn by a writer that took no lock
    return sorted(entries, key=lambda entry: jsontext.number(entry, "tick"), reverse=True)


def _last_tick(entries: list[Record]) -> int:
    return jsontext.number(entries[0], "tick") if entries else 0


def append(
    place: Place, event: str, summary: str, phase: str = "", agent: str = "main", paths: Sequence[str] = ()
) -> Record:
    from .. import libraries

    git.ignore(place.folder, "ledger-*.jsonl", LOCK)
    path = place.file(f"ledger-{agent}.jsonl")
    with libraries.lock(place.file(LOCK)):
        entry = {
            "tick": _last_tick(latest(place)) + 1,
            "ts": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "agent": agent,
            "phase": phase,
            "event": event,
            "summary": one_line(summary, 200),
            "files": list(paths),
        }
        line = f"{jsontext.dumps(entry)}\n"
        torn = next(transcripts.lines(path, TAIL_BYTES), b"")
        files.append(path, f"\n{line}" if torn else line, 0o666)
    return entry


def summary(place: Place) -> list[str]:
    """The same four lines, however long the run."""
    entries = latest(place)
    lines = [f"Ledger: {_last_tick(entries)} entries"]
    for label, events in (
        ("progress", ("progress", "note")),
        ("phase completed", ("phase_complete",)),
        ("error", ("error",)),
    ):
        last = next((entry for entry in entries if entry.get("event") in events), {})
        lines.append(f"- last {label}: {one_line(jsontext.string(last, 'summary'), 200) or 'none'}")
    return lines
