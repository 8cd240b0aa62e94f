"""An interactive host in tmux."""

from __future__ import annotations

import re
import subprocess
import time
from pathlib import Path
from typing import TYPE_CHECKING

from .hosts import HOOK_REVIEW
from .processes import first_child
from .script import new_id

if TYPE_CHECKING:
    from .scratch import Lab


class Terminal:
    """Each has a tmux server of its own, so it gets `lab.env` as it is now. The host is not told of tmux."""

    def __init__(self, lab: Lab, arguments: tuple[str, ...], cwd: Path) -> None:
        self.lab, self.host, self.name = lab, lab.host, new_id("terminal")
        command = ["env", "-u", "TMUX", "-u", "TMUX_PANE", "-u", "TERM_PROGRAM", str(lab.program), *arguments]
        self.tmux(
            *("set", "-g", "history-limit", "50000", ";"),
            *("set", "-g", "remain-on-exit", "on", ";"),
            *("new-session", "-d", "-x", "160", "-y", "60", "-c", str(cwd).replace("#", "##"), *command),
        )

    def tmux(self, *arguments: str, stdin: str = "") -> str:
        command = ["tmux", "-f", "/dev/null", "-S", str(self.lab.root / self.name), *arguments]
        return subprocess.run(command, env=self.lab.env, input=stdin, encoding="utf-8", capture_output=True).stdout

    @property
    def pid(self) -> int:
        """The host's process id."""
        started = int(self.tmux("display-message", "-p", "#{pane_pid}"))
        return first_child(started) if self.host.has_launcher else started

    @property
    def screen(self) -> str:
        """What it shows, and what has scrolled off."""
        return self.tmux("capture-pane", "-p", "-J", "-S", "-").rstrip()

    def expect(self, text: str, seconds: float = 15) -> None:
        self.lab.wait(lambda: text in self.screen, seconds, what=repr(text))

    def shows(self, text: str, seconds: float = 15) -> bool:
        try:
            self.expect(text, seconds)
        except AssertionError:
            return False
        return True

    def wait_until_ready(self) -> None:
        self.lab.wait(lambda: re.search(self.host.ready, self.screen), 45, what="the host to start")
        time.sleep(1)

    def trust_hooks(self) -> None:
        """Accept Codex's review of new or changed hooks. The answer holds for later runs, headless ones too."""
        self.expect(HOOK_REVIEW)
        self.press("Down")
        self.expect("› 2. Trust all and continue")
        self.press("Enter")
        self.lab.wait(lambda: HOOK_REVIEW not in self.screen, what="the review to close")
        self.wait_until_ready()

    def press(self, key: str) -> None:
        """One key, by tmux's name for it: Enter, Escape, Down, C-c."""
        self.tmux("send-keys", key)

    def type(self, line: str, enter: bool = True) -> None:
        self._send(line)
        if enter:
            self.press("Enter")

    def paste(self, text: str) -> None:
        """A bracketed paste, with no Enter."""
        self._send(text, "-p")

    def _send(self, text: str, *flags: str) -> None:
        self.tmux("load-buffer", "-", ";", "paste-buffer", "-d", *flags, stdin=text)
        time.sleep(0.4)  # or the host takes the next key for part of a paste
