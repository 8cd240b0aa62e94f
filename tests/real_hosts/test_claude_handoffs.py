import json
import os
import signal
import stat

import pytest

from clear_handoff.plugin import layout
from lab import WITH_MODS, call, say
from scripts import ask, clear, hand_off, leave, opening, replies, settle, writes_handoff
from support import git, handoff_of, repository


def test_the_plugin_is_valid(claude, plugin, version):
    done = claude(version).run("plugin", "validate", plugin)
    assert done.returncode == 0, done.stdout + done.stderr


def test_round_trip_in_a_terminal(claude, version, tmp_path):
    lab = claude(version, source=layout.lay_out(str(tmp_path / 'it\'s a "$plügin"')), project='my "prøject"')
    repository(lab.project)
    (lab.project / "app.py").write_text("print(2)\n")
    old_commit, text = git(lab.project, "rev-parse", "HEAD")[:12], handoff_of(40_000)
    terminal = lab.terminal()
    hand_off(terminal, text, "/clear-handoff the exporter")
    assert len(lab.requests) == (1 if version == WITH_MODS else 2)
    assert "the exporter" in lab.requests[0].text
    (path,) = lab.project.glob(".tmp/handoff-*.md")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert git(lab.project, "status", "--porcelain") == "M app.py"

    ask(terminal, "actually, use Postgres")
    git(lab.project, "checkout", "-b", "other")
    clear(terminal)
    terminal.expect('Handoff loaded: "Invoice export"')
    clear(terminal)
    request = ask(terminal, "go on")
    assert request.step == 0
    assert all(request.text.count(f"{line}\n") == 1 for line in text.splitlines())
    for fact in ("actually, use Postgres", "M app.py", f"from branch main at {old_commit} to branch other"):
        assert fact in request.text

    clear(terminal)
    assert "LAST-LINE" not in ask(terminal, "something else").text


@pytest.mark.parametrize("how", ["clear", "new start", "headless"])
def test_the_mod_carries_it_in_one_piece(claude, how):
    lab, text = claude(), handoff_of(60_000) + "x" * 20_000
    if how == "headless":
        replies(lab, writes_handoff(lab, text))
        lab.ask("/clear-handoff")
        lab.ask("go on")
    else:
        hand_off(terminal := lab.terminal(), text)
        if how == "clear":
            clear(terminal)
        else:
            leave(terminal)
            terminal = lab.terminal()
        ask(terminal, "go on")
        assert terminal.screen.count('Handoff loaded: "Invoice export"') == 1
    assert lab.requests[-1].text.count(text) == lab.requests[-1].text.count("LAST-LINE") == 1


def test_round_trip_headless(claude, version):
    lab = claude(version)
    replies(lab, writes_handoff(lab, handoff_of(36_000)))
    assert lab.ask("/clear-handoff").returncode == 0
    lab.ask("go on")
    assert all(line in lab.requests[-1].text for line in handoff_of(36_000).splitlines())
    lab.ask("again")
    assert "LAST-LINE" not in lab.requests[-1].text


def test_it_outlives_an_exit_and_is_not_for_scripts_or_other_terminals(claude, version):
    lab = claude(version)
    first = lab.terminal("--allowedTools", "Bash")
    hand_off(first, "# Mine\nMARKER\n")
    replies(lab, lab.shell("claude -p nested </dev/null"))
    ask(first, "run a host of your own")
    assert "MARKER" not in opening(lab, "nested").text
    second = lab.terminal()
    second.expect("waits for another terminal")
    assert "MARKER" not in ask(second, "hello").text
    clear(first)
    leave(first)
    lab.ask("a script")
    assert "MARKER" not in lab.requests[-1].text
    assert "MARKER" in ask(lab.terminal(), "go on").text


