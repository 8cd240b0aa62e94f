import json
import re
import signal
import time

import pytest

from lab import WITH_MODS, WITHOUT_MODS, call, say
from scripts import (
    DOCUMENT,
    STEER,
    THINKING,
    TOOL,
    ask,
    clear,
    clearthen,
    hand_off,
    hop_of,
    leave,
    opening,
    program,
    replies,
    self_clearing,
    settle,
)
from support import git, repository

AWKWARD = 'say "hi" to $HOME and `date`; it\'s 100% \\n\nsecond line'


def armed(lab, line="/clearthen 150k Build the exporter"):
    terminal = lab.terminal("--allowedTools", "Bash")
    ask(terminal, line)
    terminal.expect("clearthen armed 150000")
    return terminal


def is_steered(terminal):
    lab = terminal.lab
    replies(lab, lab.shell("true"), *[lab.shell("true", tokens=160_000, delay=THINKING) for _ in range(2)])
    ask(terminal, "work")
    return STEER in lab.requests[-1].text


def test_clearthen_sends_the_prompt_as_typed_to_a_clean_conversation(claude, version):
    lab = claude(version)
    terminal = lab.terminal()
    hand_off(terminal, "# Waiting\nOLD-HANDOFF\n")
    ask(terminal, "OLD-WORDS")
    before = len(lab.requests)
    terminal.type("/clear-then ", enter=False)
    terminal.paste(AWKWARD)
    terminal.press("Enter")
    if version == WITHOUT_MODS:
        terminal.expect("Type `/clear` now")
        clear(terminal)
    request = opening(lab, AWKWARD)
    settle(lab)
    assert lab.requests[before:] == [request]
    assert "OLD-" not in request.text
    terminal.expect('"Waiting" waits')


def test_bad_arguments_clear_nothing(claude):
    lab = claude(libraries=True)
    (lab.project / "bad.md").write_text("---\nclearthen:\n  turn_budget: lots\n---\nGo")
    (lab.project / "latin.md").write_bytes(b"caf\xe9")
    terminal = lab.terminal()
    ask(terminal, "OLD-WORDS")
    for line, answer in [
        ("/clearthen", "Usage"),
        ("/clearthen bad.md", "clearthen.turn_budget"),
        ("/clearthen latin.md", "not UTF-8"),
        ("/clearthen 1000k go", "not below the model's window"),
        ("/clearthen look at [Image #1]", "pasted image"),
    ]:
        terminal.type(line)
        terminal.expect(answer)
    assert "OLD-WORDS" in ask(terminal, "still here?").text


def test_files_mentions_commands_and_long_pastes(claude):
    lab = claude()
    (lab.project / "my brief.md").write_text("---\ntitle: HIDDEN\n---\n/usr/bin/env is slow\n" + "x" * 50_000 + "\nEND")
    (lab.project / "a.txt").write_text("MENTIONED")
    (lab.project / ".claude/commands").mkdir(parents=True)
    (lab.project / ".claude/commands/greet.md").write_text("GREETING for $ARGUMENTS")
    terminal = lab.terminal()
    text = ask(terminal, "/clearthen my brief.md").text
    assert "x" * 50_000 + "\nEND" in text
    assert "HIDDEN" not in text
    assert "MENTIONED" in ask(terminal, "/clearthen 404 page: see @a.txt please").text
    terminal.expect("404 is under 10,000")
    assert "GREETING for you" in ask(terminal, "/clearthen /greet you").text
    pasted = "\n".join(f"line {number}" for number in range(60))
    terminal.type("/clearthen ", enter=False)
    terminal.paste(pasted)
    terminal.press("Enter")
    opening(lab, pasted)
    settle(lab)
    terminal.type("/clearthen /no-such-command KEEP-ME")
    terminal.expect("The prompt is kept")
    terminal.type("/handoffs list")
    terminal.expect("undelivered /no-such-command KEEP-ME")


def test_typed_while_the_agent_works_it_waits_and_loses_no_message_or_mode(claude):
    lab = claude()
    terminal = lab.terminal("--permission-mode", "plan", "--model", "sonnet")
    replies(lab, say("slow", delay=5), say("The old conversation must not wait for this.", delay=30))
    terminal.type("OLD-WORDS")
    terminal.type("/clearthen NEXT-TASK")
    terminal.type("QUEUED-BEHIND")
    terminal.type("half a thought", enter=False)
    request = opening(lab, "NEXT-TASK")
    assert "QUEUED-BEHIND" in request.text
    assert "Plan mode is" in request.text
    assert "OLD-WORDS" not in request.text
    assert request.body["model"] == lab.requests[0].body["model"]
    settle(lab)
    assert "❯ half a thought" in terminal.screen.replace("\xa0", " ")
    assert "plan mode on" in terminal.screen


