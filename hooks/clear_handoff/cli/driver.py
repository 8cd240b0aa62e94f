"""`clear-handoff run`: drive a headless host through its hops."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import sys
import time
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from .. import Problem
from ..core import claims, live, terminals
from ..core.records import RunSettings
from ..core.sentinel import Sentinel, State
from ..events import Abilities, Command, CommandName, Session
from ..hosts.table import DEFAULT, HOSTS
from ..plugin import libraries
from ..replies import Data, Exit, Notice, Question, Replies
from ..runs import clearthen, document, earlier, hops, records
from ..system import files, owners
from ..system.text import one_line, printable
from . import headless
from .parsing import option_at


class Outcome(Enum):
    """Each with its exit status."""

    FINISHED = 0
    FAILED = 1
    STOPPED = 3
    INTERRUPTED = 130


class Ending(NamedTuple):
    outcome: Outcome
    why: str = ""


def run(shell: Session, words: list[str]) -> Iterator[Notice | Data | Exit]:
    cut = words.index("--") if "--" in words else len(words)
    host, ours = _take_host(words[:cut])
    if not shutil.which(host):
        raise Problem(f"{host} is not on the PATH. Install it, or pick another host with --host.")
    can = Abilities(ask=os.isatty(0) and os.isatty(2))
    # It is a terminal of its own, even when it is started from an agent's shell.
    session = Session(
        shell.project, host, shell.cwd, owner=owners.of(os.getpid()), attended=False, driven=True, can=can
    )
    driver = Driver(session, words[cut + 1 :])
    outcome, why = driver.drive(" ".join(ours))
    driver.report(outcome, why)
    if driver.reply:
        yield Notice(driver.reply)
    name = outcome.name.lower()
    yield Data({"hops": driver.hops, "log": driver.log, "reply": driver.reply, "outcome": name, "reason": why})
    yield Exit(outcome.value)


def _take_host(words: list[str]) -> tuple[str, list[str]]:
    at = option_at(words, "--host")
    if at is None:
        return DEFAULT, words
    _, is_joined, name = words[at].partition("=")
    end = at + 1 if is_joined else at + 2
    name = name or "".join(words[at + 1 : end])
    if name not in HOSTS:
        raise Problem(f"--host takes one of {', '.join(HOSTS)}.")
    return name, words[:at] + words[end:]


def _progress(line: str) -> None:
    print(f"clear-handoff: {printable(line)}", file=sys.stderr, flush=True)


def _end_on_signals() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as `nohup` leaves it
        signal.signal(signal.SIGHUP, signal.default_int_handler)


class Driver:
    def __init__(self, session: Session, host_arguments: list[str]) -> None:
        self.session, self.host_arguments = session, host_arguments
        self.log = os.path.join(libraries.log_folder(), f"run-{next(files.stamps())}-{os.getpid()}.log")
        self.hops, self.reply = 0, ""

    def drive(self, line: str) -> Ending:
        _end_on_signals()
        try:
            self._stage_first_hop(line)
            if not self._waiting():
                return Ending(Outcome.STOPPED, "cancelled")
            while not (ending := self._hop(self._waiting()[0])):
                pass
            return ending
        except KeyboardInterrupt:
            return Ending(Outcome.INTERRUPTED)
        finally:
            for sentinel in self._waiting():  # or the project's next conversation would start on it
                sentinel.retire(State.UNDELIVERED)

    def _stage_first_hop(self, line: str, choice: str = "") -> None:
        replies = Replies(clearthen.ask(self.session, Command(CommandName.CLEARTHEN, line, choice)))
        for notice in replies.notices:
            _progress(notice)
        if question := replies.last(Question):
            print(f"{question.text} [r]esume, [a]rchive or [c]ancel: ", end="", file=sys.stderr, flush=True)
            letter = sys.stdin.readline().strip().lower()[:1]
            choices = {each[0].lower(): each for each in question.choices}
            self._stage_first_hop(line, choices.get(letter, earlier.CANCEL))

    def _waiting(self) -> list[Sentinel]:
        return [each for each in live.waiting(self.session.project) if each.hop and claims.is_own(self.session, each)]

    def _conversation(self) -> str:
        return terminals.load(self.session.owner).conversation

    def _hop(self, sentinel: Sentinel) -> Ending | None:
        """None if another hop is to follow."""
        settings = sentinel.hop.run if sentinel.hop else None
        if sentinel.state is not State.ARMED:
            show = f"clear-handoff show {sentinel.id}"
            return Ending(Outcome.STOPPED, f"the agent's hop was not made. `{show}` prints its prompt")
        if not settings and self.hops >= RunSettings().max_hops:
            return Ending(Outcome.STOPPED, f"it has made {self.hops} hops")
        self.hops += 1
        settings = settings or RunSettings(document.default(self.session.project), hop=self.hops)
        _progress(f"hop {settings.hop}: {sentinel.record.title}")
        command = HOSTS[self.session.host].setup.headless(self.host_arguments, settings.document)
        began = time.monotonic()
        status, self.reply, errors = exited = headless.run(self.session, command, hops.text_of(sentinel))
        heading = f"--- hop {settings.hop}, {time.monotonic() - began:.0f} s, status {status}"
        files.append(self.log, f"{heading}\n{errors}{self.reply}\n")
        return self._ending(sentinel, exited)

    def _ending(self, sent: Sentinel, exited: headless.Exited) -> Ending | None:
        host, run, waiting = self.session.host, records.last_in(self._conversation()), self._waiting()
        if run and run.progress.ended:
            return Ending(Outcome.STOPPED, run.progress.ended)
        if exited.status:
            last_line = (exited.errors.strip() or exited.reply).rpartition("\n")[2]
            cause = one_line(last_line, 200) or "no message"
            return Ending(Outcome.FAILED, f"{host} exited with status {exited.status} ({cause})")
        if any(each.id == sent.id for each in waiting):
            return Ending(Outcome.FAILED, f"the hooks did not run. `clear-handoff install {host}` sets them up")
        if waiting:
            return None
        records.end(self._conversation(), "it finished")
        return Ending(Outcome.FINISHED)

    def report(self, outcome: Outcome, why: str) -> None:
        sentences = [f"{outcome.name.lower()}: {why}." if why else f"{outcome.name.lower()}."]
        if outcome is not Outcome.FINISHED and (command := self._command_to_go_on()):
            sentences.append(f"To go on: `{command}`.")
        if os.path.exists(self.log):
            sentences.append(f"Log: {self.log}")
        _progress(" ".join(sentences))

    def _command_to_go_on(self) -> str:
        run = records.last_in(self._conversation())
        if not run or not os.path.exists(run.settings.document):
            return ""
        host = [] if self.session.host == DEFAULT else ["--host", self.session.host]
        rest = ["--", *self.host_arguments] if self.host_arguments else []
        return shlex.join(["clear-handoff", "run", *host, run.settings.document, *rest])
