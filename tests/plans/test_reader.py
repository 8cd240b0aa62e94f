from __future__ import annotations

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clear_handoff.plans import reader
from clear_handoff.plans.reader import Status
from clear_handoff.system.markdown import split_frontmatter
from clear_handoff.system.text import read_text

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
LETTERS = {Status.COMPLETE: "c", Status.IN_PROGRESS: "i", Status.PENDING: "p"}
quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)

VARIATIONS = {
    "as written": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "frontmatter": lambda text: "---\ntitle: x\n# Phase 7: no\n---\n" + text,
    "upper case": str.upper,
    "lower case": str.lower,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "double spaces": lambda text: text.replace(" ", "  "),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "blank lines": lambda text: re.sub(r"\n(?!\|)", "\n\n", text),
    "no blank lines": lambda text: re.sub(r"\n+", "\n", text).rstrip(),
    "colours": lambda text: re.sub(r".+", "\x1b[32m\\g<0>\x1b[0m", text),
    "star bullets": lambda text: re.sub(r"(?m)^( *)- ", r"\1* ", text),
    "deeper headings": lambda text: text.replace("\n#", "\n##"),
}


def statuses(text: str) -> str:
    return "".join(LETTERS[phase.status] for phase in reader.read(text).phases)


@pytest.mark.parametrize("variation", VARIATIONS)
@pytest.mark.parametrize("name", EXPECTED)
def test_samples(name, variation, tmp_path):
    path = tmp_path / name
    path.write_bytes(VARIATIONS[variation]((SAMPLES / name).read_text(encoding="utf-8-sig")).encode())
    plan = reader.read(split_frontmatter(read_text(str(path)))[1])
    expected = EXPECTED[name]
    assert (len(plan.phases), plan.complete) == (expected["phases_total"], expected["phases_complete"])
    if expected["current_phase_contains"] is None:
        assert plan.current is None
    else:
        assert expected["current_phase_contains"].lower() in " ".join(plan.current.title.lower().split())


@pytest.mark.parametrize(
    ("status", "values"),
    [
        ("c", "Done|✅|`complete`|**COMPLETED** (2 items deferred)|[x]|100%|4/4|skipped|❌ Cancelled|~~pending~~ done"),
        ("c", "已完成（待复查）|完成|Completada|abgeschlossen|مكتملة|all done|pending → complete"),
        (
            "i",
            "in-progress|⏳ In Progress|🔄|mostly complete|60% complete|2/5 done|部分完成|進行中|en curso|قيد التنفيذ",
        ),
        ("p", "not started|Not done|not yet complete|incomplete|未完成|blocked on review|deferred|nicht abgeschlossen"),
        ("p", "no completada|غير مكتملة|⏸️|0%"),
    ],
)
def test_status_values(status, values):
    boxes = "- [ ] a" if status == "c" else "- [x] a"
    read = {value: statuses(f"## Phase 1: A\n{boxes}\n- **Status:** {value}") for value in values.split("|")}
    assert read == dict.fromkeys(read, status)


@pytest.mark.parametrize("opening", ["### ", "## Phases\n- ", "## Phases\n1. "])
@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("Phase 1: Map [DONE]", "c"),
        ("Phase 1: Map (completed 2027-01-02)", "c"),
        ("Phase 1: Map ✅ (2027-01-02)", "c"),
        ("Phase 1: Map — COMPLETE", "c"),
        ("Phase 1: Map - done", "c"),
        ("Phase 1: Map COMPLETE", "c"),
        ("Phase 1: Map `complete`", "c"),
        ("Phase 1: Map *(skipped)*", "c"),
        ("Phase 1: Map（已完成）", "c"),
        ("Phase 1: Map — Status: complete", "c"),
        ("Phase 1: Map (Status: complete)", "c"),
        ("Phase 1: Map [x]", "c"),
        ("Phase 1 (done): Map", "c"),
        ("Phase 1: ✅ Map", "c"),
        ("✔️ Phase 1: Map", "c"),
        ("Phase 1: Map :white_check_mark:", "c"),
        ("**Complete** Phase 1: Map", "c"),
        ("[x] **Phase 1: Map**", "c"),
        ("**Phase 1:** Map — **done**", "c"),
        ("~~Phase 1: Map~~", "c"),
        ("Phase 1: ~~Map~~ (cancelled)", "c"),
        ("[ ] Phase 1: Map (in progress)", "i"),
        ("[ ] Phase 1: Map ← current", "i"),
        ("[~] Phase 1: Map", "i"),
        ("`in_progress` Phase 1: Map", "i"),
        ("Phase 1: Map ⏳ IN PROGRESS", "i"),
        ("Phase 1: Map [in-progress]", "i"),
        ("Phase 1: Map (not done)", "p"),
        ("Phase 1: Map NOT COMPLETE", "p"),
        ("Phase 1: Map — blocked on keys", "p"),
        ("Phase 1: Map ⏸️ pending", "p"),
    ],
)
def test_marks(opening, written, status):
    (phase,) = reader.read(opening + written).phases
    assert (phase.title, phase.key, LETTERS[phase.status]) == ("Phase 1: Map", "1", status)


