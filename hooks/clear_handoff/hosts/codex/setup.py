"""Installing into Codex, and running it headless."""

from __future__ import annotations

from collections.abc import Sequence

from ... import Problem
from ...system import files
from ...system.fields import Json, child, children, string
from ..common import NAME, PLUGIN, ask_host
from ..protocols import HostCommand
from .transcripts import folder

NEXT = 'Start Codex in a terminal. It asks you to review the hooks, and runs none of them until you choose "Trust".'
ADD = HostCommand(["codex", "plugin", "add", PLUGIN])
REMOVE_MARKETPLACE = HostCommand(["codex", "plugin", "marketplace", "remove", NAME], may_fail=True)


def generate(bundle: str) -> None:
    """`.codex-plugin` is in the repository, so that Codex can install from there too."""


def _refuse_one_project(for_project: bool) -> None:
    if for_project:
        raise Problem("Codex installs plugins for all projects only. Leave out --project.")


def install(bundle: str, for_project: bool) -> list[HostCommand]:
    """An earlier marketplace of that name may have another source."""
    _refuse_one_project(for_project)
    return [REMOVE_MARKETPLACE, HostCommand(["codex", "plugin", "marketplace", "add", bundle]), ADD]


def update(bundle: str, project: str) -> list[HostCommand]:
    upgrade = HostCommand(["codex", "plugin", "marketplace", "upgrade", NAME])
    return [upgrade if _is_from_git(each) else ADD for each in _installs(project)]


def _is_from_git(installed: Json) -> bool:
    return child(installed, "marketplaceSource").get("sourceType") == "git"


def uninstall(bundle: str, for_project: bool, last: bool) -> list[HostCommand]:
    _refuse_one_project(for_project)
    return [HostCommand(["codex", "plugin", "remove", PLUGIN], may_fail=True), REMOVE_MARKETPLACE]


def _is_configured() -> bool:
    return f'[plugins."{PLUGIN}"]'.encode() in files.read(folder("config.toml"))


def _installs(project: str) -> list[Json]:
    listed = ask_host("codex", "plugin", "list", "--json", cwd=project) if _is_configured() else None
    installed = children(listed, "installed") if isinstance(listed, dict) else []
    return [each for each in installed if each.get("pluginId") == PLUGIN]


def copies(project: str) -> list[str]:
    return [folder("plugins", "cache", NAME, NAME, string(each, "version")) for each in _installs(project)]


def check(project: str) -> str:
    import shutil

    from . import app_server

    program = shutil.which("codex")
    if not program or not _is_configured():
        return ""
    hooks = [hook for hook in app_server.list_hooks(program, project) if hook.get("pluginId") == PLUGIN]
    if not hooks or not all(hook.get("enabled") for hook in hooks):
        raise Problem("Codex does not load all of the plugin's hooks. Turn them on there, under /plugins and /hooks.")
    if any(hook.get("trustStatus") != "trusted" for hook in hooks):
        raise Problem(f"The hooks await your review. {NEXT}")
    return "enabled, and its hooks are trusted"


def headless(arguments: Sequence[str], document: str) -> list[str]:
    return ["codex", "exec", *arguments]
