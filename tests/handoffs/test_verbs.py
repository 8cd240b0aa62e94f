"""The verbs that `/handoffs` and the program share."""

import json
import shutil

import pytest

import harness
from clear_handoff import __version__
from inprocess import HOUR, clock, quick_world  # noqa: F401
from support import handoff_of

TEXT = "# Export\nMARKER\n"


def id_of(path):
    return path.stem.removeprefix("handoff-")


def test_the_real_program_explains_itself_and_examines_the_set_up(tmp_path, plugin, bare_python):
    with harness.World(tmp_path, bare_python, plugin) as world:
        world.env.update(PIP_NO_INDEX="1", UV_OFFLINE="1")
        assert world.program("--version").stdout == f"clear-handoff {__version__}\n"
        usage = world.program("--help").stdout
        assert all(verb in usage for verb in ("status", "list", "show", "load", "save", "cancel", "prune", "doctor"))
        done = world.program("doctor")
        assert done.returncode == 0
        assert "ok    round trip" in done.stdout
        assert "warn  libraries" in done.stdout
        assert not list(world.project.iterdir())


def test_doctor_fails_with_the_cause_and_the_remedy(world, terminal):
    terminal.hand_off(b"caf\xe9")
    done = world.program("doctor", "--json", env={**world.env, "CLEAR_HANDOFF_DISABLED": "1"})
    failed = {row["check"]: row["detail"] for row in json.loads(done.stdout)["checks"] if not row["ok"]}
    assert done.returncode == 1
    assert failed.keys() == {"hooks", "handoffs"}
    assert failed["handoffs"].endswith("is not UTF-8 text. Save it as UTF-8.")


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("", 0, "No handoff waits"),
        ("list", 0, "No handoff is kept"),
        ("cancel", 0, "nothing to cancel"),
        ("prune", 0, "Deleted 0"),
        ("show", 1, "No handoff is kept"),
        ("load 2001", 1, "No handoff matches 2001. `clear-handoff list`"),
        ("cancel 2001", 1, "No handoff matches"),
        ("save gone.md", 1, "gone.md cannot be read: No such file"),
        ("save .", 1, "is not a regular file"),
        ("save -", 1, "standard input is empty"),
        ("save", 2, "FILE"),
        ("prune --days soon", 2, "whole number"),
        ("frobnicate", 2, "invalid choice"),
    ],
)
def test_with_nothing_kept(world, words, status, said):
    done = world.program(*words.split())
    assert done.returncode == status
    assert said in (done.stderr if status else done.stdout)
    assert ("error" in json.loads(world.program(*words.split(), "--json").stdout)) == bool(status)


def test_status_says_who_gets_it(world, terminal):
    path = terminal.hand_off(TEXT)
    assert "it loads after `/clear`" in terminal.prompt("/handoffs").blocked
    assert f"process id {terminal.process.pid}" in world.program("status").stdout
    (row,) = json.loads(world.program("--json", "status").stdout)["waiting"]
    assert row.items() >= {"id": id_of(path), "state": "armed", "title": "Export", "path": str(path)}.items()
    terminal.clear()
    assert "loaded here" in terminal.prompt("/handoffs status").blocked
    with clock(25 * HOUR):
        assert f"`clear-handoff load {id_of(path)}` loads it anyway" in world.program().stdout


def test_list_has_the_newest_first_and_no_stray_files(world, terminal):
    for number in range(22):
        terminal.hand_off(f"# Number {number}")
    (next(world.state.glob("archive/*")) / ".DS_Store").touch()
    (world.project / ".tmp/handoff-notes.md").write_text("# Not ours")
    assert list(world.listed()) == [f"Number {number}" for number in reversed(range(22))]
    *rows, last = world.program("list").stdout.splitlines()
    assert [row.split()[1] for row in rows] == ["armed", *["replaced"] * 19]
    assert "--all" in last
    assert "More than one handoff matches 2" in world.program("show", "2").stderr


def test_show_finds_it_by_any_name_and_changes_nothing(world, terminal):
    path = terminal.hand_off(TEXT)
    for name in ("", id_of(path), id_of(path)[:8], path, path.name, path.stem):
        assert "MARKER" in world.program("show", name).stdout
    assert [world.program("show", name).returncode for name in ("2.md", "folder/")] == [1, 1]
    assert "MARKER" in terminal.clear().context


def test_load_takes_another_terminals(world, terminal):
    path = terminal.hand_off(TEXT)
    other = world.started()
    assert "goes with your next prompt" in other.prompt(f"/handoffs load {id_of(path)}").blocked
    assert not terminal.clear().context
    assert other.prompt("go on").context.count("MARKER") == 1
    assert world.listed() == {"Export": "used"}


def test_a_long_load_arrives_with_the_clear_ahead_of_the_terminals_own(terminal):
    old = terminal.hand_off(handoff_of(30_000))
    terminal.hand_off("# Newer")
    assert "type `/clear` to load it" in terminal.prompt(f"/handoffs load {id_of(old)}").blocked
    assert "LAST-LINE" in terminal.clear().context


