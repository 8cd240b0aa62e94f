"""Finds the phases among a plan's sections, whether they are headings, list items or table rows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from . import marks
from .marks import COMPLETE, IN_PROGRESS, PENDING, UNTICKED

MOST_PHASES = 20_000  # Hooks have to stay quick.

# A plan's phases are its most convincing candidates; weaker ones can only add detail to those.
_SURE, _LISTED, _LIKELY, _PLAIN, _GUESS, _BARE, _DETAIL = range(7)
_RANKS = {"phase": _SURE, "stage": _LIKELY, "step": _PLAIN, "initial": _PLAIN, "task": _GUESS}
_LOGS = ("decisions", "errors", "notes")
_FOOTERS = ("current", "status", "next", "goal")
_STATUS_COLUMNS = (*marks.STATUS_NAMES, "progress", "done", "进度", "進度")
_INDEX_COLUMNS = ("", "#", "no", "no.", "nr", "nr.", "id", "序号", "编号", "編號")
_LABEL_WORDS = [word for word, kind in marks.LABELS.items() if kind not in ("task", "initial")]
_LONGEST_GUESSED_LIST = 200  # In lines. Anything longer is a backlog.

ITEM = re.compile(r"\n([ \t]*)(?![ \t])(?:[-+•](?!-)|\*(?=[ \[])|(\d+)(?:[.)](?!\d)|、))[ \t]*(\[(.?)\](?!\())?(.*)")
_STATUS_LINE = re.compile(
    r"\n([ \t]*)(?![ \t])(?:[^\w\n|]|_){0,9}(?:"
    + "|".join(marks.STATUS_NAMES)
    + r")[*_ \t]*(?:[:：]|(?<=[ *])[-–—=] )(.*)"
)


class TooLong(Exception):
    """The message is the limit that the plan is over."""


class Section:
    """A heading and the text up to the next one. The body starts with a line end, so patterns can anchor on one."""

    def __init__(self, level: int, heading: str, body: str) -> None:
        self.level, self.heading, self.body = level, heading, body
        self.title, self.mark, self.kind, self.number, self.name = marks.parse(heading)
        self.topic = ""  # Its own topic, or failing that its parent's.
        self.parent_topic = ""
        self.in_phase = False

    @property
    def is_titled(self) -> bool:
        """True of "Phase 1: Survey", but not of the remark "Phase 1 is approved"."""
        label = self.title.removesuffix(self.name).rstrip()
        return not self.name or not label[-1:].isalnum()


class Phase:
    """One phase, or while they are being found, one mention of it."""

    def __init__(self, section: Section, rank: int) -> None:
        self.title, self.key, self.rank = section.title, section.number, rank
        self.first = section
        self.sections = [section]
        self.repeats: list[Phase] = []
        self.status = PENDING
        self.known = False  # Whether anything in the plan gave the status.

    def __repr__(self) -> str:
        return f"Phase({self.key!r}, {self.title!r}, {self.status!r})"

    @property
    def stated(self) -> str | None:
        own = _stated(self.first)
        if own is None and len(self.sections) > 1:
            # A lone status line below the subheadings is the phase's, unless it sits in a task.
            parts = [part for part in self.sections[1:] if _status_line(part)]
            if len(parts) == 1 and not parts[0].kind and (not parts[0].number or parts[0] is self.sections[-1]):
                return _status_line(parts[0])
        return own

    @cached_property
    def tasks(self) -> list[tuple[str, str]]:
        """Each task's status and text."""
        tasks = _tasks(self.first.body)
        unmarked = []
        for part in self.sections[1:]:
            stated, own = _stated(part), _tasks(part.body)
            if stated and not _is_status_heading(part):
                own = [(stated, part.title), *(own if stated != COMPLETE else ())]
            elif part.kind and not own:
                unmarked.append((PENDING, part.title))
            tasks += own
        return tasks + (unmarked if tasks else []) + [task for repeat in self.repeats for task in repeat.tasks]

    def settle(self) -> None:
        """Decide the status: a stated one wins, a section's before an overview's, and then the tasks decide."""
        own_box = []
        for mention in sorted([self, *self.repeats], key=lambda each: not each.first.level) if self.repeats else [self]:
            status = mention.stated
            if status == UNTICKED:
                own_box = [PENDING]
            elif status:
                break
        else:
            status = _overall([status for status, _ in self.tasks] + own_box)
        self.status, self.known = status or PENDING, bool(status)

    @cached_property
    def open_items(self) -> list[str]:
        return list(dict.fromkeys(text.strip() for status, text in self.tasks if status != COMPLETE and text.strip()))


