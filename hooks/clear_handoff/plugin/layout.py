"""The plugin's files. In a checkout they lie around this package; a wheel has them inside it, under `bundle`."""

from __future__ import annotations

import os
from typing import NamedTuple

from ..system import fields, files
from ..system.fields import Json
from ..system.markdown import split_frontmatter
from ..system.text import read_text

PACKAGE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
PARTS = (".claude-plugin", ".codex-plugin", "bin", "commands", "hooks", "hooks.json")


def root() -> str:
    bundle = os.path.join(PACKAGE, "bundle")
    return bundle if os.path.isdir(bundle) else os.path.dirname(os.path.dirname(PACKAGE))


class CommandFile(NamedTuple):
    description: str
    text: str


def command(name: str) -> CommandFile:
    frontmatter, body = split_frontmatter(read_text(os.path.join(root(), "commands", f"{name}.md")))
    return CommandFile(frontmatter.partition("description: ")[2].partition("\n")[0], body.strip())


def tool() -> Json:
    """The `clearthen` tool, as a bridge registers it."""
    return fields.parse(files.read(os.path.join(root(), "hooks", "tool.json")))


def lay_out(target: str) -> str:
    """Copy the plugin to `target`, shaped like a checkout."""
    import shutil

    skip = shutil.ignore_patterns("__pycache__", "bundle", "types")
    os.makedirs(target, exist_ok=True)
    for part in PARTS:
        if os.path.isdir(path := os.path.join(root(), part)):
            shutil.copytree(path, os.path.join(target, part), ignore=skip, dirs_exist_ok=True)
        else:
            shutil.copy(path, target)
    shutil.copytree(PACKAGE, os.path.join(target, "hooks", "clear_handoff"), ignore=skip, dirs_exist_ok=True)
    os.chmod(os.path.join(target, "bin", "clear-handoff"), 0o755)
    return target
