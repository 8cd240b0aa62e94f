"""What a plugin costs on the real Claude Code, beside the bare host. The model is scripted.

The session is ten prompts of six tool calls each, with or without an eight-phase plan.
"""

import json
import statistics
import subprocess
import time
from typing import NamedTuple

from scripts import hand_off, settle

from lab import WITH_MODS, WITHOUT_MODS, Lab, say

PROMPTS, CALLS = 10, 6
NAME = "clear-handoff@clear-handoff"


class Cost(NamedTuple):
    seconds: float
    characters: int  # that the model reads by the last request
    turns_with_plan: int


def write_plan(project):
    lines = ["# Task Plan: invoice export", "", "## Goal"]
    lines += ["Customers can download a year of invoices as one CSV file.", "", "## Phases"]
    for phase in range(1, 9):
        status = "complete" if phase < 6 else "in_progress" if phase == 6 else "pending"
        box = "x" if phase < 6 else " "
        lines += ["", f"### Phase {phase}: Export stage {phase}"]
        lines += [f"- [{box}] Handle case {phase}.{item} of the exporter and test it" for item in range(1, 6)]
        lines += [f"- **Status:** {status}"]
    (project / "task_plan.md").write_text("\n".join(lines) + "\n")
    (project / "findings.md").write_text("# Findings\n" + "- The query needs an index on the date.\n" * 20)
    (project / "progress.md").write_text("# Progress\n" + "- Finished one case and ran its tests.\n" * 30)


def session(plugin, plan, python, variables=()):
    """`plugin` is its folder and its name, and then the first prompt, if it needs one to turn it on."""
    left = CALLS

    def model(request):
        nonlocal left
        left -= 1
        if left < 0:
            return say("ok")
        return lab.shell(f"echo {request.step}") if left % 3 else lab.write(f"{request.step}.txt", "x")

    with Lab(model) as lab:
        (lab.bin / "python3").symlink_to(python)
        lab.env.update(variables)
        if plugin:
            lab.install(*plugin[:2])
        if plan:
            write_plan(lab.project)
        streams = ["--input-format", "stream-json", "--output-format", "stream-json"]
        command = [lab.program, "-p", "--verbose", *streams, "--allowedTools", "Bash,Write"]
        began, with_plan, pipe = time.monotonic(), 0, subprocess.PIPE
        with subprocess.Popen(command, cwd=lab.project, env=lab.env, text=True, stdin=pipe, stdout=pipe) as host:
            for number in range(PROMPTS):
                left, before = CALLS, len(lab.requests)
                first = plugin[2] if plan and number == 0 and plugin and plugin[2:] else ""
                message = {"role": "user", "content": first or f"Do step {number}."}
                print(json.dumps({"type": "user", "message": message}), file=host.stdin, flush=True)
                next(line for line in host.stdout if json.loads(line)["type"] == "result")
                with_plan += "Export stage 6" in lab.requests[before].latest
            seconds = time.monotonic() - began
        last = lab.requests[-1]
        return Cost(seconds, len(last.text) + len(json.dumps(last.body["tools"])), with_plan)


def _sessions(options):
    ours = (options.plugin, NAME)
    plugins = {
        "bare host": (None, {}),
        "clear-handoff": (ours, {}),
        # A headless host cannot hop, so the mod leaves out its tool and most of its hooks. This puts them in.
        "clear-handoff as in a terminal": (ours, {"CLEAR_HANDOFF_DRIVER": "none"}),
        **{other[1]: (other, {}) for other in options.other},
    }
    for plan in (True, False):
        rounds = [
            [session(plugin, plan, options.python, variables) for plugin, variables in plugins.values()]
            for _ in range(options.runs)
        ]
        bare, *others = (statistics.median_low(costs) for costs in zip(*rounds))
        print(f"{'With a plan' if plan else 'Idle'}: the bare host takes {bare.seconds:.2f} s")
        for name, cost in zip(list(plugins)[1:], others):
            print(
                f"  {name} adds {cost.seconds / bare.seconds - 1:.2f} of that and {cost.characters - bare.characters:,}"
                f" characters; the current phase came with {cost.turns_with_plan} of {PROMPTS} prompts",
                flush=True,
            )


def _in_a_terminal(options, version):
    with Lab(lambda request: say("ok"), version) as lab:
        (lab.bin / "python3").symlink_to(options.python)
        lab.install(options.plugin, NAME)
        terminal = lab.terminal()
        hand_off(terminal, "# A handoff\n")
        print(f"Claude Code {version}: a handoff takes {len(lab.requests)} model request(s)")
        waits = []
        for number in range(options.runs if version == WITH_MODS else 0):
            terminal.type(f"/clearthen step {number}", enter=False)
            before, pressed = len(lab.requests), time.monotonic()
            terminal.press("Enter")
            lab.wait(lambda before=before: lab.requests[before:])
            settle(lab)
            waits.append(lab.requests[before].at - pressed)
        if waits:
            print(f"  /clearthen, Enter to first request: {statistics.median(waits):.2f} s (worst {max(waits):.2f} s)")


def report(options):
    _sessions(options)
    for version in (WITH_MODS, WITHOUT_MODS):
        _in_a_terminal(options, version)