def _overall(statuses: Iterable[str | None]) -> str | None:
    found = {PENDING if status == UNTICKED else status for status in statuses if status}
    return IN_PROGRESS if len(found) > 1 else next(iter(found), None)


def _is_status_heading(section: Section) -> bool:
    return section.topic == "status" and section.heading.partition(":")[0].lower() in marks.STATUS_NAMES


def _status_line(section: Section) -> str | None:
    if _is_status_heading(section):
        return marks.status_of(section.heading.partition(":")[2] or section.body.strip().lstrip("- "))
    body = section.body.lstrip("\n")
    if not body:
        return None
    body = body.partition("\n---\n")[0]  # Below a rule, the status is the whole plan's.
    lines = _STATUS_LINE.findall("\n" + body.lower().replace("| **", "\n"))
    if not lines:
        return None if ITEM.match("\n" + body[:20]) else marks.alone(body.partition("\n")[0])
    if len(lines) == 1:
        return marks.status_of(lines[0][1])
    outermost = min(len(indent) for indent, _ in lines)
    return _overall(marks.status_of(value) for indent, value in lines if len(indent) == outermost)


def _stated(section: Section) -> str | None:
    return _status_line(section) or section.mark


def has_progress(section: Section) -> bool:
    return bool(section.mark or _status_line(section) or any(box in section.body for box in ("[ ]", "[x]", "[X]")))


def is_rule(line: str) -> bool:
    """Whether this is the line below a table's header."""
    return "|" in line and "--" in line.replace(":", "-").replace("|-|", "--") and not line.strip("|-: \t")


def cells(line: str) -> list[str]:
    line = line.strip().replace("**", "").replace("\\|", "\0").removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\0", "|") for cell in line.split("|")]


def _tables(body: str) -> Iterator[list[list[str]]]:
    """Each table as rows of cells, header first."""
    if "|" not in body:
        return
    rows: list[list[str]] = []
    ruled = False
    for line in (body + "\n").split("\n"):
        if "|" not in line:
            if ruled:
                yield rows
            rows, ruled = [], False
        elif rows and not ruled and "-" in line and not line.strip("|-: \t"):
            rows, ruled = rows[-1:], True
        else:
            rows.append(cells(line))


def _rows(table: list[list[str]]) -> Iterator[tuple[str, str | None]]:
    """Each row as the line that it would be in a list, and the status in its status column."""
    header = [cell.lower() for cell in table[0]]
    columns = (at for name in _STATUS_COLUMNS for at, cell in enumerate(header) if cell.rstrip("?").endswith(name))
    column = next(columns, None)
    for row in table[1:]:
        status = marks.status_of(row.pop(column)) if column is not None and column < len(row) else None
        if not status and column is not None:
            status = UNTICKED
        first, second, *_ = [*filter(None, row), "", ""]
        _, number, end = marks.label(first + ".")
        if second and (len(first) < 4 and marks.label(f"phase {first}")[0] or number and end >= len(first.rstrip("."))):
            first = f"{first.rstrip('.')}{':' if end and not first[0].isdecimal() else '.'} {second}"
        if first:
            yield first, status


def _tasks(body: str) -> list[tuple[str, str]]:
    tasks, unmarked = [], []
    boxed = False
    for indent, _, box, tick, text in ITEM.findall(body):
        if box and tick in marks.BOXES:
            boxed = True
            tasks.append((COMPLETE if text[:3] == " ~~" else marks.BOXES[tick], text))
        elif (marked := marks.task(text))[1]:
            tasks.append((marked[1], marked[0]))
        elif not indent and ":" not in text and "：" not in text:
            unmarked.append((PENDING, text))
    if tasks and not boxed:  # Where a tick is added to what is done, no tick means not done.
        tasks += unmarked
    for table in _tables(body):
        rows = [(status, text) for text, status in _rows(table) if status]
        if any(status != UNTICKED for status, _ in rows):  # Otherwise it is another kind of status, such as HTTP's.
            tasks += rows
    return tasks


