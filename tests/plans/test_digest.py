from __future__ import annotations

import json
from pathlib import Path

import pytest

from clear_handoff.plans import digest
from clear_handoff.plans.places import Place

CASES = Path(__file__).parent / "samples" / "cases"
PHASE = "## Phase 1: Dig\n- [ ] Find a spade\n"


@pytest.fixture
def digest_of(tmp_path):
    def read(plan=PHASE, progress=""):
        (tmp_path / "task_plan.md").write_text(plan, encoding="utf-8")
        (tmp_path / "progress.md").write_text(progress, encoding="utf-8")
        return digest.digest(Place(str(tmp_path))).text

    return read


def part(text: str, title: str) -> list[str]:
    """The bullets under a title of the digest."""
    lines = text.partition(f"\n{title}:\n")[2].split("\n")
    length = next(n for n, line in enumerate(lines) if not line.startswith("- "))
    return [line[2:] for line in lines[:length]]


@pytest.mark.parametrize("name", sorted(case.name for case in CASES.iterdir()))
def test_cases(name):
    expected = json.loads((CASES / name / "expected.json").read_text(encoding="utf-8"))
    place = Place(str(CASES / name))
    text = digest.digest(place).text
    assert [each for each in expected.get("contains", []) if each not in text] == []
    assert [each for each in expected.get("lacks", []) if each in text] == []
    if "status" in expected:
        total, complete, current = expected["status"]
        assert len(place.plan.phases) == total
        assert complete in (None, place.plan.complete)
        assert current in place.plan.current.title if current else not place.plan.current


def test_an_earlier_phase_is_not_listed_as_next(digest_of):
    text = digest_of("## Phase 1: A (deferred)\n## Phase 2: B ✅\n## Phase 3: C\n## Phases 4-6: D")
    assert "Now: Phase 3: C (1/6 done)\nThen: Phases 4-6: D\nLeft open: Phase 1: A\n" in text


@pytest.mark.parametrize(
    "heading", ["Purpose", "1. Aim", "Obiettivo", "Objectif", "Цель", "目的", "ゴール", "Mục tiêu"]
)
def test_the_goal_has_many_names(digest_of, heading):
    assert "\nGoal: A dry cellar.\n" in digest_of(f"# Drains\n## {heading}\nA dry cellar.\n{PHASE}")


@pytest.mark.parametrize("heading", ["Summary", "Overview", "Tavoite"])
def test_with_no_goal_the_first_prose_is_given(digest_of, heading):
    text = digest_of(
        f"# Drains\n**Date**: today\n## Key\n- P: parallel\n## {heading}\nA dry\ncellar.\n\nMore.\n{PHASE}"
    )
    assert "\nGoal: Drains\n" in text and "\nAbout: A dry cellar.\n" in text


def test_prose_is_not_given_beside_a_goal_or_from_below_the_phases(digest_of):
    assert "About" not in digest_of(f"## Background\nIt rains.\n## Goal\nA dry cellar.\n{PHASE}")
    assert "About" not in digest_of(f"# Drains\n{PHASE}Use the big one.\n## Thanks\nTo the neighbours.")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("## Constraints\n- No digging\n  after dark\n- Pumps: none", ["No digging after dark", "Pumps: none"]),
        ("## Ground rules\nKeep the hedge.\n\n1. Ask first", ["Keep the hedge.", "Ask first"]),
        ("## 约束条件\n| 项 | 值 |\n|-|-|\n| 深度 | 2 米 |", ["深度 — 2 米"]),
        ("## Rules\n### Never\n- Cut roots", ["Never: Cut roots"]),
        ("## Rules\n- Do not:\n  - cut roots", ["Do not:", "cut roots"]),
        ("## Context\n**Constraints**: by hand,\nand by day\n**Scale**: small", ["by hand, and by day"]),
        ("**Constraints:**\n- By hand\n- By day\n\nIt rains.", ["By hand", "By day"]),
        ("### Constraints\n- By hand\n## Phase 2: Fill\n### Constraints\n- No clay", ["By hand"]),
        ("## Non-goals\n- Tiles\n## Out of scope\n- Roof", ["Non-goals: Tiles", "Out of scope: Roof"]),
        ("### Write the rules\n- [ ] Draft them", []),
        ("## Constraints\n- [List them here]\n- None", []),
    ],
)
def test_constraints(digest_of, written, expected):
    assert part(digest_of(f"{PHASE}\n{written}"), "Constraints") == expected


def test_constraints_are_bounded_and_stay_out_of_the_anchor(digest_of, tmp_path):
    text = digest_of(PHASE + "## Rules\n" + "".join(f"- Keep off bed {n}\n" for n in range(400)))
    first, *others, last = part(text, "Constraints")
    assert (first, last) == ("Keep off bed 0", f"and {399 - len(others)} more")
    assert len(text) < 1600
    assert "bed" not in digest.anchor(Place(str(tmp_path)))


def test_wrapped_items_are_whole(digest_of):
    long = "Dig " + "and dig " * 35
    text = digest_of(
        f"## Phase 1: A\n- [ ] {long}\n  but stop\n  at 2 m\n  - [ ] Rest\n- [ ] Fill\nwith sand\n**Status:** wip\n"
        "## Decisions\n- Use clay\nunless it rains",
        "- Dug the bed\n  by the wall\nsaw a frog\n\ndug\nrested\n\n"
        "The pipe that runs under the old garden wall turned out to be made of\nRoman lead.\nWent home.",
    )
    assert part(text, "Open in this phase") == [f"{long}but stop at 2 m", "Rest", "Fill with sand"]
    assert part(text, "Recent decisions") == ["Use clay unless it rains"]
    *others, pipe, home = part(text, "Latest progress")
    assert others == ["Dug the bed by the wall saw a frog", "dug", "rested"]
    assert pipe.endswith("made of Roman lead.") and home == "Went home."


ENTRIES = [
    "## 2027-01-{n:02}\n### Done\n- Work {n}a\n- Work {n}b\n",
    "## Session {n}\n- Work {n}a\n- Work {n}b\n",
    "### 2027年1月2日 {n}:05\n- Work {n}a\n- Work {n}b\n",
    "- **2027/1/{n}** Work {n}a\n  - Work {n}b\n",
]


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize("order", [range(1, 21), range(20, 0, -1), [*range(19, 0, -1), 20]])
@pytest.mark.parametrize("padding", [0, 9000])
def test_the_latest_progress_is_the_newest(digest_of, entry, order, padding):
    log = "# Progress\n" + "".join(entry.format(n=n) + "-" * padding + "\n" for n in order)
    latest = part(digest_of(progress=log), "Latest progress")
    assert [line.split()[-1] for line in latest[-4:]] == ["19a", "19b", "20a", "20b"]


@pytest.mark.parametrize(
    "leftover", ["Decision: _pending_", "**Why:** TBD", "[Task]", "Owner: [name]", "_(to be filled in)_", "{{item}}"]
)
def test_template_leftovers_are_left_out(digest_of, leftover):
    real = "- Order status: pending\n"
    plan = f"{PHASE}- [ ] {leftover}\n## Decisions\n- {leftover}\n{real}\n| A | B |\n|-|-|\n| [What] | [Why] |"
    text = digest_of(plan, f"- {leftover}\n{real}| [Test] | 1 | [Result] |")
    assert part(text, "Open in this phase") == ["Find a spade"]
    assert part(text, "Recent decisions") == part(text, "Latest progress") == ["Order status: pending"]
