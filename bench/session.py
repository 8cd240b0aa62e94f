"""What a plugin costs on the real Claude Code in a terminal, beside the bare host. The model is scripted.

The session is ten prompts of six tool calls each. With a plan, the agent ticks one of its boxes in every third turn.
"""

import json
import statistics
import time
from typing import NamedTuple

from lab import WITH_MODS, WITHOUT_MODS, Lab, say
from scripts import hand_off, settle

PROMPTS, CALLS = 10, 6
NAME = "clear-handoff@clear-handoff"


class Cost(NamedTuple):
    seconds: float  # from each Enter to that turn's last request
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


def session(plugin, plan, python):
    """`plugin` is its folder and its name, and then the first prompt, if it needs one to turn it on."""
    left = number = 0

    def model(request):
        nonlocal left
        left -= 1
        if left < 0:
            return say("ok")
        if plan and left == 1 and number % 3 == 2:
            return lab.shell(f"sed -i '/case 6.{number // 3 + 1} /s/\\[ ]/[x]/' task_plan.md")
        return lab.shell(f"echo {request.step}") if left % 3 else lab.write(f"{request.step}.txt", "x")

    with Lab(model) as lab:
        (lab.bin / "python3").symlink_to(python)
        if plugin:
            lab.install(*plugin[:2])
        if plan:
            write_plan(lab.project)
        terminal = lab.terminal("--allowedTools", "Bash,Write,Edit")
        turns_it_on = plugin[2:] if plugin and plan else []
        prompts = [*turns_it_on, *(f"Do step {step}." for step in range(len(turns_it_on), PROMPTS))]
        seconds, with_plan = 0.0, 0
        for number, prompt in enumerate(prompts):  # noqa: B007 (the model reads it)
            left, before = CALLS, len(lab.requests)
            terminal.type(prompt, enter=False)
            pressed = time.monotonic()
            terminal.press("Enter")
            (last,) = lab.wait(lambda before=before: lab.requests[before + CALLS :], what="the turn's last request")
            seconds += last.at - pressed
            with_plan += "Export stage 6" in lab.requests[before].latest
            time.sleep(0.2)
        assert not plan or (lab.project / "task_plan.md").read_text().count("[x] Handle case 6.") == 3
        return Cost(seconds, len(last.text) + len(json.dumps(last.body["tools"])), with_plan)


def _compare(options, plugins, plan):
    rounds = [[session(plugin, plan, options.python) for plugin in (None, *plugins)] for _ in range(options.runs)]
    bare, *others = (Cost(*map(statistics.median, zip(*costs))) for costs in zip(*rounds))
    print(f"{'With a plan' if plan else 'Idle'}: the bare host takes {bare.seconds:.2f} s")
    for plugin, cost in zip(plugins, others):
        print(
            f"  {plugin[1]} adds {cost.seconds / bare.seconds - 1:.2f} of that and"
            f" {cost.characters - bare.characters:,} characters;"
            f" the current phase came with {cost.turns_with_plan} of {PROMPTS} prompts",
            flush=True,
        )


def _handoff_and_hop(options, version):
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
    ours = (options.plugin, NAME)
    _compare(options, [ours, *options.other], plan=True)
    _compare(options, [ours], plan=False)
    for version in (WITH_MODS, WITHOUT_MODS):
        _handoff_and_hop(options, version)
