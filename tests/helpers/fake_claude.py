"""`claude -p` for the driver's tests. Each start plays the next line of `script`, and calls the real hooks."""

import json
import os
import sys
import time
from pathlib import Path

import inprocess
from modded import DOCUMENT, FULL, write


def main(root):
    world = inprocess.World(root)
    world.env = dict(os.environ)
    calls = root / "calls"
    number = len(calls.read_text().splitlines())
    prompt = sys.stdin.read()
    with open(calls, "a") as file:
        print(json.dumps({"arguments": sys.argv[1:], "prompt": prompt}), file=file)
    move, _, words = (root / "script").read_text().split("\n")[number].partition(" ")
    if move == "crash":
        sys.exit("starting\nInvalid API key")
    if move == "hookless":
        return
    terminal = world.terminal(headless=True)
    terminal.start()
    terminal.prompt(prompt)
    terminal.tools()
    if move == "hang":
        (root / "hanging").write_text(f"{os.getpid()}\n")
        time.sleep(60)
    elif move == "write":
        terminal.tools(tokens=FULL)
        write(world.project / DOCUMENT, words)
    elif move in ("then", "then-and-quit"):
        terminal.shell("then", words)
        terminal.bridge("step")
    if move != "then-and-quit":
        terminal.stop()
    print(f"REPLY {number}")


if __name__ == "__main__":
    main(Path(os.environ["HOME"]).parent)
