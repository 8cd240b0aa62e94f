"""Delivering a 5 KB handoff, over `python3 -c pass`. The hooks are started as hooks.json has them."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import World
from support import handoff_of, repository

ROUNDS = 40


def _time(commands, env, project, payload=""):
    """Seconds until all of `commands`, started side by side, have ended; and what they printed."""
    began, pipe = time.perf_counter(), subprocess.PIPE
    started = []
    for command in commands:
        started.append(subprocess.Popen(command, env=env, cwd=project, text=True, stdin=pipe, stdout=pipe, bufsize=1))
        try:
            started[-1].stdin.write(payload)
            started[-1].stdin.close()
        except BrokenPipeError:
            continue  # it had nothing to do
    output = "".join(each.stdout.read() for each in started)
    for each in started:
        each.wait()
    return time.perf_counter() - began, output


def _measure(options, label, folder):
    groups = json.loads(Path(options.plugin, "hooks.json").read_text())["hooks"]["SessionStart"]
    hooks = [
        ["sh", "-c", hook["command"]]
        for group in groups
        if "clear" in group.get("matcher", "clear")
        for hook in group["hooks"]
    ]
    with tempfile.TemporaryDirectory() as scratch, World(scratch, plugin=options.plugin) as world:
        del world.env["CLEAR_HANDOFF_PYTHON"]
        world.env.update({name: value for name, value in os.environ.items() if name.startswith("PYENV")})
        world.env.update(PATH=f"{folder}:/usr/bin:/bin", CLAUDE_PLUGIN_ROOT=options.plugin)
        repository(world.project)
        terminal = world.terminal()
        terminal.start()
        env, times = {**world.env, **terminal.env}, {"bare": [], "one": [], "all": []}
        for number in range(ROUNDS):
            times["bare"].append(_time([["python3", "-c", "pass"]], env, world.project)[0])
            for name, commands in (("one", hooks[:1]), ("all", hooks)):
                terminal.hand_off(handoff_of(5000))
                terminal.conversation = f"fresh-{name}-{number}"
                payload = json.dumps(
                    {"session_id": terminal.conversation, "source": "clear", "cwd": str(world.project)}
                )
                seconds, output = _time(commands, env, world.project, f"{payload}\n")
                assert "LAST-LINE" in output
                times[name].append(seconds)
                terminal.prompt("go on")
    bare, one, every = (statistics.median(each) for each in times.values())
    print(
        f"{label}: `python3 -c pass` takes {bare * 1000:.1f} ms; the hook that delivers takes {one / bare:.2f} of that,"
        f" and all {len(hooks)} SessionStart hooks side by side {every / bare:.2f}",
        flush=True,
    )


def report(options):
    with tempfile.TemporaryDirectory() as folder:
        os.symlink(options.python, os.path.join(folder, "python3"))
        _measure(options, "Plain python3", folder)
    shims = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "shims")
    if shutil.which("python3", path=shims):
        _measure(options, "A pyenv shim", shims)
    else:
        print("A pyenv shim: not measured, as pyenv is not installed")
