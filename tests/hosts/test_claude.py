"""Hosts add, drop and retype fields, and text from outside stays text."""

import json
import subprocess
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clear_handoff.hosts.protocols import Kind
from harness import ROOT, Output
from inprocess import HOUR, World, clock, quick_world  # noqa: F401
from support import git, plan_at, repository

CALL = {"tool_name": "Write", "tool_input": {"file_path": "app.py", "command": "ls"}}
USUAL = {
    **{"source": "clear", "prompt": "go on", "permission_mode": "default", "model": "m", "cwd": ".", "agent_id": ""},
    **{"last_assistant_message": "ok", "transcript_path": "none", "context_window": {"context_window_size": 9}},
    **{"background_tasks": [{"id": "b", "status": "running"}], "session_crons": [], "attachments": [{}]},
    **{**CALL, "bridge": True, "tokens": 5, "calls": [{"tool": "Write"}], "command": "handoffs", "arguments": ""},
}
junk = st.sampled_from(
    [None, True, -1, 1.5, 10**30, "", "\ud800é", [], {}, [None, 1, "x", {"id": [], "status": {}}], {"file_path": 1}]
)


@pytest.mark.parametrize("kind", [kind.value for kind in Kind])
def test_missing_unknown_and_retyped_fields_are_no_fault(kind, tmp_path):
    @settings(derandomize=True, deadline=None, database=None, max_examples=15)
    @given(st.fixed_dictionaries({}, optional={name: st.just(USUAL.get(name)) | junk for name in [*USUAL, "new"]}))
    def check(payload):
        with World(tempfile.mkdtemp(dir=tmp_path)) as world:
            (world.project / "task_plan.md").write_text(plan_at(1))
            terminal = world.started()
            terminal.hand_off("# Kept")
            terminal.request()
            done = terminal.respond(kind, {**payload, "session_id": terminal.conversation})
            assert isinstance(json.loads(done.stdout or "{}"), dict)
            log = world.state / "errors.log"
            assert not log.exists(), log.read_text()
            assert "Kept" in world.listed()

    check()


@pytest.mark.parametrize(
    "payload",
    [b"", b"[]", b'{"a": tru', b'{"a": "\\x"}', b"\xff", b'{"session_id": "a"}x', b'{"a":' * 10**5, b"{}"],
    ids=len,
)
def test_a_payload_that_makes_no_sense_is_one_line_and_a_trace(world, payload):
    command = ["sh", ROOT / "hooks/launch.sh", "start", "claude"]
    output = Output(subprocess.run(command, input=payload, env=world.env, cwd=world.project, capture_output=True))
    (line,) = output.notice.splitlines()
    assert "ValueError" in line
    assert "Traceback" in (world.state / "errors.log").read_text()


def test_a_conversations_id_cannot_name_a_path(world, terminal):
    terminal.hand_off("# Title")
    assert "# Title" in terminal.start("clear", "../../../escaped.").context
    assert not list(world.root.rglob("escaped*"))


def test_control_sequences_never_reach_the_terminal(world):
    project = world.root / "red\x1b[31m\x07"
    (project / "inner\x1b[2J").mkdir(parents=True)
    repository(project)
    git(project, "checkout", "-b", "a\x9b2J\u202e")
    text = "# Title \x1b]0;x\x07\x9b\nbody \x1b[2J\x08"
    world.started(project / "inner\x1b[2J").hand_off(text)
    terminal = world.started(project)
    terminal.request().write_text(text)
    shown = [terminal.stop().notice, world.terminal(project).start().notice]
    git(project, "checkout", "main")
    shown.append(terminal.clear().notice)
    for words in ("status", "list", "show", "cancel", "load", "load --print", "save \x1b[2J", "\x1b[2J", "load"):
        done = world.program(*words.split(), cwd=project)
        shown += [done.stdout + done.stderr, terminal.prompt(f"/handoffs {words}").blocked]
    with clock(25 * HOUR):
        shown.append(terminal.clear().notice)
    assert all(shown)
    assert all(line.isprintable() for each in shown for line in each.split("\n"))
