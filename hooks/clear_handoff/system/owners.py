"""Owners: a process named by its id and start time, so that a reused id is another owner."""

from __future__ import annotations

import os
import sys

from . import files
from .text import checksum


def of(pid: int) -> str:
    """The owner name of a running process, or "" if there is none."""
    started = _look_up(pid)[0] if 0 < pid < 2**31 else ""
    return f"{pid}-{started}" if started else ""


def named_by(variable: str) -> str:
    """The owner name of the process whose id is in an environment variable."""
    pid = os.environ.get(variable, "")
    return of(int(pid)) if pid.isdecimal() else ""


def pid_of(owner: str) -> int:
    pid = owner.partition("-")[0]
    return int(pid) if pid.isdecimal() else 0


def alive(owner: str) -> bool:
    return bool(owner) and of(pid_of(owner)) == owner


def parent(pid: int) -> int:
    """The parent's process id, or 0 where it cannot be told."""
    return _look_up(pid)[1]


if sys.platform == "linux":

    def _look_up(pid: int) -> tuple[str, int]:
        try:
            fields = files.read(f"/proc/{pid}/stat").rpartition(b")")[2].decode().split()
        except OSError:  # it ended while being read
            fields = []
        return (fields[19], int(fields[1])) if fields and fields[0] != "Z" else ("", 0)

elif sys.platform == "win32":

    def _look_up(pid: int) -> tuple[str, int]:
        import ctypes

        query_limited_information = 0x1000
        kernel = ctypes.windll.kernel32
        handle = kernel.OpenProcess(query_limited_information, False, pid)
        created, exited, spent = (ctypes.c_ulonglong() for _ in range(3))
        known = kernel.GetProcessTimes(handle, *map(ctypes.byref, (created, exited, spent, spent)))
        kernel.CloseHandle(handle)
        return (str(created.value) if known and not exited.value else ""), 0

else:

    def _look_up(pid: int) -> tuple[str, int]:
        import subprocess

        command = ["/bin/ps", "-o", "stat=,ppid=,lstart=", "-p", str(pid)]
        same_everywhere = {**os.environ, "LC_ALL": "C", "TZ": "UTC"}
        fields = subprocess.run(command, capture_output=True, env=same_everywhere, timeout=5).stdout.split(None, 2)
        if len(fields) < 3 or fields[0].startswith(b"Z"):
            return "", 0
        return checksum(fields[2].strip()), int(fields[1])
