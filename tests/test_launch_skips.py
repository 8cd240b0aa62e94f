"""launch.sh never skips a hook for which Python has an answer, on any host and after any history."""

import json
import os
import shutil
import subprocess
import tempfile
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from clear_handoff import hook
from clear_handoff.core import terminals
from clear_handoff.hosts.protocols import HookCall, Kind
from clear_handoff.system import owners
from harness import ROOT
from inprocess import World
from support import handoff_of, plan_at

COMMANDS = [
    *("clear-handoff", "clear-handoff --go", "clearthen next", "clearthen 150k next", "handoffs arm --new 150k"),
    *("handoffs cancel", "handoffs load", "task-plan Export", "task-plan --gated", "task-plan off"),
    "task-plan use root",
]
PATHS = ["app.py", "findings.md", "task_plan.md", "progress.md", "docs/clearthen-handoff.md", "the handoff"]
SOURCES = ["startup", "clear", "resume", "compact", "fork", "in silence"]
FILES = {
    "a plan": ("task_plan.md", plan_at(1)),
    "a later plan": ("task_plan.md", plan_at(3)),
    "a named plan": (".planning/alpha/task_plan.md", plan_at(0)),
    "a plan further up": ("../task_plan.md", plan_at(0)),
    "progress": ("progress.md", "- More.\n"),
}
moves = st.one_of(
    st.tuples(st.just("start"), st.sampled_from(SOURCES)),
    st.tuples(st.just("command"), st.sampled_from(COMMANDS)),
    st.tuples(st.just("write"), st.sampled_from(PATHS)),
    st.tuples(st.just("save"), st.sampled_from(list(FILES))),
    st.tuples(st.sampled_from(["prompt", "stop", "errand", "delete_plan", "break_a_sentinel"])),
)
A_DAY = [
    *[("save", "a plan"), ("prompt",), *[("write", "app.py")] * 4, ("write", "progress.md"), *[("write", "a.py")] * 3],
    *[("command", "task-plan --gated"), ("prompt",), ("delete_plan",), ("stop",), ("start", "clear")],
    *[("command", "clear-handoff"), ("write", "the handoff"), ("stop",), ("start", "clear"), ("prompt",)],
    *[("command", "handoffs arm --new 150k"), ("write", "docs/clearthen-handoff.md"), ("stop",)],
    *[("start", "in silence"), ("prompt",), ("errand",), ("write", "app.py"), ("stop",), ("write", "app.py")],
    *[("break_a_sentinel",), ("start", "clear"), ("save", "a plan further up"), ("start", "in silence"), ("prompt",)],
]


