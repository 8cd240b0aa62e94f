"""Whether a user sits at Gemini CLI. No field says so."""

from __future__ import annotations

import os

from ...core import terminals
from ...system import files, owners


def is_attended(owner: str) -> bool:
    """A terminal's host reads from a terminal, and was given no prompt to run."""
    if (known := terminals.load(owner)).host:
        return known.attended
    on_terminal, words = _look_at(owners.pid_of(owner))
    return on_terminal and not any(word.partition("=")[0] in ("-p", "--prompt") for word in words)


def _look_at(pid: int) -> tuple[bool, list[str]]:
    """Whether the process reads from a terminal, and its command line."""
    if os.path.isdir(f"/proc/{pid}"):
        words = os.fsdecode(files.read(f"/proc/{pid}/cmdline")).split("\0")
        return os.path.realpath(f"/proc/{pid}/fd/0").startswith(("/dev/pts", "/dev/tty")), words
    import subprocess

    device, *words = subprocess.getoutput(f"ps -o tty=,args= -p {pid:d}").split() or ["?"]
    return not device.startswith("?"), words
