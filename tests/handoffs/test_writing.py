"""From `/clear-handoff` to an armed sentinel."""

import json
import re
import stat
import time
from unittest import mock

import pytest

from inprocess import quick_world  # noqa: F401


def test_the_path_is_stamped_in_utc_and_never_an_existing_file(world, terminal):
    (world.project / ".tmp").mkdir()
    taken = world.project / ".tmp/handoff-19700102-030405.md"
    taken.write_text("mine")
    with mock.patch("time.gmtime", return_value=time.gmtime(86400 + 3 * 3600 + 4 * 60 + 5)):
        names = [terminal.hand_off("# One").name, terminal.hand_off("# Two").name]
    assert names == ["handoff-19700102-030405-2.md", "handoff-19700102-030405-3.md"]
    assert taken.read_text() == "mine"


def test_the_end_of_the_turn_says_where_it_is_and_what_comes_next(world, terminal):
    path = terminal.request()
    assert re.fullmatch(r"handoff-\d{8}-\d{6}\.md", path.name)
    path.write_text("# Title")
    notice = terminal.stop().notice
    assert "`/clear`" in notice
    assert notice.endswith(f"\nResume from {path}")
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, world.state)] == [0o600, 0o700]
    assert not terminal.stop().raw


def test_that_one_file_is_all_that_is_allowed(world, terminal):
    path = terminal.request()
    assert terminal.permit(file_path=str(path)).allowed
    assert terminal.permit(file_path=f".tmp/../.tmp/{path.name}").allowed
    assert not terminal.permit(file_path=str(path.with_name("handoff-1.md"))).allowed
    assert not terminal.permit("Bash", command=f"touch {path}").allowed
    assert not world.started().permit(file_path=str(path)).allowed
    assert not terminal.run("permit", tool_name="Write", tool_input={"file_path": str(path)}, agent_id="a").stdout
    path.symlink_to(world.project / "app.py")
    assert not terminal.permit(file_path=str(path)).allowed
    path.unlink()
    path.write_text("# Title")
    terminal.stop()
    assert not terminal.permit(file_path=str(path)).allowed


def test_the_agent_can_ask_for_it(terminal):
    assert "Handoff path: " in terminal.permit("Skill", skill="clear-handoff:clear-handoff").context


def test_in_plan_mode_the_reply_is_saved(terminal):
    assert "reply is saved as the handoff" in terminal.prompt("/clear-handoff", permission_mode="plan").context
    assert "Handoff saved" in terminal.stop("# Planned\nMARKER").notice
    assert "MARKER" in terminal.clear().context


@pytest.mark.parametrize("written", [None, "", " \n\n", "\ufeff\r\n"])
def test_a_missing_or_empty_file_is_asked_for_once_more(terminal, written):
    path = terminal.request()
    if written is not None:
        path.write_bytes(written.encode())
    assert f"{path} is missing or empty" in terminal.stop().blocked
    second = terminal.stop()
    assert "Do not clear yet" in second.notice
    assert not second.blocked
    assert not terminal.clear().raw


@pytest.mark.parametrize("written", [None, "\n"])
def test_an_interrupted_second_handoff_leaves_the_first_armed(terminal, written):
    terminal.hand_off("# First")
    path = terminal.request()
    if written:
        path.write_text(written)
    assert "# First" in terminal.clear().context


def test_a_handoff_whose_turn_never_ended_arrives_and_replaces_the_one_before(world, terminal):
    terminal.hand_off("# First")
    terminal.request().write_text("# Second")
    assert "# Second" in terminal.clear().context
    assert world.listed() == {"First": "replaced", "Second": "armed"}


def test_a_turn_with_other_business_is_not_blocked(terminal):
    terminal.request()
    terminal.prompt("never mind, fix the tests")
    assert not terminal.stop().blocked


def test_open_tasks_and_background_work_are_recorded(world, terminal):
    tasks = world.home / ".claude/tasks" / terminal.conversation
    tasks.mkdir(parents=True)
    for number, status in enumerate(["completed", "pending"]):
        (tasks / f"{number}.json").write_text(json.dumps({"subject": f"task {number}", "status": status}))
    terminal.record("user", "Output is being written to: /out/b7.output")
    terminal.request().write_text("# Title")
    terminal.stop(background_tasks=[{"id": "b7", "type": "shell", "status": "running", "description": "build"}])
    context = terminal.clear().context
    assert "Open task (pending): task 1" in context
    assert "task 0" not in context
    assert "shell b7: build; output: /out/b7.output" in context
