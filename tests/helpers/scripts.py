"""Scripted agents, and the steps that a user repeats."""

import re
import signal
import subprocess
import sys
import time

from lab import call, say

TOOL = "mcp__clear-handoff__clearthen"
DOCUMENT = "docs/clearthen-handoff.md"
STEER = "has reached this run's boundary"
THINKING = 0.6  # seconds: the mod looks at a step while the next request is out, and no real model answers at once


def replies(lab, *queue):
    """The model gives these replies in turn, and "ok" from then on. One may be a function of the request."""
    left = list(queue)

    def model(request):
        reply = left.pop(0) if left else say("ok")
        return reply(request) if callable(reply) else reply

    lab.model = model


def writes_handoff(lab, text):
    def reply(request):
        return lab.write(re.findall(r"Handoff path: (.*\.md)", request.text)[-1], text)

    return reply


def clearthen(prompt, **options):
    return call(TOOL, {"prompt": prompt}, **options)


def command(lab, line):
    return f"$clear-handoff:{line}" if lab.host.name == "codex" else f"/{line}"


def ask(terminal, line):
    """Type a prompt, let its turn end, and return its first request."""
    lab, before = terminal.lab, len(terminal.lab.requests)
    terminal.type(line)
    lab.wait(lambda: len(lab.requests) > before, what=f"a request for {line!r}")
    settle(lab)
    return lab.requests[before]


def settle(lab, seconds=1.0):
    """Wait until no request has come for a while."""
    while True:
        count = len(lab.requests)
        time.sleep(seconds)
        if len(lab.requests) == count:
            return


def clear(terminal, command="/clear"):
    terminal.type(command)
    time.sleep(1.5)


def leave(terminal, command="/exit"):
    terminal.type(command)
    terminal.lab.wait(lambda: terminal.tmux("display-message", "-p", "#{pane_dead}").strip() == "1", what="an exit")


def hand_off(terminal, text, command="/clear-handoff"):
    replies(terminal.lab, writes_handoff(terminal.lab, text))
    terminal.type(command)
    terminal.expect("Resume from")


def opening(lab, text, seconds=20):
    """The first request of the conversation that opens with `text` in it."""
    found = lambda: next((each for each in lab.requests if each.step == 0 and text in each.text), None)  # noqa: E731
    return lab.wait(found, seconds, what=f"a conversation that opens with {text!r}")


def hop_of(request):
    return int(re.findall(r"This is hop (\d+)", request.text)[-1])


def self_clearing(lab, last_hop, finish=None):
    """An agent that fills its context in each hop, writes the document when steered, and is done at `last_hop`."""

    def model(request):
        hop = hop_of(request)
        assert len(lab.requests) < 600, "the agent is going round in circles"
        if hop == last_hop:
            return say("All done.")
        if request.step == 0:
            return lab.shell("true")
        if STEER not in request.text:
            return lab.shell("true", tokens=160_000, delay=0.1)
        written = lab.project / DOCUMENT
        if not written.exists() or f"after hop {hop}." not in written.read_text():
            return lab.write(DOCUMENT, f"# Notes\nState after hop {hop}.\n", tokens=161_000)
        if finish and "End the turn now" not in request.text:
            return finish()
        return say("Handed off.", tokens=162_000)

    lab.model = model


def program(lab, plugin, *arguments, **options):
    """Start the `clear-handoff` program as a user who installed it with pip."""
    command = [sys.executable, f"{plugin}/hooks/program.py", *arguments]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    options.update(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))  # a background job ignores it
    return subprocess.Popen(command, cwd=lab.project, env=lab.env, text=True, **streams, **options)


def finished(process, seconds=120):
    """Its exit status, and all that it printed."""
    said = "".join(process.communicate(timeout=seconds))
    return process.returncode, said
