"""Finds the mentions in a section's lists."""

from __future__ import annotations

from collections.abc import Iterator

from . import statuses
from .labels import label_of, may_hold_label
from .markdown import item_of
from .mentions import RANK_OF_KIND, Mention, Rank
from .sections import MOST_PHASES, Section, is_status_line
from .vocabulary import FOOTERS, PHASE, Kind, Topic

_LONGEST_GUESSED_LIST = 200  # In lines. Anything longer is a backlog.
_PHASE_KINDS = (PHASE, Kind.INITIAL)  # Under "Phases", "P1" is no priority.


class _Place:
    """Where a list stands, which says how much its entries must do to convince."""

    def __init__(self, section: Section) -> None:
        is_short = section.body.count("\n") <= _LONGEST_GUESSED_LIST
        self.under_phases = section.topic is Topic.PHASES
        self.under_steps = is_short and section.topic is Topic.STEPS
        self.under_title = is_short and not section.level
        self.in_footer = section.topic in FOOTERS
        self.needs_labels = not (self.under_phases or self.under_steps or self.under_title)


def mentions_in(section: Section) -> Iterator[Mention]:
    place = _Place(section)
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
    return Rank.BARE if place.under_title else None


def _entries(body: str) -> list[Section]:
    """The outermost list items, each with what lies below it. A line such as "**Phase 1: …**" is an entry too."""
    lines_below: dict[Section, list[str]] = {}
    below: list[str] = []  # The open entry's lines. If none is open, they are dropped.
    outermost = len(body)
    after_phase_line = after_blank = False
    for line in body.split("\n"):
        item = item_of(line)
        if not item and _is_phase_line(line):
            after_phase_line = True
            below = lines_below[Section(line, "")] = []
        elif after_phase_line:  # Items and paragraphs are now parts of a phase.
            below.append(line)
        elif item and len(item.indent) <= outermost + 1 and not is_status_line(line):
            outermost = len(item.indent)
            line = item.box + item.text  # A bullet with nothing after it counts as a blank line.
            entry = Section(line, "")
            entry.number = entry.number or item.ordinal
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
