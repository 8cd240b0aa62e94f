"""An agent with no hooks does what the skill says."""

import re
import shlex

from harness import ROOT
from support import plan_at

SKILL = (ROOT / ".agents/skills/clear-handoff/SKILL.md").read_text()


def test_the_skills_commands_work_in_its_order(world):
    (world.project / "FILE").write_text("# From a file\nMARKER\n")
    said = {}
    for line in re.findall(r"`clear-handoff ([^`]+)`", SKILL):
        done = world.program(*shlex.split(line), stdin="# Piped\n")
        assert done.returncode == 0, (line, done.stderr)
        said[line] = done.stdout
        if line.startswith("plan start"):
            (world.project / "task_plan.md").write_text(plan_at(1))
    assert "Dead ends" in said["guide"]
    assert "MARKER" in said["load --print"]
    assert re.search("used +From a file\n.*replaced +Piped", said["list"])
    assert "Now: Phase 2" in said["plan show"]
    assert "WHAT WAS DONE" in world.program("plan", "show").stdout
