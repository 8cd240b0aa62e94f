"""Small things that many tests need."""

import subprocess
import sys
from pathlib import Path

WHEELS = Path(sys.prefix, "wheels")  # fetched by tests/run


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
    done = subprocess.run(["git", *identity, *arguments], cwd=folder, capture_output=True, text=True, check=True)
    return done.stdout.strip()


def repository(folder):
    git(folder, "init")
    (folder / "app.py").write_text("print(1)\n")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "first")


def handoff_of(characters):
    """A handoff of that size in which no two lines are alike."""
    lines = ["# Invoice export"]
    while sum(map(len, lines)) + len(lines) < characters:
        lines.append(f"- step {len(lines):04}: check the exporter's café column against the ledger")
    return "\n".join([*lines, "## Next steps", "LAST-LINE"]) + "\n"


def plan_at(complete, total=5, goal="Customers can export invoices."):
    """A plan with the phase after the `complete` ones in progress."""
    text = f"# Task Plan: export\n\n## Goal\n{goal}\n\n## Phases\n"
    for number in range(1, total + 1):
        status = "complete" if number <= complete else "in_progress" if number == complete + 1 else "pending"
        box = "x" if number <= complete else " "
        text += f"\n### Phase {number}: Stage {number}\n- [{box}] Task {number}\n- **Status:** {status}\n"
    return text
