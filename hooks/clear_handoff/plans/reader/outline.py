"""Cuts a plan at its headings, and tells what each section is about."""

from __future__ import annotations

import re
from typing import NamedTuple

from .markdown import plain, without_fences_and_comments
from .sections import MOST_LINES, MOST_PHASES, Section, TooLong
from .vocabulary import TOPICS, WHOLE_TOPICS, Topic, is_cjk

LETTERS = re.compile(r"[^\W\d_]+")
_HEADING = re.compile(r"\n {0,3}(#{1,6})(?![#\d!])(.*)")
_CJK_TOPICS = list(filter(is_cjk, TOPICS))


class Outline(NamedTuple):
    title: str
    sections: list[Section]


def outline_of(text: str) -> Outline:
    if text.count("\n") > MOST_LINES:
        raise TooLong(f"{MOST_LINES:,} lines")
    opening, *headed = _split(without_fences_and_comments(plain(text)))
    title = ""
    if _starts_with_title(headed):
        title = headed[0].line
        headed[0].level = 0
    _assign_topics(headed)
    return Outline(title, [opening, *headed])


def _split(text: str) -> list[Section]:
    """The text above the first heading, then a section for each heading."""
    opening, *pieces = _HEADING.split(text, MOST_PHASES + 1)
    if len(pieces) > 3 * MOST_PHASES:
        raise TooLong(f"{MOST_PHASES:,} headings")
    headed = zip(pieces[::3], pieces[1::3], pieces[2::3])
    return [Section("", opening), *(Section(line.strip("# \t"), body, len(hashes)) for hashes, line, body in headed)]


def _starts_with_title(sections: list[Section]) -> bool:
    """A top-level heading at the start is the title, unless it is "# Phase 1" and "# Phase 2" follows."""
    if not sections or sections[0].level != 1:
        return False
    first, *others = sections
    return not first.kind or not any(other.kind for other in others if other.level == 1)


def _assign_topics(sections: list[Section]) -> None:
    parents: list[Section] = []
    for section in sections:
        while parents and parents[-1].level >= section.level:
            parents.pop()
        if parents:
            section.parent_topic = parents[-1].topic
        section.topic = _own_topic(section) or section.parent_topic
        parents.append(section)


def _own_topic(section: Section) -> Topic | None:
    if not section.level:  # A title has a topic only if it says nothing else.
        return _topic_of(section.line) if section.line.lower() in TOPICS else None
    # "Phase 2: Fix errors" is work, not a log of errors.
    if section.kind or "." in section.number:
        return None
    if section.number and section.parent_topic is Topic.PHASES:
        return None
    return _topic_of(section.name)


def _topic_of(name: str) -> Topic | None:
    subject = name[:80].lower()
    for aside_opener in ":：(（":
        subject = subject.partition(aside_opener)[0]
    words = LETTERS.findall(subject)
    phrase = " ".join(words)
    if phrase in WHOLE_TOPICS:
        return WHOLE_TOPICS[phrase]
    if len(words) > 4:
        return None
    pairs = map(" ".join, zip(words, words[1:]))
    terms = [*words, *pairs]
    if not subject.isascii():  # Chinese and Japanese have no spaces to end a word.
        terms += [word for word in _CJK_TOPICS if word in subject]
    return min((TOPICS[term] for term in terms if term in TOPICS), default=None)
