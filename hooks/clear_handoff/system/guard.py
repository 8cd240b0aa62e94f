"""The one guard on a project's files. They may come from a clone, so no link among them is followed."""

from __future__ import annotations

import os

from .. import Problem
from . import files


class Linked(Problem):
    def __init__(self, link: str) -> None:
        super().__init__(f"{link} is a link, so it is neither read nor written.")


def is_direct(path: str) -> bool:
    """Whether no link lies on `path`, which was built from a real one. It need not exist."""
    return os.path.normcase(os.path.realpath(path)) == os.path.normcase(path)


def checked(path: str) -> str:
    """`path`, if it is direct."""
    if is_direct(path):
        return path
    folder = os.path.dirname(path)
    if folder != path:
        checked(folder)  # so that the first link on the way is named
    raise Linked(path)


def resolved(project: str, path: str) -> str:
    """The real path of one that the user gave. Only links outside the project are the user's own."""
    folder, name = os.path.split(os.path.abspath(path))
    if not name:
        return folder
    folder = resolved(project, folder)
    path = os.path.join(folder, name)
    return checked(path) if files.inside(folder, project) else os.path.realpath(path)


def are_among(written: tuple[str, ...], allowed: list[str]) -> bool:
    """Whether there are `written` paths, and each is one of the `allowed` files itself."""
    direct = {os.path.normcase(path) for path in allowed if is_direct(path)}
    return bool(written) and all(os.path.normcase(os.path.realpath(path)) in direct for path in written)
