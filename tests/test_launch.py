"""launch.sh, with real processes: finding a Python, and starting none that is not needed."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ROOT, START_HOOKS, World
from support import handoff_of, plan_at

TEXT = "# Café\nMARKER\n"


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture(params=["dash", "bash"])
def tools(request, world):
    """The only folder on the PATH. It has each shell in turn as `sh`, and no Python."""
    if not shutil.which(request.param):
        pytest.skip(f"no {request.param} here")
    folder = world.root / "tools"
    folder.mkdir()
    for name, real in {"sh": request.param, "cat": "cat", "mkdir": "mkdir", "rm": "rm"}.items():
        (folder / name).symlink_to(shutil.which(real))
    world.env["PATH"] = str(folder)
    del world.env["CLEAR_HANDOFF_PYTHON"]
    return folder


@pytest.fixture
def pythons(world, tools):
    """A function that tells how many Pythons have started since it was last called."""
    log = world.root / "starts"
    world.env["CLEAR_HANDOFF_PYTHON"] = script(tools / "counting", f'echo >>"{log}"; exec "{sys.executable}" "$@"')

    def count():
        started = len(log.read_text())
        log.write_text("")
        return started

    log.touch()
    return count


def test_with_no_python_one_line_says_so(world, tools):
    terminal = world.terminal()
    for output in (terminal.start(), terminal.prompt("/clear-handoff")):
        (line,) = output.notice.splitlines()
        assert "needs Python 3.9 or newer" in line
    assert not terminal.prompt("hello").raw


def test_a_stub_is_passed_over_and_the_real_python_remembered(world, tools):
    script(tools / "python3", "echo 'Python was not found' >&2; exit 49")
    shim = script(tools / "python", f'exec "{sys.executable}" "$@"')
    terminal = world.terminal()
    assert not terminal.start().raw
    os.remove(shim)
    terminal.hand_off(TEXT)
    assert "MARKER" in terminal.clear().context


@pytest.mark.parametrize("broken", [None, "exit 1"], ids=["gone", "failing"])
def test_a_remembered_python_that_broke_is_replaced(world, tools, broken):
    (tools / "python3").symlink_to(sys.executable)
    terminal = world.terminal()
    terminal.start()
    terminal.hand_off(TEXT)
    (world.state / "python").write_text(f"{script(tools / 'old', broken) if broken else tools / 'old'}\n")
    assert (terminal.clear().context + terminal.prompt("go on").context).count("MARKER") == 1


def test_only_hooks_with_work_start_a_python(world, pythons):
    terminal, elsewhere = world.terminal(), world.terminal(world.home)
    terminal.start()
    assert pythons() == 1
    terminal.hand_off(TEXT)
    assert pythons() == 2
    terminal.clear()
    assert pythons() == START_HOOKS
    elsewhere.start()
    pythons()
    elsewhere.prompt("hello")
    terminal.prompt("go on")
    assert pythons() == 1
    terminal.prompt("hello")
    terminal.permit(file_path="README.md")
    terminal.tools("Write", file_path="README.md")
    terminal.stop()
    terminal.run("wake")
    assert pythons() == 0


def test_with_the_mod_a_handoff_starts_one_python(world, pythons):
    terminal = world.terminal(mods=True)
    terminal.start()
    terminal.hand_off(handoff_of(60_000))
    pythons()
    terminal.conversation = "next"
    (context,) = terminal.bridge("start", source="clear")["context"]
    terminal.env["CLEAR_HANDOFF_STARTED"] = terminal.env["CLAUDE_PID"]
    assert not terminal.start("clear", "next").raw
    assert (handoff_of(60_000).strip() in context, pythons()) == (True, 1)


def test_once_the_agent_is_reminded_its_writes_start_no_python(world, pythons):
    terminal = world.terminal()
    (world.project / "task_plan.md").write_text(plan_at(1))
    terminal.start()
    terminal.prompt("go on")
    pythons()
    for _ in range(9):
        terminal.tools("Write", file_path="app.py")
    assert pythons() == 3


@pytest.mark.parametrize("line", ["x" * 4800, "😀" * 60], ids=["long lines", "emoji"])
def test_36000_characters_arrive_whole_however_they_fall(terminal, line):
    lines = [f"{number}{line}" for number in range(36_000 // len(line))]
    terminal.hand_off("\n".join(lines))
    assert set(lines) <= set(terminal.clear().context.splitlines())


def test_disabled_turns_every_hook_off(world, pythons):
    world.env["CLEAR_HANDOFF_DISABLED"] = "1"
    terminal = world.terminal()
    assert not terminal.start().raw
    assert not terminal.prompt("/clear-handoff").raw
    assert pythons() == 0
    assert not world.state.exists()


@pytest.mark.parametrize("how", ["edited with no change of time", "typed after"])
def test_a_handoff_that_has_grown_gets_more_hooks(terminal, how):
    path, long = terminal.hand_off(TEXT), handoff_of(20_000)
    if how == "typed after":
        terminal.prompt(long)
    else:
        written = path.stat().st_mtime_ns
        path.write_text(long)
        os.utime(path, ns=(written, written))
    assert "LAST-LINE" in terminal.clear().context


@pytest.mark.parametrize("name", ['it\'s "my" $(touch pwned) `touch pwned` prøject\\n', "two\nlines", "caf\udce9"])
def test_odd_paths_an_odd_locale_and_a_project_with_its_own_modules(tmp_path, plugin, bare_python, name):
    with World(tmp_path, bare_python, plugin) as world:
        project = world.root / name
        try:
            project.mkdir()
        except OSError:
            pytest.skip("this file system takes only UTF-8 names")
        for module in ("json", "_json", "hashlib", "zlib", "subprocess", "argparse", "sitecustomize", "clear_handoff"):
            (project / f"{module}.py").write_text("open('pwned', 'w')")
        world.env.update(LC_ALL="C", PYTHONUTF8="0", PYTHONIOENCODING="ascii", PYTHONPATH=".", PYTHONHOME="/none")
        terminal = world.terminal(project)
        terminal.start()
        assert "Handoff armed" in terminal.shell("save", "-", stdin=TEXT).stdout
        assert "# Café" in terminal.clear().context
        terminal.prompt("go on")
        assert not terminal.clear().raw
        assert not list(world.root.rglob("pwned"))


def test_of_conversations_that_start_at_once_one_gets_every_part(world):
    text = handoff_of(36_000)
    world.program("save", "-", stdin=text)
    with ThreadPoolExecutor() as pool:
        contexts = pool.map(lambda terminal: terminal.start().context, [world.terminal() for _ in range(3)])
    (context,) = filter(None, contexts)
    assert all(context.count(line) == 1 for line in text.splitlines())


def test_delivery_imports_nothing_dear(world, terminal):
    terminal.hand_off(TEXT)
    done = subprocess.run(
        [sys.executable, "-ES", "-X", "importtime", ROOT / "hooks/session_start.py"],
        input='{"session_id": "new", "source": "clear"}',
        env={**world.env, **terminal.env},
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    dear = {"pathlib", "dataclasses", "subprocess", "argparse"}
    assert "MARKER" in done.stdout
    assert "clear_handoff.hook" in imported
    assert not imported & dear or sys.platform == "darwin"  # there, `ps` names a process