@pytest.mark.parametrize(
    "name",
    [
        "Complete the export",
        "Complete 3 reports",
        "Mark orders as done",
        "Rewrite (complete overhaul)",
        "UI — done button",
        "Skipped, failed and slow tests",
        "Show `done` orders",
        "Auto-complete",
        "Active-active failover",
        "Errors and decisions",
        "完成导出功能",
        "Hardening 🟢",
    ],
)
def test_status_words_in_a_title_are_not_a_status(name):
    (phase,) = reader.read(f"### Phase 1: {name}").phases
    assert (phase.title, phase.status) == (f"Phase 1: {name}", Status.PENDING)


@pytest.mark.parametrize(
    ("label", "key"),
    [
        ("Phase 02", "2"),
        ("Phase II", "2"),
        ("Phase Two", "2"),
        ("Phase B", "b"),
        ("Phase 2.5", "2.5"),
        ("Phase 2b", "2b"),
        ("🚀 Stage 2", "2"),
        ("3. Milestone 2", "2"),
        ("Step #2", "2"),
        ("P2", "2"),
        ("第 2 階段", "2"),
        ("阶段二", "2"),
        ("المرحلة الثانية", "2"),
        ("المرحلة ٢", "2"),
    ],
)
def test_keys(label, key):
    assert [phase.key for phase in reader.read(f"## {label}: Map").phases] == [key]