def test_a_message_behind_it_that_the_running_turn_takes_in_still_goes_along(claude):
    lab = claude()
    terminal = lab.terminal("--allowedTools", "Bash")
    replies(lab, lab.shell("true", delay=4), say("done", delay=0.5))
    for line in ("OLD-WORDS", "/clearthen NEXT-TASK", "QUEUED-BEHIND"):
        terminal.type(line)
    assert opening(lab, "NEXT-TASK").text.count("QUEUED-BEHIND") == 1


def test_cancel_typed_during_the_turn_drops_the_agents_hop(claude):
    lab = claude()
    terminal = lab.terminal()
    replies(lab, clearthen("NEXT-TASK"), say("slow", delay=3))
    terminal.type("OLD-WORDS")
    terminal.expect("clearthen pending")
    terminal.type("/handoffs cancel")
    terminal.expect("Cancelled")
    assert "OLD-WORDS" in ask(terminal, "still here?").text


def test_the_agents_tool(claude):
    lab = claude()
    terminal = lab.terminal()
    replies(lab, clearthen("dropped"), clearthen(""))
    ask(terminal, "OLD-WORDS")
    assert lab.requests[-1].step == 2

    replies(lab, clearthen("first"), clearthen("/exit LATEST"), say("slow", delay=10))
    terminal.type("hand off")
    terminal.expect("clearthen pending: /exit LATEST")
    terminal.press("Escape")
    settle(lab)
    assert not any(each.step == 0 for each in lab.requests[1:])
    terminal.type("USER-ADDS")
    request = opening(lab, "/exit LATEST")
    assert "The agent, not the user" in request.text
    assert "USER-ADDS" in request.text
    assert "OLD-WORDS" not in request.text


def test_a_file_that_the_agent_names_stays_under_the_hosts_read_rules(claude):
    lab = claude()
    (lab.project / "denied.md").write_text("SECRET")
    terminal = lab.terminal("--disallowedTools", "Read(denied.md)")
    replies(lab, clearthen("denied.md"), say("ok"), call("Read", {"file_path": str(lab.project / "denied.md")}))
    terminal.type("hand off")
    opening(lab, "denied.md, and go on from it")
    settle(lab)
    assert "denied by your permission" in lab.requests[-1].latest
    assert not any("SECRET" in each.text for each in lab.requests)


def test_an_agent_that_hops_for_ever_is_stopped_until_the_user_types(claude):
    lab = claude()
    lab.model = lambda request: clearthen("again") if request.step == 0 else say("ok")
    terminal = lab.terminal()
    terminal.type("go")
    lab.wait(lambda: any("has made 25 hops" in each.latest for each in lab.requests), 90, what="the refusal")
    settle(lab)
    assert sum(each.step == 0 for each in lab.requests) == 26
    replies(lab, clearthen("again", delay=THINKING))  # the transcript is written a little late
    terminal.type("ONCE-MORE")
    lab.wait(lambda: sum(each.step == 0 for each in lab.requests) > 26, what="another hop")


def test_a_subagent_can_neither_clear_nor_trip_the_boundary(claude):
    lab = claude()
    terminal = armed(lab)
    steps = [clearthen("by a subagent", tokens=170_000), lab.shell("clear-handoff then x", tokens=170_000)]

    def model(request):
        if "SUBTASK" in request.messages[0].text and "Build the exporter" not in request.text:
            return steps.pop(0) if steps else say("done", tokens=170_000)
        if request.latest.count("delegate"):
            return call("Agent", {"description": "sub", "prompt": "SUBTASK", "run_in_background": False})
        return say("ok")

    lab.model = model
    ask(terminal, "delegate")
    assert max(each.text.count("Only the main conversation") for each in lab.requests) == 2
    assert not any(STEER in each.text for each in lab.requests)
    assert "Build the exporter" in ask(terminal, "same conversation?").messages[0].text


def test_twenty_hops_with_no_key(claude):
    lab = claude()
    repository(lab.project)
    self_clearing(lab, 21, lambda: clearthen(DOCUMENT, tokens=161_000))
    terminal = lab.terminal("--allowedTools", "Bash")
    terminal.type("/clearthen 150k Build the ORIGINAL thing")
    last = opening(lab, "This is hop 21", seconds=120)
    openings = [each for each in lab.requests if each.step == 0]
    assert [hop_of(each) for each in openings] == list(range(1, 22))
    assert all("Build the ORIGINAL thing" in each.text for each in openings)
    assert "State after hop 20." in last.text
    assert max(each.text.count(STEER) for each in lab.requests) == 1
    assert len(list(lab.project.glob("docs/clearthen-handoff-*.md"))) == 20
    assert git(lab.project, "status", "--porcelain") == ""
    terminal.expect("clearthen armed 150000 · hop 21")
    terminal.expect("Build the ORIGINAL thing (hop 21)")


