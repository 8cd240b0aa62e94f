"""Running a host on one prompt, for the driver."""

from __future__ import annotations

import os
import shutil
from subprocess import PIPE, Popen, TimeoutExpired
from typing import NamedTuple

from ..core import tickets
from ..events import Session

GRACE_SECONDS = 5


class Exited(NamedTuple):
    status: int
    reply: str
    errors: str


def run(driver: Session, command: list[str], prompt: str) -> Exited:
    """The prompt goes on standard input, where it is neither an option nor too long."""
    words = [shutil.which(command[0]) or command[0], *command[1:]]
    with tickets.issued(driver.owner) as ticket:
        env = {**os.environ, tickets.VARIABLE: ticket}
        host = Popen(
            words, cwd=driver.project, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE, encoding="utf-8", errors="replace"
        )
        with host:
            try:
                reply, errors = host.communicate(prompt)
            except KeyboardInterrupt:
                _end(host)
                raise
    return Exited(host.returncode, reply.strip(), errors)


def _end(host: Popen[str]) -> None:
    host.terminate()
    try:
        host.wait(GRACE_SECONDS)
    except TimeoutExpired:
        host.kill()
