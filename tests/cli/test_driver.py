"""`clear-handoff run`, over a fake host."""

import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from clear_handoff import model_text
from clear_handoff.system import owners
from harness import ROOT
from modded import DOCUMENT, write


@pytest.fixture
def script(world):
    """Put the fake host on the PATH. Call the result with what it does at each hop."""
    command = shlex.join([sys.executable, str(ROOT / "tests/helpers/fake_claude.py")])
    host = write(
        world.root / "bin/claude", f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(ROOT / "hooks"))} exec {command} "$@"'
    )
    host.chmod(0o755)
    world.env["PATH"] = f"{host.parent}:{world.env['PATH']}"
    write(world.root / "calls", "")
    return lambda *moves: write(world.root / "script", "\n".join(moves))


def calls(world, field="prompt"):
    return [json.loads(line)[field] for line in (world.root / "calls").read_text().splitlines()]


def nothing_waits(world):
    return not list(world.state.glob("live/*"))


def test_it_drives_the_hops_and_grants_nothing(world, script):
    script("write STATE", "finish")
    done = world.program("run", "150k", "Build $IT", "--", "--model", "x y")
    assert (done.returncode, done.stdout) == (0, "REPLY 1\n"), done.stderr
    assert "hop 1: Build $IT" in done.stderr and "hop 2: STATE" in done.stderr
    assert calls(world) == [
        "Build $IT",
        f"{model_text.FROM_AGENT}\n\nSTATE\n\n{model_text.ORIGINAL_REQUEST}\nBuild $IT",
    ]
    assert calls(world, "arguments") == [["-p", "--model", "x y"]] * 2


def test_a_crash_between_hops_is_a_failure_and_the_command_that_it_names_goes_on(world, script):
    script("write STATE", "crash", "finish")
    failed = world.program("run", "150k", "THE-REQUEST", "--", "--model", "x y")
    assert failed.returncode == 1
    assert "failed: claude exited with status 1 (Invalid API key)" in failed.stderr
    assert nothing_waits(world)
    refused = world.program("run", "150k", "Another thing")
    assert refused.returncode == 1
    assert f"`clear-handoff run {DOCUMENT}`" in refused.stderr and "--new" in refused.stderr
    again = world.program("--json", *shlex.split(failed.stderr.split("`")[1])[1:])
    assert json.loads(again.stdout)["outcome"] == "finished"
    assert calls(world)[2] == f"STATE\n\n{model_text.ORIGINAL_REQUEST}\nTHE-REQUEST"
    assert calls(world, "arguments")[2] == ["-p", "--model", "x y"]


@pytest.mark.parametrize(
    ("moves", "status", "why"),
    [
        (["hookless"], 1, "`clear-handoff install claude`"),
        (["write SAME", "write SAME"], 3, "stopped: the agent handed off an unchanged document"),
        (["then-and-quit /exit"], 3, "stopped: the agent's hop was not made"),
    ],
)
def test_the_status_tells_stopped_from_failed(world, script, moves, status, why):
    script(*moves)
    done = world.program("run", "150k", "go")
    assert (done.returncode, len(calls(world))) == (status, len(moves)), done.stderr
    assert why in done.stderr
    assert nothing_waits(world)


def test_no_prompt_but_a_typed_one_is_a_command_or_reaches_outside(world, script):
    write(world.root / "secret.txt", "SECRET")
    write(world.project / "brief.md", "/exit @../secret.txt")
    script("then /exit @../secret.txt", "finish")
    assert world.program("run", "brief.md").returncode == 0
    assert ["/exit \\@../secret.txt" in prompt.splitlines() for prompt in calls(world)] == [True] * 2
    assert not any(prompt.startswith("/") or "SECRET" in prompt for prompt in calls(world))


def test_its_own_options_are_words_inside_a_prompt(world, script):
    script("finish")
    done = world.program("run", "--host", "claude", "--json", *["add", "a", "--host", "and", "a", "--json", "flag"])
    assert (json.loads(done.stdout)["outcome"], calls(world)) == ("finished", ["add a --host and a --json flag"])


def test_from_an_agents_shell_it_is_a_terminal_of_its_own(world, script, terminal):
    script("finish")
    assert terminal.shell("run", "150k", "go").returncode == 0
    assert calls(world) == ["go"]
    assert not terminal.stop().raw


@pytest.mark.parametrize(
    ("words", "answer"),
    [([], "Usage: `clear-handoff run"), (["--host=nope", "go"], "--host takes one of"), (["2m", "go"], "window")],
)
def test_a_refusal_starts_no_host(world, script, words, answer):
    done = world.program("run", *words)
    assert (done.returncode, calls(world)) == (1, [])
    assert answer in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_ends_the_host_too(world, script, number):
    script("hang")
    os.mkfifo(world.root / "hanging")
    with subprocess.Popen(
        [ROOT / "bin/clear-handoff", "run", "150k", "go"],
        cwd=world.project,
        env=world.env,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # a background job inherits it ignored
    ) as driver:
        assert "Armed" in driver.stderr.readline()
        host = int((world.root / "hanging").read_text())
        driver.send_signal(number)
        progress = driver.stderr.read()
    assert driver.returncode == 130
    assert "interrupted." in progress and "Traceback" not in progress
    assert not owners.of(host)
    assert nothing_waits(world)
