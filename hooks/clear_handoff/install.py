"""`install` and `uninstall`: lay the plugin out, and let the host's own installer do the rest."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys

from . import Problem, files, hosts, layout, libraries, state
from .event import Event, Result
from .hosts import Step
from .text import one_line


def install(event: Event, result: Result, host: str, for_project: bool, yes: bool) -> None:
    setup, bundle = hosts.setup(host), libraries.data_folder(host)
    steps = setup.install(bundle, for_project)
    _confirm(host, [f"copy the plugin to {bundle}"], steps, yes)
    os.makedirs(f"{bundle}.users", exist_ok=True)
    with libraries.lock(f"{bundle}.lock"):
        staged, replaced = f"{bundle}.new", f"{bundle}.old"
        for leftover in (staged, replaced):
            shutil.rmtree(leftover, ignore_errors=True)
        setup.generate(layout.lay_out(staged))
        files.move(bundle, replaced)
        os.rename(staged, bundle)
        shutil.rmtree(replaced, ignore_errors=True)
        _run(steps)
        files.create(_user(event, bundle, for_project))
    files.write(os.path.join(state.folder(), "python"), os.fsencode(f"{sys.executable}\n"))  # it has the libraries
    result.data.update(host=host, bundle=bundle)
    result.notices.append(f"Installed. {setup.NEXT}")


def uninstall(event: Event, result: Result, host: str, for_project: bool, yes: bool) -> None:
    bundle = libraries.data_folder(host)
    user = _user(event, bundle, for_project)
    last = set(files.names(f"{bundle}.users")) <= {os.path.basename(user)}
    steps = hosts.setup(host).uninstall(bundle, for_project, last)
    _confirm(host, [f"delete {bundle}"] if last else [], steps, yes)
    _run(steps)
    files.remove(user)
    if last:
        shutil.rmtree(bundle, ignore_errors=True)
    result.data.update(host=host)
    result.notices.append(f"Uninstalled. Your handoffs and plans are kept, in their projects and in {state.path()}")


def _user(event: Event, bundle: str, for_project: bool) -> str:
    """The marker of one install. Those for single projects share the bundle."""
    return os.path.join(f"{bundle}.users", state.key(event.project) if for_project else "all")


def _confirm(host: str, changes: list[str], steps: list[Step], yes: bool) -> None:
    if not shutil.which(host):
        raise Problem(f"{host} is not on the PATH. Install it first.")
    lines = changes + [f"run {shlex.join([*map('='.join, step.env.items()), *step.command])}" for step in steps]
    print("This will:", *lines, sep="\n  ", file=sys.stderr)
    if not yes:
        print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Problem("Nothing was changed. Answer y, or add --yes.")


def _run(steps: list[Step]) -> None:
    for step in steps:
        done = subprocess.run(
            [shutil.which(step.command[0]) or step.command[0], *step.command[1:]],
            env={**os.environ, **step.env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode and not step.may_fail:
            raise Problem(f"`{shlex.join(step.command)}` failed: {one_line(done.stderr + done.stdout, 600)}")
