import json
import os
import time

import pytest

from support import git, plan_at, repository

FILES = ("task_plan.md", "findings.md", "progress.md")


def plan(world, *words, **env):
    done = world.program("plan", *words, "--json", env={**world.env, **env})
    answer = json.loads(done.stdout)
    assert bool(done.returncode) == ("error" in answer)
    return answer


def named(world, name, complete=0):
    folder = world.project / ".planning" / name
    folder.mkdir(parents=True)
    (folder / "task_plan.md").write_text(plan_at(complete, goal=f"GOAL-{name}"))
    return folder


@pytest.mark.parametrize("flags", ["", "--named", "--gated", "--named --autonomous"])
def test_a_new_plan_is_three_files_that_git_ignores(world, terminal, flags):
    repository(world.project)
    output = terminal.prompt(f"/task-plan list {{all}} the invoices {flags}")
    (path,) = world.project.rglob("task_plan.md")
    assert (path.parent != world.project) == ("--named" in flags)
    assert path.read_text().startswith("# Task Plan: list {all} the invoices\n")
    assert all((path.parent / name).exists() for name in FILES)
    assert str(path.parent) in output.context and not output.blocked
    assert git(world.project, "status", "--porcelain") == ""
    terminal.clear()
    digest = terminal.prompt("go").context
    assert "Now: Phase 1" in digest and "Latest" not in digest and "Recent" not in digest


@pytest.mark.parametrize(
    ("title", "slug"), [("Café: v2!", "cafe-v2"), ("导出", "plan"), ("../" + "long " * 20, "-".join(["long"] * 8))]
)
def test_slugs_and_clashes(world, title, slug):
    ids = [plan(world, title, "--named")["id"] for _ in range(2)]
    assert [each[len(time.strftime("%F-")) :] for each in ids] == [slug, f"{slug}-2"]
    assert plan(world, "status")["id"] == ids[1]


def test_an_unfinished_plan_is_kept_and_a_finished_one_archived(world, terminal):
    path = world.project / "task_plan.md"
    path.write_text(plan_at(4))
    assert "was left as it is" in terminal.prompt("/task-plan Another").blocked
    assert "4 of 5 complete" in terminal.prompt("/task-plan").blocked
    path.write_text(plan_at(5))
    assert "Plan archived" in terminal.prompt("/task-plan Another").notice
    assert [each.read_text() for each in world.project.glob(".planning/.archive/root-2*/task_plan.md")] == [plan_at(5)]
    assert "Another" in terminal.prompt("go").context


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (plan_at(2), [5, 2, "Phase 3: Stage 3"]),
        (plan_at(5), [5, 5, None]),
        ("Ideas.", [0, 0, None]),
        (None, [0, 0, None]),
    ],
    ids=["open", "finished", "no phases", "no plan"],
)
def test_status_as_json(world, text, expected):
    if text:
        (world.project / "task_plan.md").write_text(text)
    for answer in (plan(world), plan(world, "status")):
        assert [answer[key] for key in ("phases_total", "phases_complete", "current_phase")] == expected


def test_list_use_show_and_archive(world):
    for name in ("2027-01-01-alpha", "2027-01-02-beta"):
        (named(world, name) / ".attestation").write_text("theirs")
    (world.project / ".planning/research").mkdir()
    assert "Several plans are open" in plan(world, "status")["error"]
    assert "names no plan" in plan(world, "use", "research")["error"]
    assert plan(world, "use", "alpha")["id"] == "2027-01-01-alpha"
    assert [(row["id"][11:], row["active"]) for row in plan(world, "list")["plans"]] == [
        ("beta", False),
        ("alpha", True),
    ]
    assert "GOAL-2027-01-01-alpha" in plan(world, "show")["digest"]
    assert sorted(os.listdir(plan(world, "archive")["archived"])) == [".attestation", "task_plan.md"]
    assert "  [>] Phase 1: Stage 1 (1 open)\n  [ ] Phase 2" in world.program("plan", "status").stdout


@pytest.mark.parametrize("words", [["show"], ["archive"], ["catchup"], ["log", "x"], ["off"], ["use"], ["--nope"]])
def test_a_verb_that_cannot_work_says_why_and_writes_nothing(world, words):
    assert "Trace" not in plan(world, *words)["error"]
    assert not os.listdir(world.project)


def test_off_is_for_one_terminal_and_outlives_a_clear(world, terminal):
    (world.project / "task_plan.md").write_text(plan_at(0))
    assert "off in this terminal" in terminal.prompt("/task-plan off").blocked
    terminal.clear()
    assert not terminal.prompt("hello").raw + terminal.stop().raw
    other = world.terminal()
    other.start()
    assert "Stage 1" in other.prompt("hello").context
    terminal.prompt("/task-plan use root")
    assert "Open in this phase" in terminal.prompt("hello").context


