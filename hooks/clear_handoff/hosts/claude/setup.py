"""Installing into Claude Code, and running it headless."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ... import Problem
from ...system import fields, files
from ...system.fields import Json, string
from ..common import NAME, PLUGIN, ask_host
from ..protocols import HostCommand
from .environment import folder

NEXT = "Start Claude Code, and type /clear-handoff when a conversation gets long."


def generate(bundle: str) -> None:
    """The bundle is a Claude Code marketplace as it stands."""


def _plugin(*words: str) -> list[str]:
    return ["claude", "plugin", *words]


def _scope(for_project: bool) -> tuple[str, str]:
    return "--scope", "local" if for_project else "user"  # local, as the bundle's path means nothing to a team


def install(bundle: str, for_project: bool) -> list[HostCommand]:
    return [
        HostCommand(_plugin("marketplace", "add", bundle)),
        HostCommand(_plugin("install", PLUGIN, *_scope(for_project))),
        HostCommand(_plugin("update", PLUGIN, *_scope(for_project))),  # `install` leaves an earlier copy as it is
    ]


def update(bundle: str, project: str) -> list[HostCommand]:
    commands = []
    for each in _installs(project):
        where = string(each, "projectPath") or project
        if os.path.isdir(where):
            commands.append(HostCommand(_plugin("update", PLUGIN, "--scope", string(each, "scope")), cwd=where))
    return [HostCommand(_plugin("marketplace", "update", NAME)), *commands] if commands else []


def uninstall(bundle: str, for_project: bool, last: bool) -> list[HostCommand]:
    commands = [HostCommand(_plugin("uninstall", PLUGIN, *_scope(for_project)), may_fail=True)]
    if last:
        commands.append(HostCommand(_plugin("marketplace", "remove", NAME), may_fail=True))
    return commands


def _installs(project: str) -> list[Json]:
    listed = {"plugins": ask_host("claude", "plugin", "list", "--json", cwd=project)}
    return [each for each in fields.children(listed, "plugins") if each.get("id") == PLUGIN]


def copies(project: str) -> list[str]:
    """Newer versions run a local marketplace in place."""
    here = [each for each in _installs(project) if string(each, "projectPath") in ("", project)]
    return [string(each, "readFromFolder") or string(each, "installPath") for each in here]


def check(project: str) -> str:
    enabled, hooks_off = None, ""
    local = (os.path.join(project, ".claude", name) for name in ("settings.json", "settings.local.json"))
    for path in filter(os.path.isfile, (folder("settings.json"), *local)):  # the last one wins
        try:
            settings = fields.parse(files.read(path))
        except ValueError:
            raise Problem(f"{path} is not valid JSON, so Claude Code ignores it. Repair it.") from None
        enabled = fields.child(settings, "enabledPlugins").get(PLUGIN, enabled)
        if "disableAllHooks" in settings:
            hooks_off = path if settings["disableAllHooks"] else ""
    if enabled is False:
        raise Problem(f"The plugin is disabled. Run `claude plugin enable {PLUGIN}`.")
    if enabled and hooks_off:
        raise Problem(f"disableAllHooks is set in {hooks_off}. Remove it.")
    return "enabled" if enabled else ""


def headless(arguments: Sequence[str], document: str) -> list[str]:
    return ["claude", "-p", *arguments]