SHAPES = {
    "numbered headings": ("## Phases\n### 1. A ✅\n### 2. B\n- [x] a\n- [ ] b\n## 3. Risks", "ci"),
    "unnumbered headings": ("## Phases\n### Map\nStatus: done\n### Dig\n- [ ] a", "cp"),
    "unnumbered phase among numbered": ("## Phases\n### Phase 1: A ✅\n### Wrap up\nStatus: pending", "cp"),
    "top-level headings": ("# Phase 1: A ✅\n# Phase 2: B", "cp"),
    "label in the title": ("# Phase 2 plan\n## Step 1: A ✅\n## Step 2: B", "cp"),
    "bold lines": ("**Phase 1: A**\n- [x] a\n\n**Phase 2: B**\n- [ ] b", "cp"),
    "list with tasks": ("## Phases\n1. **A**\n   - [x] a\n2. **B**\n   - [x] b\n   - [ ] c", "ci"),
    "list with status lines": ("## Phases\n- Phase 1: A\n  - Status: done\n- Phase 2: B\n- Status: wip", "ci"),
    "list under the title": ("# T\n- [x] Phase 1: A\n- [ ] Phase 2: B\n- [ ] buy milk", "cp"),
    "words in front": ("## Phases\n- DONE: Map\n- in progress - Dig\n- Fill", "cip"),
    "bold words in front": ("## Phases\n- **complete** Map\n- **Complete** API docs\n- **Done** button", "cpp"),
    "status after a dash": ("## Phase 1: A\nStatus - done\n## Phase 2: B\n- **Status** — wip", "ci"),
    "checklist under the title": ("# T\n- a remark\n- [x] Map\n- [ ] Dig\n  - [x] a\n  - [ ] b", "ci"),
    "checklist above the phases": ("# T\n- [x] Ask\n- [x] Wait\n## 1. A\n- [ ] a", "p"),
    "words on tasks": ("## Phase 1: A\n- a (done)\n- b - done\n## Phase 2: B\n- a — done\n- b (x)", "ci"),
    "unmarked heading": ("## Phases\n### Map ✅\n### Dig", "cp"),
    "legend": ("## Phases\n- [ ] Phase 1: A\n\nLegend:\n- [x] done\n- [ ] pending", "p"),
    "footer below a list": ("## Phases\n- [ ] Phase 1: A\n\n**Status:** complete", "p"),
    "footer below a rule": ("## Phase 1: A\n- [x] a\n\n---\n**Status:** in progress", "c"),
    "status among fields": ("## Phase 1: A\n**Owner:** me | **Status:** done", "c"),
    "bare status": ("## Phase 1: A\n✅ Complete\n- [ ] a\n## Phase 2: B\nComplete the export.", "cp"),
    "numbered sections": ("## 1. A\n- [x] a\n## 2. B\n- [ ] b", "cp"),
    "list of steps": ("## Steps\n- [x] A\n- [ ] B", "cp"),
    "grouped list": ("## Phases\n### Done\n- [x] Phase 1: A\n### Later\n- [ ] Phase 2: B\n- [ ] Phase 3: C", "cpp"),
    "milestones of phases": ("## Milestone 1\n### Phase 1: A ✅\n### Phase 2: B\n## Milestone 2\n### Phase 3", "cpp"),
    "steps in phases": ("## Phase 1: A\n### Step 1: a ✅\n### Step 2: b\n## Phase 2: B\n### Step 1: c", "ip"),
    "sub-phases": ("## Phase 1: A\n### Phase 1.1: a ✅\n### Phase 1.2: b ✅\n## Phase 2: B", "cp"),
    "tasks not nested": ("## Phase 1: A\n## Task 1: a\nStatus: done\n## Phase 2: B", "cp"),
    "task table": ("## Phase 1: A\n| Task | Status |\n|-|-|\n| a | done |\n| b | |", "i"),
    "unrelated status column": ("## Phase 1: A\n- [x] a\n\n| Route | Status |\n|-|-|\n| / | 200 |", "c"),
    "status below a subheading": ("## Phase 1: A\n### Tasks\n- [ ] a\n### Checks\n**Status:** done", "c"),
    "list of choices": ("## Phase 1: A\n- [ ] a\nStatus: ✅ Done / ⬜ Not started", "p"),
    "tasks named like sections": ("## Phase 1: A\n### Status page\n- [x] a\n### Fix errors\n- [ ] b", "i"),
    "phases named like sections": ("## Phases\n### Plan it\n- [x] a\n### Fix errors\nStatus: todo\n### Notes", "cp"),
    "status heading": ("## Phase 1: A\n- [ ] a\n### Status\nDone", "c"),
    "ticks and plain items": ("## Phase 1: A\n- ✅ a\n- b\n## Phase 2: B\n- ✅ a\n- Owner: me", "ic"),
    "overview table": ("| Phase | Status |\n|-|-|\n| P1 | done |\n| P2 | |\n## Phase 1: A\n- [ ] a", "cp"),
    "overview list": ("## Overview\n- [x] P1: A\n- [ ] P2: B\n## Phase 1: A\n## Phase 2: B", "cp"),
    "overview by name": ("## Phases\n- [x] Map\n- [ ] Dig\n- [ ] Fill\n## Phase 2: Dig\n- [/] a", "cip"),
    "sections by name": ("## Phases\n- [ ] Map\n- [ ] Dig\n## Dig\n- [x] a\n- [ ] b", "pi"),
    "section beats overview": ("## Phases\n- [x] Phase 1: A\n## Phase 1: A\nStatus: in progress", "i"),
    "table without edges": ("Stage | State\n--- | ---\nMap | done\nDig | todo", "cp"),
    "table with status first": ("| Status | Phase |\n|-|-|\n| ✅ | Map |\n| 🔄 | Dig |", "ci"),
    "table of boxes": ("## Phases\n| # | What | Done |\n|-|-|-|\n| 1 | Map | [x] |\n| 2 | Dig | [ ] |", "cp"),
    "row for each task": ("| Phase | Task | Status |\n|-|-|-|\n| 1 | a | done |\n| 1 | b | todo |", "i"),
    "other tables": ("## Phase 1: A\n## Files\n| File | Phase | Status |\n|-|-|-|\n| a | Phase 2 | done |", "p"),
    "priorities": ("## Phase 1: A\n## Bugs\n- [x] P1: crash\n- [ ] P2: typo", "p"),
    "log filed by phase": ("## Phase 1: A ✅\n## Errors\n### Phase 2\n- timeout", "c"),
    "phase appended below a log": ("## Phases\n### Phase 1: A ✅\n## Notes\n### Phase 2: B\n- [ ] a", "cp"),
    "second job": ("## X\n### Phase 1: A ✅\n## Y\n### Phase 1: B\n- [ ] a", "cp"),
    "phase notes": ("## Phase 1: A ✅\n## Phase 1 results\n- [x] a", "c"),
    "stale footer": ("## Phases\n- [ ] Phase 1: A\n- [ ] Phase 2: B\n## Status\n**Phase 2 complete**", "pp"),
    "only the current phase": ("## Current Phase\nPhase 2\n## Phase 1: A\n## Phase 2: B", "ci"),
    "only a footer": ("## Phase 1: A\n## Phase 2: B\n## Status\nAll phases complete.", "cc"),
    "nested fences": ("````\n```\n## Phase 9\n```\n````\n~~~\n## Phase 8\n~~~\n## Phase 1", "p"),
    "comment opener in code": ("## Phase 1: A\n- [x] strip `<!--`\n```\n<!--\n```\n## Phase 2: B", "cp"),
    "comment opener in prose": ("## Phase 1: A\n- [x] strip <!-- too\n## Phase 2: B", "cp"),
    "unclosed fence": ("## Phase 1: A\n```\n## Phase 2: B", "p"),
    "prose": ("# Phases of the moon\nPhase 2 comes later.\n## Phase out the cache\n- [ ] a", ""),
    "empty": ("", ""),
    "flat subtasks": ("- [ ] 1. A\n- [x] 1.1 a\n- [ ] 1.2 b\n\n- [ ] 2. B\n- [ ]* 2.1 a\n- [ ] 21. C", "ipp"),
    "subtasks with no parent": ("- [x] 1.1 a\n- [ ] 1.2 b", "cp"),
    "optional subtask": ("- [ ] 1. A\n  - [x] 1.1 a\n  - [ ]* 1.2 b\n- [ ]* 2. B", "cp"),
    "escaped star": ("- [ ] 1. A\n- [x] 1.1 a\n- [ ]\\* 1.2 b", "c"),
    "subtask that names a phase": ("- [x] 1. A\n- [ ] 2. B\n  - [ ] 2.1 Phase 1: a", "cp"),
    "tight bullets below an item": ("## Phase 1: A\n- ✅ a\n  •⏳ b", "i"),
    "long checklist": ("# T\n" + "- [x] a\n" * 250 + "- [ ] b", "c" * 250 + "p"),
    "backlog beside phases": ("## Phase 1: A\n## Tasks\n" + "- [ ] a\n" * 20_001, "p"),
    "unticked parent": ("## Phase 1: A\n- [ ] a\n  - [ ] b\n    - [x] c\n  - a note\n- [x] d", "c"),
    "unticked flat parent": ("## Phase 1: A\n- [ ] 1. a\n- [x] 1.1 b\n## Phase 2\n- [ ] 2. a\n- [x] 3.1 b", "ci"),
    "range": ("## Phase 1 ~ 3 ✅\n## Phases 4–5: B\n- [ ] a\n## Phase 6 to 7", "cccpppp"),
    "range in a list": ("## Phases\n- [x] Phases 1-2\n- [ ] Phase 3: C", "ccp"),
    "range over its phases": ("## Phase 1 ~ 2\n### Phase 1: A ✅\n### Phase 2: B", "cp"),
    "range that the next phase confirms": ("## Phase 1-3: A ✅\n## Phase 4: B", "cccp"),
    "not ranges": ("## Phase 1-1: A ✅\n## Phase 1-2: B\n## Phase 2 – 5 screens\n## Phase 3 ~ 4h", "cppp"),
    "tasks set aside": ("## Phase 1: A\n- [x] a\n- [ ] b (skipped)\n- [ ] c — deferred\n- [ ] Deferred: d", "c"),
    "tasks about skipping": ("## Phase 1: A\n- [x] a\n- [ ] Count skipped rows (done by hand)", "i"),
    "notes on a box": ("## Phase 1: A\n- [x] Add the types\n  - `Todo` and `List`", "c"),
    "two checklists": ("## Cellar\n- [x] 1. Dig\n## Roof\n- [ ] 1. Tile", "cp"),
    "japanese": ("## フェーズ1: 設計（完了）\n## フェーズ2: 実装\n状態: 未着手", "cp"),
    "korean": ("## 1단계: 설계 (완료)\n## 2단계: 구현", "cp"),
    "japanese checklist": ("# 計画\n## 概要\n## タスク\n- [x] 設計\n- [ ] 実装", "cp"),
    "numbered boxes under any heading": ("# T\n## Tehtävät\n- [x] 1. A\n- [ ] 2. B\n## Muuta\n- [ ] c", "cp"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(shape):
    text, expected = SHAPES[shape]
    assert statuses(text) == expected


BODIES = {
    "done": "- [x] a",
    "new": "- [ ] a",
    "begun": "- [x] a\n- [ ] b",
    "gap": "- [ ] a\n- [x] b",
    "active": "Status: in progress",
    "deferred": "Status: deferred",
}


@pytest.mark.parametrize(
    ("bodies", "current"),
    [
        ("begun active", 2),
        ("active done begun", 1),
        ("begun done begun", 3),
        ("begun begun done new", 4),
        ("begun new done new", 1),
        ("begun begun", 1),
        ("gap begun", 2),
        ("gap new", 1),
        ("begun done", 1),
        ("deferred new", 2),
        ("deferred done", 1),
    ],
)
def test_the_current_phase_is_the_one_being_worked_on(bodies, current):
    text = "".join(f"## Phase {n}\n{BODIES[body]}\n" for n, body in enumerate(bodies.split(), 1))
    assert reader.read(text).current.key == str(current)


def test_open_items_come_from_everywhere():
    text = (
        "## Phases\n- [ ] Phase 1: A\n  - [ ] ask\n## Phase 1: A\n- [x] map\n- [/] dig\n### Task 1: fill\nStatus: todo"
    )
    assert reader.read(text).current.open_items == ["ask", "dig", "Task 1: fill"]


@pytest.mark.parametrize(
    ("text", "field", "expected"),
    [
        ("# Task Plan: export", "title", "Task Plan: export"),
        ("## Goal\n<!-- hint -->\nShip it.\n\n---", "goal", "Ship it."),
        ("# T\n**Goal:** Ship it.", "goal", "Ship it."),
        ("**Goal:** Ship\nit.\nowner: me", "goal", "Ship it."),
        ("## Context\n" + "The export has to be quick, " * 3 + "and our\ngoal: a second.", "goal", ""),
        ("> 目标：上线", "goal", "上线"),
        ("## Goal: Ship it.", "goal", "Ship it."),
        ("## Goal\n[One sentence describing the end state]", "goal", ""),
        ("## Non-goals\nSpeed", "goal", ""),
        ("## Phase 1: A\n**Goal:** a\n### Goal\nb", "goal", ""),
        ("## Next Step\nRun it.", "next_step", "Run it."),
        ("## Status\n- **Next action**: Run it.", "next_step", "Run it."),
        ("## Decisions Made\n| Decision | Why |\n|-|-|\n| CSV | simple |\n| | |", "decisions", ["CSV — simple"]),
        ("## 已做决策\n- **CSV**: simple\n  and small\n- [Decision]", "decisions", ["CSV: simple and small"]),
        ("## Errors\n| Error | Attempt |\n|---|---|\n| | 1 |\n| None yet | - |", "errors", []),
        ("## Aufgetretene Fehler\n1. Timeout\n### Phase 2\n- Lock", "errors", ["Timeout", "Lock"]),
        ("## Error handling\n- Retry", "errors", []),
    ],
)
def test_fields(text, field, expected):
    assert getattr(reader.read(text), field) == expected


FRAGMENTS = [
    *"\n\n\n #|-*[]()`~:✅1x²İ",
    "\n## ",
    "\n- ",
    "\n|-|\n",
    "Phase ",
    "Phases",
    "Status",
    "done",
    "<!--",
    "\n- [ ] ",
    "Phases 1~3",
    "deferred",
    "Rules",
    "第",
]


@quick
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join))
def test_any_text_can_be_read(text):
    plan = reader.read(text)
    assert all(isinstance(each, str) for each in (plan.goal, plan.next_step, *plan.decisions, *plan.errors))
    assert all(isinstance(each, str) for each in (plan.about, *plan.constraints))
    assert all(phase.status in LETTERS and all(phase.open_items) for phase in plan.phases)
    assert len({phase.key for phase in plan.phases}) == len(plan.phases)
    assert (plan.current is None) == (plan.complete == len(plan.phases))


