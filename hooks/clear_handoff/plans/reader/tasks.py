"""The tasks inside a phase: list items, table rows and subheadings."""

from __future__ import annotations

import re
from typing import NamedTuple

from . import marks, statuses, tables, titles
from .labels import is_subtask
from .markdown import BOX_STATUSES, Item, items_in
from .sections import Section
from .vocabulary import COMPLETE, NOT_TO_DO, PENDING, SIGNS, STATUS_NAMES, STATUSES, UNTICKED, Status

_SIGNED = re.compile(rf"\A[\[~`]|\]\Z|[{''.join(SIGNS)}]")
_SET_APART = re.compile(r"\A\*|[)）】]\Z| - |[—←]")
_MAY_HOLD_MARK = re.compile(r"[-—–:：(（\[*~]")
_STATUS_OPENERS = {phrase.partition(" ")[0] for phrase in (*STATUSES, *STATUS_NAMES)}


class Task(NamedTuple):
    text: str
    status: Status


def tasks_in(section: Section, subsections: list[Section]) -> list[Task]:
    tasks = _in_body(section.body)
    unmarked = []
    for subsection in subsections:
        found = _in_subsection(subsection)
        tasks += found
        if subsection.kind and not found:
            unmarked.append(Task(subsection.title, PENDING))
    return tasks + unmarked if tasks else []


def _in_subsection(section: Section) -> list[Task]:
    """A subheading that states a status is a task itself."""
    stated = section.stated()
    if not stated or section.is_status_heading():
        return _in_body(section.body)
    if stated is COMPLETE:
        return [Task(section.title, stated)]
    return [Task(section.title, stated), *_in_body(section.body)]


def _in_body(body: str) -> list[Task]:
    if not body.strip():
        return []
    tasks = _in_lists(body)
    if "|" in body:
        for table in tables.tables_in(body):
            tasks += _in_table(table)
    return tasks


def _in_table(table: tables.Table) -> list[Task]:
    tasks = [Task(text, status) for text, status in tables.lines_of(table) if status]
    if all(task.status is UNTICKED for task in tasks):  # It is another sort of status, such as HTTP's.
        return []
    return tasks


def _in_lists(body: str) -> list[Task]:
    tasks: list[Task] = []
    boxes: list[tuple[int, Item]] = []  # Each with its place among the tasks.
    unmarked = []
    for item in items_in(body):
        if status := BOX_STATUSES.get(item.box):
            boxes.append((len(tasks), item))
            if status is not COMPLETE and _MAY_HOLD_MARK.search(item.text):
                status = _excused(item.text) or status
            tasks.append(Task(item.text + item.wrapped, status))
        elif boxes and len(item.indent) > len(boxes[-1][1].indent):  # A note on that box.
            continue
        elif task := _marked_task(item.text.strip()):
            tasks.append(Task(task.text + item.wrapped, task.status))
        elif not item.indent and not _has_colon(item.text):
            unmarked.append(item.text + item.wrapped)
    if tasks and not boxes:  # Where a tick is added to what is done, no tick means not done.
        tasks += [Task(text, PENDING) for text in unmarked]
    if "[ ]" in body and ("[x]" in body or "[X]" in body):
        _tick_parents(tasks, boxes)
    return tasks


def _excused(text: str) -> Status | None:
    """The status of an open box that is struck out, or marked as skipped or deferred."""
    if text.startswith(" ~~"):
        return COMPLETE
    if not _speaks_of_not_doing(text):
        return None
    title, mark, *_ = titles.parse(text)
    return None if _speaks_of_not_doing(title) else mark  # The word has to come off as the mark.


def _speaks_of_not_doing(text: str) -> bool:
    return any(map(text.lower().__contains__, NOT_TO_DO))


def _tick_parents(tasks: list[Task], boxes: list[tuple[int, Item]]) -> None:
    """A task is done when its subtasks are."""
    later: list[tuple[int, Item]] = []  # The boxes whose parent is still to come.
    for place, item in reversed(boxes):
        subtasks = []
        while later and _is_below(later[-1][1], item):
            subtasks.append(tasks[later.pop()[0]].status)
        if subtasks and tasks[place].status is UNTICKED and statuses.overall(subtasks) is COMPLETE:
            tasks[place] = Task(item.text, COMPLETE)
        later.append((place, item))


def _is_below(item: Item, parent: Item) -> bool:
    if item.indent != parent.indent:
        return len(item.indent) > len(parent.indent)
    return is_subtask(item.text, parent.text.lstrip("* ").partition(" ")[0].rstrip("."))


def _marked_task(text: str) -> Task | None:
    if not _may_be_marked(text):
        return None
    if text[0] in SIGNS or _has_colon(text[:20]):  # The sign in "Result: ✅" is a value, not a mark.
        text, status = marks.leading(text)
    else:
        parsed = titles.parse(text)
        text, status = parsed.title, parsed.mark
    return Task(text, status) if status else None


def _may_be_marked(text: str) -> bool:
    """Only a sign, or a status word that is set apart, marks a task."""
    if _SIGNED.search(text):
        return True
    return bool(_SET_APART.search(text)) and not _STATUS_OPENERS.isdisjoint(statuses.words_of(text))


def _has_colon(text: str) -> bool:
    return ":" in text or "：" in text
