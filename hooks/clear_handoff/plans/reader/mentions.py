"""A place in a plan that may be a phase, and how convincing it is."""

from __future__ import annotations

from enum import IntEnum, auto

from .sections import Section
from .vocabulary import Kind, Status


class Rank(IntEnum):
    """The lower, the more convincing. Each comment is a typical case."""

    SURE = auto()  # "Phase 1: Map"
    LISTED = auto()  # "1. Map" under "Phases"
    LIKELY = auto()  # "Stage 1: Map"
    PLAIN = auto()  # "Step 1: Map", or just "Map" under "Phases"
    GUESS = auto()  # "Task 1: Map", or "[x] Map" under "Steps"
    BARE = auto()  # "[x] Map" under the plan's title, or "[x] 1. Map" anywhere
    DETAIL = auto()  # Never a phase itself, but it may tell of one.


RANK_OF_KIND = {
    Kind.PHASE: Rank.SURE,
    Kind.STAGE: Rank.LIKELY,
    Kind.STEP: Rank.PLAIN,
    Kind.INITIAL: Rank.PLAIN,
    Kind.TASK: Rank.GUESS,
}


class Mention:
    __slots__ = ("key", "rank", "section", "subsections")

    def __init__(self, section: Section, rank: Rank) -> None:
        self.section = section
        self.rank = rank
        self.key = section.number  # Mentions of one phase share it.
        self.subsections: list[Section] = []

    def stated(self) -> Status | None:
        own = self.section.stated()
        if own or not self.subsections:
            return own
        return self._status_below_subheadings()

    def _status_below_subheadings(self) -> Status | None:
        """A lone status line down there is the phase's, unless it sits in a task."""
        holders = [each for each in self.subsections if each.status_line()]
        if len(holders) != 1:
            return None
        (holder,) = holders
        is_task = holder.kind or (holder.number and holder is not self.subsections[-1])
        return None if is_task else holder.status_line()
