"""Self-clearing runs in a terminal."""

import re

import pytest

from clear_handoff import model_text
from clear_handoff.system import owners
from inprocess import quick_world  # noqa: F401
from modded import DOCUMENT, FULL, STEER, Modded, said, write
from support import git, repository

REQUEST = "Build the `ORIGINAL` {thing}\nwith care"
# As the first release stored it. Later releases must open it unchanged.
STORED_RUN = """{"document": "<document>", "request": "THE-REQUEST", "boundary": 150000, "percent": 0.0,
"turn_budget": 3, "max_hops": 25, "hop": 7, "owner": "<owner>", "began": 1798880000.5, "opened_with": "",
"checksum": "", "written": 0.0, "stale": 0.0, "had_room": true, "steers": 0, "ignored": 0, "told": true, "ended": "",
"format": 1}"""


@pytest.fixture
def mod(world):
    return Modded(world)


@pytest.fixture
def armed(mod):
    mod.clearthen(f"150k {REQUEST}")
    return mod


def archives(folder):
    return sorted(path.read_text() for path in folder.iterdir() if re.search(r"-\d{8}-\d{6}(-\d+)?\.md$", path.name))


def test_each_hop_has_the_document_the_request_and_a_title_and_git_sees_nothing(world, armed):
    repository(world.project)
    for number in (2, 3, 4):
        hop = armed.hop(f"STATE-{number}")
        assert hop["submit"] == f"{model_text.FROM_AGENT}\n\nSTATE-{number}\n\n{model_text.ORIGINAL_REQUEST}\n{REQUEST}"
        assert f"This is hop {number}" in hop["opening"].context
        assert STEER not in hop["opening"].context
        assert hop["opening"].specific[0]["sessionTitle"] == f"Build the `ORIGINAL` {{thing}} (hop {number})"
    assert not armed.end_turn()
    assert armed.step(1234)["footer"] == "clearthen armed 150000 · hop 4 · 1234 used"
    assert archives(world.project / "docs") == ["STATE-2", "STATE-3", "STATE-4"]
    assert git(world.project, "status", "--porcelain") == ""


def test_without_mods_a_run_steers_and_waits_for_clear(world, terminal):
    terminal.prompt("/clearthen 150k THE-REQUEST")
    terminal.clear()
    terminal.run("wake", source="clear")
    assert "This is hop 1" in terminal.prompt("<task-notification>").context
    assert not terminal.tools(tokens=149_999).context
    assert "Then end the turn" in terminal.tools(tokens=150_000).context
    assert STEER in terminal.stop(tokens=FULL).blocked
    write(world.project / DOCUMENT, "STATE")
    assert "Type `/clear` now" in terminal.stop(tokens=FULL).notice
    terminal.clear()
    assert re.search("STATE.*THE-REQUEST", terminal.run("wake", source="clear").stdout, re.S)
    assert not terminal.tools(tokens=2000).context


def test_with_mods_the_command_hook_does_not_steer_too(armed):
    armed.tools(tokens=1000)
    assert not armed.tools(tokens=FULL).context
    assert STEER in armed.step()["context"][0]


def test_every_version_of_a_users_brief_is_kept_however_it_is_replaced(world, mod):
    repository(world.project)
    path = write(world.project / "brief.md", "BRIEF")
    write(world.project / "brief-3.md", "BRIEF")
    mod.clearthen("150k brief.md")
    for text in ("ONE", "TWO"):
        write(path, text)
        mod.step(1000)
    assert mod.hop("THREE", path)["submit"].endswith("BRIEF")
    assert archives(world.project) == ["BRIEF", "ONE", "THREE", "TWO"]
    assert git(world.project, "status", "--porcelain") == "?? brief-3.md\n?? brief.md"


def test_the_agent_can_hand_off_a_document_that_the_user_keeps_outside(world, mod):
    path = write(world.home / "brief.md", "BRIEF")
    mod.clearthen("150k ~/brief.md")
    assert str(path) in mod.reach_boundary()
    write(path, "STATE")
    assert not mod.tool(str(path))["status"]
    assert "STATE" in mod.end_turn(FULL)["submit"]


@pytest.mark.parametrize("name", [DOCUMENT, f"./{DOCUMENT}"])
def test_a_document_that_is_not_written_cannot_be_handed_off(armed, name):
    assert "not written yet" in said(armed.tool(name))


def test_a_document_that_cannot_be_read_clears_nothing(armed):
    assert not armed.hop(b"caf\xe9")
    assert "not UTF-8" in armed.stopped.notice


def test_a_text_handoff_brings_the_new_document_and_keeps_the_users_settings(world, armed):
    armed.reach_boundary()
    write(world.project / DOCUMENT, "---\nclearthen:\n  context_limit: 190k\nhop: 0\n---\nSTATE")
    armed.tool("190k AND-THIS")
    assert "STATE\n\nAND-THIS" in armed.end_turn(FULL)["submit"]
    assert armed.footer == "clearthen armed 150000 · hop 2"


