"""Makes phases of a plan's most convincing mentions. Weaker ones can only add detail to those."""

from __future__ import annotations

import re

from . import statuses
from .fields import is_placeholder
from .labels import label_of
from .mentions import Mention, Rank
from .search import find_mentions
from .sections import Section
from .tasks import Task, tasks_in
from .vocabulary import COMPLETE, FOOTERS, LOGS, PENDING, PHASE, SET_ASIDE, UNTICKED, Kind, Status, Topic

_RANGE = re.compile(r"(\d\d?)([~-])(\d\d?)")


class Phase:
    __slots__ = ("_mentions_read", "_tasks", "first", "key", "mentions", "stated", "status", "title")

    def __init__(self, first: Mention) -> None:
        self.title = first.section.title
        self.key = first.key  # No other phase of the plan has it.
        self.status = PENDING
        self.stated: Status | None = None  # In so many words, as against by its tasks.
        self.first = first
        self.mentions = [first]
        self._tasks: list[Task] = []
        self._mentions_read = 0

    def __repr__(self) -> str:
        return f"Phase({self.key!r}, {self.title!r}, {self.status.value!r})"

    @property
    def open_items(self) -> list[str]:
        texts = (" ".join(task.text.split()) for task in self.tasks() if task.status not in (COMPLETE, SET_ASIDE))
        return [text for text in dict.fromkeys(texts) if text and not is_placeholder(text)]

    def tasks(self) -> list[Task]:
        for mention in self.mentions[self._mentions_read :]:  # each is read once, and only if need be
            self._tasks += tasks_in(mention.section, mention.subsections)
        self._mentions_read = len(self.mentions)
        return self._tasks

    def is_tracked(self) -> bool:
        return bool(self.first.stated() or self.tasks())

    def settle(self) -> Status | None:
        """A stated status wins, a heading's before an overview's. With none the tasks decide, and then its own box."""
        mentions = self.mentions
        if len(mentions) > 1:
            mentions = sorted(mentions, key=lambda mention: not mention.section.level)
        own_box = None
        for mention in mentions:
            stated = mention.stated()
            if stated is UNTICKED:
                own_box = PENDING
            elif stated:
                self.stated = stated
                break
        status = self.stated or statuses.overall([task.status for task in self.tasks()]) or own_box
        if status is SET_ASIDE:
            self.stated = status
        elif status:
            self.status = status
        return status

    def numbered(self, key: str) -> Phase:
        """One of the phases that this range stands for."""
        one = Phase(self.first)
        one.key, one.status, one.stated, one.mentions, one._tasks = key, self.status, self.stated, [], self.tasks()
        return one


def spread_ranges(phases: list[Phase]) -> list[Phase]:
    """Let "Phases 1-4" stand for those of the four that the plan does not have on their own."""
    keys = {phase.key for phase in phases}
    spread = []
    for phase in phases:
        if not phase.key.isdecimal() and (numbers := _range_of(phase.key, keys)):
            spread += [phase.numbered(key) for key in map(str, numbers) if key not in keys]
            keys.update(map(str, numbers))
        else:
            spread.append(phase)
    return spread


def _range_of(key: str, keys: set[str]) -> range | None:
    match = _RANGE.fullmatch(key)
    if not match:
        return None
    numbers = range(int(match[1]), int(match[3]) + 1)
    if match[2] == "~":
        return numbers
    # "Phase 1-4" may be the fourth part of phase 1.
    return numbers if len(numbers) > 1 and str(numbers.stop) in keys and match[3] not in keys else None


def find_phases(sections: list[Section]) -> list[Phase]:
    """The phases, with their mentions but not yet their status."""
    mentions = find_mentions(sections)
    best = min((mention.rank for mention in mentions), default=Rank.DETAIL)
    if best is Rank.DETAIL:
        return []
    leaders = [mention for mention in mentions if mention.rank is best]
    others = [mention for mention in mentions if mention.rank is not best]
    peers = _unmarked_beside(leaders, others) if best is Rank.LISTED else _listed_beside(leaders, others)
    weak = set(others).difference(peers)
    phases = _merge([mention for mention in mentions if mention not in weak])
    _add_details(phases, [mention for mention in others if mention in weak], sections)
    return phases


