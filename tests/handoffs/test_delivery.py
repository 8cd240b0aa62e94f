"""Who gets a handoff, when, and how much of it."""

import json

import pytest

from clear_handoff.core.state import key
from inprocess import HOUR, clock, quick_world  # noqa: F401
from support import git, handoff_of, repository

TEXT = "# Export\nMARKER\n"


@pytest.mark.parametrize("size", [100, 9_000, 9_500, 12_000, 30_000, 36_000, 45_000])
def test_it_arrives_whole_and_is_split_only_at_line_ends(terminal, size):
    text = handoff_of(size)
    path = terminal.hand_off(text)
    arrived = terminal.start("clear", parts=(3, 5, 1, 2, 4))
    lines = [line for line in arrived.context.split("\n") if line in set(text.splitlines())]
    assert sorted(lines) == sorted(text.splitlines())
    assert arrived.notice == f'Handoff loaded: "Invoice export", written just now\n{path}'
    assert not terminal.prompt("go on").raw


@pytest.mark.parametrize(
    "text", [handoff_of(90_000), "# Title\n" + "x" * 12_000 + "LAST-LINE", "😀" * 6_000 + "LAST-LINE"], ids=len
)
def test_what_is_too_long_is_never_called_loaded(terminal, text):
    path = terminal.hand_off(text)
    terminal.prompt("use Postgres")
    arrived = terminal.clear()
    assert f"Read all of {path} first" in arrived.context
    assert text[:7] in arrived.context
    assert "use Postgres" in arrived.context
    assert "LAST-LINE" not in arrived.context
    assert "too long to send whole" in arrived.notice
    assert "loaded" not in arrived.notice.splitlines()[0]


def test_a_huge_paste_after_it_is_kept_in_the_file_to_read(world, terminal):
    terminal.hand_off(TEXT)
    terminal.prompt(handoff_of(90_000))
    context = terminal.clear().context
    (whole,) = world.project.glob(".tmp/*-whole.md")
    assert f"Read all of {whole} first" in context
    assert all(word in whole.read_text() for word in ("MARKER", "LAST-LINE"))


@pytest.mark.parametrize(
    "saved", [b"\xef\xbb\xbf# Caf\xc3\xa9\nA\nB\n", b"# Caf\xc3\xa9\r\nA\r\nB\r\n", b"# Caf\xc3\xa9\rA\rB"]
)
def test_a_bom_or_other_line_ends_change_nothing(terminal, saved):
    terminal.hand_off(saved)
    arrived = terminal.clear()
    assert arrived.context.endswith("\n\n# Café\nA\nB")
    assert '"Café"' in arrived.notice


def test_frontmatter_and_fences_arrive_too(terminal):
    text = "---\nauthor: me\n---\n```sh\n# a comment\n```\nShip the export"
    terminal.hand_off(text)
    arrived = terminal.clear()
    assert text in arrived.context
    assert '"Ship the export"' in arrived.notice


def test_edits_and_later_words_come_with_it(terminal):
    path = terminal.hand_off(TEXT)
    path.write_text("# Edited")
    for words in ("actually, use Postgres", "<task-notification>done", "/handoffs status", "and $HOME `too`"):
        terminal.prompt(words)
    context = terminal.clear().context
    assert "# Edited" in context
    assert context.endswith("takes precedence:\nactually, use Postgres\n\nand $HOME `too`")


@pytest.mark.parametrize("source", ["resume", "compact", "fork", "a-future-source"])
def test_other_starts_leave_it_waiting(terminal, source):
    terminal.hand_off(TEXT)
    assert not terminal.start(source).context
    assert not terminal.prompt("hello").context
    assert "MARKER" in terminal.clear().context


def test_it_is_used_only_when_a_prompt_has_gone_with_it(world, terminal):
    path = terminal.hand_off(TEXT)
    assert "MARKER" in terminal.clear().context
    terminal.prompt("<task-notification>done")
    terminal.prompt("/handoffs status")
    assert "MARKER" in terminal.clear().context
    terminal.exit()
    again = world.terminal()
    assert "MARKER" in again.start().context
    assert not again.prompt("go on").raw
    assert not again.clear().raw
    assert world.listed() == {"Export": "used"}
    assert path.read_text() == TEXT


def test_a_prompt_in_a_resumed_conversation_that_holds_it_counts(world, terminal):
    terminal.hand_off(TEXT)
    terminal.clear()
    holder = terminal.conversation
    terminal.clear()
    terminal.start("resume", holder)
    assert not terminal.prompt("go on").context
    assert world.listed() == {"Export": "used"}


def test_the_first_prompt_stands_in_for_a_start_that_never_fired(terminal):
    terminal.hand_off(TEXT)
    terminal.conversation = "cleared-in-silence"
    assert terminal.prompt("go on").context.count("MARKER") == 1
    assert not terminal.prompt("more").raw
    assert not terminal.clear().raw


