"""`clear-handoff run`: drive a headless host through its hops."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import time

from .. import Problem, files, hosts, jsontext, libraries, owners, state, terminals
from ..event import Event, Result
from ..handoffs import delivery, sentinels
from ..handoffs.sentinels import Sentinel
from ..text import one_line, printable
from . import arming, clearthen, document, hops, store

STATUS = {"finished": 0, "failed": 1, "stopped": 3, "interrupted": 130}
GRACE_SECONDS = 5


def run(event: Event, result: Result, words: list[str]) -> None:
    ours, theirs = (words[: words.index("--")], words[words.index("--") + 1 :]) if "--" in words else (words, [])
    event.host, ours = _take_host(ours)
    if not shutil.which(event.host):
        raise Problem(f"{event.host} is not on the PATH. Install it, or pick another host with --host.")
    event.owner, event.conversation, event.driven = owners.of(os.getpid()), "", True
    event.asks = os.isatty(0) and os.isatty(2)
    if not _begin(event, " ".join(ours)):
        result.status = STATUS["stopped"]
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    log = os.path.join(libraries.log_folder(), f"run-{next(files.stamps())}-{os.getpid()}.log")
    result.data.update(hops=0, log=log, reply="")
    try:
        outcome, why = _drive(event, result, theirs, log)
    except KeyboardInterrupt:
        outcome, why = "interrupted", ""
    finally:
        for sentinel in _waiting(event):
            sentinel.retire("undelivered")
    last = store.last_in(terminals.load(event.owner)["conversation"])
    resume = f" To go on: clear-handoff run {last['document']}" if last and os.path.exists(last["document"]) else ""
    _progress(f"{outcome}{f': {why}' * bool(why)}.{resume * (outcome != 'finished')} Log: {log}")
    result.data.update(outcome=outcome, reason=why)
    result.notices += [result.data["reply"]] * bool(result.data["reply"])
    result.status = STATUS[outcome]


def _take_host(words: list[str]) -> tuple[str, list[str]]:
    words = [part for word in words for part in (word.split("=", 1) if word.startswith("--host=") else [word])]
    if "--host" not in words:
        return hosts.NAMES[0], words
    at = words.index("--host")
    name = "".join(words[at + 1 : at + 2])
    if name not in hosts.NAMES:
        raise Problem(f"--host takes one of {', '.join(hosts.NAMES)}.")
    return name, words[:at] + words[at + 2 :]


def _progress(line: str) -> None:
    print(f"clear-handoff: {printable(line)}", file=sys.stderr, flush=True)


def _begin(event: Event, line: str) -> bool:
    """Stage the first hop, as `/clearthen` does. False if the user cancels."""
    while True:
        asked = Result()
        clearthen.ask(event, asked, line)
        for notice in asked.notices:
            _progress(notice)
        if not asked.question:
            return bool(_waiting(event))
        print(f"{asked.question} [r]esume, [a]rchive or [c]ancel: ", end="", file=sys.stderr, flush=True)
        letter = sys.stdin.readline().strip().lower()[:1]
        event.answer = next((each for each in asked.choices if each[0].lower() == letter), arming.CANCEL)


def _waiting(event: Event) -> list[Sentinel]:
    return [each for each in sentinels.waiting(event.project) if each.hop and delivery.is_own(event, each)]


def _drive(event: Event, result: Result, arguments: list[str], log: str) -> tuple[str, str]:
    while True:
        sentinel = _waiting(event)[0]
        result.data["hops"] += 1
        number = sentinel.hop.get("run", {}).get("hop", result.data["hops"])
        if "run" not in sentinel.hop and number > store.SETTINGS["max_hops"]:
            return "stopped", f"it has made {number - 1} hops"
        _progress(f"hop {number}: {sentinel.record['title']}")
        path = sentinel.hop.get("run", {}).get("document") or document.default(event.project)
        command = hosts.setup(event.host).headless(arguments, path)
        began = time.monotonic()
        status, result.data["reply"], errors = _run_host(event, command, hops.text_of(sentinel))
        files.append(
            log,
            f"--- hop {number}, {time.monotonic() - began:.0f} s, status {status}\n{errors}{result.data['reply']}\n",
        )
        conversation = terminals.load(event.owner)["conversation"]
        waiting = _waiting(event)
        if stopped := store.last_in(conversation).get("ended"):
            return "stopped", stopped
        if status:
            cause = one_line((errors.strip() or result.data["reply"]).rpartition("\n")[2], 200)
            return "failed", f"{command[0]} exited with status {status}{f' ({cause})' * bool(cause)}"
        if any(each.id == sentinel.id for each in waiting):
            return "failed", f"the hooks did not run. `clear-handoff install {event.host}` sets them up"
        if not waiting:
            store.end(conversation, "it finished")
            return "finished", ""
        store.end(conversation, "it went on in another conversation")


def _run_host(event: Event, command: list[str], prompt: str) -> tuple[int, str, str]:
    """One hop. The prompt goes on standard input, where it is neither an option nor too long."""
    ticket = f"{event.owner}-{time.time_ns()}"
    files.write(os.path.join(state.folder("tickets"), ticket), jsontext.dumps({"owner": event.owner}))
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen(
            [shutil.which(command[0]) or command[0], *command[1:]],
            cwd=event.project,
            env={**os.environ, terminals.DRIVER: ticket},
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            encoding="utf-8",
            errors="replace",
        ) as host:
            try:
                output, errors = host.communicate(prompt)
            except KeyboardInterrupt:
                _end(host)
                raise
    finally:
        for name in files.names(state.path("tickets")):
            if name.startswith(ticket):
                files.remove(state.path("tickets", name))
    return host.returncode, output.strip(), errors


def _end(host: subprocess.Popen[str]) -> None:
    host.terminate()
    try:
        host.wait(GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        host.kill()
