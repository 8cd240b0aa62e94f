"""Codex CLI, Gemini CLI and pi. Each "yes" in docs/hosts.md has a test here."""

import json
import re
import time

import pytest

from lab import WITH_MODS, call, say
from scripts import (
    DOCUMENT,
    STEER,
    ask,
    clear,
    command,
    finished,
    hand_off,
    hop_of,
    leave,
    opening,
    program,
    replies,
    self_clearing,
    settle,
    writes_handoff,
)
from support import handoff_of, plan_at

HOSTS = ("codex", "gemini", "pi")
every_host = pytest.mark.parametrize("host", HOSTS)
CLEAR = {"codex": "/clear", "gemini": "/clear", "pi": "/new", "claude": "/clear"}
QUIT = {"codex": "/quit", "gemini": "/quit", "pi": "/quit", "claude": "/exit"}
SHELL_ALLOWED = {"codex": (), "gemini": ("--allowed-tools", "run_shell_command"), "pi": ()}


def start_anew(terminal):
    clear(terminal, CLEAR[terminal.host.name])
    time.sleep(1)


@every_host
def test_a_handoff_arrives_whole_and_once(installed, host):
    lab, text = installed(host), handoff_of(40_000)
    terminal = lab.terminal()
    hand_off(terminal, text, command(lab, "clear-handoff the exporter"))
    assert "Dead ends" in lab.requests[0].text
    assert len(lab.requests) == 2
    start_anew(terminal)
    terminal.type(command(lab, "handoffs status"))
    terminal.expect('"Invoice export"')
    request = ask(terminal, "go on")
    assert request.step == 0
    assert all(request.text.count(line) == 1 for line in text.splitlines()[1:])
    assert ask(terminal, "and on").text.count("LAST-LINE") == 1
    start_anew(terminal)
    assert "LAST-LINE" not in ask(terminal, "something else").text


@every_host
def test_a_handoff_headless(installed, host):
    lab = installed(host)
    text = "# Headless\nMARKER"
    replies(lab, say(text) if host == "gemini" else writes_handoff(lab, text))  # it has no tool to write with there
    lab.ask(command(lab, "clear-handoff"))
    for _ in range(2):
        lab.ask("go on")
    assert ["MARKER" in each.text for each in lab.requests[-2:]] == [True, False]


@every_host
def test_the_plan_the_gate_and_catch_up(installed, host):
    lab = installed(host)
    terminal = lab.terminal(*(["--approval-mode", "auto_edit"] if host == "gemini" else []))
    replies(lab, lab.write("task_plan.md", plan_at(0, 2)), say("Stopping."), lab.write("task_plan.md", plan_at(1, 2)))
    assert "three to seven phases" in ask(terminal, command(lab, "task-plan --gated Export invoices")).text
    terminal.expect("nothing has moved")
    assert lab.requests[-1].text.count("The user gated this plan") == 2

    replies(lab, say("Agreed: semicolons."))
    anchor = ask(terminal, "Use semicolons, not commas.").latest
    assert "Now: Phase 2" in anchor
    assert "Open in this phase" not in anchor
    start_anew(terminal)
    text = ask(terminal, "go on").text
    assert "Open in this phase" in text
    assert "User: Use semicolons, not commas.\nAgent: Agreed: semicolons." in text
    assert "The user gated" not in text


@every_host
def test_recover(installed, host):
    lab = installed(host)
    terminal = lab.terminal()
    replies(lab, say("The index was missing."))
    ask(terminal, "Why is the export slow?")
    start_anew(terminal)
    terminal.type(command(lab, "handoffs recover"))
    terminal.expect("Recovered: Why")
    assert "Agent: The index was missing." in ask(terminal, "go on").text


@pytest.mark.parametrize("host", ["gemini", "pi"])
def test_clearthen_and_self_clearing_need_no_key(installed, host):
    lab = installed(host)
    terminal = lab.terminal(*SHELL_ALLOWED[host])
    ask(terminal, "OLD-WORDS")
    request = ask(terminal, '/clearthen say "hi" to $HOME')
    assert 'say "hi" to $HOME' in request.text
    assert "OLD-WORDS" not in request.text
    assert len(lab.requests) == 2

    self_clearing(lab, 4, (lambda: call("clearthen", {"prompt": DOCUMENT}, tokens=161_000)) if host == "pi" else None)
    terminal.type("/clearthen 150k Build the ORIGINAL thing")
    last = opening(lab, "This is hop 4", seconds=60)
    assert last.text.count("State after hop 3.") == 1
    assert last.text.count("Build the ORIGINAL thing") == 1
    assert "State after hop 2." not in last.text
    if host == "pi":
        assert len(list(lab.home.glob(".pi/agent/sessions/*/*.jsonl"))) == 1
        terminal.expect("clearthen armed 150000 · hop 4")
        terminal.type("/tree")
        terminal.type("old-words", enter=False)
        terminal.expect("user: OLD-WORDS")


def test_pi_aborts_an_agent_that_ignores_the_steer(installed):
    lab = installed("pi")
    replies(lab, lab.shell("true"), *[lab.shell("true", tokens=160_000) for _ in range(12)])
    terminal = lab.terminal()
    terminal.type("/clearthen 150k Build it")
    terminal.expect("Hand off by hand")
    assert [index for index, each in enumerate(lab.requests) if STEER in each.latest] == [2, 5, 8]


