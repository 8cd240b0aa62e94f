"""Finding or installing the three libraries. Installers see a local wheelhouse and never the network."""

import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor

import pytest

from clear_handoff.plugin import libraries
from harness import ROOT
from support import WHEELS

UV = shutil.which("uv", path=os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]))
NEED = """
import sys
sys.path.insert(0, sys.argv[1])
from clear_handoff import Problem
from clear_handoff.plugin import libraries
try:
    for name in ("filelock", "frontmatter", "platformdirs"):
        print(libraries.need(name, retry="retry" in sys.argv).__file__)
except Problem as problem:
    sys.exit(str(problem))
"""
with_wheels = pytest.mark.skipif(not any(WHEELS.glob("*.whl")), reason="tests/run fetches the wheels")


@pytest.fixture
def need(world):
    """Ask for the libraries as a hook does, with only `world.root` on the PATH."""
    env = {"HOME": str(world.home), "PATH": str(world.root), "PIP_CONFIG_FILE": os.devnull, "UV_NO_CONFIG": "1"}
    env.update(PIP_NO_INDEX="1", PIP_FIND_LINKS=WHEELS.as_uri(), UV_OFFLINE="1", UV_FIND_LINKS=WHEELS.as_uri())
    env.update(PIP_USER="1", PIP_REQUIRE_VIRTUALENV="1")  # settings that users have, and that break --target

    def run(python, *words):
        command = [python, "-ES", "-c", NEED, ROOT / "hooks", *words]
        return subprocess.run(command, env=env, cwd=world.home, capture_output=True, text=True)

    return run


def installed(world, done):
    assert done.returncode == 0, done.stderr
    return [line.startswith(str(world.state / "libraries")) for line in done.stdout.splitlines()] == [True] * 3


def test_an_interpreter_that_has_them_downloads_nothing(world, need):
    assert len(need(sys.executable).stdout.splitlines()) == 3
    assert not world.state.exists()


def test_a_failed_install_is_one_line_and_is_not_tried_at_every_hook(world, need, bare_python):
    (world.root / "uv").write_text(f'#!/bin/sh\necho >>"{world.root}/tries"; exit 2\n')
    (world.root / "uv").chmod(0o755)
    for words, tries in [([], 1), ([], 1), (["retry"], 2)]:
        (line,) = need(bare_python, *words).stderr.splitlines()
        assert "This needs filelock" in line
        assert "pip install" in line
        assert len((world.root / "tries").read_text()) == tries
    os.utime(next(world.state.glob("libraries/*.failed")), (1, 1))
    need(bare_python)
    assert len((world.root / "tries").read_text()) == 3
    assert not list(world.state.glob("staging/*"))


def test_a_held_lock_times_out_and_a_dead_holders_does_not_count(tmp_path):
    path = str(tmp_path / "lock")
    hold = "import filelock, sys; (lock := filelock.FileLock(sys.argv[1])).acquire(); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", hold, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(TimeoutError):
            libraries.lock(path, 0).acquire()
        holder.kill()
    with libraries.lock(path, 0) as lock:
        assert lock.is_locked


@with_wheels
def test_pip_installs_them(world, need):
    import pip

    venv.create(world.root / "venv", symlinks=True)
    (next(world.root.glob("venv/lib/*/site-packages")) / "pip").symlink_to(os.path.dirname(pip.__file__))
    assert installed(world, need(world.root / "venv/bin/python"))


@with_wheels
@pytest.mark.skipif(not UV, reason="no uv here")
def test_uv_installs_them_for_hooks_side_by_side_and_mends_a_damaged_install(world, need, bare_python):
    (world.root / "uv").symlink_to(UV)
    with ThreadPoolExecutor() as pool:
        assert all(installed(world, done) for done in pool.map(need, [bare_python] * 3))
    shutil.rmtree(next(world.state.glob("libraries/*/yaml")))
    assert installed(world, need(bare_python))
    (world.root / "uv").unlink()
    assert installed(world, need(bare_python))
