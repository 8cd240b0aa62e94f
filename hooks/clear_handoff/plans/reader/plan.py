"""A whole plan: its phases, how far it has come, and its fields."""

from __future__ import annotations

from functools import cached_property

from . import fields, statuses
from .labels import label_of
from .outline import outline_of
from .phases import Phase, find_phases, spread_ranges
from .sections import Section
from .vocabulary import COMPLETE, IN_PROGRESS, PENDING, SET_ASIDE, Topic


class Plan:
    """What a plan says. The parts that few hooks need are read on first use."""

    def __init__(self, title: str, sections: list[Section], phases: list[Phase]) -> None:
        self.title = "" if fields.is_placeholder(title) else title
        self.phases = phases
        self._sections = sections
        self.current = _current(phases)
        self.complete = sum(phase.status is COMPLETE for phase in phases)

    @cached_property
    def goal(self) -> str:
        return fields.field(self._sections, Topic.GOAL)

    @cached_property
    def about(self) -> str:
        """What may stand in for a goal that has no heading that we know."""
        return fields.first_prose(self._sections)

    @cached_property
    def constraints(self) -> list[str]:
        """The whole plan's, and the current phase's own."""
        mentions = self.current.mentions if self.current else []
        own = {section for mention in mentions for section in (mention.section, *mention.subsections)}
        return fields.constraints([section for section in self._sections if not section.in_phase or section in own])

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
    own_statuses = [phase.settle() for phase in phases]
    phases = spread_ranges(phases)
    if phases and not any(own_statuses):
        _trust_footer(phases, sections)
    return Plan(title, sections, phases)


def _current(phases: list[Phase]) -> Phase | None:
    """The phase that is being worked on. One that the work has passed by comes last."""
    declared = next((phase for phase in phases if phase.stated is IN_PROGRESS), None)
    if declared:
        return declared
    unfinished = [phase for phase in phases if phase.status is not COMPLETE]
    passed = _passed_by(phases)
    ahead = [phase for phase in unfinished if phase not in passed]
    started = [phase for phase in ahead if phase.status is IN_PROGRESS]
    return next(iter(started or ahead or unfinished), None)


def _passed_by(phases: list[Phase]) -> set[Phase]:
    """The deferred phases, and the partly done ones from which work has gone on to later ones."""
    passed = set()
    later_is_complete = False  # With no unstarted phase in between.
    following = PENDING
    for phase in reversed(phases):
        if phase.stated is SET_ASIDE:
            passed.add(phase)
            continue
        if phase.status is not IN_PROGRESS:
            later_is_complete = phase.status is COMPLETE
        elif following is not PENDING:
            tasks = [task.status for task in phase.tasks()]
            if IN_PROGRESS not in tasks and (later_is_complete or tasks[-1] is COMPLETE):
                passed.add(phase)
        following = phase.status
    return passed


def _trust_footer(phases: list[Phase], sections: list[Section]) -> None:
    """Let "Current Phase" or the status footer decide. They are often stale, so this is the last resort."""
    footer = (fields.field(sections, Topic.CURRENT) or fields.field(sections, Topic.STATUS))[:200]
    number = _first_labelled_number(footer)
    all_complete = not number and statuses.of_value(footer.lower().replace("phases ", "")) is COMPLETE
    keys = [phase.key for phase in phases]
    current_key = number or footer  # It may say just "2".
    behind = len(phases) if all_complete else 0
    if current_key in keys:
        behind = keys.index(current_key)
        phases[behind].status = phases[behind].stated = IN_PROGRESS
    for phase in phases[:behind]:
        phase.status = COMPLETE


def _first_labelled_number(text: str) -> str:
    words = text.split()
    for start in range(len(words)):
        label = label_of(" ".join(words[start : start + 3]) + ".")
        if label.kind:
            return label.number
    return ""
