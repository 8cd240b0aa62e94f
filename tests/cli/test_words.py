"""Our documented options and verbs are what they are, and every other word of a title or a prompt is kept."""

import json

import pytest

from inprocess import quick_world  # noqa: F401
from modded import Modded, said, write
from support import plan_at


@pytest.mark.parametrize(
    "title",
    [
        *("Add a --dry-run flag", "--dry-run for the importer", "Log rotation for the API", "Use Postgres"),
        *("Start the server faster", "Archive logs", "Add a --named flag", "Fix the -h output", "Add a --json flag"),
        "Rename a to a -- twice",
    ],
)
@pytest.mark.parametrize("where", ["in the host", "in a shell"])
def test_a_title_keeps_every_word(world, terminal, title, where):
    if where == "in the host":
        terminal.prompt(f"/task-plan {title} --autonomous")
    else:
        assert json.loads(world.program("plan", "--json", "--autonomous", *title.split()).stdout)["id"] == "."
    assert (world.project / "task_plan.md").read_text().startswith(f"# Task Plan: {title}\n")
    assert (world.project / ".mode").exists()


@pytest.mark.parametrize("text", ["rotation is done", "--dry-run works now", "-1 is refused"])
def test_log_is_still_a_verb(world, terminal, text):
    write(world.project / "task_plan.md", plan_at(1))
    assert "Logged as entry 1" in terminal.prompt(f"/task-plan log {text}").blocked
    assert text in (world.project / "progress.md").read_text()


@pytest.mark.parametrize(
    ("words", "prompt", "as_json"),
    [
        ("then add a --json flag", "add a --json flag", False),
        ("then --json add a --json flag", "add a --json flag", True),
        ("--json then add a flag", "add a flag", True),
        ("then add a flag --json", "add a flag", True),
        ("then -- document --json", "document --json", False),
    ],
)
def test_then_keeps_every_word(world, words, prompt, as_json):
    mod = Modded(world)
    assert mod.shell(*words.split()).stdout.startswith("{") == as_json
    assert mod.end_turn()["submit"].endswith(f"\n{prompt}")


@pytest.mark.parametrize(
    ("focus", "goes"), [("--go the tests", True), ("the tests --go", True), ("the --go flag", False)]
)
def test_go_inside_a_focus_is_a_word(world, focus, goes):
    mod = Modded(world)
    mod.hand_off("# Title", focus)
    assert mod.bridge("idle")["clear"] == goes


@pytest.mark.parametrize("name", ["notes/nxt.md", "notes/Next.md", "note/next.md"])
def test_a_near_miss_of_a_files_name_is_refused_with_the_name(world, name):
    write(world.project / "notes/next.md", "BRIEF")
    mod = Modded(world)
    for refused in (mod.command(name), mod.tool(name)):
        assert (refused["status"], "Did you mean notes/next.md?" in said(refused)) == (1, True)


@pytest.mark.parametrize("prompt", ["notes/budget.md", "Write notes/nxt.md", "-- notes/nxt.md"])
def test_any_other_argument_is_the_prompt(world, prompt):
    write(world.project / "notes/next.md", "BRIEF")
    assert Modded(world).clearthen(prompt)["submit"] == prompt.removeprefix("-- ")
