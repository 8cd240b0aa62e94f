"""Installing into Claude Code, and running it headless."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ... import Problem, files, jsontext
from .. import PLUGIN, Step
from .store import folder

NEXT = "Start Claude Code, and type /clear-handoff when a conversation gets long."


def generate(bundle: str) -> None:
    """The bundle is a Claude Code marketplace as it stands."""


def _scope(for_project: bool) -> tuple[str, str]:
    return "--scope", "local" if for_project else "user"  # local, as the bundle's path means nothing to a team


def install(bundle: str, for_project: bool) -> list[Step]:
    return [
        Step("claude", "plugin", "marketplace", "add", bundle),
        Step("claude", "plugin", "install", PLUGIN, *_scope(for_project)),
    ]


def uninstall(bundle: str, for_project: bool, last: bool) -> list[Step]:
    steps = [Step("claude", "plugin", "uninstall", PLUGIN, *_scope(for_project), may_fail=True)]
    if last:
        steps.append(Step("claude", "plugin", "marketplace", "remove", "clear-handoff", may_fail=True))
    return steps


def check(project: str) -> str:
    enabled, hooks_off = None, ""
    local = (os.path.join(project, ".claude", name) for name in ("settings.json", "settings.local.json"))
    for path in filter(os.path.isfile, (folder("settings.json"), *local)):  # the last one wins
        try:
            settings = jsontext.loads(files.read(path))
        except ValueError:
            raise Problem(f"{path} is not valid JSON, so Claude Code ignores it. Repair it.") from None
        enabled = jsontext.child(settings, "enabledPlugins").get(PLUGIN, enabled)
        if "disableAllHooks" in settings:
            hooks_off = path if settings["disableAllHooks"] else ""
    if enabled is False:
        raise Problem(f"The plugin is disabled. Run `claude plugin enable {PLUGIN}`.")
    if enabled and hooks_off:
        raise Problem(f"disableAllHooks is set in {hooks_off}. Remove it.")
    return "enabled" if enabled else ""


def headless(arguments: Sequence[str], document: str) -> list[str]:
    return ["claude", "-p", *arguments]