def test_codex_keeps_the_prompt_waiting_and_says_what_to_type(installed):
    lab = installed("codex")
    self_clearing(lab, 2)
    terminal = lab.terminal()
    terminal.type("$clear-handoff:clearthen 150k Build the ORIGINAL thing")
    for hop in (1, 2):
        terminal.expect("with your next message")
        start_anew(terminal)
        request = ask(terminal, "go")
        assert hop_of(request) == hop
        assert "Build the ORIGINAL thing" in request.text
    assert "State after hop 1." in request.text


def test_codex_lists_several_handoffs_and_does_not_guess(installed):
    lab = installed("codex")
    terminals = [lab.terminal(), lab.terminal()]
    for terminal in terminals:
        ask(terminal, "hello")
    for name, terminal in zip(("One", "Two"), terminals):
        hand_off(terminal, f"# {name}\nMARKER\n", "$clear-handoff:clear-handoff now")
    start_anew(terminals[0])
    assert "MARKER" not in ask(terminals[0], "go on").text
    assert re.search(r'"Two" waits.*"One" waits', terminals[0].screen, re.DOTALL)


def test_a_sandboxed_shell_leaves_its_command_for_a_hook(installed, plugin):
    lab = installed("codex")
    (lab.project / "notes.md").write_text("# Notes\nMARKER\n")
    outside = [f"sandbox_workspace_write.exclude_{name}=true" for name in ("slash_tmp", "tmpdir_env_var")]
    replies(lab, lab.shell(f'"{plugin}/bin/clear-handoff" save notes.md'))
    terminal = lab.terminal("-c", outside[0], "-c", outside[1])
    ask(terminal, "save it")
    assert "This shell is sandboxed" in lab.requests[-1].text
    start_anew(terminal)
    assert "MARKER" in ask(terminal, "go on").text


@every_host
def test_run_drives_the_host_and_takes_no_terminals_handoff(installed, plugin, host):
    lab = installed(host)
    terminal = lab.terminal()
    hand_off(terminal, "# Mine\nMARKER\n", command(lab, "clear-handoff now"))
    leave(terminal, QUIT[host])
    assert lab.ask("a script").returncode == 0
    assert "MARKER" not in lab.requests[-1].text
    self_clearing(lab, 3)
    arguments = ("--skip-git-repo-check",) if host == "codex" else SHELL_ALLOWED[host]
    status, said = finished(program(lab, plugin, "run", "--host", host, "150k", "ORIGINAL", "--", *arguments))
    assert status == 0, said
    assert re.findall(r"hop (\d+):", said) == ["1", "2", "3"]
    assert lab.requests[-1].text.count("State after hop 2.") == 1
    assert "MARKER" not in lab.requests[-1].text


def test_a_handoff_and_a_plan_cross_every_host(installed):
    lab = installed(WITH_MODS, *HOSTS)
    (lab.project / "task_plan.md").write_text(plan_at(1))
    before = ""
    for host in (WITH_MODS, *HOSTS, WITH_MODS):
        lab.use(host)
        terminal = lab.terminal()
        text = ask(terminal, "go on").text
        assert re.findall(r"FROM-(\w+)", text) == [before] * bool(before)
        assert "Now: Phase 2" in text
        before = lab.host.name
        hand_off(terminal, f"# Relay\nFROM-{before}\n", command(lab, "clear-handoff now"))
        settle(lab)
        leave(terminal, QUIT[before])


@pytest.mark.parametrize("host", [WITH_MODS, *HOSTS])
def test_install_asks_repeats_and_is_undone(installed, plugin, host):
    lab = installed(host, trusted=False)
    name = lab.host.name
    trust = lab.home / ".gemini/trustedFolders.json"
    if host == "gemini":
        trust.write_text("{}")
    status, said = finished(program(lab, plugin, "install", name))
    assert (status, "This will" in said, "Nothing was changed" in said) == (1, True, True)
    assert finished(program(lab, plugin, "install", name, "--yes"))[0] == 0
    assert host != "gemini" or json.loads(trust.read_text()) == {}
    status, said = finished(program(lab, plugin, "doctor"))
    assert (status, "await your review" in said) == (int(host == "codex"), host == "codex"), said
    assert f"hosts: {name}" in said

    (lab.project / "notes.md").write_text("# Kept\n")
    finished(program(lab, plugin, "save", "notes.md"))
    for _ in range(2):
        assert finished(program(lab, plugin, "uninstall", name, "--yes"))[0] == 0
    assert "none has the plugin" in finished(program(lab, plugin, "doctor"))[1]
    assert "Kept" in finished(program(lab, plugin, "list"))[1]


@pytest.mark.parametrize("host", [WITH_MODS, "pi"])
def test_install_for_one_project(installed, plugin, host):
    lab = installed(host)
    finished(program(lab, plugin, "uninstall", lab.host.name, "--yes"))
    for _ in range(2):
        assert finished(program(lab, plugin, "install", lab.host.name, "--project", "--yes"))[0] == 0
    (lab.root / "other").mkdir()
    for folder in (lab.project, lab.root / "other"):
        (folder / "task_plan.md").write_text(plan_at(1))
        lab.ask("hello", *(["--approve"] if host == "pi" else []), cwd=folder)
    assert ["PLAN DATA" in each.text for each in lab.requests] == [True, False]


def test_codex_installs_from_the_repository(installed, plugin):
    lab = installed("pi")
    lab.use("codex")
    lab.install(plugin, "clear-handoff@clear-handoff")
    terminal = lab.terminal()
    terminal.trust_hooks()
    hand_off(terminal, "# Mine\nMARKER\n", "$clear-handoff:clear-handoff now")
    assert "codex (enabled, and its hooks are trusted)" in finished(program(lab, plugin, "doctor"))[1]
