"""`install` and `uninstall`: lay the plugin out, and let the host's own installer do the rest."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator

from .. import Problem
from ..core import state
from ..events import Session
from ..hosts.protocols import HostCommand
from ..hosts.table import HOSTS
from ..plugin import layout, libraries
from ..replies import Data, Exit, Notice
from ..system import files
from ..system.text import one_line
from .parsing import Usage


def install(session: Session, host: str, for_project: bool, yes: bool) -> Iterator[Notice | Data]:
    setup, bundle = HOSTS[host].setup, libraries.data_folder(host)
    commands = setup.install(bundle, for_project)
    _require(host)
    _confirm([f"copy the plugin to {bundle}", *map(_shown, commands)], yes)
    os.makedirs(f"{bundle}.users", exist_ok=True)
    with libraries.lock(f"{bundle}.lock"):
        _lay_out(host, bundle)
        _run(commands)
        files.create(_marker(session, bundle, for_project))
    yield Data({"host": host, "bundle": bundle})
    yield Notice(f"Installed. {setup.NEXT}")


def update_all(session: Session, for_project: bool, yes: bool) -> Iterator[Notice | Data | Exit]:
    """Each host keeps the source that it was installed from: our bundle, a clone or a git URL."""
    if for_project:
        raise Usage("--project needs a host: `clear-handoff install HOST --project`")
    bundles = {host: libraries.data_folder(host) for host in HOSTS if shutil.which(host)}
    commands = {host: HOSTS[host].setup.update(bundle, session.project) for host, bundle in bundles.items()}
    ours = {host: bundle for host, bundle in bundles.items() if os.path.isdir(bundle)}
    set_up = [host for host in bundles if commands[host] or host in ours]
    if not set_up:
        raise Problem(f"No host has the plugin yet. Name one: `clear-handoff install {'|'.join(HOSTS)}`")
    copying = [f"copy the plugin to {bundle}" for bundle in ours.values()]
    _confirm([*copying, *(_shown(each) for host in set_up for each in commands[host])], yes)
    updated = []
    for host in set_up:
        try:
            if host in ours:
                with libraries.lock(f"{ours[host]}.lock"):
                    _lay_out(host, ours[host])
            _run(commands[host])
        except Problem as problem:  # the other hosts need not wait for this one
            yield from (Notice(f"{host} was not updated: {problem}"), Exit(1))
        else:
            updated.append(host)
            yield Notice(f"Updated {host}. {HOSTS[host].setup.NEXT}")
    yield Data({"updated": updated})


def uninstall(session: Session, host: str, for_project: bool, yes: bool) -> Iterator[Notice | Data]:
    bundle = libraries.data_folder(host)
    marker = _marker(session, bundle, for_project)
    is_last = set(files.names(f"{bundle}.users")) <= {os.path.basename(marker)}
    commands = HOSTS[host].setup.uninstall(bundle, for_project, is_last)
    _require(host)
    deleting = [f"delete {bundle}"] if is_last else []
    _confirm([*deleting, *map(_shown, commands)], yes)
    _run(commands)
    files.remove(marker)
    if is_last:
        shutil.rmtree(bundle, ignore_errors=True)
    yield Data({"host": host})
    yield Notice(f"Uninstalled. Your handoffs and plans are kept, in their projects and in {state.path()}")


def _marker(session: Session, bundle: str, for_project: bool) -> str:
    """Of one install. Those for single projects share the bundle."""
    return os.path.join(f"{bundle}.users", state.key(session.project) if for_project else "all")


def _lay_out(host: str, bundle: str) -> None:
    staged, replaced = f"{bundle}.new", f"{bundle}.old"
    for leftover in (staged, replaced):
        shutil.rmtree(leftover, ignore_errors=True)
    HOSTS[host].setup.generate(layout.lay_out(staged))
    files.move(bundle, replaced)
    os.rename(staged, bundle)
    shutil.rmtree(replaced, ignore_errors=True)
    files.write(os.path.join(state.folder(), "python"), os.fsencode(f"{sys.executable}\n"))  # it has the libraries


def _require(host: str) -> None:
    if not shutil.which(host):
        raise Problem(f"{host} is not on the PATH. Install it first.")


def _shown(command: HostCommand) -> str:
    return f"run {shlex.join([*map('='.join, command.env), *command.words])}"


def _confirm(changes: list[str], yes: bool) -> None:
    print("This will:", *changes, sep="\n  ", file=sys.stderr)
    if not yes:
        print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Problem("Nothing was changed. Answer y, or add --yes.")


def _run(commands: list[HostCommand]) -> None:
    for command in commands:
        program, *arguments = command.words
        done = subprocess.run(
            [shutil.which(program) or program, *arguments],
            cwd=command.cwd,
            env={**os.environ, **dict(command.env)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode and not command.may_fail:
            raise Problem(f"`{shlex.join(command.words)}` failed: {one_line(done.stderr + done.stdout, 600)}")
