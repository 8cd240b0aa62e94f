"""The project's `.tmp` folder, where handoffs lie out of git's sight."""

from __future__ import annotations

import os

from .. import files, git

PATTERNS = ("handoff-*.md", ".clearthen-*")


def prepare(project: str) -> str:
    folder = os.path.join(project, ".tmp")
    if not os.path.isdir(folder):
        os.makedirs(folder, 0o700, exist_ok=True)
        # This also holds after a later `git init`, and from a sandbox that cannot write to .git.
        files.create(os.path.join(folder, ".gitignore"), "".join(f"/{each}\n" for each in (".gitignore", *PATTERNS)))
    elif b"/.clearthen-*" not in files.read(os.path.join(folder, ".gitignore")):
        git.ignore(os.path.realpath(folder), *PATTERNS)
    if not os.access(folder, os.W_OK):
        raise PermissionError(13, "Cannot write to the folder", folder)
    return folder
