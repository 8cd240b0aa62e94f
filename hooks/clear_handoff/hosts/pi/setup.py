"""Installing into pi, and running it headless."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence

from ... import __version__
from ...system import fields, files
from ..common import NAME
from ..protocols import HostCommand
from .transcripts import folder

NEXT = "Start pi, and type /clear-handoff when a conversation gets long. A project's own packages need your trust."


def generate(bundle: str) -> None:
    package = {"name": NAME, "version": __version__, "type": "module", "pi": {"extensions": ["./hooks/pi.js"]}}
    files.write(os.path.join(bundle, "package.json"), json.dumps(package))


def _scope(for_project: bool) -> tuple[str, ...]:
    return ("-l", "--approve") if for_project else ()  # the approval is for this one command


def install(bundle: str, for_project: bool) -> list[HostCommand]:
    return [HostCommand(["pi", "install", bundle, *_scope(for_project)])]


def update(bundle: str, project: str) -> list[HostCommand]:
    return []  # pi runs the bundle in place


def uninstall(bundle: str, for_project: bool, last: bool) -> list[HostCommand]:
    return [HostCommand(["pi", "remove", bundle, *_scope(for_project)], may_fail=True)]


def copies(project: str) -> list[str]:
    """A package's path starts at the settings that list it."""
    homes = (folder(), os.path.join(project, ".pi"))
    return [os.path.join(home, package) for home in homes for package in _packages(home) if NAME in package]


def _packages(home: str) -> list[str]:
    try:
        listed = fields.parse(files.read(os.path.join(home, "settings.json"))).get("packages")
    except ValueError:
        return []
    if not isinstance(listed, list):
        return []
    return [fields.string(each, "source") if isinstance(each, dict) else str(each) for each in listed]


def check(project: str) -> str:
    return "installed" if copies(project) else ""


def headless(arguments: Sequence[str], document: str) -> list[str]:
    return ["pi", "-p", *arguments]
