"""Finds the mentions in a section's lists."""

from __future__ import annotations

import re
from collections.abc import Iterator

from . import statuses
from .labels import is_subtask, label_of, may_hold_label
from .markdown import BOX_STATUSES, item_of
from .mentions import RANK_OF_KIND, Mention, Rank
from .sections import MOST_PHASES, Section, is_status_line
from .vocabulary import FOOTERS, PHASE, SET_ASIDE, Kind, Topic

_LONGEST_OVERVIEW = 200  # In lines. Beside phases that have headings, anything longer is a backlog.
_NUMBERED_BOX = re.compile(r"\n[-*+] +\[.\] +\d+\. ")
_PHASE_KINDS = (PHASE, Kind.INITIAL)  # Under "Phases", "P1" is no priority.


class _Place:
    """Where a list stands, which says how much its entries must do to convince."""

    def __init__(self, section: Section, beside_phases: bool) -> None:
        may_guess = not beside_phases or section.body.count("\n") <= _LONGEST_OVERVIEW
        is_numbered = not beside_phases and bool(_NUMBERED_BOX.search(section.body))
        self.under_phases = section.topic is Topic.PHASES
        self.under_steps = may_guess and section.topic is Topic.STEPS
        self.is_checklist = may_guess and (not section.level or is_numbered)
        self.in_footer = section.topic in FOOTERS
        self.needs_labels = not (self.under_phases or self.under_steps or self.is_checklist)


def mentions_in(section: Section, *, beside_phases: bool) -> Iterator[Mention]:
    place = _Place(section, beside_phases)
    if place.needs_labels and not may_hold_label(section.body):
        return
    entries = _entries(section.body)
    labels_phases = any(entry.kind is PHASE for entry in entries)
    for position, entry in enumerate(entries, 1):
        if _is_legend(entry):
            continue
        if place.under_phases:
            rank: Rank | None = _rank_under_phases(entry, labels_phases)
        else:
            rank = _rank_elsewhere(entry, place, is_alone=len(entries) == 1)
        if not rank:
            continue
        entry.topic = section.topic
        if not entry.number:  # Its position must not pass for the number of a labelled phase.
            entry.number = f"item-{position}" if labels_phases else str(position)
        yield Mention(entry, rank)


def _is_legend(entry: Section) -> bool:
    """True of "[x] done", which only explains a mark."""
    return not entry.number and bool(statuses.of_whole_line(entry.name))


def _rank_under_phases(entry: Section, labels_phases: bool) -> Rank:
    if entry.kind in _PHASE_KINDS:
        return Rank.SURE
    if labels_phases:  # "[ ] Wrap up" after "[ ] Phase 3" is one more phase, but "[ ] Step 1" is not.
        return Rank.SURE if not entry.kind and entry.has_progress() else Rank.DETAIL
    return Rank.LISTED if entry.number or entry.has_progress() else Rank.PLAIN


def _rank_elsewhere(entry: Section, place: _Place, *, is_alone: bool) -> Rank | None:
    has_progress = entry.has_progress()
    if is_alone and not has_progress:
        return None
    if entry.kind and not place.in_footer:
        is_work = has_progress or place.under_steps
        return RANK_OF_KIND[entry.kind] if is_work and entry.is_titled() else Rank.GUESS
    if not has_progress:
        return None
    if place.under_steps:
        return Rank.GUESS
    if entry.kind is PHASE:
        return Rank.DETAIL
    return Rank.BARE if place.is_checklist else None


def _entries(body: str) -> list[Section]:
    """The outermost list items, each with what lies below it. A line such as "**Phase 1: …**" is an entry too."""
    lines_below: dict[Section, list[str]] = {}
    below: list[str] = []  # The open entry's lines. If none is open, they are dropped.
    outermost = len(body)
    number = ""  # The open entry's.
    after_phase_line = after_blank = False
    for line in body.split("\n"):
        item = item_of(line)
        is_part_of_entry = item and is_subtask(item.text, number)
        if not item and _is_phase_line(line):
            after_phase_line = True
            below = lines_below[Section(line, "")] = []
        elif after_phase_line or is_part_of_entry:  # After a phase's line, items and paragraphs are parts of it.
            below.append(line)
        elif item and len(item.indent) <= outermost + 1 and not is_status_line(line):
            outermost = len(item.indent)
            line = item.box.rstrip("\\*") + item.text  # A bullet with nothing after it counts as a blank line.
            entry = Section(line, "")
            number = entry.number = entry.number or item.bullet[:-1]
            if BOX_STATUSES.get(item.box) is SET_ASIDE:
                entry.mark = SET_ASIDE
            below = lines_below[entry] = []
        elif after_blank and not item and line[:1].strip():  # A new paragraph ends the entry.
            below = []
        else:
            below.append(line)
        after_blank = not line
        if len(lines_below) > MOST_PHASES:
            break
    for entry, lines in lines_below.items():
        if lines:
            entry.body = "\n" + "\n".join(lines)
    return list(lines_below)


def _is_phase_line(line: str) -> bool:
    """True of "**Phase 1** Map" and "Phase 1: Map", but not of "Phase 1 comes first"."""
    if not line or line[0] in "| \t":
        return False
    label = label_of(line)
    if not label.kind:
        return False
    rest = line[label.end :].lstrip()
    return line.startswith("**") or not rest or rest[0] in ":：—–-"