def test_two_loads_share_the_room_of_one_prompt(terminal):
    paths = [terminal.hand_off(handoff_of(size)) for size in (30_000, 30_000)]
    for path in paths:
        terminal.prompt(f"/handoffs load {id_of(path)}")
    context = terminal.prompt("go on").context
    assert context.count("Read all of") == 2


def test_load_print_counts_as_use(world, terminal):
    terminal.hand_off(TEXT)
    assert "MARKER" in world.program("load", "--print").stdout
    assert not terminal.clear().raw
    assert "MARKER" in terminal.shell("load").stdout  # an agent has no other way to get it


def test_load_restores_a_file_that_was_cleaned_away(world, terminal):
    path = terminal.hand_off(TEXT)
    shutil.rmtree(path.parent)
    terminal.prompt(terminal.clear().notice.split("`")[1])
    assert "MARKER" in terminal.prompt("go on").context
    assert path.read_text() == TEXT


def test_a_file_that_outlived_the_state_folder_can_be_loaded(world, terminal):
    terminal.hand_off(TEXT)
    shutil.rmtree(world.state)
    assert world.listed() == {"Export": "unarmed"}
    assert "armed for the next new conversation" in world.program("load").stdout
    assert "MARKER" in terminal.clear().context


@pytest.mark.parametrize("reused_for", [b"# Other notes", b"\xff not text"])
def test_a_saved_file_is_never_touched_and_its_text_is_kept(world, terminal, reused_for):
    notes = world.project / "my notes.md"
    notes.write_text(TEXT)
    notes.chmod(0o644)
    assert "Handoff armed" in terminal.prompt("/handoffs save my notes.md").blocked
    assert str(notes) in terminal.clear().notice
    terminal.prompt("go on")
    notes.write_bytes(reused_for)
    assert world.program("load", notes.name).returncode == 0
    assert "MARKER" in terminal.clear().context
    terminal.prompt("go on")
    world.program("prune", "--days", "0")
    assert (notes.read_bytes(), notes.stat().st_mode & 0o777) == (reused_for, 0o644)


def test_save_from_standard_input_replaces_the_last_one_saved(world):
    for text in ("# First", "\ufeff# Second\r\n"):
        assert world.program("save", "-", stdin=text).returncode == 0
    assert "not UTF-8" in world.program("save", "-", stdin="# Third".encode("utf-16")).stderr
    assert world.listed() == {"Second": "armed", "First": "replaced"}
    assert world.terminal().start().context.endswith("# Second")


def test_a_terminal_cancels_its_own_and_the_shell_all(world, terminal):
    terminal.hand_off("# Mine")
    named = world.started().hand_off("# Named")
    world.started().hand_off("# Other")
    terminal.prompt("/handoffs cancel")
    assert "nothing to cancel" in terminal.prompt("/handoffs cancel").blocked
    world.program("cancel", id_of(named))
    assert world.listed() == {"Mine": "cancelled", "Named": "cancelled", "Other": "armed"}
    world.program("cancel")
    assert set(world.listed().values()) == {"cancelled"}


def test_prune_deletes_only_what_is_archived_and_old(world, terminal):
    with clock(-40 * 24 * HOUR):
        old = terminal.hand_off("# Old")
        world.started().hand_off("# Waiting")
    terminal.hand_off("# Recent")
    terminal.prompt("/handoffs cancel")
    assert json.loads(world.program("prune", "--json").stdout)["deleted"] == [id_of(old)]
    assert not old.exists()
    world.program("prune", "--days", "0")
    assert list(world.listed()) == ["Waiting"]


def test_prune_clears_old_bookkeeping_but_not_a_running_terminals(world, terminal):
    leftover = world.state / "staging/1-1"
    leftover.mkdir(parents=True)
    with clock(31 * 24 * HOUR):
        world.program("prune")
    assert not leftover.exists()
    assert list(world.state.glob(f"terminals/{terminal.process.pid}-*"))


@pytest.mark.parametrize("words", ["--help", "plan --help", "frobnicate"])
def test_help_has_no_colours_to_garble(world, words):
    done = world.program(*words.split(), env={**world.env, "FORCE_COLOR": "1"})
    assert "usage: clear-handoff" in done.stdout + done.stderr


@pytest.mark.parametrize("words", ["--version", "--v"])
def test_the_version_is_an_answer_like_any_other(terminal, words):
    assert terminal.prompt(f"/handoffs {words}").blocked == f"clear-handoff {__version__}"


def test_a_loaded_handoff_keeps_its_age_and_waits_another_day(world, terminal):
    terminal.hand_off(TEXT)
    for days in (3, 4):
        with clock(days * 24 * HOUR + 60):
            assert f"written {days} days ago" in terminal.prompt("/handoffs load").blocked
            assert f"Written {days} days ago" in terminal.clear().context
