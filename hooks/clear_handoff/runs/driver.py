"""`clear-handoff run`: drive a headless host through its hops."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time

from .. import Problem, files, hosts, jsontext, libraries, owners, state, terminals
from ..event import Event, Result
from ..handoffs import delivery, sentinels
from ..handoffs.sentinels import ARMED, Sentinel
from ..text import one_line, printable
from . import clearthen, document, earlier, hops, store

STATUS = {"finished": 0, "failed": 1, "stopped": 3, "interrupted": 130}
GRACE_SECONDS = 5


def run(shell: Event, result: Result, words: list[str]) -> None:
    ours, theirs = (words[: words.index("--")], words[words.index("--") + 1 :]) if "--" in words else (words, [])
    event = Event()  # a terminal of its own, even when it is started from an agent's shell
    event.host, ours = _take_host(ours)
    event.project, event.cwd, event.owner = shell.project, shell.cwd, owners.of(os.getpid())
    event.driven, event.attended, event.asks = True, False, os.isatty(0) and os.isatty(2)
    if not shutil.which(event.host):
        raise Problem(f"{event.host} is not on the PATH. Install it, or pick another host with --host.")
    log = os.path.join(libraries.log_folder(), f"run-{next(files.stamps())}-{os.getpid()}.log")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as `nohup` leaves it
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    result.data.update(hops=0, log=log, reply="")
    try:
        outcome, why = _drive(event, result, theirs, log) if _begin(event, " ".join(ours)) else ("stopped", "cancelled")
    except KeyboardInterrupt:
        outcome, why = "interrupted", ""
    finally:
        for sentinel in _waiting(event):  # or the project's next conversation would start on it
            sentinel.retire("undelivered")
    report = [f"{outcome}: {why}." if why else f"{outcome}."]
    if outcome != "finished" and (command := _command_to_go_on(event, theirs)):
        report.append(f"To go on: `{command}`.")
    if os.path.exists(log):
        report.append(f"Log: {log}")
    _progress(" ".join(report))
    if result.data["reply"]:
        result.notices.append(result.data["reply"])
    result.data.update(outcome=outcome, reason=why)
    result.status = STATUS[outcome]


def _command_to_go_on(event: Event, arguments: list[str]) -> str:
    path = store.last_in(terminals.load(event.owner)["conversation"]).get("document", "")
    host = [] if event.host == hosts.NAMES[0] else ["--host", event.host]
    rest = ["--", *arguments] if arguments else []
    return shlex.join(["clear-handoff", "run", *host, path, *rest]) if os.path.exists(path) else ""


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
        event.answer = next((each for each in asked.choices if each[0].lower() == letter), earlier.CANCEL)


def _waiting(event: Event) -> list[Sentinel]:
    return [each for each in sentinels.waiting(event.project) if each.hop and delivery.is_own(event, each)]


def _drive(event: Event, result: Result, arguments: list[str], log: str) -> tuple[str, str]:
    while True:
        sentinel = _waiting(event)[0]
        if sentinel.state != ARMED:
            return "stopped", f"the agent's hop was not made. `clear-handoff show {sentinel.id}` prints its prompt"
        if "run" not in sentinel.hop and result.data["hops"] >= store.SETTINGS["max_hops"]:
            return "stopped", f"it has made {result.data['hops']} hops"
        result.data["hops"] += 1
        number = sentinel.hop.get("run", {}).get("hop", result.data["hops"])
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
            return "failed", f"{command[0]} exited with status {status} ({cause or 'no message'})"
        if any(each.id == sentinel.id for each in waiting):
            return "failed", f"the hooks did not run. `clear-handoff install {event.host}` sets them up"
        if not waiting:
            store.end(conversation, "it finished")
            return "finished", ""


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