def _from_tables(section: Section) -> Iterator[Phase]:
    for table in _tables(section.body):
        names = [cell.lower() for cell in table[0] if cell.lower() not in _INDEX_COLUMNS + _STATUS_COLUMNS] or [""]
        word = names[0].removesuffix("s").split(" ")[0]
        kind = marks.LABELS.get(word) or marks.LABELS.get(word[:2] if word > "\u4e00" else "", "")
        if not kind and section.topic != "phases" and not _has_label(table[-1][0]):
            continue
        previous = None
        for position, (text, status) in enumerate(_rows(table), 1):
            row = Section(0, text, "")
            if previous and row.number and row.number == previous.number:  # One row for each task.
                previous.mark = _overall([previous.mark, status])
                continue
            row.mark, previous = (row.mark or status) if status in (None, UNTICKED) else status, row
            row.kind = "phase" if section.topic == "phases" else kind or row.kind
            is_overview = row.number and row.kind == "phase" and section.topic in ("phases", "steps")
            row.number = row.number or str(position)
            if row.kind and not row.title.lower().startswith(("total", "合计", "总计")):
                yield Phase(
                    row, _RANKS[row.kind] if row.mark or is_overview else _PLAIN if row.kind == "phase" else _DETAIL
                )


def _has_label(text: str) -> bool:
    """A quick test that spares most text from being read line by line."""
    text = text.lower()
    return any(word in text for word in _LABEL_WORDS)


def _entries(body: str) -> list[Section]:
    """The outermost list items, each with what lies below it. A line such as "**Phase 1: …**" is one too."""
    entries: list[list[str]] = []
    outermost = len(body)
    below: list[str] = []
    for line in body.split("\n"):
        if len(entries) > MOST_PHASES:
            break
        item = ITEM.match("\n" + line)
        if item and len(item[1]) <= outermost + 1 and not _STATUS_LINE.match("\n" + line[:40].lower()):
            outermost = len(item[1])
            entries.append(below := [item[2] or "", (item[3] or "") + item[5]])
        elif not item and line[:1] not in "| \t" and _opens_phase(line):
            outermost = -2
            entries.append(below := ["", line])
        elif outermost >= 0 and not item and line[:1].strip() and below[-1:] == [""]:
            below = []  # A new paragraph ends the item.
        else:
            below.append(line)
    sections = []
    for ordinal, first, *rest in entries:
        sections.append(entry := Section(0, first, "\n".join(["", *rest])))
        entry.number = entry.number or ordinal
    return sections


def _opens_phase(line: str) -> bool:
    kind, _, end = marks.label(line)
    return bool(kind) and (line.startswith("**") or line[end:].lstrip()[:1] in ":：—–-")


def _from_list(section: Section) -> Iterator[Phase]:
    listed = section.topic == "phases"
    is_short = section.body.count("\n") <= _LONGEST_GUESSED_LIST
    guessable, under_title = is_short and section.topic == "steps", is_short and not section.level
    if not (listed or guessable or under_title or _has_label(section.body)):
        return
    entries = _entries(section.body)
    labelled = any(entry.kind == "phase" for entry in entries)
    for position, entry in enumerate(entries, 1):
        marked = has_progress(entry)
        if not entry.number and marks.alone(entry.name):  # A legend.
            continue
        if listed and entry.kind in ("phase", "initial"):
            rank = _SURE
        elif listed and labelled:
            rank = _SURE if marked and not entry.kind else _DETAIL
        elif listed:
            rank = _LISTED if marked or entry.number else _PLAIN
        elif entry.kind and (marked or len(entries) > 1) and section.topic not in _FOOTERS:
            rank = _RANKS[entry.kind] if (marked or guessable) and entry.is_titled else _GUESS
        elif guessable and marked:
            rank = _GUESS
        elif entry.kind == "phase" and marked:
            rank = _DETAIL
        elif under_title and marked:
            rank = _BARE
        else:
            continue
        entry.topic = section.topic
        entry.number = entry.number or (f"item-{position}" if labelled else str(position))
        yield Phase(entry, rank)


def _heading_rank(section: Section) -> int | None:
    # Phases get appended below the logs, but a log also files its entries under "Phase 1".
    if section.parent_topic in _LOGS and not (section.kind and has_progress(section)):
        return None
    if section.kind == "phase":
        return _SURE
    if _is_status_heading(section):
        return None
    if section.parent_topic == "phases" and (section.topic not in _LOGS or _stated(section)):
        if section.number or has_progress(section):
            return _LISTED
        return _PLAIN if section.topic == "phases" else None
    if section.kind:
        return _RANKS[section.kind]
    return _GUESS if section.number and (has_progress(section) or section.parent_topic == "steps") else None


