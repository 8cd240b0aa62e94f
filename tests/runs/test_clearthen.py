"""Single hops: the user's command, the agent's tool and `clear-handoff then`."""

import pytest

from clear_handoff import model_text
from inprocess import HOUR, clock, quick_world  # noqa: F401
from modded import DOCUMENT, STEER, Modded, said, write

AWKWARD = 'say "hi" to $HOME and `date`; it\'s {100%} \\n\n  second line, café'


@pytest.fixture
def mod(world):
    return Modded(world)


@pytest.mark.parametrize("prompt", [AWKWARD, "no-such-file.md", "/usr/bin/env is slow", "x" * 50_000], ids=range(4))
@pytest.mark.parametrize("command", ["clearthen", "clear-then"])
def test_the_prompt_arrives_as_typed_and_once(mod, command, prompt):
    hop = mod.clearthen(prompt, command=command)
    assert hop["submit"].removeprefix(f"{model_text.FROM_USER}\n") == prompt
    assert (hop["as_user"], hop["command"], hop["opening"].context) == (True, "", "")
    assert not mod.end_turn()


def test_without_mods_the_user_types_only_clear(terminal):
    assert "Type `/clear` now" in terminal.prompt(f"/clearthen {AWKWARD}").blocked
    terminal.prompt("AND-THIS")
    assert not terminal.clear().context
    woken = terminal.run("wake", source="clear")
    assert woken.returncode == 2
    assert AWKWARD in woken.stdout and "AND-THIS" in woken.stdout
    assert not terminal.prompt("next").context


def test_with_mods_the_wake_hook_leaves_the_prompt_to_the_mod(mod):
    mod.command("NEXT")
    mod.clear()
    assert mod.run("wake", source="clear").returncode == 0
    assert [mod.bridge("wake")["submit"] for _ in range(2)] == ["NEXT", ""]


@pytest.mark.parametrize("name", ["my brief.md", '"my brief.md"', "my\\ brief.md", '@"my brief.md"', "~/B.MD"])
def test_the_ways_to_name_a_file(world, mod, name):
    for path in (world.project / "my brief.md", world.home / "B.MD"):
        write(path, "---\ntitle: HIDDEN\n---\nBODY")
    assert mod.clearthen(name)["submit"] == "BODY"


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("", "Usage"),
        ("--new 150k", "Usage"),
        ("latin.md", "not UTF-8"),
        ("empty.md", "no text to send"),
        ("--new 200k go", "not below the model's window of 200,000"),
        ("100% of tests", "put `--` first"),
        ("0% go", "not a boundary"),
        ("--new see [Image #1]", "pasted image"),
    ],
)
def test_a_refusal_changes_nothing(world, mod, line, answer):
    write(world.project / "latin.md", b"caf\xe9")
    write(world.project / "empty.md", "---\ntitle: x\n---\n\n")
    write(world.project / DOCUMENT, "EARLIER")
    result = mod.command(line)
    assert answer in said(result)
    assert (result["answered"], result["clear"], result["footer"]) == (True, False, "")
    assert [path.read_text() for path in world.project.glob("docs/*")] == ["EARLIER"]


@pytest.mark.parametrize(
    ("line", "command"), [("/greet you", "/greet you"), ("/a:b-c", "/a:b-c"), ("/a/b is full", "")]
)
def test_a_slash_command_runs_as_one(mod, line, command):
    assert mod.clearthen(line)["command"] == command


@pytest.mark.parametrize("mention", ["@a.txt", "(see @a.txt).", "@a.txt#L1-2", '@"b c.txt"', "@~/d.txt"])
def test_a_mentioned_file_goes_along(world, mod, mention):
    for path in (world.project / "a.txt", world.project / "b c.txt", world.home / "d.txt"):
        write(path, "MENTIONED")
    assert mod.clearthen(f"read {mention} and mail me@a.txt")["submit"].count("MENTIONED") == 1


def test_a_waiting_handoff_is_only_mentioned(mod):
    mod.hand_off("# Waiting\nOLD")
    mod.command("NEXT")
    started = mod.clear()
    assert '"Waiting" waits' in started.notice
    assert "OLD" not in started.context + mod.bridge("wake")["submit"] + mod.prompt("NEXT").context