def test_only_the_document_is_unlocked(world, armed):
    path = world.project / DOCUMENT
    assert armed.permit(file_path=str(path)).allowed
    assert not armed.permit(file_path=str(path.with_name("other.md"))).allowed
    assert not Modded(world).permit(file_path=str(path)).allowed
    path.parent.mkdir()
    path.symlink_to(write(world.project / "CLAUDE.md", "RULES"))
    assert not armed.permit(file_path=str(path)).allowed


def test_an_ignored_steer_is_sent_twice_more_and_then_the_user_is_warned(armed):
    armed.reach_boundary()
    steps = [armed.step() for _ in range(12)]
    assert [at for at, each in enumerate(steps) if each["abort"] and STEER in each["submit"]] == [2, 5]
    assert [at for at, each in enumerate(steps) if "Hand off by hand" in said(each)] == [8]
    assert not armed.end_turn(FULL)


def test_go_past_the_boundary_is_not_steered_and_keeps_the_run(armed):
    armed.step(1000)
    armed.stop(tokens=FULL)
    note = armed.prompt("/clear-handoff --go").context
    assert STEER not in note
    write(armed.project / note.split("path: ")[1].split("\n")[0], "BY-HAND")
    submitted = armed.end_turn(FULL)["submit"]
    assert "BY-HAND" in submitted and REQUEST in submitted
    assert armed.footer == "clearthen armed 150000 · hop 2"


def test_the_users_waiting_clearthen_is_not_overtaken_by_a_steer(armed):
    armed.reach_boundary()
    armed.command("SOMETHING-ELSE", in_turn=True)
    assert not any(armed.step()["abort"] for _ in range(4))
    assert armed.end_turn(FULL)["submit"] == "SOMETHING-ELSE"


def test_a_subagent_trips_nothing(armed):
    armed.step(1000)
    assert not armed.step(subagent=True)["context"]
    assert not armed.stop(tokens=FULL, agent_id="a1").raw


def test_a_fresh_conversation_above_the_boundary_stops_the_run(armed):
    result = armed.step()
    assert "already starts above the boundary" in said(result)
    assert (result["context"], result["footer"]) == ([], "")


def test_an_unchanged_document_stops_the_run(armed):
    armed.hop("STATE")
    assert not armed.hop("---\nhop: 3\n---\nSTATE\n")
    assert "unchanged document" in armed.stopped.notice
    assert not armed.footer


def test_max_hops_stops_the_run_and_the_user_can_go_on_past_it(world, mod):
    write(world.project / "brief.md", "---\nclearthen:\n  context_limit: 150k\n  max_hops: 2\n---\nBRIEF")
    mod.clearthen("brief.md")
    mod.hop("ONE", "brief.md")
    assert not mod.hop("TWO", "brief.md")
    assert "2 hops (clearthen.max_hops)" in mod.stopped.notice
    hop = mod.clearthen("150k brief.md")
    assert 'hop 3 of the earlier run "BRIEF"' in said(hop)
    assert re.fullmatch("TWO.*BRIEF", hop["submit"], re.S)
    assert mod.hop("THREE", "brief.md")
    assert not mod.hop("FOUR", "brief.md")


def test_a_brief_that_the_user_rewrites_is_a_new_request(world, mod):
    for text in ("OLD-TASK", "NEW-TASK"):
        write(world.project / "brief.md", text)
        assert mod.clearthen("150k brief.md")["submit"] == text


def test_the_agent_does_not_revive_another_conversations_run(world, armed):
    armed.hop("STATE")
    armed.exit()
    other = Modded(world)
    write(world.project / DOCUMENT, "OTHER-WORK")
    other.tool(DOCUMENT)
    assert REQUEST not in other.end_turn()["submit"]
    assert not other.footer


@pytest.mark.parametrize(
    ("boundary", "tokens", "warned"), [("60%", "120,000", False), ("165k", "165,000", False), ("190k", "190,000", True)]
)
def test_the_user_is_told_the_boundary_and_warned_if_it_is_tight(mod, boundary, tokens, warned):
    for notice in (said(mod.clearthen(f"{boundary} go")), said(mod.command(f"arm {boundary}", "handoffs"))):
        assert f"{tokens} tokens" in notice
        assert ("the host compacts at about 180,000" in notice) == warned


def test_a_window_that_is_learned_late_sets_a_share_or_stops_the_run(mod):
    mod.clearthen("60% go", window=0)
    assert "armed 600000" in mod.step(1000, window=1_000_000)["footer"]
    assert "not below the model's window of 200,000" in said(mod.step(1000, window=200_000))


@pytest.mark.parametrize(
    "disarm",
    [
        lambda mod: mod.clear(),
        lambda mod: mod.start("fork"),
        lambda mod: mod.clearthen("plain"),
        lambda mod: mod.command("cancel", "handoffs"),
    ],
    ids=["clear", "fork", "clearthen", "cancel"],
)
def test_disarming_holds_even_after_a_resume(armed, disarm):
    conversation = armed.conversation
    disarm(armed)
    assert not armed.reach_boundary()
    armed.start("resume", conversation)
    assert not armed.reach_boundary()


