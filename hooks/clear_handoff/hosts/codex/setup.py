"""Installing into Codex, and running it headless."""

from __future__ import annotations

import shutil
import subprocess
import threading
from collections.abc import Sequence

from ... import Problem, __version__, files, jsontext
from ...jsontext import child, children
from .. import PLUGIN, Step
from .store import folder

NEXT = 'Start Codex in a terminal. It asks you to review the hooks, and runs none of them until you choose "Trust".'
ANSWER_SECONDS = 15


def generate(bundle: str) -> None:
    """`.codex-plugin` is in the repository, so that Codex can install from there too."""


def install(bundle: str, for_project: bool) -> list[Step]:
    if for_project:
        raise Problem("Codex installs plugins for all projects only. Leave out --project.")
    return [
        Step("codex", "plugin", "marketplace", "remove", "clear-handoff", may_fail=True),  # it may name another source
        Step("codex", "plugin", "marketplace", "add", bundle),
        Step("codex", "plugin", "add", PLUGIN),
    ]


def uninstall(bundle: str, for_project: bool, last: bool) -> list[Step]:
    return [Step("codex", "plugin", "remove", PLUGIN, may_fail=True), install(bundle, for_project)[0]]


def check(project: str) -> str:
    program = shutil.which("codex")
    if not program or f'[plugins."{PLUGIN}"]'.encode() not in files.read(folder("config.toml")):
        return ""
    hooks = [hook for hook in _list_hooks(program, project) if hook.get("pluginId") == PLUGIN]
    if not hooks or not all(hook.get("enabled") for hook in hooks):
        raise Problem("Codex does not load all of the plugin's hooks. Turn them on there, under /plugins and /hooks.")
    if any(hook.get("trustStatus") != "trusted" for hook in hooks):
        raise Problem(f"The hooks await your review. {NEXT}")
    return "enabled, and its hooks are trusted"


def _list_hooks(program: str, project: str) -> list[jsontext.Record]:
    """Only Codex knows whether a review still holds: its settings keep old ones too."""
    messages: list[jsontext.Record] = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "clear-handoff", "version": __version__}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [project]}},
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen([program, "app-server"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as server:
        assert server.stdin and server.stdout
        timer = threading.Timer(ANSWER_SECONDS, server.terminate)
        timer.start()
        try:
            server.stdin.write("".join(f"{jsontext.dumps(each)}\n" for each in messages).encode())
            server.stdin.flush()
            answer = next((each for each in map(jsontext.loads, server.stdout) if each.get("id") == 2), None)
        finally:
            timer.cancel()
            server.terminate()
    if not answer:
        raise Problem("`codex app-server` gave no answer. Check that Codex starts.")
    return [hook for listing in children(child(answer, "result"), "data") for hook in children(listing, "hooks")]


def headless(arguments: Sequence[str], document: str) -> list[str]:
    return ["codex", "exec", *arguments]