class Player:
    """Plays one host. Python runs in this process, and only if launch.sh would have started it."""

    def __init__(self, world, setting):
        self.world, self.setting, self.host = world, setting, setting.partition(" ")[0]
        self.project = world.project / "app"
        (world.project / ".git").mkdir()
        (world.project / ".git/HEAD").write_text("ref: refs/heads/main\n")
        self.project.mkdir()
        self.terminal = world.terminal(self.project, headless="headless" in setting, mods="mod" in setting)
        self.conversations, self.skipped = 0, 0
        stand_in = world.root / "python"
        stand_in.write_text("#!/bin/sh\necho started\n")
        stand_in.chmod(0o755)
        self.env = {**world.env, "CLEAR_HANDOFF_PYTHON": str(stand_in), "CLEAR_HANDOFF_PARENT": str(os.getpid())}
        if self.host == "claude":
            self.env.update(self.terminal.env)
        elif self.host == "gemini":  # or it counts as headless
            with mock.patch.dict(os.environ, self.env):
                terminals.save(owners.of(os.getpid()), terminals.Terminal("gemini"))

    def call(self, kind, part=1, **fields):
        conversation = f"conversation-number-{self.conversations}"
        transcript = str(self.world.home / f"{conversation}.jsonl")
        payload = {"session_id": conversation, "cwd": str(self.project), "attended": True, **fields}
        payload.update(transcript=transcript, transcript_path=transcript)
        command = ["sh", ROOT / "hooks/launch.sh", kind.value, self.host, str(part)]
        options = {"input": json.dumps(payload), "cwd": self.project, "env": self.env}
        is_started = subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout
        if is_started:
            self.answer(HookCall(kind, payload, part))
            return
        self.skipped += 1
        before = shutil.copytree(self.world.home, self.world.root / "before")
        assert not self.answer(HookCall(kind, payload, part)), (kind, payload)
        shutil.rmtree(self.world.home)
        os.rename(before, self.world.home)

    def answer(self, call):
        with mock.patch.dict(os.environ, self.env, clear=True):
            output = hook.respond(self.host, call)
        return output.text if output.status else any(json.loads(output.text or "{}").values())

    @property
    def has_bridge(self):
        return self.host == "pi" or "mod" in self.setting

    def start(self, source):
        self.conversations += source not in ("compact", "resume")
        if source == "in silence" or (self.host in ("codex", "gemini") and source != "compact"):
            return
        for part in (1, 2) if self.host == "claude" else (1,):
            self.call(Kind.START, part, source=source, reason=source.replace("clear", "new"))
        if source == "clear":
            self.call(Kind.WAKE, source=source, bridge=self.has_bridge)

    def prompt(self, text="go on"):
        self.call(Kind.PROMPT, prompt=text)
        if self.host == "gemini":
            self.call(Kind.SENDING)
        elif self.has_bridge:
            self.call(Kind.REFRESH, bridge=True)

    def command(self, line):
        self.prompt(f"$clear-handoff:{line}" if self.host == "codex" else f"/{line}")

    def write(self, name):
        drafts = [json.loads(each.read_text())["path"] for each in self.world.state.glob("live/*/sentinel.json")]
        path = self.project / next(filter(None, drafts), "a.md") if name == "the handoff" else self.project / name
        tool = {"claude": "Write", "codex": "apply_patch", "gemini": "replace", "pi": "write"}[self.host]
        given = {"file_path": str(path), "command": f"*** Add File: {path}"}
        fields = {"tool_name": tool, "tool_input": given, "calls": [{"name": tool, "arguments": {"path": str(path)}}]}
        self.call(Kind.PERMIT, **fields)
        path.parent.mkdir(exist_ok=True)
        path.write_text(plan_at(2) if name == "task_plan.md" else handoff_of(12_000))
        self.call(Kind.TOOLS, **fields)

    def stop(self):
        self.call(Kind.STOP)
        if self.has_bridge:
            self.call(Kind.IDLE, bridge=True)

    def save(self, what):
        name, text = FILES[what]
        (self.project / name).parent.mkdir(parents=True, exist_ok=True)
        (self.project / name).write_text(text)

    def errand(self):
        (self.project / ".tmp").mkdir(exist_ok=True)
        line = json.dumps({"format": 1, "words": ["then", "next"], "cwd": str(self.project)})
        (self.project / f".tmp/.clearthen-conversation-number-{self.conversations}").write_text(f"{line}\n")

    def delete_plan(self):
        (self.project / "task_plan.md").unlink(missing_ok=True)

    def break_a_sentinel(self):
        for folder in list(self.world.state.glob("live/*"))[:1]:
            for name in ("marker", "sentinel.json"):
                (folder / name).unlink(missing_ok=True)


@pytest.mark.parametrize("setting", ["claude", "claude with the mod", "claude headless", "codex", "gemini", "pi"])
def test_a_skipped_hook_had_nothing_to_say(tmp_path, setting):
    skipped = []

    @settings(derandomize=True, deadline=None, database=None, max_examples=20)
    @given(st.lists(moves, min_size=8, max_size=16))
    @example(A_DAY)
    @example([("command", "clear-handoff"), ("break_a_sentinel",), ("start", "clear"), ("command", "clearthen next")])
    def check(history):
        with World(tempfile.mkdtemp(dir=tmp_path)) as world:
            player = Player(world, setting)
            player.start("startup")
            for name, *arguments in history:
                getattr(player, name)(*arguments)
            skipped.append(player.skipped)

    check()
    assert sum(skipped) > 20
