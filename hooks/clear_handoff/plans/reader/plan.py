"""A whole plan: its phases, how far it has come, and its fields."""

from __future__ import annotations

from functools import cached_property

from . import fields, statuses
from .labels import label_of
from .outline import outline_of
from .phases import Phase, find_phases
from .sections import Section
from .vocabulary import COMPLETE, IN_PROGRESS, PENDING, Topic


class Plan:
    """What a plan says. The parts that few hooks need are read on first use."""

    def __init__(self, title: str, sections: list[Section], phases: list[Phase]) -> None:
        self.title = "" if fields.is_placeholder(title) else title
        self.phases = phases
        self._sections = sections
        unfinished = [phase for phase in phases if phase.status is not COMPLETE]
        started = [phase for phase in unfinished if phase.status is IN_PROGRESS]
        self.current: Phase | None = next(iter(started or unfinished), None)
        self.complete = len(phases) - len(unfinished)

    @cached_property
    def goal(self) -> str:
        return fields.field(self._sections, Topic.GOAL)

    @cached_property
    def next_step(self) -> str:
        return fields.field(self._sections, Topic.NEXT)

    @cached_property
    def decisions(self) -> list[str]:
        return fields.records(self._sections, Topic.DECISIONS)

    @cached_property
    def errors(self) -> list[str]:
        return fields.records(self._sections, Topic.ERRORS)


def read(text: str) -> Plan:
    """Read decoded text that has "\\n" line ends and no BOM or frontmatter. Raises `TooLong`."""
    title, sections = outline_of(text)
    phases = find_phases(sections)
    own_statuses = [phase.own_status() for phase in phases]
    for phase, status in zip(phases, own_statuses):
        phase.status = status or PENDING
    if phases and not any(own_statuses):
        _trust_footer(phases, sections)
    return Plan(title, sections, phases)


def _trust_footer(phases: list[Phase], sections: list[Section]) -> None:
    """Let "Current Phase" or the status footer decide. They are often stale, so this is the last resort."""
    footer = (fields.field(sections, Topic.CURRENT) or fields.field(sections, Topic.STATUS))[:200]
    number = _first_labelled_number(footer)
    all_complete = not number and statuses.of_value(footer.lower().replace("phases ", "")) is COMPLETE
    current_key = number or footer  # It may say just "2".
    for phase in phases:
        if all_complete:
            phase.status = COMPLETE
        elif phase.key == current_key:
            phase.status = IN_PROGRESS


def _first_labelled_number(text: str) -> str:
    words = text.split()
    for start in range(len(words)):
        label = label_of(" ".join(words[start : start + 3]) + ".")
        if label.kind:
            return label.number
    return ""