def test_without_mods_the_user_types_only_clear(claude):
    lab = claude(WITHOUT_MODS)
    self_clearing(lab, 3, lambda: lab.shell(f"clear-handoff then {DOCUMENT}", tokens=161_000))
    terminal = lab.terminal("--allowedTools", "Bash")
    terminal.type("/clearthen 15% Build the ORIGINAL thing")
    for hop in (1, 2, 3):
        terminal.expect("Type `/clear` now")
        clear(terminal)
        assert "Build the ORIGINAL thing" in opening(lab, f"This is hop {hop}").text
        settle(lab)
    assert TOOL not in lab.requests[-1].tools
    assert lab.requests[-1].text.count("State after hop 2.") == 1


def test_without_mods_a_long_turn_is_steered_and_an_ignored_steer_ends_in_a_warning(claude):
    lab = claude(WITHOUT_MODS)
    terminal = lab.terminal("--allowedTools", "Bash")
    terminal.type("/handoffs arm 150k")
    terminal.expect("Armed with")
    replies(lab, lab.shell("sleep 17"), *[lab.shell("true", tokens=160_000, delay=0.5) for _ in range(4)])
    terminal.type("work")
    terminal.expect("Hand off by hand", 40)
    assert STEER in lab.requests[4].text
    assert sum(STEER in each.latest for each in lab.requests) == 3


def test_an_ignored_steer_is_sent_twice_more_and_then_the_user_is_warned(claude):
    lab = claude()
    terminal = armed(lab)
    replies(lab, *[lab.shell("true", tokens=160_000, delay=THINKING) for _ in range(15)])
    terminal.type("work")
    terminal.expect("Hand off by hand", 30)
    settle(lab)
    steered = [index for index, each in enumerate(lab.requests[1:]) if STEER in each.latest]
    assert steered == [2, 6, 10]  # each is ignored three times, and the request after those is aborted
    assert all(each.step for each in lab.requests[1:])


def test_a_run_is_still_watched_after_an_interrupt_and_beside_a_second_terminal(claude):
    lab = claude()
    terminal, other = armed(lab), lab.terminal("--allowedTools", "Bash")
    replies(lab, lab.shell("sleep 20"))
    terminal.type("work")
    terminal.expect("sleep 20")
    terminal.press("Escape")
    terminal.expect("Interrupted")
    assert [is_steered(each) for each in (other, terminal)] == [False, True]


def test_an_abort_never_interrupts_a_tool(claude):
    lab = claude()
    terminal = armed(lab)
    slow = "echo >>began; sleep 0.5; echo >>ended"
    replies(lab, *[lab.shell(slow, tokens=160_000, delay=THINKING) for _ in range(7)])
    terminal.type("work")
    lab.wait(lambda: sum(STEER in each.latest for each in lab.requests) == 2, 30, what="the second steer")
    settle(lab, 2)
    assert (lab.project / "began").read_text() == (lab.project / "ended").read_text()


@pytest.mark.parametrize("cleared", [False, True])
def test_a_steer_that_the_turn_outran_goes_with_the_next_prompt_of_its_own_conversation(claude, cleared):
    lab = claude()
    terminal = armed(lab)
    replies(lab, lab.shell("true", tokens=160_000), say("Finished.", tokens=160_000, delay=THINKING))
    ask(terminal, "work")
    assert not any(STEER in each.text for each in lab.requests)
    if cleared:
        clear(terminal)
    assert ask(terminal, "more").text.count(STEER) == (not cleared)


@pytest.mark.parametrize("line", ["/clear", "/new", "/branch", "/clearthen plain prompt", "/handoffs cancel"])
def test_disarming(claude, line):
    lab = claude()
    terminal = armed(lab)
    clear(terminal, line)
    assert not is_steered(terminal)
    assert "clearthen armed" not in terminal.screen[-700:]


@pytest.mark.parametrize("line", ["/compact", "/reload-plugins"])
def test_staying_armed(claude, line):
    lab = claude()
    terminal = armed(lab)
    clear(terminal, line)
    settle(lab)
    assert is_steered(terminal)
    assert "This is hop 1" in lab.requests[-1].text


