"""A scratch home and project, in which hosts talk to the scripted model."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any, Callable, TypeVar

from .download import PACKAGES, WITH_MODS, download, node
from .hosts import HOSTS
from .processes import end_marked
from .script import Model, Reply, Request, call
from .server import Server
from .terminal import Terminal

T = TypeVar("T")


class Lab:
    """`model` and `env` may be changed at any time. `requests` holds all that the model was asked."""

    def __init__(self, model: Model, host: str = WITH_MODS, project: str = "project") -> None:
        download(host)  # before there is anything to clean up
        self.model = model
        self.requests: list[Request] = []
        self.terminals: list[Terminal] = []
        self.root = Path(tempfile.mkdtemp(prefix="lab-")).resolve()
        self.home, self.project, self.bin = self.root / "home", self.root / project, self.root / "bin"
        for folder in (self.home, self.project, self.bin):
            folder.mkdir(parents=True)
        self._id = uuid.uuid4().hex
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "LAB_ID": self._id,  # marks the processes to end
        }
        self._server = Server(self._answer)
        self.use(host)

    def __enter__(self) -> Lab:
        return self

    def __exit__(self, *_: object) -> None:
        end_marked(f"LAB_ID={self._id}")
        self._server.close()
        shutil.rmtree(self.root, ignore_errors=True)

    def use(self, host: str) -> None:
        """Go on with another host, in the same home and project. Every host used so far is on the PATH."""
        self.host, self.program = HOSTS[host], download(host)
        self._link(self.host.name, self.program)
        if host in PACKAGES:
            self._link("node", node())
        self.env.update(self.host.env(self._server.url))
        for name, content in self.host.files(self._server.url, self.project).items():
            path = self.home / name
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")

    def run(
        self, *arguments: str, stdin: str = "", timeout: float = 50, cwd: Path | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Run the host's program to its end."""
        return subprocess.run(
            [str(self.program), *arguments],
            cwd=cwd or self.project,
            env=self.env,
            input=stdin,
            encoding="utf-8",
            capture_output=True,
            timeout=timeout,
        )

    def ask(self, prompt: str, *arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
        """Run the host headless on one prompt. The options are those of `run`."""
        return self.run(*self.host.headless, *arguments, stdin=prompt, **options)

    def install(self, source: str | Path, plugin: str = "") -> None:
        """Install as a user would. Claude Code and Codex take `plugin` (NAME@MARKETPLACE) from a marketplace."""
        for arguments in self.host.install(str(source), plugin):
            done = self.run(*arguments)
            if done.returncode:
                raise RuntimeError(f"{' '.join(arguments)}: {done.stdout}{done.stderr}")

    def terminal(self, *arguments: str, cwd: Path | None = None) -> Terminal:
        """Start the host in a terminal, and wait until it takes keys."""
        terminal = Terminal(self, arguments, cwd or self.project)
        self.terminals.append(terminal)
        terminal.wait_until_ready()
        return terminal

    def wait(self, holds: Callable[[], T], seconds: float = 15, what: str = "a condition") -> T:
        """What `holds` returns once it is true."""
        deadline = time.monotonic() + seconds
        while not (value := holds()):
            if time.monotonic() > deadline:
                screens = "".join(f"\n--- {each.name} ({each.host.name})\n{each.screen}" for each in self.terminals)
                raise AssertionError(f"waited {seconds} s for {what}; {len(self.requests)} requests came{screens}")
            time.sleep(0.05)
        return value

    def write(self, path: str | Path, text: str, **options: Any) -> Reply:
        """The reply that writes a file with the host's own tool. A relative path starts at the project."""
        return call(*self.host.write(self.project / path, text), **options)

    def shell(self, command: str, **options: Any) -> Reply:
        """The reply that runs a command with the host's own tool."""
        return call(*self.host.shell(command), **options)

    def _answer(self, request: Request) -> Reply:
        self.requests.append(request)
        return self.model(request)

    def _link(self, name: str, program: Path) -> None:
        (self.bin / name).unlink(missing_ok=True)
        (self.bin / name).symlink_to(program)
