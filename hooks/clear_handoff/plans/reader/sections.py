"""A piece of a plan, and what it says of its own status."""

from __future__ import annotations

import re

from . import statuses, titles
from .markdown import item_of
from .vocabulary import STATUS_NAMES, Status, Topic

# Hooks have to stay quick.
MOST_LINES = 100_000
MOST_PHASES = 20_000

_STATUS = Topic.STATUS  # Needed for every section.
_STATUS_LINE = re.compile(
    r"\n([ \t]*)(?![ \t])"  # the indent
    r"(?:[^\w\n|]|_){0,9}"  # a bullet, a sign or emphasis
    rf"(?:{'|'.join(STATUS_NAMES)})[*_ \t]*(?:[:：]|(?<=[ *])[-–—=] )"
    r"(.*)"  # the value
)


class TooLong(Exception):
    """The message is the limit that the plan is over."""


class Section:
    """A line and the text below it: a heading's, a list entry's or a table row's. The body starts with a line end."""

    __slots__ = (  # A plan may have 20,000 sections, mentions and phases.
        "body",
        "in_phase",
        "kind",
        "level",
        "line",
        "mark",
        "name",
        "number",
        "parent_topic",
        "title",
        "topic",
    )

    def __init__(self, line: str, body: str, level: int = 0) -> None:
        self.line = line
        self.body = body
        self.level = level  # A heading's depth. It is 0 for the plan's own title, and for all that is not a heading.
        self.title, self.mark, self.kind, self.number, self.name = titles.parse(line)
        self.topic: Topic | None = None  # Its own, or failing that its parent's.
        self.parent_topic: Topic | None = None
        self.in_phase = False

    def is_titled(self) -> bool:
        """True of "Phase 1: Survey", but not of the remark "Phase 1 is approved"."""
        label = self.title.removesuffix(self.name).rstrip()
        return not self.name or not label[-1:].isalnum()

    def is_status_heading(self) -> bool:
        """True of "Status" and "Status: done", but not of "Status page"."""
        return self.topic is _STATUS and self.line.partition(":")[0].lower() in STATUS_NAMES

    def status_line(self) -> Status | None:
        if self.is_status_heading():
            return statuses.of_value(self.line.partition(":")[2] or self.body.strip().lstrip("- "))
        body = self.body.lstrip("\n")
        return _status_line_in(body) if body else None

    def stated(self) -> Status | None:
        return self.status_line() or self.mark

    def has_progress(self) -> bool:
        """Whether it has a mark, a status line or boxes."""
        if self.mark or self.status_line():
            return True
        return "[ ]" in self.body or "[x]" in self.body or "[X]" in self.body


def is_status_line(line: str) -> bool:
    return bool(_STATUS_LINE.match("\n" + line[:40].lower()))


def _status_line_in(body: str) -> Status | None:
    body = body.partition("\n---\n")[0]  # Below a rule, the status is the whole plan's.
    lines = body.lower().replace("| **", "\n")  # "**Owner:** me | **Status:** done"
    found = _STATUS_LINE.findall("\n" + lines) if any(map(lines.__contains__, STATUS_NAMES)) else []
    if not found:
        return None if item_of(body[:20]) else statuses.of_whole_line(body.partition("\n")[0])
    if len(found) == 1:
        ((_, value),) = found
        return statuses.of_value(value)
    outermost = min(len(indent) for indent, _ in found)
    return statuses.overall(statuses.of_value(value) for indent, value in found if len(indent) == outermost)