@pytest.mark.parametrize("names", [("my.app", "my-app"), ("a/b-c", "a/b/c"), ("项目", "测试"), ("app", "app/inner")])
def test_nothing_crosses_between_projects(world, names):
    one, other = (world.root / name for name in names)
    for each in (one, other):
        each.mkdir(parents=True)
    writer = world.started(one)
    writer.hand_off(TEXT)
    writer.exit()
    assert not world.terminal(other).start().raw
    assert "MARKER" in world.terminal(one).start().context


def test_a_project_is_matched_by_its_real_path(world):
    for name in ("link", "other link"):
        (world.root / name).symlink_to(world.project)
    writer = world.started(world.root / "link")
    writer.hand_off(TEXT)
    writer.exit()
    assert "MARKER" in world.terminal(world.root / "other link").start().context


def test_two_terminals_each_get_their_own_and_a_third_only_hears_of_them(world, terminal):
    other = world.started()
    terminal.hand_off("# Mine")
    other.hand_off("# Yours")
    third = world.terminal().start()
    assert not third.context
    assert third.notice.count("waits for another terminal") == 2
    assert terminal.clear().context.endswith("# Mine")
    assert other.clear().context.endswith("# Yours")


@pytest.mark.parametrize(("made", "taker", "arrives"), [(False, True, False), (True, True, True), (True, False, True)])
def test_a_headless_run_takes_only_what_was_made_headless(world, made, taker, arrives):
    writer = world.started(headless=made)
    writer.hand_off(TEXT)
    writer.exit()
    assert bool(world.terminal(headless=taker).start().raw) == arrives


@pytest.mark.parametrize("cleared", [False, True])
def test_one_in_another_folder_of_the_worktree_is_only_mentioned(world, cleared):
    repository(world.project)
    (world.project / "api").mkdir()
    writer = world.started(world.project / "api")
    writer.hand_off(TEXT)
    if cleared:
        writer.clear()
    writer.exit()
    above = world.terminal().start()
    assert (above.context, above.notice) == ("", f'The handoff "Export" waits in {world.project / "api"}.')
    git(world.project, "worktree", "add", str(world.root / "second"))
    assert not world.terminal(world.root / "second").start().raw


def test_it_expires_after_a_day_and_can_be_loaded_anyway(world, terminal):
    terminal.hand_off(TEXT)
    with clock(23.9 * HOUR):
        assert "written 23 hours ago" in terminal.clear().notice
    with clock(24 * HOUR):
        assert not world.terminal().start().raw  # the notice is for the terminal that expects the handoff
        late = terminal.clear()
        assert not late.context
        (line,) = late.notice.splitlines()
        assert "has expired" in line
        assert not terminal.clear().raw
        terminal.prompt(line.split("`")[1])
        assert "MARKER" in terminal.prompt("go on").context


@pytest.mark.parametrize("parts", [(1, 2), (2, 1)])
def test_the_newest_orphan_goes_first_whichever_hook_runs_first(world, terminal, parts):
    world.program("save", "-", stdin="# Older")
    terminal.hand_off("# Newer")
    terminal.exit()
    assert world.terminal().start(parts=parts).context.endswith("# Newer")


def test_the_first_stored_format_still_opens(world, terminal):
    """Users upgrade with handoffs waiting. Never edit this sentinel to suit a new format."""
    assert key("/home/me/project") == "6ebe0bc130b30600"
    path = world.project / ".tmp/handoff-20270102-030405.md"
    path.parent.mkdir()
    path.write_text(TEXT)
    record = {
        **{"format": 1, "project": str(world.project), "worktree": "", "path": str(path), "title": "Export"},
        **{"made_in": "c1", "attended": True, "armed": path.stat().st_mtime, "branch": "main", "commit": "a" * 40},
        **{"facts": ["Changed files: none"], "hop": {}, "request": {}},
    }
    folder = world.state / f"live/{key(str(world.project))}_20270102-030405"
    folder.mkdir(parents=True)
    for name, content in {
        "is.armed.1-0.c1": "",
        "sentinel.json": json.dumps(record),
        "copy.md": TEXT,
        "later.md": "use Postgres\n\n",
        "marker": f"{world.project}\n{path}\n\n",
    }.items():
        (folder / name).write_text(content)
    context = terminal.clear().context
    assert all(each in context for each in ("MARKER", "main at aaaaaaaaaaaa", "Changed files: none", "use Postgres"))
    terminal.prompt("go on")
    path.unlink()
    assert (world.state / "archive" / key(str(world.project)) / "20270102-030405/is.used..").exists()
    assert "MARKER" in world.program("show").stdout
