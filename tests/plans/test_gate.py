import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import plan_at


@pytest.fixture
def plan(world):
    path = world.project / "task_plan.md"
    path.write_text(plan_at(0))
    return path


@pytest.fixture
def gated(terminal, plan):
    terminal.prompt("/task-plan --gated")
    terminal.prompt("go")
    return terminal


def ledger(world):
    lines = [line for path in world.project.glob("ledger-*.jsonl") for line in path.read_text().splitlines()]
    return sorted(map(json.loads, lines), key=lambda entry: entry["tick"])


@pytest.mark.parametrize("mode", ["", "autonomous gate\n"], ids=["by default", "with a cloned .mode"])
def test_a_stop_only_tells_the_count_when_it_changes(world, terminal, plan, mode):
    (world.project / ".mode").write_text(mode)
    terminal.prompt("a quick question")
    told = []
    for complete in (0, 0, 1, 5, 5):
        plan.write_text(plan_at(complete))
        output = terminal.stop()
        assert not output.blocked
        told.append(output.notice[:24])
    assert told == ["Plan: 5 of 5 phases left", "", "Plan: 4 of 5 phases left", "Plan: 0 of 5 phases left", ""]


def test_the_gate_blocks_until_the_plan_is_done(world, gated, plan):
    for complete in range(5):
        assert f"Phase {complete + 1}" in gated.stop().blocked
        plan.write_text(plan_at(complete + 1))
    assert gated.stop().raw == [{"systemMessage": "Plan: 0 of 5 phases left."}]
    assert [entry["phase"] for entry in ledger(world) if entry["event"] == "phase_complete"] == list("12345")


def test_the_gate_lets_go_when_nothing_has_moved(world, gated):
    assert gated.stop().blocked
    assert "nothing has moved" in gated.stop().notice
    gated.shell("plan", "log", "Found the cause")
    assert gated.stop().blocked
    (world.project / "progress.md").write_text("- Fixed it.\n")
    assert gated.stop().blocked


@pytest.mark.parametrize(
    "fields",
    [
        {"reply": "Done so far.\n\n**Which format do you want?**\n1. CSV\n2. JSON"},
        {"reply": "用哪种格式？请告诉我。"},
        {"background_tasks": [{"id": "a", "status": "running"}]},
        {"permission_mode": "plan"},
    ],
)
def test_the_gate_lets_a_waiting_agent_stop(gated, fields):
    assert not gated.stop(**fields).blocked
    assert gated.stop("Why did it fail? A typo.\n\nSee /export?year=2026 now.").blocked


def test_the_gate_needs_a_phase_in_progress(gated, plan):
    plan.write_text(plan_at(0).replace("in_progress", "pending"))
    assert not gated.stop().blocked


@pytest.mark.parametrize(("setting", "cap"), [("2", 2), ("0", 0), ("many", 20)])
def test_the_cap_counts_from_the_users_last_prompt(world, gated, setting, cap):
    gated.env["PWF_GATE_CAP"] = setting
    blocks = []
    for number in range(cap + 1):
        (world.project / "progress.md").write_text(str(number))
        blocks.append(bool(gated.stop().blocked))
    assert blocks == [True] * cap + [False]
    gated.prompt("go on")
    assert bool(gated.stop().blocked) == bool(cap)


def test_only_the_user_turns_the_gate_on_or_off(world, terminal, plan):
    (world.project / ".mode").write_text("theirs\n")
    assert "Only the user" in terminal.shell("plan", "--gated").stderr
    assert not terminal.stop().blocked
    terminal.prompt("/task-plan --gated")
    for word in ("--ungated", "off", "archive"):
        assert "Only the user" in terminal.shell("plan", word).stderr
    terminal.clear()
    assert terminal.stop().blocked
    terminal.prompt("/task-plan --ungated")
    plan.write_text(plan_at(1))
    assert not terminal.stop().blocked
    assert (world.project / ".mode").read_text() == "autonomous theirs\n"


@pytest.mark.parametrize(("crashed", "headless"), [(False, False), (True, True), (True, False)])
def test_the_gate_passes_only_from_a_dead_terminal_to_another(world, gated, crashed, headless):
    if crashed:
        gated.exit()
    other = world.terminal(headless=headless)
    other.start()
    other.prompt("hello")
    assert bool(other.stop().blocked) == (crashed and not headless)


def test_a_pending_hop_wins_over_a_block(gated):
    assert gated.shell("then", "Go on with phase 1").returncode == 0
    assert not gated.stop().blocked


def listed(*names):
    return "**Goal:** Ship.\n" + "".join(f"## Phase {n}: {name}\n" for n, name in enumerate(names, 1))


