"""A handoff as the model gets it: with all that belongs to it, in as many parts as the host needs."""

from __future__ import annotations

from typing import NamedTuple

from .. import model_text
from ..core import scratch
from ..core.sentinel import Sentinel
from ..system import files, git
from ..system.markdown import title_of
from ..system.text import age, one_line, split_lines, width

PREFACE_ROOM = 500


class Parcel(NamedTuple):
    parts: list[str]
    is_whole: bool


def compose(sentinel: Sentinel, text: str) -> str:
    """Every numbered hook must get the same from this."""
    sections = [text.rstrip("\n")]
    if sentinel.path:
        sections.insert(0, model_text.HANDOFF.format(path=sentinel.path))
        if facts := _facts(sentinel):
            sections.append("\n".join([model_text.FACTS, *facts]))
    if later := sentinel.later():
        sections.append(f"{model_text.LATER}\n{later}")
    return "\n\n".join(sections)


def _recorded(sentinel: Sentinel) -> git.Position:
    return git.Position(sentinel.record.branch, sentinel.record.commit)


def _facts(sentinel: Sentinel) -> list[str]:
    position = [f"Git: {_spelled(_recorded(sentinel))}"] if any(_recorded(sentinel)) else []
    return [*position, *sentinel.record.facts]


def _spelled(position: git.Position) -> str:
    name = f"branch {one_line(position.branch, 120)}" if position.branch else "no branch"
    return f"{name} at {one_line(position.commit[:12], 12) or 'no commit'}"


def _moved(sentinel: Sentinel) -> str:
    old, new = _recorded(sentinel), git.position(sentinel.record.project)
    return model_text.MOVED.format(old=_spelled(old), new=_spelled(new)) if any(old) and old != new else ""


def preface(sentinel: Sentinel) -> str:
    return f"{model_text.WRITTEN.format(age=age(sentinel.age))} {_moved(sentinel)}".rstrip()


def banner(sentinel: Sentinel, text: str, outcome: str = "loaded") -> str:
    """What the user is told."""
    headline = f'Handoff {outcome}: "{title_of(text)}", written {age(sentinel.age)}'
    return "\n".join(filter(None, (headline, sentinel.path, _moved(sentinel))))


def fits(sentinel: Sentinel, text: str, room: int) -> bool:
    return width(compose(sentinel, text)) <= room - PREFACE_ROOM


def pack(sentinel: Sentinel, text: str, room: int, hooks: int) -> Parcel:
    """For that many `hooks`, each of which has that much `room`."""
    room = max(0, room - PREFACE_ROOM)
    parts = split_lines(compose(sentinel, text), room)
    is_whole = len(parts) <= hooks and max(map(width, parts)) <= room
    if not is_whole:
        parts = [_opening(sentinel, text, room)]
    elif len(parts) > 1:
        parts = [f"{model_text.PART.format(number=n, count=len(parts))}\n{part}" for n, part in enumerate(parts, 1)]
    return Parcel([f"{preface(sentinel)}\n{parts[0]}", *parts[1:]], is_whole)


def _opening(sentinel: Sentinel, text: str, room: int) -> str:
    """As much as fits, after a pointer to the rest. The facts and the user's later words go ahead of the text."""
    path, notes = sentinel.path, compose(sentinel, "")
    if not path or width(notes) > room // 2:
        scratch.prepare(sentinel.record.project)
        path, notes = scratch.whole_path(sentinel.record.project, sentinel.id), ""
        files.write(path, compose(sentinel, text))
    head = f"{model_text.ONLY_THE_OPENING.format(path=path)}\n{notes}\n"
    room = max(0, room - width(head))
    opening = split_lines(text[: room + 1], room)[0]
    return head + (opening if width(opening) <= room else opening[: room // 2])
