"""Telling one copy of the plugin from another.

The manifests name no version, so that a host takes every commit for a new one. Two copies with one version
can therefore differ, and their code tells.
"""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from ..system import files
from ..system.text import checksum
from . import layout


class Release(NamedTuple):
    version: str
    code: str  # a checksum

    def is_older_than(self, other: Release) -> bool:
        return _numbers(self.version) < _numbers(other.version)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]


def own() -> Release:
    return _read(layout.PACKAGE, layout.root())


def at(folder: str) -> Release | None:
    """Of a copy that is shaped like a checkout."""
    package = os.path.join(folder, "hooks", "clear_handoff")
    return _read(package, folder) if os.path.isdir(package) else None


def _read(package: str, root: str) -> Release:
    stated = re.search(rb'__version__ = "(.*)"', files.read(os.path.join(package, "__init__.py")))
    paths = [
        os.path.join(root, "hooks.json"),
        *_files_in(os.path.join(root, "hooks"), (".js", ".sh")),
        *_files_in(os.path.join(root, "commands"), (".md",)),
    ]
    for folder, subfolders, _ in os.walk(package):
        subfolders[:] = sorted(set(subfolders) - {"bundle"})
        paths += _files_in(folder, (".py",))
    return Release(stated[1].decode() if stated else "0", checksum(b"".join(map(files.read, paths))))


def _files_in(folder: str, endings: tuple[str, ...]) -> list[str]:
    return [os.path.join(folder, name) for name in sorted(files.names(folder)) if name.endswith(endings)]
