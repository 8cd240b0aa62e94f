"""What a plan says outside its phases: fields such as the goal, its constraints, and its decisions and errors."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from .markdown import item_of, whole_lines
from .outline import LETTERS
from .sections import Section
from .tables import cells, is_rule
from .vocabulary import NOTHING, TOPICS, Topic

_MOST_LINES = 500  # Of decisions, errors or constraints.
_LABELLED = re.compile(
    r"\n(?! |(?<=.{60}\n)[a-z])"  # not in the middle of an item or a sentence
    r"[->*_ ]{0,9}(?![->*_ ])(.{1,24}?)(?::|：)"
    r"(.*(?:\n *[a-z](?![\w ]{0,20}:).*)*)"  # the value, with the lines that it wraps on to
)
_LIST = re.compile(r"(?:\n\n?(?:[-*+] |\d+\. | ).*){1,99}")
_UNFILLED = re.compile(
    r"(?:.{0,60}(?:[:：]| — ))?[-*_ \t]*"  # perhaps a label
    r"(?:\[[^\]]{2,}\]|\{\{.*\}\}|tbd|(?<=[_*])pending|\(pending\)|\(?to be (?:filled|determined|decided)(?: in)?\)?)"
    r"[-*_. \t]*"
)


def is_unfilled(text: str) -> bool:
    """True of what a template leaves: "[One sentence]", "Decision: _pending_"."""
    return len(text) < 300 and bool(_UNFILLED.fullmatch(text.lower().replace("**", "")))


def is_placeholder(text: str) -> bool:
    """True of that too, and of "None yet"."""
    return is_unfilled(text) or (len(text) < 30 and " ".join(LETTERS.findall(text.lower())) in NOTHING)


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
    values = (value for section in sections for value, _ in _labelled(section.body, topic))
    return next((value for value in values if not is_placeholder(value)), "")


def _labelled(body: str, topic: Topic) -> Iterator[tuple[str, int]]:
    """The value of each line that has the topic as its label, and where it ends."""
    for line in _LABELLED.finditer(body):
        if TOPICS.get(line[1].rstrip("*_ ").lower()) is topic:
            yield " ".join(line[2].replace("**", "").split()), line.end()


def first_prose(sections: list[Section]) -> str:
    """The first paragraph of plain sentences above the phases."""
    for section in islice(takewhile(lambda each: not each.in_phase, sections), 6):
        if section.topic not in (None, Topic.STEPS):
            continue
        for paragraph in section.body[:4000].split("\n\n"):
            lines = list(takewhile(_is_prose, paragraph.strip().split("\n")))
            if lines:
                return " ".join(lines)
    return ""


def _is_prose(line: str) -> bool:
    has_label = ":" in line[:20] or "：" in line[:10]
    return line[:1].isalpha() and not has_label and not is_placeholder(line)


def _after_colon(line: str) -> str:
    first_colon = "：" if "：" in line.partition(":")[0] else ":"
    return line.partition(first_colon)[2].replace("**", "").strip()


def constraints(sections: list[Section]) -> list[str]:
    """All that the sections of constraints say, and lines such as "**Constraints:** …"."""
    found: list[str] = []
    for section in sections:
        if len(found) > _MOST_LINES:
            break
        if section.topic in (Topic.RULES, Topic.EXCLUDED) and not _is_work(section):
            # Below a heading such as "Never", an item would say the opposite without it.
            needs_heading = section.topic is Topic.EXCLUDED or section.parent_topic is Topic.RULES
            prefix = f"{section.title}: " if needs_heading else ""
            lines = [_after_colon(section.line), *section.body.split("\n")[:_MOST_LINES]]
            found += [prefix + statement for statement in _statements(lines, with_prose=True)]
            continue
        for value, end in islice(_labelled(section.body, Topic.RULES), 5):
            below = _LIST.match(section.body, end)
            found += _statements(below[0].split("\n") if below and not value else [value], with_prose=True)
    return found


def records(sections: list[Section], topic: Topic) -> list[str]:
    """The list items and table rows in the topic's sections."""
    logs = (section for section in sections if section.topic is topic and not _is_work(section))
    lines = [line for section in logs for line in section.body.split("\n")]
    return list(_statements(lines[-_MOST_LINES:], with_prose=False))


def _is_work(section: Section) -> bool:
    """True of the phase or task "Fix errors"."""
    return section.in_phase and section.has_progress()


def _statements(lines: list[str], *, with_prose: bool) -> Iterator[str]:
    lines = whole_lines("\n".join(lines))
    for line, following in zip(lines, [*lines[1:], ""]):
        if item := item_of(line):
            text = item.text
        elif "|" in line:
            text = "" if is_rule(following) else " — ".join(cell for cell in cells(line) if cell.strip("-—: "))
        else:
            text = line.lstrip("> ") if with_prose else ""
        text = text.replace("**", "").strip()
        if LETTERS.search(text) and not is_placeholder(text):
            yield text
