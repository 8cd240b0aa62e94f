"""The project's `.tmp` folder, where handoffs lie out of git's sight."""

from __future__ import annotations

import errno
import os

from ..system import files, git

FOLDER = ".tmp"
PATTERNS = ("handoff-*.md", ".clearthen-*")
HANDOFF_PATH = r"[\\/]\.tmp[\\/]handoff-[\d-]+\.md$"  # a regular expression, in JavaScript too


def prepare(project: str) -> None:
    folder = os.path.join(project, FOLDER)
    if not os.path.isdir(folder):
        os.makedirs(folder, 0o700, exist_ok=True)
        # This also holds after a later `git init`, and from a sandbox that cannot write to .git.
        files.create(os.path.join(folder, ".gitignore"), "".join(f"/{each}\n" for each in (".gitignore", *PATTERNS)))
    elif b"/.clearthen-*" not in files.read(os.path.join(folder, ".gitignore")):
        git.ignore(os.path.realpath(folder), *PATTERNS)
    if not os.access(folder, os.W_OK):
        raise PermissionError(errno.EACCES, "Cannot write to the folder", folder)


def handoff_path(project: str, handoff_id: str) -> str:
    return os.path.join(project, FOLDER, f"handoff-{handoff_id}.md")


def whole_path(project: str, handoff_id: str) -> str:
    """The handoff with all that goes with it, for when that is too long to send."""
    return handoff_path(project, f"{handoff_id}-whole")


def errands_path(project: str, conversation: str) -> str:
    return os.path.join(project, FOLDER, f".clearthen-{conversation}")


def id_in(file_name: str) -> str:
    """The id in a handoff's file name, or ""."""
    is_handoff = file_name.startswith("handoff-") and file_name.endswith(".md")
    return file_name.removeprefix("handoff-").removesuffix(".md") if is_handoff else ""


def handoff_ids(project: str) -> list[str]:
    return [id_in(name) for name in files.names(os.path.join(project, FOLDER))]
