import os
import subprocess
import sys
import venv

import pytest

from clear_handoff.plugin import layout
from harness import World


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test may see the developer's host, settings or state."""
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "CLEAR_HANDOFF", "CODEX", "GEMINI", "PI_", "PLAN", "PWF_", "GIT_", "XDG_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    """A copy of the plugin, at a path that needs quoting."""
    return layout.lay_out(str(tmp_path_factory.mktemp("plugin") / "my plügin"))


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """An interpreter with neither the three libraries nor pip."""
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=True)
    python = str(folder / "bin/python")
    assert subprocess.run([python, "-c", "import filelock"], capture_output=True).returncode, sys.executable
    return python


@pytest.fixture
def world(tmp_path):
    with World(tmp_path) as made:
        yield made


@pytest.fixture
def terminal(world):
    made = world.terminal()
    made.start()
    return made