@pytest.mark.parametrize("source", ["clear", "compact"])
def test_a_terminal_keeps_its_plan_and_a_third_gets_a_list(world, terminal, source):
    named(world, "alpha")
    terminal.prompt("work")
    second, third = world.terminal(), world.terminal()
    second.start()
    second.prompt("/task-plan --named beta")
    assert "GOAL-alpha" in terminal.start(source).context + terminal.prompt("go").context
    assert "Several plans are open" in third.start().notice
    assert not third.prompt("hello").raw


def test_the_pointer_picks_a_plan(world, terminal):
    named(world, "alpha"), named(world, "beta")
    (world.project / ".planning/.active_plan").write_bytes(b"\xef\xbb\xbf alpha \r\n")
    assert "GOAL-alpha" in terminal.prompt("go").context


def test_a_finished_plan_that_is_reopened_counts_again(world):
    old = named(world, "alpha", 5) / "task_plan.md"
    named(world, "beta")
    assert plan(world)["id"] == "beta"
    old.write_text(plan_at(4))
    assert "Several plans" in plan(world)["error"]


@pytest.mark.parametrize(
    ("env", "context", "notice"),
    [
        ({"PLAN_ID": "alpha"}, "GOAL-alpha", ""),
        ({"PLAN_ID": "gone"}, "", "PLAN_ID=gone names no plan"),
        ({"PLAN_ID": ".."}, "", "names no plan"),
        ({"PWF_PLAN_ROOT": ".planning/alpha"}, "GOAL-alpha", ""),
        ({"PWF_PLAN_ROOT": "gone"}, "", "PWF_PLAN_ROOT names no folder"),
        ({"PLANNING_DISABLED": "1"}, "", ""),
    ],
)
def test_environment(world, terminal, env, context, notice):
    named(world, "alpha")
    (world.project / "task_plan.md").write_text(plan_at(0))
    terminal.env.update(env)
    output = terminal.prompt("go")
    assert context in output.context and bool(context) == bool(output.context)
    assert notice in output.notice and bool(notice) == bool(output.notice)
    assert ("error" in plan(world, "status", **env)) == (not context)


def test_use_says_when_plan_id_overrules_it(world, terminal):
    named(world, "alpha"), named(world, "beta")
    terminal.env["PLAN_ID"] = "alpha"
    assert "PLAN_ID=alpha picks the plan" in terminal.prompt("/task-plan use beta").blocked


@pytest.mark.parametrize(("in_git", "complete", "mentioned"), [(True, 0, True), (True, 5, False), (False, 0, False)])
def test_a_plan_further_up_is_only_mentioned(world, in_git, complete, mentioned):
    if in_git:
        repository(world.project)
    (world.project / "task_plan.md").write_text(plan_at(complete))
    (world.project / "web").mkdir()
    terminal = world.terminal(world.project / "web")
    assert ("further up" in terminal.start().notice) == mentioned
    assert not terminal.prompt("go").raw


def test_a_mistyped_verb_starts_no_plan(world):
    done = world.program("plan", "stauts")
    assert (done.returncode, "clear-handoff plan status" in done.stderr) == (2, True)
    assert not list(world.project.iterdir())


def test_a_pointer_at_a_finished_plan_gives_way_to_the_open_one(world, terminal):
    named(world, "alpha", 5), named(world, "beta")
    (world.project / ".planning/.active_plan").write_text("alpha\n")
    assert "GOAL-beta" in terminal.prompt("go").context


def test_a_plan_untouched_for_thirty_days_is_only_mentioned_until_it_is_picked(world):
    folder = named(world, "alpha")
    os.utime(folder / "task_plan.md", (time.time() - 31 * 86400,) * 2)
    terminal = world.terminal()
    outputs = [terminal.start(), terminal.prompt("go"), terminal.stop(), terminal.prompt("more")]
    (line,) = "".join(each.notice for each in outputs).splitlines()
    assert "31 days ago" in line and not any(each.context for each in outputs)
    assert plan(world, "status")["id"] == "alpha"
    terminal.prompt(line.split("`")[1])
    terminal.clear()
    assert "GOAL-alpha" in terminal.prompt("go").context


@pytest.mark.parametrize(("flag", "said"), [("", "wait for the user"), ("--gated", "start on it at once")])
def test_the_agent_is_told_whether_to_start(terminal, flag, said):
    assert said in terminal.prompt(f"/task-plan Export {flag}").context