def test_a_run_survives_a_compaction_and_a_resume_and_stays_in_its_conversation(world, armed):
    conversation = armed.conversation
    armed.reach_boundary()
    assert re.search("This is hop 1.*ORIGINAL", armed.start("compact").context, re.S)
    assert not armed.end_turn() and not armed.stopped.blocked
    armed.start("resume", "another-conversation")
    assert not armed.reach_boundary()
    armed.exit()
    later = Modded(world)
    later.start("resume", conversation)
    assert REQUEST in later.hop("STATE")["submit"]


@pytest.mark.parametrize(("headless", "exited"), [(True, False), (True, True), (False, False)])
def test_another_process_in_the_same_conversation_has_no_part_in_the_run(world, armed, headless, exited):
    armed.step(1000)
    if exited:
        armed.exit()
    other = world.terminal(headless=headless)
    other.start("resume", armed.conversation)
    assert not other.tools(tokens=FULL).context
    other.prompt("/handoffs cancel")
    other.clear()
    back = Modded(world) if exited else armed
    back.start("resume", armed.conversation)
    assert STEER in back.reach_boundary()


@pytest.mark.parametrize("before", [True, False])
def test_arming_in_place_takes_the_first_prompt_as_the_request(mod, before):
    if before:
        mod.prompt("THE-REQUEST")
    assert not mod.command("arm 150k", "handoffs")["clear"]
    assert "This is hop 1" in mod.prompt("more" if before else "THE-REQUEST").context
    assert mod.hop("STATE")["submit"].endswith("THE-REQUEST")


@pytest.mark.parametrize("words", ["arm", "arm lots", "arm 150k and build it", "arm 200k"])
def test_arming_in_place_wants_just_a_boundary(mod, words):
    result = mod.command(words, "handoffs")
    assert (result["status"], result["footer"]) == (1, "")


@pytest.mark.parametrize(
    ("line", "answer", "sent", "stays"),
    [
        ("150k NEW @a.txt", "Resume", ["STATE", "ORIGINAL", "NEW", "MENTIONED"], True),
        ("150k NEW @a.txt", "Archive", ["NEW", "MENTIONED"], False),
        ("150k NEW", "Cancel", [], True),
        ("150k NEW", "dismissed", [], True),
        ("--new 150k NEW", "", ["NEW"], False),
    ],
)
def test_an_earlier_runs_document(world, armed, line, answer, sent, stays):
    write(world.project / "a.txt", "MENTIONED")
    armed.hop("STATE")
    armed.clear()
    if answer:
        asked = armed.command(line)
        assert (asked["choices"], asked["clear"]) == (["Resume", "Archive", "Cancel"], False)
    submitted = armed.land()["submit"] if armed.command(line, choice=answer)["clear"] else ""
    assert re.findall("STATE|ORIGINAL|NEW|MENTIONED", submitted) == sent
    assert (world.project / DOCUMENT).exists() == stays
    assert archives(world.project / "docs") == ["STATE"]


def test_with_nobody_to_ask_the_refusal_names_commands_that_work(world, armed):
    armed.hop("STATE")
    armed.clear()
    plain = world.started()
    resume, anew = plain.prompt("/clearthen 150k NEW").blocked.split("`")[1::2]
    assert anew.startswith("/clearthen --new")
    assert "hop 3 of the earlier run" in plain.prompt(resume).blocked


def test_new_with_no_document_does_nothing(world, mod):
    assert "archived" not in said(mod.clearthen("--new 150k go"))
    assert not list(world.project.glob("docs/*"))


@pytest.mark.parametrize("line", ["150k go", "--new 150k go", "--new go", DOCUMENT, f"150k {DOCUMENT}"])
@pytest.mark.parametrize("between_hops", [False, True])
def test_another_terminals_document_is_never_taken(world, armed, line, between_hops):
    armed.hop("STATE")
    if between_hops:
        armed.tool("NEXT")
        armed.stop()
        armed.clear()
    other = Modded(world)
    result = other.command(line, choice="Archive")
    assert "another terminal" in said(result) or (line == DOCUMENT and "armed" not in other.land()["footer"])
    assert (world.project / DOCUMENT).read_text() == "STATE"
    armed.exit()
    assert other.command(line, choice="Archive")["clear"]


def test_a_crowded_conversation_gets_one_suggestion_unless_it_is_armed(world, armed):
    other = Modded(world)
    assert ["/clear-handoff" in said(each.bridge("crowded")) for each in (armed, other, other)] == [False, True, False]


def test_the_first_releases_stored_run_still_opens(world, mod):
    stored = STORED_RUN.replace("<document>", str(world.project / DOCUMENT))
    write(
        world.state / f"conversations/{mod.conversation}/run.json",
        stored.replace("<owner>", owners.of(mod.process.pid)),
    )
    assert mod.hop("STATE")["submit"].endswith("THE-REQUEST")
    assert mod.footer == "clearthen armed 150000 · hop 8"
