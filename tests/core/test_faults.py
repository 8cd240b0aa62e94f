"""Whatever breaks: one clear line, nothing lost, and the host goes on."""

import builtins
import errno
import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from harness import ROOT
from inprocess import HOUR, clock, quick_world  # noqa: F401

TEXT = "# Export\nMARKER\n"
FULL = errno.ENOSPC, ("open", "mkdir")  # a rename needs no space
READ_ONLY = errno.EROFS, ("open", "mkdir", "rename", "replace", "remove", "chmod", "utime")


@contextmanager
def failing(folder, code, operations):
    """Writes under `folder` fail. Permissions would not do, as they do not bind root."""

    def guard(real):
        def guarded(path, *rest, **options):
            if str(path).startswith(str(folder)):
                raise OSError(code, os.strerror(code), path)
            return real(path, *rest, **options)

        return guarded

    with pytest.MonkeyPatch.context() as patch:
        for name in operations:
            patch.setattr(os, name, guard(getattr(os, name)))
        yield


@pytest.mark.parametrize("fault", [FULL, READ_ONLY], ids=["full", "read-only"])
class TestAFolderThatTakesNoWrites:
    @pytest.mark.parametrize("place", ["project", "state"])
    def test_asking_says_why_and_the_first_stays_armed(self, world, terminal, fault, place):
        (world.root / "notes.md").write_text(TEXT)
        terminal.prompt("/handoffs save ../notes.md")
        with failing(getattr(world, place), *fault):
            asked = terminal.prompt("/clear-handoff")
        (line,) = asked.notice.splitlines()
        assert line.startswith(f"{os.strerror(fault[0])}: {getattr(world, place)}")
        assert not asked.context
        assert "MARKER" in terminal.clear().context

    def test_what_could_not_be_armed_still_arrives(self, world, terminal, fault):
        terminal.request().write_text(TEXT)
        with failing(world.state, *fault):
            (line,) = terminal.stop().notice.splitlines()
        assert os.strerror(fault[0]) in line
        assert "MARKER" in terminal.clear().context

    def test_a_clear_says_it_once_and_loses_nothing(self, world, terminal, fault):
        terminal.hand_off(TEXT)
        with failing(world.state, *fault):
            assert terminal.clear().notice.count(os.strerror(fault[0])) == 1
        assert "MARKER" in terminal.prompt("go on").context
        assert world.listed() == {"Export": "used"}

    def test_delivery_writes_nothing_in_the_project(self, world, terminal, fault):
        terminal.hand_off(TEXT)
        with failing(world.project, *fault):
            assert terminal.clear().notice.startswith("Handoff loaded")


def test_a_disk_that_stays_full_does_not_repeat_the_handoff_or_hide_it(world, terminal):
    terminal.hand_off(TEXT)
    with failing(world.state, *FULL):
        assert "MARKER" in terminal.clear().context
        terminal.prompt("go on")
        assert not terminal.prompt("more").context
        assert world.listed() == {"Export": "used"}


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("# Café".encode("cp1252"), "is not UTF-8"),
        ("# Export".encode("utf-16-le"), "is not UTF-8"),
        (b"x" * (2**20 + 1), "is over the limit of 1 MB"),
    ],
    ids=["cp1252", "utf-16", "huge"],
)
def test_a_handoff_that_cannot_be_read_is_named_and_stays_armed(terminal, saved, cause):
    path = terminal.request()
    path.write_bytes(saved)
    assert "Do not clear" in terminal.stop().notice
    arrived = terminal.clear()
    (line,) = arrived.notice.splitlines()
    assert f"{path} {cause}" in line
    assert not arrived.context + terminal.prompt("hello").context
    path.write_text(TEXT)
    assert "MARKER" in terminal.clear().context


def test_a_handoff_with_no_permission_is_named_and_stays_armed(terminal, monkeypatch):
    path, real = terminal.hand_off(TEXT), open

    def refuse(name, *rest, **options):
        if name == str(path):
            raise PermissionError(errno.EACCES, "Permission denied", name)
        return real(name, *rest, **options)

    with monkeypatch.context() as patch:
        patch.setattr(builtins, "open", refuse)
        assert f"{path} cannot be read: Permission denied" in terminal.clear().notice
    assert "MARKER" in terminal.clear().context


@pytest.mark.parametrize(
    "content", [None, b"", b"\0\xff", b'{"format": 1, "pa', b"[]", b'{"format": 1, "path": 7}', b'{"format": 1}']
)
def test_a_damaged_sentinel_is_reported_once_and_its_handoff_can_be_loaded(world, terminal, content):
    terminal.hand_off(TEXT)
    record = world.only_sentinel() / "sentinel.json"
    record.unlink()
    if content is not None:
        record.write_bytes(content)
    (line,) = terminal.clear().notice.splitlines()
    assert "is damaged" in line
    assert not terminal.clear().raw
    terminal.prompt("/handoffs load")
    assert "MARKER" in terminal.prompt("go on").context


def test_a_damaged_sentinel_does_not_stop_another(world, terminal):
    world.started().hand_off("# Other")
    next(world.only_sentinel().glob("is.*")).unlink()
    terminal.hand_off(TEXT)
    assert "MARKER" in terminal.clear().context
    assert world.listed() == {"Export": "armed", "Other": "unarmed"}


def test_a_damaged_note_of_the_terminal_does_not_stop_a_handoff(world, terminal):
    terminal.hand_off(TEXT)
    next(world.state.glob("terminals/*")).write_text("{")
    arrived = terminal.clear()
    assert "MARKER" in arrived.context
    assert arrived.notice.count("was damaged") == 1
    assert not terminal.prompt("go on").raw


def test_a_sentinel_from_a_newer_release_is_left_as_it_is(world, terminal):
    path = terminal.hand_off(TEXT)
    folder = world.only_sentinel()
    (folder / "sentinel.json").write_text(json.dumps({"format": 99, "path": ["another", "shape"]}))
    before = {each.name: each.read_bytes() for each in folder.iterdir()}
    (line,) = terminal.clear().notice.splitlines()
    assert "Upgrade" in line
    terminal.prompt("hello")
    with clock(HOUR):
        world.program("prune", "--days", "0")
    assert {each.name: each.read_bytes() for each in folder.iterdir()} == before
    assert path.exists()


def test_a_reused_process_id_is_not_the_owner(world, terminal):
    terminal.hand_off(TEXT)
    token = next(world.only_sentinel().glob("is.*"))
    token.rename(token.with_name(f"is.armed.{os.getpid()}-1.gone"))
    assert "MARKER" in world.terminal().start().context


def test_a_clock_that_jumps_back_delivers_the_latest_handoff(world, terminal):
    terminal.hand_off("# Before")
    with clock(-1000 * HOUR):
        terminal.hand_off(TEXT)
    with clock(-2000 * HOUR):
        assert terminal.clear().notice.startswith('Handoff loaded: "Export", written just now')
    assert world.listed()["Before"] == "replaced"


def test_the_log_does_not_grow_without_end(world, terminal):
    log = world.state / "errors.log"
    log.write_text("old\n" * 100_000)
    (world.project / ".tmp").touch()
    assert f"Trace: {log}" in terminal.prompt("/clear-handoff").notice
    assert log.stat().st_size < 200_000
    assert "Traceback" in log.read_text()


def test_races_have_one_winner_and_ledgers_whole_lines():
    done = subprocess.run([sys.executable, ROOT / "bench/races.py", "--count", "40"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "0 delivered twice, 0 lost" in done.stdout
    assert "0 torn, 0 lost" in done.stdout