@pytest.mark.parametrize("text", ["## Phase {0}", "## Phases\n{0}. a", "## Phase 1\nStatus: {0}%", "## Phase 1 ({0}%)"])
def test_endless_numbers_can_be_read(text):
    assert len(reader.read(text.format("9" * 5000)).phases) == 1


FORMS = [
    ("", "### {label} {n}: {name}\n- [ ] a\n- **Status:** {word}\n"),
    ("", "## {label} {n} — {name} ({word})\n"),
    ("", "## {sign} {label} {n}. {name}\n"),
    ("", "### {label} {n}: {name}\n{boxes}\n"),
    ("## Phases\n", "### {n}. {name} [{word}]\n"),
    ("## Phases\n", "### {n}. {name}\n{boxes}\n"),
    ("## Phases\n", "- [{word}] {name}\n"),
    ("## Phases\n", "{n}. **{name}** — {word}\n"),
    ("## Phases\n", "- {sign} **{label} {n}:** {name}\n"),
    ("| # | Phase | Status |\n|---|---|---|\n", "| {n} | {name} | {sign} {word} |\n"),
]
WRITTEN = {
    "c": {"word": "complete", "sign": "✅", "boxes": "- [x] a"},
    "i": {"word": "in progress", "sign": "🔄", "boxes": "- [x] a\n- [ ] b"},
    "p": {"word": "not started", "sign": "⬜", "boxes": "- [ ] a"},
}
NAMES = ["Map", "Complete the export", "Fix errors", "Pending orders", "API (v2)", "编写接口", "Status page", "Goal"]


@quick
@given(
    st.sampled_from(FORMS),
    st.sampled_from(["Phase", "Stage", "Step", "Milestone", "Fase", "阶段", "المرحلة"]),
    st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from("cip")), min_size=1, max_size=12),
)
def test_a_generated_plan_reads_back(form, label, phases):
    opening, each = form
    body = "".join(each.format(label=label, n=n, name=name, **WRITTEN[s]) for n, (name, s) in enumerate(phases, 1))
    plan = reader.read(f"# Plan\n\n{opening}{body}\n## Notes\n- [ ] Phase 99 maybe\n")
    assert [LETTERS[phase.status] for phase in plan.phases] == [status for _, status in phases]
    assert all(phase.title.endswith(name) for phase, (name, _) in zip(plan.phases, phases))


def test_the_boxes_of_every_mention_of_a_phase_count():
    assert statuses("## Phase 1: A\n## Phase 1: B\n- [x] a") == "c"
    assert statuses("## Phase 1: A ✅\n## Phase 1: B\n- [x] a\n## Phase 1: B again\n- [ ] b") == "ci"
