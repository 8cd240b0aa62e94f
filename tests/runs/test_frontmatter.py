import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
from clear_handoff import Problem
from clear_handoff.runs.frontmatter import Stated, read
from clear_handoff.system.markdown import split_frontmatter
from inprocess import quick_world  # noqa: F401
from modded import Modded, said, write

BRIEF = "---\nclearthen:\n  context_limit: 150000\n  turn_budget: 2\nhop: 4\n---\n# Export\nBODY\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
LINES = st.sampled_from(
    ["---", "clearthen:", "  context_limit: 150k", "\tturn_budget: 0", "  max_hops: *a", "hop: 2", "hop: [", "- x", ""]
)
POSSIBLE = [Stated(limit, hop=hop) for limit in ("", "150k") for hop in (None, 2)]  # from those lines


@pytest.mark.parametrize(
    "text",
    [
        BRIEF,
        "\ufeff" + BRIEF,
        "\n" + BRIEF,
        BRIEF.replace("\n", "\r\n"),
        BRIEF.replace("\n", " \n", 6),
        BRIEF.replace("  ", "\t"),
        BRIEF.replace("clearthen", "ClearThen").replace("context_limit", "Context_Limit").replace("hop", "HOP"),
        BRIEF.replace("150000", '"150k"  # roomy'),
        BRIEF.replace("150000", "150,000"),
        BRIEF.replace("150000", "75%"),
        BRIEF.replace("clearthen:\n", "").replace("  ", "clearthen."),
        BRIEF.replace("\n  context_limit: 150000\n  turn_budget: 2", " {context_limit: 150_000, turn_budget: 2}"),
        BRIEF.replace("150000", "*size").replace("---\n", f"---\nsize: &size 150000\n{BOMB}", 1),
    ],
    ids=range(13),
)
def test_frontmatter_arms_a_run_however_it_was_saved(world, text):
    write(world.project / "brief.md", text)
    terminal = Modded(world)
    assert terminal.clearthen("brief.md")["submit"] == "# Export\nBODY"
    run = json.loads(terminal.shell("status", "--json").stdout)["run"]
    assert (run["boundary"], run["turn_budget"], run["hop"], run["max_hops"]) == (150_000, 2, 4, 25)


def test_the_command_line_overrides_it_and_the_file_is_not_rewritten(world):
    path = write(world.project / "brief.md", BRIEF)
    terminal = Modded(world)
    terminal.clearthen("32.3k brief.md")
    assert terminal.footer == "clearthen armed 32300 · hop 4"
    assert path.read_text() == BRIEF


@pytest.mark.parametrize(
    ("frontmatter", "named"),
    [
        *[
            (f"clearthen:\n  context_limit: {value}", "clearthen.context_limit")
            for value in ("lots", "0", "-5", "", "[1]", "150.000", "200000", "100%")
        ],
        *[(f"clearthen:\n  turn_budget: {value}", "clearthen.turn_budget") for value in ("0", "2.5", "true")],
        ("clearthen:\n  max_hops: none", "clearthen.max_hops"),
        ("clearthen:\n  context_limit: 150k\nhop: -1", "hop must be"),
        ("clearthen:\n  context-limit: 150k", "clearthen.context-limit is not a setting"),
        ("clearthen: 150000", "clearthen.context_limit"),
        ("clearthen:\n  context_limit: [", "not valid YAML"),
        (BOMB + "clearthen:\n  max_hops: *a59", "clearthen.max_hops"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_wrong_value_names_its_key_and_clears_nothing(world, frontmatter, named):
    write(world.project / "brief.md", f"---\n{frontmatter}\n---\nBODY")
    result = Modded(world).command("brief.md")
    assert named in said(result)
    assert "brief.md" in said(result)
    assert (result["clear"], result["footer"]) == (False, "")


@pytest.mark.parametrize("text", ["---\nFirst, read this.\n---\nBODY", "---\nBODY", "---\nGoal: ship it\n---\nBODY"])
def test_a_leading_rule_loses_nothing(world, text):
    write(world.project / "brief.md", text)
    assert Modded(world).clearthen("brief.md")["submit"] == text


def test_without_the_libraries_only_settings_are_refused(tmp_path, bare_python):
    with harness.World(tmp_path, bare_python) as world:
        world.env["PATH"] = "/usr/bin:/bin"
        world.env["UV_OFFLINE"] = "1"
        write(world.project / "brief.md", BRIEF)
        write(world.project / "plain.md", "---\ntitle: x\n---\nBODY")
        terminal = world.terminal()
        terminal.start()
        refusal = terminal.prompt("/clearthen brief.md").blocked
        assert "pip install python-frontmatter" in refusal
        assert "Type `/clear`" not in refusal
        assert "Armed" in terminal.prompt("/clearthen 150k plain.md").blocked


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(LINES | st.text(max_size=8), max_size=7).map("\n".join))
def test_any_opening_gives_known_settings_or_a_message_and_keeps_the_body(opening):
    text = f"---\n{opening}\n---\nThe body."
    frontmatter, body = split_frontmatter(text)
    assert body.endswith("The body.")
    assert frontmatter or body == text
    try:
        assert read(frontmatter, "brief.md", arming=True) in POSSIBLE
    except Problem as problem:
        assert "brief.md" in str(problem)
