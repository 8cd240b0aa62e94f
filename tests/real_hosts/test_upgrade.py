"""From the first release to this one, with work under way."""

import shutil
import subprocess

import pytest

from clear_handoff import __version__
from harness import ROOT
from lab import WITH_MODS, WITHOUT_MODS, Lab, isolate, say
from lab.gitserver import GitServer
from scripts import ask, clear, command, finished, hand_off, leave, program, self_clearing, settle
from support import git, plan_at

FIRST_RELEASE = "a6f5f52"  # of stored format 1
PLUGIN = "clear-handoff@clear-handoff"
UPDATE = {  # as the docs give them
    "claude": [("plugin", "marketplace", "update", "clear-handoff"), ("plugin", "update", PLUGIN)],
    "codex": [("plugin", "marketplace", "upgrade", "clear-handoff")],
}


@pytest.fixture
def released(tmp_path):
    """A repository whose main branch is the first release."""
    if subprocess.run(["git", "cat-file", "-e", FIRST_RELEASE], cwd=ROOT, capture_output=True).returncode:
        pytest.skip("this checkout lacks the first release; `git fetch --unshallow` brings it")
    isolate()
    folder = tmp_path / "clear-handoff.git"
    git(tmp_path, "clone", "--no-checkout", str(ROOT), str(folder))
    git(folder, "checkout", "-B", "main", FIRST_RELEASE)
    return folder


def land(repository, plugin, addition=""):
    """Commit the present plugin, with no thought of its version."""
    git(repository, "rm", "-r", ".")
    shutil.copytree(plugin, repository, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    with open(repository / "commands/clear-handoff.md", "a") as file:
        file.write(addition)
    git(repository, "add", ".")
    git(repository, "commit", "-m", "Land")


def update(lab):
    for arguments in UPDATE[lab.host.name]:
        done = lab.run(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr


def install(lab, url):
    lab.install(url, PLUGIN)
    if lab.host.name == "codex":  # or its first start fetches the plugin again, which voids the review of its hooks
        update(lab)


def open_terminal(lab, *arguments):
    terminal = lab.terminal(*arguments)
    if "Hooks need review" in terminal.screen:
        terminal.trust_hooks()
    return terminal


def leave_work_under_way(lab):
    terminal = open_terminal(lab)
    hand_off(terminal, "# Archived\nARCHIVED-TEXT\n", command(lab, "clear-handoff now"))
    clear(terminal)
    ask(terminal, "THE-REQUEST")
    terminal.type(command(lab, "handoffs arm 150k"))
    terminal.expect("Armed with")
    hand_off(terminal, "# Waiting\nWAITING-TEXT\n", command(lab, "clear-handoff now"))
    lab.wait(lambda: list(lab.home.glob(".clear-handoff/live/*/is.armed.*")), what="the second handoff")
    (lab.project / "task_plan.md").write_text(plan_at(1))
    terminal.type(command(lab, "task-plan --gated"))
    terminal.expect("gated)")
    leave(terminal, "/quit" if lab.host.name == "codex" else "/exit")


@pytest.mark.parametrize("host", [WITH_MODS, WITHOUT_MODS, "codex"])
def test_the_hosts_own_update_brings_what_has_landed_and_the_work_goes_on(released, plugin, host):
    with GitServer(released) as server, Lab(lambda request: say("ok"), host) as lab:
        install(lab, server.url)
        leave_work_under_way(lab)
        status, said = finished(program(lab, plugin, "doctor"))
        assert (status, f"{lab.host.name} runs 0.1.0, an older copy" in said) == (1, True), said
        land(released, plugin)
        update(lab)

        resume = ("resume", "--last") if host == "codex" else ("--continue", "--allowedTools", "Bash")
        terminal = open_terminal(lab, *resume)
        terminal.type(command(lab, "handoffs --version"))
        terminal.expect(f"clear-handoff {__version__}")
        self_clearing(lab, 2)
        terminal.type("work")
        if host != WITH_MODS:
            terminal.expect("Type `/clear` now", 30)
            clear(terminal)
        if host == "codex":
            terminal.type("go")
        hop = lab.wait(lambda: next((each for each in lab.requests if "This is hop 2" in each.text), None), 30)
        assert "State after hop 1." in hop.text and "THE-REQUEST" in hop.text
        lab.wait(lambda: "The user gated this plan" in lab.requests[-1].text, what="the gate")
        settle(lab)

        lab.model = lambda request: say("ok")
        clear(terminal)
        assert "WAITING-TEXT" in ask(terminal, "go on").text
        archived = finished(program(lab, plugin, "list"))[1].partition(" Archived")[0].splitlines()[-1].split()
        assert archived[1] == "used"
        assert "ARCHIVED-TEXT" in finished(program(lab, plugin, "show", archived[0]))[1]
        assert f"ok    release: {__version__}" in finished(program(lab, plugin, "doctor"))[1]


@pytest.mark.parametrize("host", [WITH_MODS, WITHOUT_MODS, "codex"])
def test_a_commit_under_the_same_version_arrives_too(released, plugin, host):
    land(released, plugin)
    with GitServer(released) as server, Lab(lambda request: say("ok"), host) as lab:
        install(lab, server.url)
        land(released, plugin, "NEWER-TEXT\n")
        assert f"warn  release: {lab.host.name} has another copy" in finished(program(lab, released, "doctor"))[1]
        status, said = finished(program(lab, released, "install", "--yes"))
        assert (status, "copy the plugin" in said) == (0, False), said  # it goes on following the URL
        assert "NEWER-TEXT" in ask(open_terminal(lab), command(lab, "clear-handoff now")).text


@pytest.mark.parametrize("claude", [WITH_MODS, WITHOUT_MODS])
def test_install_with_no_host_updates_every_one_that_is_set_up(released, plugin, claude):
    hosts = (claude, "codex", "gemini", "pi")
    with Lab(lambda request: say("ok"), claude) as lab:
        assert "No host has the plugin yet" in finished(program(lab, plugin, "install", "--yes"))[1]
        for host in hosts:
            lab.use(host)
            assert finished(program(lab, released, "install", lab.host.name, "--yes"))[0] == 0
        older = "claude runs 0.1.0, codex runs 0.1.0, gemini runs 0.1.0, pi runs 0.1.0"
        assert older in finished(program(lab, plugin, "doctor"))[1]
        assert "Nothing was changed" in finished(program(lab, plugin, "install"))[1]
        status, said = finished(program(lab, plugin, "install", "--yes"))
        assert (status, said.count("Updated ")) == (0, 4), said
        assert f"ok    release: {__version__}" in finished(program(lab, plugin, "doctor"))[1]