def test_the_agent_can_invoke_it_while_work_runs_in_the_background(claude, version):
    lab = claude(version)
    lab.env["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = "1"  # the default model has no task list without it
    terminal = lab.terminal("--allowedTools", "Bash")
    replies(
        lab,
        call("Bash", {"command": "sleep 60", "run_in_background": True, "description": "long nap"}),
        call("TaskCreate", {"subject": "Quote the cells", "description": "CSV"}, delay=0.3),
        call("Skill", {"skill": "clear-handoff"}),
        writes_handoff(lab, "# By the agent\nMARKER\n"),
    )
    terminal.type("wrap up")
    terminal.expect("Resume from")
    clear(terminal)
    text = ask(terminal, "go on").text
    assert "MARKER" in text
    output = text.partition("long nap | sleep 60; output: ")[2].splitlines()[0]
    assert os.path.exists(output)
    assert "Open task (pending): Quote the cells" in text


def test_in_plan_mode_the_reply_is_the_handoff(claude, version):
    lab = claude(version)
    terminal = lab.terminal("--permission-mode", "plan")
    replies(lab, say("# Planned\nMARKER"))
    terminal.type("/clear-handoff")
    terminal.expect("Resume from")
    assert len(lab.requests) == 1
    clear(terminal)
    assert "MARKER" in ask(terminal, "go on").text


def test_only_that_one_file_is_allowed(claude, version):
    lab = claude(version)
    terminal = lab.terminal()
    replies(lab, lab.write(".tmp/handoff-20200101-000000.md", "x"))
    terminal.type("/clear-handoff")
    terminal.expect("Do you want to")


def test_a_model_that_writes_nothing_is_asked_once_more(claude, version):
    lab = claude(version)
    terminal = lab.terminal()
    terminal.type("/clear-handoff")
    terminal.expect("Do not clear yet")
    assert ["is missing or empty" in each.latest for each in lab.requests] == [False, True]


def test_handoffs_answers_without_the_model_and_loads_an_old_one(claude, version):
    lab = claude(version)
    (lab.project / "my notes.md").write_text("# Notes\nMARKER\n")
    terminal = lab.terminal()
    for line, answer in [
        ("/handoffs save my notes.md", "Handoff armed"),
        ("/handoffs cancel", "Cancelled"),
        ("/handoffs list", "cancelled"),
        ("/handoffs doctor", "delivered once"),
        ("/handoffs frobnicate", "invalid choice"),
        ("/handoffs load", "just now"),
    ]:
        terminal.type(line)
        terminal.expect(answer)
    assert not lab.requests
    assert ask(terminal, "go on").text.count("MARKER") == 1


def test_an_answer_is_shown_as_it_was_written(claude, version):
    lab = claude(version)
    lines = ["# Mend pkg/__init__.py", "See *a*, `b` and <c>", "```", "    x = [1](2)", "```"]
    (lab.project / "notes.md").write_text("\n".join(lines))
    terminal = lab.terminal()
    terminal.type("/handoffs save notes.md")
    terminal.expect('"Mend pkg/__init__.py"')
    terminal.type("/handoffs show")
    for line in lines:
        terminal.expect(line)


def test_go_writes_clears_and_continues(claude, version):
    lab = claude(version)
    terminal = lab.terminal()
    ask(terminal, "OLD-WORDS")
    replies(lab, writes_handoff(lab, handoff_of(20_000)))
    terminal.type("/clear-handoff --go")
    if version != WITH_MODS:
        terminal.expect("Resume from")
        clear(terminal)
    request = opening(lab, "LAST-LINE")
    assert request.text.count("LAST-LINE") == 1
    assert "OLD-WORDS" not in request.text


def test_a_resumed_conversation_leaves_it_waiting_even_after_a_crash(claude, version):
    lab = claude(version)
    terminal = lab.terminal()
    hand_off(terminal, "# Mine\nMARKER\n")
    settle(lab)
    os.kill(terminal.pid, signal.SIGKILL)
    resumed = lab.terminal("--continue")
    assert "an earlier conversation in this project left" not in ask(resumed, "one more thing").text
    clear(resumed)
    text = ask(resumed, "go on").text
    assert "MARKER" in text
    assert "one more thing" in text


def test_disabled_it_neither_answers_nor_offers_its_tool(claude):
    lab = claude()
    lab.env["CLEAR_HANDOFF_DISABLED"] = "1"
    request = ask(lab.terminal(), "/clearthen go")
    assert "they did not run" in request.text
    assert not any("clearthen" in tool for tool in request.tools)
    assert not (lab.home / ".clear-handoff").exists()


def test_an_idle_plugin_says_and_stores_nothing_in_a_script(claude):
    lab = claude()
    done = lab.ask("hello", "--output-format", "json")
    assert json.loads(done.stdout)["result"] == "ok"
    assert "hook" not in lab.requests[0].latest.partition("The following skills")[0].lower()
    assert not (lab.home / ".clear-handoff").exists()