def _unmarked_beside(leaders: list[Mention], others: list[Mention]) -> list[Mention]:
    """An unmarked entry or heading beside marked ones is a phase that nobody has started."""
    levels = {leader.section.level for leader in leaders}
    unmarked = (mention for mention in others if mention.rank is Rank.PLAIN)
    return [each for each in unmarked if each.section.topic is Topic.PHASES and each.section.level in levels]


def _listed_beside(leaders: list[Mention], others: list[Mention]) -> list[Mention]:
    """What is under "Phases" with no label counts if it names a labelled phase, since then it is their overview."""
    listed = [mention for mention in others if mention.rank is Rank.LISTED]
    if not listed:
        return []
    names = {leader.section.name.lower() for leader in leaders}
    if any(mention.section.name.lower() in names for mention in listed):
        return listed
    return [mention for mention in listed if _is_extra(mention.section)]


def _is_extra(section: Section) -> bool:
    """An unnumbered heading among the numbered ones is a phase if it has a status line like theirs."""
    return bool(section.level and section.topic not in FOOTERS and section.status_line())


def _merge(mentions: list[Mention]) -> list[Phase]:
    phases: list[Phase] = []
    latest: dict[str, Phase] = {}
    for mention in mentions:
        phase, earlier = Phase(mention), latest.get(mention.key)
        if earlier and not _is_another(phase, earlier):
            earlier.mentions.append(mention)
            if _has_better_title(mention.section, earlier):
                earlier.title = mention.section.title
            continue
        latest[mention.key] = phase
        phases.append(phase)
        if earlier:
            phase.key += f"#{len(phases)}"
    return phases


def _is_another(later: Phase, earlier: Phase) -> bool:
    """Whether the numbering started again, as it does when a second job is added to a plan."""
    new, old = later.first.section, earlier.first.section
    if new.level != old.level or not new.is_titled():
        return False
    if not new.level and new.kind and not (new.topic is old.topic is Topic.PHASES):
        return False
    new_name, old_name = new.name.lower(), old.name.lower()
    if new_name.startswith(old_name) or old_name.startswith(new_name):
        return False
    return later.is_tracked() and earlier.is_tracked()


def _has_better_title(section: Section, phase: Phase) -> bool:
    """The heading "Phase 1: …" says more than the overview's "P1: …"."""
    return bool(section.level and section.name) and section.kind is not label_of(phase.title).kind


def _add_details(phases: list[Phase], weak: list[Mention], sections: list[Section]) -> None:
    """Give each phase the weaker mentions, and the other headings, that share its name or label."""
    headings = [each for each in sections if each.level and not each.in_phase and each.topic not in LOGS]
    by_key = {phase.key: phase for phase in phases}
    by_name = {phase.first.section.name.lower(): phase for phase in phases if phase.first.section.name}
    namesakes = [Mention(heading, Rank.DETAIL) for heading in headings if heading.name.lower() in by_name]
    for mention in weak + namesakes:
        section = mention.section
        phase = by_name.get(section.name.lower()) or _with_same_label(mention, by_key)
        if not phase:
            continue
        is_footer_entry = section.topic in FOOTERS and not section.level  # These are often stale.
        if not (is_footer_entry and phase.is_tracked()):
            phase.mentions.append(mention)


def _with_same_label(mention: Mention, by_key: dict[str, Phase]) -> Phase | None:
    phase, section = by_key.get(mention.key), mention.section
    if not phase or not section.kind:
        return None
    if section.kind in (PHASE, phase.first.section.kind):
        return phase
    may_be_priority = not section.level and section.topic is not Topic.STEPS  # "P1: crash" in a list of bugs
    return phase if section.kind is Kind.INITIAL and not may_be_priority else None
