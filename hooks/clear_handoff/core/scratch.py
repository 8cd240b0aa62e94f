"""The project's `.tmp` folder, where handoffs lie out of git's sight."""

from __future__ import annotations

import errno
import os

from ..system import files, git, guard
from . import state

PATTERNS = ("handoff-*.md", ".clearthen-*")
HANDOFF_PATH = r"[\\/]\.tmp[\\/]handoff-[\d-]+\.md$"  # a regular expression, in JavaScript too


def is_in_project(project: str) -> bool:
    return guard.is_direct(os.path.join(project, ".tmp"))


def folder_of(project: str) -> str:
    """Where `.tmp` is a link, a folder under the state folder stands in."""
    if is_in_project(project):
        return os.path.join(project, ".tmp")
    return os.path.realpath(state.path("scratch", state.key(project)))


def prepare(project: str) -> None:
    folder = folder_of(project)
    ignored = os.path.join(folder, ".gitignore")
    if not os.path.isdir(folder):
        os.makedirs(folder, 0o700, exist_ok=True)
        # This also holds after a later `git init`, and from a sandbox that cannot write to .git.
        files.create(ignored, "".join(f"/{each}\n" for each in (".gitignore", *PATTERNS)))
    elif not guard.is_direct(ignored) or b"/.clearthen-*" not in files.read(ignored):
        git.ignore(folder, *PATTERNS)
    if not os.access(folder, os.W_OK):
        raise PermissionError(errno.EACCES, "Cannot write to the folder", folder)


def handoff_path(project: str, handoff_id: str) -> str:
    return os.path.join(folder_of(project), f"handoff-{handoff_id}.md")


def whole_path(project: str, handoff_id: str) -> str:
    """The handoff with all that goes with it, for when that is too long to send."""
    return handoff_path(project, f"{handoff_id}-whole")


def errands_path(project: str, conversation: str) -> str:
    return os.path.join(folder_of(project), f".clearthen-{conversation}")


def id_in(file_name: str) -> str:
    """The id in a handoff's file name, or ""."""
    is_handoff = file_name.startswith("handoff-") and file_name.endswith(".md")
    return file_name.removeprefix("handoff-").removesuffix(".md") if is_handoff else ""


def handoff_ids(project: str) -> list[str]:
    return [id_in(name) for name in files.names(folder_of(project))]