def test_arming_in_place_survives_a_resume(claude, version):
    lab = claude(version)
    terminal = lab.terminal()
    ask(terminal, "FIRST-REQUEST")
    terminal.type("/handoffs arm 150k")
    terminal.expect("Armed with a boundary of 150,000")
    leave(terminal)
    self_clearing(lab, 2)
    resumed = lab.terminal("--continue", "--allowedTools", "Bash")
    resumed.type("work")
    if version == WITHOUT_MODS:
        resumed.expect("Type `/clear` now")
        clear(resumed)
    assert "FIRST-REQUEST" in opening(lab, "State after hop 1.").text


@pytest.mark.parametrize("answer", [1, 2, 3])
def test_the_question_about_an_earlier_document(claude, answer):
    lab = claude()
    (lab.project / "docs").mkdir()
    (lab.project / DOCUMENT).write_text("EARLIER-WORK\n")
    terminal = lab.terminal()
    terminal.type("/clearthen 150k NEW-TASK")
    terminal.expect("What now?")
    time.sleep(1)  # the dialog ignores keys at first
    terminal.press(str(answer))
    if answer == 3:
        terminal.expect("Nothing was cleared")
        assert not lab.requests
    else:
        assert ("EARLIER-WORK" in opening(lab, "NEW-TASK").text) == (answer == 1)
    assert (lab.project / DOCUMENT).exists() == (answer != 2)
    archives = [path.read_text() for path in lab.project.glob("docs/clearthen-handoff-????????-??????.md")]
    assert archives == ["EARLIER-WORK\n"] * (answer != 3)


def test_a_context_near_compaction_gets_one_suggestion(claude):
    lab = claude()
    lab.env["CLAUDE_CODE_AUTO_COMPACT_WINDOW"] = "200000"
    terminal = lab.terminal()
    replies(lab, say("ok", tokens=150_000), say("ok", tokens=151_000))
    ask(terminal, "one")
    ask(terminal, "two")
    assert terminal.screen.count("close to compaction") == 1


def test_a_plain_headless_host_names_the_run_command(claude, version):
    lab = claude(version)
    done = lab.ask("/clearthen go")
    assert "clear-handoff run" in done.stdout + done.stderr
    assert not lab.requests


def test_run_drives_twenty_hops(claude, plugin, version):
    lab = claude(version, libraries=True)
    hops = 21 if version == WITH_MODS else 3
    self_clearing(lab, hops)
    driver = program(lab, plugin, "run", "150k", "Build the ORIGINAL thing", "--", "--allowedTools", "Bash")
    output, progress = driver.communicate(timeout=240)
    assert (driver.returncode, output) == (0, "All done.\n"), progress
    assert re.findall(r"hop (\d+):", progress) == [str(number) for number in range(1, hops + 1)]
    assert f"State after hop {hops - 1}." in lab.requests[-1].text
    assert lab.requests[-1].text.count("Build the ORIGINAL thing") == 1


def test_run_stops_cleanly_and_goes_on_from_its_document(claude, plugin):
    lab = claude(libraries=True)
    self_clearing(lab, 3)
    working = lab.model
    lab.model = lambda request: say("slow", delay=20) if hop_of(request) == 2 else working(request)
    driver = program(lab, plugin, "run", "150k", "Build the ORIGINAL thing", "--", "--allowedTools", "Bash")
    opening(lab, "This is hop 2")
    driver.send_signal(signal.SIGINT)
    progress = driver.communicate(timeout=20)[1]
    assert driver.returncode == 130
    assert "Traceback" not in progress

    refused = program(lab, plugin, "run", "150k", "Another thing")
    assert re.search(f"clear-handoff run {DOCUMENT}.*--new", refused.communicate(timeout=20)[1])
    lab.model = working
    again = program(lab, plugin, "--json", "run", DOCUMENT, "--", "--allowedTools", "Bash")
    assert json.loads(again.communicate(timeout=60)[0])["outcome"] == "finished"
    assert "Build the ORIGINAL thing" in opening(lab, "This is hop 3").text


@pytest.mark.parametrize(
    ("first", "why"), [(1000, "did not hand off after 3 steers"), (160_000, "already starts above the boundary")]
)
def test_run_tells_stopped_from_finished(claude, plugin, first, why):
    lab = claude(libraries=True)
    replies(lab, lab.shell("true", tokens=first), *[lab.shell("true", tokens=160_000) for _ in range(30)])
    driver = program(lab, plugin, "run", "150k", "Build it", "--", "--allowedTools", "Bash")
    assert why in driver.communicate(timeout=60)[1]
    assert driver.returncode == 3


def test_run_grants_no_other_permission(claude, plugin):
    lab = claude(libraries=True)
    replies(lab, lab.write("other.md", "x"), lab.write(DOCUMENT, "y"))
    program(lab, plugin, "run", "150k", "Build it").communicate(timeout=60)
    assert ((lab.project / DOCUMENT).exists(), (lab.project / "other.md").exists()) == (True, False)