def _mentions(sections: list[Section]) -> Iterator[Phase]:
    phase = None
    unnumbered = 0
    for section in sections:
        rank = _heading_rank(section) if section.level else None
        if phase:
            is_task = section.kind == "task" and phase.first.kind != "task"  # These are often not nested.
            below = section.level + is_task > phase.first.level
            if below and (rank is None or rank >= phase.rank):
                section.in_phase = True
                if section.topic not in ("decisions", "errors") or has_progress(section):
                    phase.sections.append(section)
                continue
        phase = None if rank is None else Phase(section, rank)
        if phase:
            section.in_phase = True
            if not phase.key:
                unnumbered += 1
                phase.key = f"section-{unnumbered}"
            yield phase
            if section.kind != "phase" and _has_label(section.body):  # It may only be a group of phases.
                yield from (each for each in _from_list(section) if each.first.kind == "phase")
        elif section.topic not in _LOGS:
            yield from _from_tables(section)
            yield from _from_list(section)


def _is_another(mention: Phase, earlier: Phase) -> bool:
    """Whether the numbering started again, as it does when a second job is added to a plan."""
    new, old = mention.first, earlier.first
    alike = new.level == old.level and (new.level > 0 or new.topic == old.topic == "phases")
    name, old_name = new.name.lower(), old.name.lower()
    renamed = not (name.startswith(old_name) or old_name.startswith(name)) and new.is_titled
    return alike and renamed and all(each.stated or each.tasks for each in (mention, earlier))


def find(sections: list[Section]) -> list[Phase]:
    mentions = list(islice(_mentions(sections), MOST_PHASES + 1))
    if len(mentions) > MOST_PHASES:
        raise TooLong(f"{MOST_PHASES:,} phases")
    best = min((mention.rank for mention in mentions), default=_DETAIL)
    if best == _DETAIL:
        return []
    names = {mention.first.name.lower() for mention in mentions if mention.rank == best}
    # A plain list under "Phases" is the overview of the sections if it names one of them.
    overview = any(each.rank == _LISTED and each.first.name.lower() in names for each in mentions)
    # An unmarked item or heading beside marked ones is a phase that nobody has started.
    levels = {each.first.level for each in mentions if each.rank == best == _LISTED}
    phases: list[Phase] = []
    latest: dict[str, Phase] = {}
    others = []
    for mention in mentions:
        earlier = latest.get(mention.key)
        seen = mention.first
        is_sibling = mention.rank == _PLAIN and seen.topic == "phases" and seen.level in levels
        if not (mention.rank == best or is_sibling or (mention.rank == _LISTED and (overview or _is_extra(mention)))):
            others.append(mention)
        elif earlier and not _is_another(mention, earlier):
            earlier.repeats.append(mention)
            if seen.level and seen.name and marks.label(earlier.title)[0] != seen.kind:
                earlier.title = mention.title  # "Phase 1: …" says more than the overview's "P1: …".
        else:
            latest[mention.key] = mention
            if earlier:
                mention.key += f"#{len(phases) + 1}"
            phases.append(mention)
    _add_details(phases, others, sections)
    for phase in phases:
        phase.settle()
    return phases


def _is_extra(mention: Phase) -> bool:
    """An unnumbered heading among the numbered ones is a phase if it has a status line like theirs."""
    section = mention.first
    return bool(section.level and section.topic not in _FOOTERS and _status_line(section))


def _add_details(phases: list[Phase], others: list[Phase], sections: list[Section]) -> None:
    """Give each phase the weaker mentions that share its name or label."""
    by_key = {phase.key: phase for phase in phases}
    by_name = {phase.first.name.lower(): phase for phase in phases if phase.first.name}
    loose = (section for section in sections if section.level and not section.in_phase and section.topic not in _LOGS)
    others += [Phase(section, _DETAIL) for section in loose if section.name.lower() in by_name]
    for mention in others:
        seen = mention.first
        phase = by_name.get(seen.name.lower())
        if not phase and (phase := by_key.get(mention.key)):
            is_initial = seen.kind == "initial" and (seen.level or seen.topic == "steps")
            if not (is_initial or seen.kind == "phase" or (seen.kind and seen.kind == phase.first.kind)):
                continue
        if phase and not (seen.topic in _FOOTERS and not seen.level and (phase.stated or phase.tasks)):
            phase.repeats.append(mention)
