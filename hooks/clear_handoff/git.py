"""What git knows about a project. A slow git is cut off, and a missing one is no fault."""

from __future__ import annotations

import os
import time

from . import files, owners

PATIENCE = 0.12  # seconds that a hook waits for git
SIGTERM = 15  # `signal` is dear to import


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


def position(project: str) -> tuple[str, str]:
    """The branch and the commit, read from git's files so that delivering a handoff starts no process."""
    top = worktree(project)
    if not top:
        return "", ""
    own, shared = _folders(top)
    if os.path.isdir(os.path.join(shared, "reftable")):
        return output(project, "branch", "--show-current"), output(project, "rev-parse", "-q", "--verify", "HEAD")
    head = _line(own, "HEAD")
    if not head.startswith("ref: "):
        return "", head
    ref = head.removeprefix("ref: ")
    commit = _line(shared, ref)
    if not commit:
        before, packed, _ = f"{_line(shared, 'packed-refs')}\n".partition(f" {ref}\n")
        commit = before.rpartition("\n")[2] if packed else ""
    return ref.removeprefix("refs/heads/"), commit


def ignore(folder: str, *patterns: str) -> None:
    """Keep `patterns` under `folder` out of `git status`, through the exclude file that is never tracked."""
    top = worktree(folder)
    if not top or "\n" in folder:
        return
    exclude = os.path.join(_folders(top)[1], "info", "exclude")
    prefix = literal(os.path.join(folder, "")[len(top.rstrip(os.sep)) :].replace(os.sep, "/"))
    present = files.read(exclude)
    missing = [line for each in patterns if (line := os.fsencode(prefix + each)) not in present.splitlines()]
    if missing:
        os.makedirs(os.path.dirname(exclude), exist_ok=True)
        if present and not present.endswith(b"\n"):
            missing.insert(0, b"")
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
