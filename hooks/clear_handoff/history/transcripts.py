"""Any host's transcript as the same typed entries."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..events import Session
from ..hosts.protocols import Entry, Role
from ..hosts.table import HOSTS
from ..system import fields, jsonl
from ..system.jsonl import LONGEST_ROW, REACH

ROW_COST = 2000  # parsing a row takes as long as this many bytes
OUT_OF_ORDER = 5  # a queued message is stored late, with the time at which it was typed


class Transcript(NamedTuple):
    host: str
    path: str

    def entries(self, reach: int = REACH) -> Iterator[Entry]:
        """What was said and done, newest first. Of `reach` bytes, a quarter are parsed."""
        return self._parse(jsonl.lines(self.path, reach), reach // 4)

    def since(self, moment: float, reach: int = REACH) -> Iterator[Entry]:
        """The entries after `moment`, newest first."""
        cutoff = f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(moment))}.{int(moment % 1 * 1000):03}"
        older = 0
        for entry in self.entries(reach):
            if entry.at.rstrip("Z") >= cutoff:
                yield entry
            elif (older := older + 1) > OUT_OF_ORDER:
                return

    def first_prompt(self) -> str:
        if not os.path.isfile(self.path):
            return ""
        with open(self.path, "rb") as file:
            opening = self._parse(file.read(LONGEST_ROW).split(b"\n"), LONGEST_ROW)
        return next((entry.text for entry in opening if entry.role is Role.USER and entry.text), "")

    def has_reply(self) -> bool:
        return any(entry.role is Role.AGENT for entry in self.entries())

    def _parse(self, rows: Iterable[bytes], budget: int) -> Iterator[Entry]:
        dialect = HOSTS[self.host].transcripts
        for line in rows:
            budget -= ROW_COST // 8
            if budget < 0:
                return
            if not line.startswith(b"{") or any(map(line.__contains__, dialect.TOOL_OUTPUT)):
                continue
            budget -= len(line) + ROW_COST
            try:
                row = fields.parse(line)
            except ValueError:
                continue  # half written
            if entry := dialect.entry(row):
                yield entry


def of(session: Session) -> Transcript:
    return Transcript(session.host, session.transcript)