@pytest.mark.parametrize(
    ("after", "told"),
    [
        (listed("Map ✅", "Dig ✅", "Fill"), ""),
        (listed("Dig", "Fill"), ""),
        (listed("Map ✅", "Dig deep", "Fill"), ""),
        (listed("Map ✅", "Ask", "Dig", "Fill"), ""),
        (listed("Map ✅", "Dig"), "disappeared from the gated plan: Phase 3: Fill"),
        (listed("Map ✅", "Fill", "Rest"), "disappeared from the gated plan: Phase 2: Dig"),
        (listed("Map ✅", "Dig", "Fill").replace("Ship", "Try"), 'goal changed from "Ship." to "Try."'),
    ],
    ids=["ticked", "tidied", "reworded", "inserted", "dropped", "dropped and added", "goal"],
)
def test_the_user_hears_what_a_gated_plan_loses(terminal, plan, after, told):
    plan.write_text(listed("Map ✅", "Dig", "Fill"))
    terminal.prompt("/task-plan --gated")
    terminal.prompt("go")
    plan.write_text(after)
    terminal.tools("Edit", file_path=str(plan))
    notice = terminal.stop().notice
    assert told in notice and notice.count("gated plan") == bool(told)


def test_a_phase_that_moves_back_and_forth_is_logged_each_time(world, gated, plan):
    for complete in (1, 0, 1):
        plan.write_text(plan_at(complete))
        gated.tools("Edit", file_path=str(plan))
    assert [entry["event"] for entry in ledger(world)].count("phase_complete") == 2


def test_the_ledgers_summary_replaces_the_progress_text(world, terminal, plan):
    terminal.shell("plan", "log", "Wrote the exporter")
    assert "Latest progress:\n- Wrote the exporter" in terminal.prompt("go").context
    terminal.prompt("/task-plan --autonomous")
    entry = json.loads(world.program("plan", "log", "x" * 300, "--event", "error", "--files", "a.py", "--json").stdout)
    assert list(entry) == ["tick", "ts", "agent", "phase", "event", "summary", "files"]
    assert (entry["phase"], len(entry["summary"]), entry["files"]) == ("1", 200, ["a.py"])
    digest = terminal.prompt("go").context
    assert "Ledger: 2 entries" in digest and "last error: xxx" in digest and "Latest progress" not in digest
    assert not terminal.stop().blocked


def test_several_agents_share_the_ticks(world, plan):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: world.program("plan", "log", f"entry {n}", "--agent", f"a{n % 3}"), range(8)))
    assert [entry["tick"] for entry in ledger(world)] == list(range(1, 9))


def test_a_torn_ledger_line_spoils_no_other(world, plan):
    path = world.project / "ledger-main.jsonl"
    path.write_text('{"tick": 7}\n{"tick": 8, "su')
    world.program("plan", "log", "next")
    assert json.loads(path.read_text().splitlines()[2])["tick"] == 8
    assert "--agent takes" in world.program("plan", "log", "x", "--agent", "../x").stderr


def test_all_but_the_ledger_works_without_the_libraries(world, terminal, plan, bare_python):
    world.env.update(CLEAR_HANDOFF_PYTHON=bare_python, UV_OFFLINE="1", PIP_NO_INDEX="1")
    terminal.prompt("/task-plan --gated")
    output = terminal.prompt("go")
    assert "Stage 1" in output.context and "The ledger was not written. This needs filelock" in output.notice
    plan.write_text(plan_at(1))
    output = terminal.stop()
    assert "Phase 2" in output.blocked and not output.notice
    assert "needs filelock" in world.program("plan", "log", "x").stderr


@pytest.mark.parametrize("name", ["task_plan.md", ".mode"])
def test_deleting_what_holds_the_gate_is_told_once(world, terminal, name):
    (world.project / "task_plan.md").write_text(plan_at(1))
    terminal.prompt("/task-plan --gated")
    terminal.prompt("go")
    assert [bool(terminal.stop().blocked) for _ in range(2)] == [True, False]
    (world.project / name).unlink()
    assert ["The gate is off" in terminal.stop().notice for _ in range(2)] == [True, False]


@pytest.mark.parametrize("field", ["background_tasks", "session_crons"])
def test_the_user_hears_once_why_the_gate_lets_go_for_a_background_task(gated, field):
    notices = [gated.stop(**{field: [{"id": "a", "description": "dev server"}]}).notice for _ in range(2)]
    assert ["The gate lets the agent stop" in each and "dev server" in each for each in notices] == [True, False]
