"""Goes through a plan's sections for mentions: headings, table rows and list entries."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, islice

from . import lists, statuses, tables
from .labels import may_hold_label
from .mentions import RANK_OF_KIND, Mention, Rank
from .sections import MOST_PHASES, Section, TooLong
from .vocabulary import LOGS, PHASE, TOTALS, UNTICKED, Kind, Topic


def find_mentions(sections: list[Section]) -> list[Mention]:
    """This also sets `in_phase` on each section that is a mention or lies below one."""
    mentions = list(islice(_in_sections(sections), MOST_PHASES + 1))
    if len(mentions) > MOST_PHASES:
        raise TooLong(f"{MOST_PHASES:,} phases")
    return mentions


def _in_sections(sections: list[Section]) -> Iterator[Mention]:
    above: Mention | None = None
    unnumbered = count(1)
    has_phase_headings = any(section.level and section.kind is PHASE for section in sections)
    for section in sections:
        rank = _heading_rank(section) if section.level else None
        if above and _lies_below(above, section, rank):
            section.in_phase = True
            if section.topic not in (Topic.DECISIONS, Topic.ERRORS) or section.has_progress():
                above.subsections.append(section)
        elif rank:
            section.in_phase = True
            above = Mention(section, rank)
            above.key = section.number or f"section-{next(unnumbered)}"
            yield above
            if section.kind is not PHASE:
                yield from _in_group(section)
        else:
            above = None
            yield from _in_body(section, has_phase_headings)


def _heading_rank(section: Section) -> Rank | None:
    # Phases get appended below the logs, but a log also files its records under "Phase 1".
    if section.parent_topic in LOGS and not (section.kind and section.has_progress()):
        return None
    if section.kind is PHASE:
        return Rank.SURE
    if section.is_status_heading():
        return None
    if section.parent_topic is Topic.PHASES and (section.topic not in LOGS or section.stated()):
        return _rank_under_phases(section)
    if section.kind:
        return RANK_OF_KIND[section.kind]
    if not section.number:
        return None
    return Rank.GUESS if section.parent_topic is Topic.STEPS or section.has_progress() else None


def _rank_under_phases(section: Section) -> Rank | None:
    if section.number or section.has_progress():
        return Rank.LISTED
    return Rank.PLAIN if section.topic is Topic.PHASES else None


def _lies_below(above: Mention, section: Section, rank: Rank | None) -> bool:
    if rank and rank < above.rank:  # "Phase 1" is not a part of "Milestone 1".
        return False
    if section.kind is above.section.kind and "~" in above.key:  # Nor of "Phases 1-4".
        return False
    if section.level != above.section.level:
        return section.level > above.section.level
    return section.kind is Kind.TASK and above.section.kind is not Kind.TASK  # Tasks are often not nested.


def _in_group(section: Section) -> list[Mention]:
    """A heading such as "Milestone 1" may be only a group of the phases that it lists."""
    if not may_hold_label(section.body):
        return []
    return [mention for mention in lists.mentions_in(section, beside_phases=True) if mention.section.kind is PHASE]


def _in_body(section: Section, beside_phases: bool) -> Iterator[Mention]:
    if section.topic in LOGS:
        return
    for table in tables.tables_in(section.body):
        yield from _in_table(table, section.topic)
    yield from lists.mentions_in(section, beside_phases=beside_phases)


def _in_table(table: tables.Table, topic: Topic | None) -> Iterator[Mention]:
    if not table.rows:
        return
    kind = PHASE if topic is Topic.PHASES else tables.kind_of_rows(table)
    if not kind and not may_hold_label(table.rows[-1][0]):
        return
    previous: Section | None = None
    for position, (line, status) in enumerate(tables.lines_of(table), 1):
        row = Section(line, "")
        if previous and row.number == previous.number:  # One row for each task.
            previous.mark = statuses.overall([previous.mark, status])
            continue
        previous = row
        row.kind = kind or row.kind
        if not row.mark or status not in (None, UNTICKED):
            row.mark = status
        rank = _row_rank(row, topic)
        row.number = row.number or str(position)
        if rank:
            yield Mention(row, rank)


def _row_rank(row: Section, topic: Topic | None) -> Rank | None:
    if not row.kind or row.title.lower().startswith(TOTALS):
        return None
    if row.mark:
        return RANK_OF_KIND[row.kind]
    if row.kind is not PHASE:
        return Rank.DETAIL
    is_overview = row.number and topic in (Topic.PHASES, Topic.STEPS)
    return Rank.SURE if is_overview else Rank.PLAIN
