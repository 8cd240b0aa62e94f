"""What git knows about a project. A slow git is cut off, and a missing one is no fault."""

from __future__ import annotations

import os
import time
from typing import NamedTuple

from . import files, owners

PATIENCE = 0.12  # seconds that a hook waits for git


class Position(NamedTuple):
    branch: str = ""
    commit: str = ""


def worktree(folder: str) -> str:
    """The top of the git worktree that holds `folder`, or ""."""
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return ""
    return folder


def _line(*parts: str) -> str:
    try:
        return os.fsdecode(files.read(os.path.join(*parts))).strip()
    except OSError:  # a packed branch can leave a folder of its name, and no handoff should fail over git
        return ""


def _folders(top: str) -> tuple[str, str]:
    """The worktree's own git folder, and the one that all worktrees share."""
    own = os.path.join(top, ".git")
    if os.path.isfile(own):
        own = os.path.join(top, _line(own).removeprefix("gitdir: "))
    return own, os.path.join(own, _line(own, "commondir"))


def position(project: str) -> Position:
    """It is read from git's files, so that delivering a handoff starts no process."""
    top = worktree(project)
    if not top:
        return Position()
    own, shared = _folders(top)
    if os.path.isdir(os.path.join(shared, "reftable")):
        branch = output(project, "branch", "--show-current")
        return Position(branch, output(project, "rev-parse", "-q", "--verify", "HEAD"))
    head = _line(own, "HEAD")
    if not head.startswith("ref: "):
        return Position(commit=head)
    ref = head.removeprefix("ref: ")
    return Position(ref.removeprefix("refs/heads/"), _line(shared, ref) or _packed_commit(shared, ref))


def _packed_commit(git_folder: str, ref: str) -> str:
    before, found, _ = f"{_line(git_folder, 'packed-refs')}\n".partition(f" {ref}\n")
    return before.rpartition("\n")[2] if found else ""


def ignore(folder: str, *patterns: str) -> None:
    """Keep `patterns` under `folder` out of `git status`, through the exclude file that is never tracked."""
    top = worktree(folder)
    if not top or "\n" in folder:
        return
    _, shared = _folders(top)
    exclude = os.path.join(shared, "info", "exclude")
    from_top = os.path.join(folder, "").removeprefix(top.rstrip(os.sep)).replace(os.sep, "/")
    wanted = [os.fsencode(literal(from_top) + pattern) for pattern in patterns]
    present = files.read(exclude)
    missing = [line for line in wanted if line not in present.splitlines()]
    if not missing:
        return
    if present and not present.endswith(b"\n"):
        missing.insert(0, b"")
    os.makedirs(os.path.dirname(exclude), exist_ok=True)
    files.append(exclude, b"\n".join(missing) + b"\n", 0o666)


def literal(name: str) -> str:
    """`name` as an ignore pattern that matches only itself."""
    return "".join(f"\\{letter}" if letter in "\\*?[" else letter for letter in name)


def _command(project: str, arguments: tuple[str, ...]) -> list[str]:
    return ["git", "--no-optional-locks", "-c", "core.quotePath=false", "-C", project, *arguments]


def output(project: str, *arguments: str, patience: float = PATIENCE) -> str:
    from subprocess import DEVNULL, TimeoutExpired, run

    try:
        done = run(_command(project, arguments), stdin=DEVNULL, capture_output=True, timeout=patience)
    except (OSError, TimeoutExpired):
        return ""
    return done.stdout.decode("utf-8", "replace").rstrip()


def start(project: str, into: str, *arguments: str) -> str:
    """Let git work in the background, writing to the file `into`. Returns the process's owner name."""
    from subprocess import DEVNULL, Popen

    try:
        with open(into, "wb") as file:
            return owners.of(Popen(_command(project, arguments), stdin=DEVNULL, stdout=file, stderr=DEVNULL).pid)
    except OSError:
        return ""


def finish(process: str, patience: float) -> bool:
    """Wait for what `start` started. False if it had to be cut off."""
    from signal import SIGTERM

    deadline = time.monotonic() + patience
    while owners.alive(process):
        if time.monotonic() > deadline:
            try:
                os.kill(owners.pid_of(process), SIGTERM)
            except OSError:  # it ended in this instant
                return True
            return False
        time.sleep(0.002)
    return True