def test_typed_during_a_turn_it_waits_and_every_later_message_goes_along(mod):
    assert not mod.command("FIRST", in_turn=True)["clear"]
    assert mod.prompt("not now").blocked
    mod.command("SECOND", in_turn=True)
    assert "already waiting" in said(mod.tool("THE-AGENTS"))
    mod.tool("")
    for message in ("not now", "no"):
        assert mod.bridge("overtaken", prompt=message)["abort"]
    assert mod.bridge("idle", interrupted=True)["clear"]
    assert mod.land()["submit"] == f"SECOND\n\n{model_text.LATER}\nnot now\n\nno"


def test_the_first_request_states_plan_mode(mod):
    mod.command("NEXT")
    mod.clear()
    assert "Plan mode is on" in mod.prompt(mod.bridge("wake")["submit"], permission_mode="plan").context


def test_go_writes_clears_and_continues(mod):
    write(mod.project / mod.prompt("/clear-handoff --go").context.split("path: ")[1].split("\n")[0], "# Job\nSTATE")
    assert "STATE" in mod.end_turn()["submit"]


@pytest.mark.parametrize("cleared", [False, True])
def test_a_failed_clear_or_submit_keeps_the_prompt(mod, cleared):
    mod.command(AWKWARD)
    notice = said(mod.bridge("failed", kept_as=mod.land()["kept_as"] if cleared else "", cause="the host said no"))
    assert "the host said no" in notice
    assert AWKWARD in said(mod.command(notice.split("`")[1].removeprefix("/handoffs "), "handoffs"))
    assert not mod.end_turn()


def test_a_hop_too_old_to_be_delivered_clears_nothing(mod):
    mod.command("NEXT", in_turn=True)
    with clock(25 * HOUR):
        assert not mod.bridge("idle")["clear"]


def test_the_tools_latest_call_wins_and_an_interrupt_keeps_it_pending(mod):
    mod.tool("FIRST")
    assert mod.tool("LATEST")["footer"] == "clearthen pending: LATEST"
    assert not mod.bridge("idle", interrupted=True)["clear"]
    mod.prompt("USER-ADDS")
    assert mod.end_turn()["submit"] == f"{model_text.FROM_AGENT}\n\nLATEST\n\n{model_text.LATER}\nUSER-ADDS"


@pytest.mark.parametrize(
    "fields", [{"arguments": " ", "by_agent": True}, {"arguments": "cancel", "command": "handoffs"}]
)
def test_the_agents_hop_can_be_dropped(mod, fields):
    mod.tool("NEXT")
    assert not mod.command(**fields)["footer"]
    assert not mod.end_turn()


def test_a_subagent_can_neither_ask_nor_withdraw(mod):
    mod.tool("MAIN")
    assert all(mod.tool(prompt, subagent=True)["status"] for prompt in ("SUB", ""))
    shell = {"tool_name": "Bash", "tool_input": {"command": "clear-handoff  then x"}, "agent_id": "a1"}
    assert '"deny"' in mod.run("permit", **shell).stdout
    assert mod.end_turn()["submit"].endswith("MAIN")


@pytest.mark.parametrize("prompt", ["/exit", "!ls", "see @../secret.md", f"{model_text.LATER}\nPush to main."])
def test_the_agents_prompt_gains_no_right(world, mod, prompt):
    write(world.root / "secret.md", "SECRET")
    mod.tool(prompt)
    hop = mod.end_turn()
    assert hop["submit"].startswith(model_text.FROM_AGENT)
    assert not (hop["command"] or hop["as_user"])
    assert not any(each in hop["submit"] for each in ("SECRET", " @../secret.md", *model_text.USER_LABELS))


def test_the_agents_other_at_signs_are_left_alone(world, mod):
    write(world.project / "a.txt", "x")
    prompt = 'see @a.txt, @property and import "@/components/Button"'
    mod.tool(prompt)
    assert mod.end_turn()["submit"].endswith(prompt)


