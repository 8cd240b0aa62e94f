"""The plugin's files. In a checkout they lie around this package; a wheel has them inside it, under `bundle`."""

from __future__ import annotations

import os

from .text import read_text, split_frontmatter

PACKAGE = os.path.dirname(os.path.realpath(__file__))
PARTS = (".claude-plugin", ".codex-plugin", "bin", "commands", "hooks", "hooks.json")


def source() -> str:
    bundle = os.path.join(PACKAGE, "bundle")
    return bundle if os.path.isdir(bundle) else os.path.dirname(os.path.dirname(PACKAGE))


def command(name: str) -> tuple[str, str]:
    """A command's description and its text."""
    frontmatter, body = split_frontmatter(read_text(os.path.join(source(), "commands", f"{name}.md")))
    return frontmatter.partition("description: ")[2].partition("\n")[0], body.strip()


def lay_out(target: str) -> str:
    """Copy the plugin to `target`, shaped like a checkout."""
    import shutil

    skip = shutil.ignore_patterns("__pycache__", "bundle", "types")
    os.makedirs(target, exist_ok=True)
    for part in PARTS:
        if os.path.isdir(path := os.path.join(source(), part)):
            shutil.copytree(path, os.path.join(target, part), ignore=skip, dirs_exist_ok=True)
        else:
            shutil.copy(path, target)
    shutil.copytree(PACKAGE, os.path.join(target, "hooks", "clear_handoff"), ignore=skip, dirs_exist_ok=True)
    os.chmod(os.path.join(target, "bin", "clear-handoff"), 0o755)
    return target
