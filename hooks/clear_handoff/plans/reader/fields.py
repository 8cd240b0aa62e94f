"""What a plan says outside its phases: fields such as the goal, and the records of decisions and errors."""

from __future__ import annotations

import re

from .markdown import item_of
from .outline import LETTERS
from .sections import Section
from .tables import cells, is_rule
from .vocabulary import NOTHING, TOPICS, Topic

_RECENT_LINES = 500  # Of a section of decisions or errors.


def is_placeholder(text: str) -> bool:
    """True of a template's "[One sentence]", and of "None yet"."""
    text = text.strip("-*_ \t")
    if text.startswith("[") and text.find("]") == len(text) - 1:
        return True
    return len(text) < 30 and " ".join(LETTERS.findall(text.lower())) in NOTHING


def field(sections: list[Section], topic: Topic) -> str:
    """The text of the topic's section, or else of a line such as "**Goal:** …"."""
    outside_phases = [section for section in sections if not section.in_phase]
    for section in outside_phases:
        if section.topic is topic and (lines := _written_lines(section)):
            return "\n".join(lines).strip()
    return _from_line(outside_phases, topic)


def _written_lines(section: Section) -> list[str]:
    lines = [_after_colon(section.line), *section.body.split("\n")]
    return [line.rstrip() for line in lines if line.strip("-*_= \t") and not is_placeholder(line)]


def _from_line(sections: list[Section], topic: Topic) -> str:
    words = "|".join(word for word, meaning in TOPICS.items() if meaning is topic)
    pattern = re.compile(rf"(?i)\n(?! )[->*_ ]{{0,9}}(?:{words})[*_ ]*[:：].*")
    values = (_after_colon(line) for section in sections for line in pattern.findall(section.body))
    return next((value for value in values if not is_placeholder(value)), "")


def _after_colon(line: str) -> str:
    first_colon = "：" if "：" in line.partition(":")[0] else ":"
    return line.partition(first_colon)[2].replace("**", "").strip()


def records(sections: list[Section], topic: Topic) -> list[str]:
    """The list items and table rows in the topic's sections."""
    found: list[str] = []
    for section in sections:
        if section.topic is not topic:
            continue
        is_work = section.in_phase and section.has_progress()  # "Fix errors"
        if not is_work:
            _add_records(found, section.body.split("\n")[-_RECENT_LINES:])
    return [record for record in found if not is_placeholder(record)]


def _add_records(found: list[str], lines: list[str]) -> None:
    for line, following in zip(lines, [*lines[1:], ""]):
        if item := item_of(line):
            found.append(item.text.replace("**", "").strip())
        elif "|" in line and not is_rule(following):
            found.append(" — ".join(cell for cell in cells(line) if cell.strip("-—: ")))
        elif found and line.startswith(" ") and line.strip():  # A wrapped item.
            found[-1] = f"{found[-1][:2000]} {line.strip()}"
