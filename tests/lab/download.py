"""The hosts' programs, installed from npm into the temporary folder."""

from __future__ import annotations

import fcntl
import shlex
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

WITH_MODS, WITHOUT_MODS = "2.1.358", "2.1.240"
PACKAGES = {
    "codex": "@openai/codex@0.177.4",
    "gemini": "@google/gemini-cli@0.72.0",
    "pi": "@earendil-works/pi-coding-agent@1.11.0",
}
OLDEST_NODE = "22.19"  # for pi
CACHE = Path(tempfile.gettempdir())


class DownloadError(RuntimeError):
    pass


def download(host: str) -> Path:
    """The host's program. The first call needs the network, so it must come before `isolate()`."""
    if host in PACKAGES:
        folder, pattern, packages = CACHE / "other-hosts", f"node_modules/.bin/{host}", list(PACKAGES.values())
        node()
    else:
        folder, pattern = CACHE / f"claude-code-{host}", "node_modules/@anthropic-ai/claude-code-*/claude"
        packages = [f"@anthropic-ai/claude-code@{host}"]
    return _fetched(folder, pattern, ["npm", "install", "--prefix", str(folder), *packages])


@cache
def node() -> Path:
    """A Node.js that is new enough: the PATH's, or else conda-forge's."""
    if found := shutil.which("node"):
        asked = subprocess.run([found, "-p", "process.versions.node + ' ' + process.execPath"], capture_output=True)
        version, _, program = asked.stdout.decode().strip().partition(" ")
        if program and _numbers(version) >= _numbers(OLDEST_NODE):
            return Path(program)  # not a version manager's shim, which needs the real home
    folder = CACHE / "other-hosts/node"
    create = ["micromamba", "create", "-qy", "-p", str(folder), "-c", "conda-forge", f"nodejs>={OLDEST_NODE}"]
    try:
        return _fetched(folder, "bin/node", create)
    except DownloadError as error:
        raise DownloadError(f"Put Node.js {OLDEST_NODE} or newer on the PATH, or micromamba. {error}") from None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2]]


def _fetched(folder: Path, pattern: str, command: list[str]) -> Path:
    """The file in `folder` that matches `pattern`. If it is missing, one process runs `command` to get it."""
    folder.parent.mkdir(exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not any(folder.glob(pattern)):
            if not shutil.which(command[0]):
                raise DownloadError(f"{command[0]} is not on the PATH.")
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode:
                raise DownloadError(f"{shlex.join(command)} failed. Run `python -m lab` online.\n{done.stderr}")
    return next(folder.glob(pattern))
