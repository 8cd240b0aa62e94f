"""Race eight processes for one sentinel, and then on one plan ledger. Exits 1 if anything is doubled, torn or lost.

Run it with a Python that has filelock: `python bench/races.py [--count 10000]`.
"""

import argparse
import json
import multiprocessing
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "hooks"))

from clear_handoff import hook
from clear_handoff.core import live
from clear_handoff.core.sentinel import State
from clear_handoff.events import Session
from clear_handoff.hosts.protocols import HookCall, Kind
from clear_handoff.plans import ledger, places

PROCESSES = 8
PATIENCE = 120  # seconds at a barrier, so that one process's death does not hang the rest


def start_conversations(seat, project, count, barrier, delivered):
    """Be a terminal that starts a new conversation in each race, through the whole SessionStart hook."""
    os.environ.update(CLAUDE_PID=str(os.getpid()), CLAUDE_PROJECT_DIR=project, CLAUDE_CODE_ENTRYPOINT="cli")
    for race in range(count):
        call = HookCall(Kind.START, {"session_id": f"race-{race}-seat-{seat}", "source": "startup"})
        barrier.wait(PATIENCE)
        delivered[seat] = f"BODY-{race}" in hook.respond("claude", call).text
        barrier.wait(PATIENCE)


def race_for_sentinels(project, count):
    barrier, delivered = multiprocessing.Barrier(PROCESSES + 1), multiprocessing.RawArray("b", PROCESSES)
    racers = spawn(start_conversations, project, count, barrier, delivered)
    handoff = Path(project, "notes.md")
    wins, twice, lost = Counter(), 0, 0
    for race in range(count):
        handoff.write_text(f"# Race\nBODY-{race}\n")
        live.create(Session(project), State.ARMED, path=str(handoff))
        barrier.wait(PATIENCE)
        barrier.wait(PATIENCE)
        winners = [seat for seat in range(PROCESSES) if delivered[seat]]
        claimed = live.of(project)
        wins.update(winners)
        twice += len(winners) > 1
        lost += not (winners and claimed)
        for sentinel in claimed:
            sentinel.delete()
    for racer in racers:
        racer.join()
    print(f"{count:,} races of {PROCESSES} processes: {twice} delivered twice, {lost} lost")
    print(f"  wins by process: {[wins[seat] for seat in range(PROCESSES)]}")
    return twice + lost


def write_ledger(seat, project, lines, barrier):
    barrier.wait(PATIENCE)
    for line in range(lines):
        ledger.append(places.Place(project), ledger.Kind.PROGRESS, f"{seat}/{line}")


def race_on_a_ledger(project, count):
    each, barrier = count // PROCESSES, multiprocessing.Barrier(PROCESSES)
    for writer in spawn(write_ledger, project, each, barrier):
        writer.join()
    entries, torn = [], 0
    for line in Path(project, "ledger-main.jsonl").read_text().splitlines():
        try:
            entries.append(json.loads(line))
        except ValueError:
            torn += 1
    total = each * PROCESSES
    lost = total - len({entry["summary"] for entry in entries})
    misnumbered = sum(entry["tick"] != number for number, entry in enumerate(entries, 1))
    print(f"{total:,} ledger lines from {PROCESSES} writers: {torn} torn, {lost} lost, {misnumbered} misnumbered")
    return torn + lost + misnumbered


def spawn(work, *arguments):
    processes = [
        multiprocessing.Process(target=work, args=(seat, *arguments), daemon=True) for seat in range(PROCESSES)
    ]
    for process in processes:
        process.start()
    return processes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000, help="races, and ledger lines in all")
    count = max(parser.parse_args().count, PROCESSES)
    with tempfile.TemporaryDirectory() as scratch:
        project = os.path.realpath(scratch)
        os.environ["CLEAR_HANDOFF_HOME"] = os.path.join(project, "state")
        return int(race_for_sentinels(project, count) + race_on_a_ledger(project, count) > 0)


if __name__ == "__main__":
    sys.exit(main())
