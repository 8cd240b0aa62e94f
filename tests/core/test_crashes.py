"""`kill -9` just before and just after every operation that changes a file."""

import itertools
import os
import signal
import sys
import traceback
from pathlib import Path

import pytest

from clear_handoff.plugin import libraries
from inprocess import HOUR, World, clock

OPERATIONS = ("open", "mkdir", "rename", "replace", "remove", "unlink", "rmdir", "chmod", "utime")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def killed(action, moment):
    """Run `action` in a child that dies at that moment. False if it finished first."""
    child = os.fork()
    if child:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    moments = itertools.count()

    def tick():
        if next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def mortal(real):
        def operation(*given, **options):
            tick()
            outcome = real(*given, **options)
            tick()
            return outcome

        return operation

    try:
        for name in OPERATIONS:
            setattr(os, name, mortal(getattr(os, name)))
        action()
        os._exit(0)
    finally:
        traceback.print_exc()
        os._exit(1)


# Each sets the scene after a first handoff, and returns what to kill and the handoffs that may arrive afterwards.


def asking(terminal):
    return terminal.request, {"First"}


def arming(terminal):
    terminal.request().write_text("# Second")
    return terminal.stop, {"Second"}


def saving(terminal):
    return lambda: terminal.shell("save", "-", stdin="# Second"), {"First", "Second"}


def carrying(terminal):
    return lambda: terminal.prompt("use Postgres"), {"First"}


def claiming(terminal):
    return terminal.clear, {"First"}


def dropping_a_request(terminal):
    terminal.request()
    return terminal.clear, {"First"}


def using(terminal):
    terminal.clear()
    return lambda: terminal.prompt("go on"), {"First", None}


def expiring(terminal):
    return clock(25 * HOUR)(lambda: terminal.clear()), {"First", None}


def loading(terminal):
    terminal.prompt("/handoffs cancel")
    next(terminal.project.glob(".tmp/handoff-*")).unlink()
    return lambda: terminal.prompt("/handoffs load"), {"First", None}


@pytest.mark.parametrize(
    "scene", [asking, arming, saving, carrying, claiming, dropping_a_request, using, expiring, loading]
)
def test_every_handoff_is_armed_or_listed_and_the_next_hook_works(tmp_path_factory, scene):
    for moment in itertools.count():
        with World(tmp_path_factory.mktemp("crash")) as world:
            terminal = world.started()
            terminal.hand_off("# First")
            action, expected = scene(terminal)
            if not killed(action, moment):
                break
            listed = world.listed()
            arrived = terminal.start("clear", parts=[1])
            title = arrived.context.partition("\n# ")[2].partition("\n")[0] or None
            assert title in expected, moment
            assert "First" in listed
            assert listed[title] == "armed" if title else "armed" not in listed.values()
            assert "damaged" not in arrived.notice
            terminal.hand_off("# Next")
            assert "# Next" in terminal.start("clear", parts=[1]).context
            assert not (world.state / "errors.log").exists()
    assert moment >= 2  # before and after an operation, and carrying is a single append


def test_an_install_of_the_libraries_is_whole_or_absent(tmp_path_factory, monkeypatch):
    def installer(folder):
        os.mkdir(package := Path(folder, "a_library"))
        for name, code in {"__init__.py": "from . import part", "part.py": ""}.items():
            os.close(os.open(package / name, os.O_CREAT))
            (package / name).write_text(code)
        return ""

    def use():
        assert libraries.need("a_library").part

    monkeypatch.setattr(libraries, "_run_installer", installer)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for moment in itertools.count():
        monkeypatch.setenv("CLEAR_HANDOFF_HOME", str(tmp_path_factory.mktemp("crash")))
        if not killed(use, moment):
            break
        assert not killed(use, None)
    assert moment > 2
