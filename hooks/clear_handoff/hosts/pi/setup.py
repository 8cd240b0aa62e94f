"""Installing into pi, and running it headless."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence

from ... import __version__, files, layout
from .. import COMMANDS, Step
from .store import folder

NEXT = "Start pi, and type /clear-handoff when a conversation gets long. A project's own packages need your trust."


def generate(bundle: str) -> None:
    commands = {name: layout.command(name)[0] for name in COMMANDS}
    package = {"name": "clear-handoff", "version": __version__, "type": "module", "commands": commands}
    files.write(os.path.join(bundle, "package.json"), json.dumps({**package, "pi": {"extensions": ["./hooks/pi.js"]}}))


def _scope(for_project: bool) -> tuple[str, ...]:
    return ("-l", "--approve") if for_project else ()  # the approval is for this one command


def install(bundle: str, for_project: bool) -> list[Step]:
    return [Step("pi", "install", bundle, *_scope(for_project))]


def uninstall(bundle: str, for_project: bool, last: bool) -> list[Step]:
    return [Step("pi", "remove", bundle, *_scope(for_project), may_fail=True)]


def check(project: str) -> str:
    settings = (folder("settings.json"), os.path.join(project, ".pi", "settings.json"))
    return "installed" if any(b"clear-handoff" in files.read(path) for path in settings) else ""


def headless(arguments: Sequence[str], document: str) -> list[str]:
    return ["pi", "-p", *arguments]