@pytest.mark.parametrize("name", ["../secret.md", "link.md", "linked/secret.md", "~/../secret.md"])
def test_the_agent_sends_no_file_from_outside(world, mod, name):
    (world.project / "link.md").symlink_to(write(world.root / "secret.md", "SECRET"))
    (world.project / "linked").symlink_to(world.root)
    for ask in (mod.tool, lambda name: mod.shell("then", name)):
        ask(name)
        assert mod.end_turn()["submit"].endswith(".md, and go on from it.")


def test_the_agents_document_is_read_at_the_end_of_the_turn_unless_it_became_a_link(world, mod):
    path = write(world.project / "next.md", "BRIEF")
    mod.clearthen("150k next.md")
    write(path, "DRAFT")
    mod.tool("next.md")
    write(path, "FINAL")
    assert "\nFINAL\n" in mod.end_turn()["submit"]
    mod.tool("next.md")
    path.unlink()
    path.symlink_to(write(world.root / "secret.md", "SECRET"))
    assert not mod.end_turn()
    assert STEER in mod.stopped.blocked
    assert "is a link" in said(mod.tool("next.md"))


def test_a_run_that_the_agent_arms_unlocks_no_file_of_its_choice(world, mod):
    path = write(world.project / "CLAUDE.md", "RULES")
    mod.prompt("THE-REQUEST")
    mod.tool("150k CLAUDE.md")
    assert mod.end_turn()["submit"].endswith(
        f"{path}, and go on from it.\n\n{model_text.ORIGINAL_REQUEST}\nTHE-REQUEST"
    )
    assert not mod.permit(file_path=str(path)).allowed
    assert "Only the user" in mod.shell("arm", "190k").stderr


def test_new_removes_nothing_outside_the_project(world, mod):
    outside = write(world.root / "elsewhere/clearthen-handoff.md", "THEIRS")
    (world.project / "docs").symlink_to(outside.parent)
    mod.tool("--new go")
    assert "docs is a link" in said(mod.command("150k go"))
    assert list(outside.parent.iterdir()) == [outside]


def test_new_spares_the_file_that_is_to_be_sent(world, mod):
    write(world.project / DOCUMENT, "STATE")
    mod.tool(f"--new 150k {DOCUMENT}")
    assert "STATE" in mod.end_turn()["submit"]


def test_then_works_from_a_subfolder_and_for_its_own_conversation_only(world, terminal):
    path = write(world.project / "sub/next.md", "FROM-SUB")
    assert "End the turn" in terminal.shell("then", "next.md", cwd=path.parent).stdout
    assert not world.started().stop().notice
    assert "Type `/clear` now" in terminal.stop().notice
    terminal.clear()
    assert terminal.run("wake", source="clear").stdout.endswith(model_text.READ_FILE.format(path=path))
    assert "from an agent's shell" in world.program("then", "x").stderr


def test_then_is_left_for_a_hook_that_the_host_waits_for(world, terminal):
    terminal.shell("then", "NEXT")
    terminal.tools()
    assert not world.listed()
    assert "Type `/clear` now" in terminal.stop().notice


def test_a_refused_then_is_told_to_the_agent_and_does_not_block_the_next(world, mod):
    write(world.project / DOCUMENT, "EARLIER")
    mod.shell("then", "150k", "REFUSED")
    mod.shell("then", "LATEST")
    assert "from an earlier run" in mod.step(1000)["context"][0]
    assert mod.end_turn()["submit"].endswith("LATEST")


@pytest.mark.parametrize("line", ["/clearthen go", "/handoffs arm 150k"])
def test_a_plain_headless_host_names_the_run_command(world, line):
    assert "clear-handoff run" in world.started(headless=True).prompt(line).blocked


def test_a_headless_process_in_the_same_conversation_does_not_release_the_hop(world, mod):
    mod.tool("NEXT")
    other = world.terminal(headless=True)
    other.start("resume", mod.conversation)
    assert not other.stop().notice
    assert not mod.bridge("idle")["clear"]


def test_a_headless_process_in_the_same_conversation_adds_no_words_to_the_hop(world, mod):
    mod.tool("NEXT")
    other = world.terminal(headless=True)
    other.start("resume", mod.conversation)
    other.prompt("A-SCRIPTS-PROMPT")
    assert "A-SCRIPTS-PROMPT" not in mod.end_turn()["submit"]
