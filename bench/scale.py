"""Time and memory of every hook, slash command and verb, on each host, on small inputs and on large ones."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from unittest import mock

import stores
from clear_handoff.core import terminals
from clear_handoff.hosts.table import HOSTS
from clear_handoff.system import owners
from harness import World
from support import git, handoff_of, plan_at, repository

SIZES = {
    "small": {"phases": 8, "transcript": 100_000, "conversations": 5, "handoffs": 5, "files": 10},
    "large": {"phases": 4500, "transcript": 200_000_000, "conversations": 2000, "handoffs": 10_000, "files": 100_000},
}
ROUNDS = 3
VERBS = ["status", "list", "show", "load", "cancel", "save notes.md", "recover", "cancel", "prune"]
PLAN_VERBS = ["status", "list", "show", "catchup", "use root"]
# A child's peak memory starts at its parent's, so a small process does the measuring.
METER = """
import os, sys, time
began = time.perf_counter()
usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)[2]
print(time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), file=sys.stderr)
"""


class Timer:
    def __init__(self, world):
        self.world, self.figures = world, defaultdict(list)

    def run(self, name, column, command, env=(), payload=""):
        options = {"cwd": self.world.project, "env": {**self.world.env, **dict(env)}, "input": payload}
        done = subprocess.run([sys.executable, "-ISc", METER, *command], capture_output=True, text=True, **options)
        *said, figures = done.stderr.splitlines()
        assert not said and "errors.log" not in done.stdout, (name, column, done)
        self.figures[name, column].append(tuple(map(float, figures.split())))
        return done.stdout


class Conversation:
    """Calls one host's hooks with that host's payloads."""

    def __init__(self, timer, host, owner):
        self.timer, self.host, self.owner = timer, host, owner
        self.id, self.path = stores.write(host, timer.world.project, 0)

    def hook(self, name, kind, **fields):
        world = self.timer.world
        payload = {"session_id": self.id, "cwd": str(world.project), "attended": True, **fields}
        payload["transcript" if self.host == "pi" else "transcript_path"] = self.path
        env = {"CLAUDE_PID": self.owner, "CLAUDE_CODE_SESSION_ID": self.id, "CLAUDE_PROJECT_DIR": str(world.project)}
        # The launcher's parent is the host, which here must outlive the process that measures.
        script = f'PPID={self.owner}; . "$0"'
        command = ["sh", "-c", script, str(world.plugin / "hooks/launch.sh"), kind, self.host]
        return self.timer.run(name, self.host, command, env, json.dumps(payload))

    def command(self, line):
        typed = f"$clear-handoff:{line}" if self.host == "codex" else f"/{line}"
        return self.hook(f"/{line}", "prompt", prompt=typed)

    def write(self, name, kind, path):
        tool, given = {"claude": "Write", "gemini": "write_file"}.get(self.host, "apply_patch"), {"file_path": path}
        given.update(command=f"*** Add File: {path}")
        calls = [{"name": "write", "arguments": {"path": path}}]
        return self.hook(name, kind, tool_name=tool, tool_input=given, calls=calls, tokens=9000)


def _use(timer, host, owner, transcript):
    """A day's work, each step of which must do its job."""
    old = Conversation(timer, host, owner)
    old.id, old.path = transcript
    with mock.patch.dict(os.environ, timer.world.env):  # no field tells Gemini CLI's hooks that a user is there
        terminal = old.id if host == "codex" else owners.of(int(owner))
        terminals.save(terminal, terminals.Terminal(host, str(timer.world.project)))
    old.hook("prompt", "prompt", prompt="go on")
    old.write("after a write", "tools", "a.py")
    old.hook("stop", "stop")
    path = old.command("clear-handoff").partition("Handoff path: ")[2].partition("\\n")[0]
    old.write("before a write", "permit", path)
    with open(path, "w") as file:
        file.write(handoff_of(5000))
    assert "Handoff saved" in old.hook("stop that arms", "stop")
    new = Conversation(timer, host, owner)
    said = new.hook("start that delivers", "start", source="clear", reason="new") if host in ("claude", "pi") else ""
    said += new.hook("first prompt, with a handoff", "prompt", prompt="go on")
    assert "LAST-LINE" in said
    new = Conversation(timer, host, owner)
    said = new.hook("first prompt, with catch-up", "prompt", prompt="go on")
    assert "Catch-up" in said, (host, said)
    assert "PLAN DATA" in new.hook("prompt", "prompt", prompt="go on")
    for line in [*(f"handoffs {verb}" for verb in VERBS), *(f"task-plan {verb}" for verb in PLAN_VERBS)]:
        new.command(line)
    assert "Armed" in old.command("handoffs arm --new 150k")
    old.write("after a write, armed", "tools", "a.py")
    old.command("clearthen next")
    old.command("handoffs cancel")


def _fill(world, sizes):
    repository(world.project)
    for number in range(sizes["files"]):
        folder = world.project / "src" / str(number // 100)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.py").touch()
    git(world.project, "add", ".")
    git(world.project, "commit", "-m", "files")
    (world.project / "notes.md").write_text(handoff_of(5000))
    plan = plan_at(sizes["phases"] // 2, sizes["phases"]).replace("- **Status", f"{'Notes. ' * 22}\n- **Status")
    (world.project / "task_plan.md").write_text(plan)  # the large one is 1 MB
    for verb in (["save", "notes.md"], ["cancel"]):
        world.program(*verb)
    (kept,) = world.state.glob("archive/*/*")
    (world.project / ".tmp").mkdir()
    for number in range(sizes["handoffs"]):
        shutil.copytree(kept, kept.with_name(f"20260101-{number:06}"))
        (world.project / ".tmp" / f"handoff-20260101-{number:06}.md").write_text("# Old\n")


def _measure(options, sizes):
    with tempfile.TemporaryDirectory() as scratch, World(scratch, options.python, options.plugin) as world:
        _fill(world, sizes)
        timer = Timer(world)
        with mock.patch.dict(os.environ, HOME=str(world.home)):
            for host in HOSTS:
                for _ in range(sizes["conversations"]):
                    stores.write(host, world.project, 1)
                transcript = stores.write(host, world.project, sizes["transcript"])
                for _ in range(ROUNDS):
                    os.utime(transcript[1])
                    terminal = world.terminal()
                    _use(timer, host, str(terminal.process.pid), transcript)
                    terminal.exit()
                    world.program("cancel")
        for verb in [*VERBS, *(f"plan {verb}" for verb in PLAN_VERBS), "guide", "--version"] * ROUNDS:
            timer.run(f"clear-handoff {verb}", "claude", [str(world.plugin / "bin/clear-handoff"), *verb.split()])
        for _ in range(ROUNDS):
            timer.run("python3 -c pass", "claude", [options.python, "-c", "pass"])
    return {
        key: (statistics.median(each[0] for each in runs), max(each[1] for each in runs))
        for key, runs in timer.figures.items()
    }


def report(options):
    measured = [_measure(options, sizes) for sizes in SIZES.values()]
    print("Milliseconds, small/large; and the most memory")
    print(f"{'':<34}{''.join(f'{host:>10}' for host in HOSTS)}{'MB':>6}")
    for name in dict.fromkeys(name for name, _ in measured[0]):
        keys = [(name, host) for host in HOSTS]
        cells = ["/".join(f"{each[key][0] * 1000:.0f}" for each in measured if key in each) for key in keys]
        memory = max(each[key][1] for each in measured for key in keys if key in each)
        print(f"{name:<34}{''.join(f'{cell:>10}' for cell in cells)}{memory:>6.0f}")
