"""What git knows about a project. A slow git is cut off, and a missing one is no fault."""

from __future__ import annotations

import os
import re
import time
from typing import NamedTuple

from . import files, guard, owners

PATIENCE = 0.12  # seconds that a hook waits for git


class Position(NamedTuple):
    branch: str = ""
    commit: str = ""


def worktree(folder: str) -> str:
    """The top of the git worktree that holds `folder`, or ""."""
    while not _is_top(folder):
        folder, name = os.path.split(folder)
        if not name:
            return ""
    return folder


def _is_top(folder: str) -> bool:
    """Not so for an empty `.git`, which Codex's sandbox makes."""
    return os.path.lexists(os.path.join(folder, ".git")) and os.path.isfile(os.path.join(_folders(folder)[0], "HEAD"))


def _line(*parts: str) -> str:
    path = os.path.join(*parts)
    try:
        return os.fsdecode(files.read(path)).strip() if guard.is_direct(path) and os.path.isfile(path) else ""
    except OSError:  # no handoff should fail over git
        return ""


def _folders(top: str) -> tuple[str, str]:
    """The worktree's own git folder, and the one that all worktrees share."""
    own = os.path.realpath(os.path.join(top, ".git"))
    if os.path.isfile(own):
        own = os.path.realpath(os.path.join(top, _line(own).removeprefix("gitdir: ")))
    return own, os.path.realpath(os.path.join(own, _line(own, "commondir")))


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
    if not head.startswith("ref: refs/"):
        return Position(commit=_if_commit(head))
    ref = head.removeprefix("ref: ")
    commit = _line(shared, *ref.split("/")) or _packed_commit(shared, ref)
    return Position(ref.removeprefix("refs/heads/"), _if_commit(commit))


def _if_commit(text: str) -> str:
    return text if re.fullmatch("[0-9a-f]{40,64}", text) else ""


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
    if not guard.is_direct(exclude):
        return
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


def is_tracked(folder: str, name: str) -> bool:
    return bool(worktree(folder) and output(folder, "ls-files", "--", name, patience=5))


def _command(project: str, *arguments: str) -> list[str]:
    """A folder can bring its own `.git/config`, so every setting by which these calls run a program is overruled."""
    settings = ["core.quotePath=false", "core.fsmonitor=", f"core.hooksPath={os.devnull}"]
    if arguments[0] in ("status", "diff"):
        settings += _filters_off(project)
        arguments = (*arguments, "--ignore-submodules=dirty")  # each has a configuration of its own
    if arguments[0] == "diff":
        arguments = (*arguments, "--no-ext-diff", "--no-textconv")
    options = [word for setting in settings for word in ("-c", setting)]
    return ["git", "--no-optional-locks", *options, "-C", project, *arguments]


def _filters_off(project: str) -> list[str]:
    """The user's own filters, such as Git LFS, stay on."""
    listing = output(project, "config", "--null", "--show-scope", "--name-only", "--list", patience=1)
    words = listing.split("\0")
    names = [name for scope, name in zip(words[::2], words[1::2]) if scope in ("local", "worktree")]
    filters = [name for name in names if name.startswith("filter.")]
    if not listing or any("=" in name or "\ufffd" in name for name in filters):  # `-c` cannot spell those
        raise OSError("the project's filters cannot be turned off")
    return [f"{name}=" for name in filters]


def _environment() -> dict[str, str]:
    """A partial clone fetches what it lacks, through a program of its choice."""
    return {**os.environ, "GIT_ALLOW_PROTOCOL": "none"}


def output(project: str, *arguments: str, patience: float = PATIENCE) -> str:
    from subprocess import DEVNULL, TimeoutExpired, run

    try:
        command = _command(project, *arguments)
        done = run(command, env=_environment(), stdin=DEVNULL, capture_output=True, timeout=patience)
    except (OSError, TimeoutExpired):
        return ""
    return done.stdout.decode("utf-8", "replace").rstrip()


def start(project: str, into: str, *arguments: str) -> str:
    """Let git work in the background, writing to the file `into`. Returns the process's owner name."""
    from subprocess import DEVNULL, Popen

    try:
        with open(into, "wb") as file:
            command = _command(project, *arguments)
            return owners.of(Popen(command, env=_environment(), stdin=DEVNULL, stdout=file, stderr=DEVNULL).pid)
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
