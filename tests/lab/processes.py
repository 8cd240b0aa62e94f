"""Find and end the processes of one lab, by their ids."""

from __future__ import annotations

import os
import signal
import subprocess
import time
from contextlib import suppress
from typing import NamedTuple


class Process(NamedTuple):
    pid: int
    parent: int
    description: str  # the command line, then the environment


def _living() -> list[Process]:
    command = ["ps", "axeww", "-o", "pid=,ppid=,stat=,command="]
    listing = subprocess.run(command, capture_output=True, text=True, errors="replace", check=True).stdout
    rows = (line.split(None, 3) for line in listing.split("\n"))
    return [Process(int(row[0]), int(row[1]), row[3]) for row in rows if len(row) == 4 and row[2][0] != "Z"]


def first_child(pid: int) -> int:
    return next(process.pid for process in _living() if process.parent == pid)


def marked(variable: str) -> set[int]:
    """The processes that have `variable` ("NAME=value") in their environment, as daemons do, and their descendants."""
    living = _living()
    found = {process.pid for process in living if variable in process.description.split()}
    while children := {process.pid for process in living if process.parent in found} - found:
        found |= children
    return found


def end_marked(variable: str) -> None:
    for _ in range(100):  # one may start another as it goes
        if not (pids := marked(variable)):
            return
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.05)
    raise RuntimeError(f"processes outlived the lab: {sorted(pids)}")
