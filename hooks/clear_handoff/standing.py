"""Standing answers. While one file stays as it is, launch.sh repeats an answer without starting Python."""

from __future__ import annotations

import os

from . import files, state

KINDS = ("prompt", "stop", "tools")


class Answer:
    """Make it before reading `path`, so that a change in between voids it."""

    def __init__(self, kind: str, path: str) -> None:
        self.kind, self.path, self.context = kind, path, ""
        self.written = os.stat(path).st_mtime_ns if os.path.isfile(path) else 0

    def leave(self, conversation: str, output: str) -> None:
        marker = _marker(conversation, self.kind)
        try:
            if self.written and "\n" not in self.path:
                files.write(marker, os.fsencode(f"{self.path}\n{output}\n"))
                os.utime(marker, ns=(self.written, self.written))
        except OSError:
            files.remove(marker)  # it would only have saved time


def withdraw(conversation: str) -> None:
    for kind in KINDS:
        files.remove(_marker(conversation, kind))


def _marker(conversation: str, kind: str) -> str:
    return state.path("conversations", conversation, f"standing-{kind}")
