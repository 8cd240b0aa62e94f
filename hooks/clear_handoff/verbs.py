"""The verbs that the slash commands and the program share, and their arguments."""

from __future__ import annotations

import argparse
import difflib
import importlib
import os

from . import Problem, __version__, hosts, layout, model_text, plans, state
from .event import Event, Result
from .runs import requests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

RAW = ("then", "run", "arm")  # these have a grammar of their own, and get their words untouched
SHELL_ONLY = ("then", "run", "install", "uninstall")
# How many words each takes.
PLAN_VERBS = {"status": 0, "list": 0, "off": 0, "catchup": 0, "show": 0, "use": 1, "archive": 1}


class Usage(Problem):
    """The words were not understood."""


class Help(Exception):
    pass


class Parser(argparse.ArgumentParser):
    """It raises instead of printing, because a hook's standard output belongs to the host."""

    def error(self, message: str) -> NoReturn:
        raise Usage(f"{message}\n{self.format_usage().strip()}")

    def print_help(self, file: Any = None) -> NoReturn:
        raise Help(self.format_help().strip())


def _verb(verbs: Any, name: str, function: str, summary: str) -> Parser:
    parser: Parser = verbs.add_parser(name, help=summary, description=summary)
    parser.set_defaults(function=function)
    return parser


def _parser() -> Parser:
    parser = Parser("clear-handoff", description="Makes clearing a coding agent's context safe.")
    parser.add_argument("--version", action="version", version=f"clear-handoff {__version__}")
    parser.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON object")
    parser.set_defaults(function="verbs.status")
    verbs = parser.add_subparsers(metavar="VERB")
    which: dict[str, Any] = {
        "nargs": "?",
        "default": "",
        "metavar": "ID",
        "help": "as `list` shows it; the default is the latest",
    }
    printed: dict[str, Any] = {
        "action": "store_true",
        "dest": "printed",
        "help": "print it and count it as used, for agents without hooks",
    }

    _verb(verbs, "status", "verbs.status", "what waits, and for whom")
    listing = _verb(verbs, "list", "handoffs.manage.list_kept", "the kept handoffs of this project")
    listing.add_argument("--all", action="store_true", dest="everything", help="not only the latest 20")
    _verb(verbs, "show", "handoffs.manage.show", "print a handoff").add_argument("name", **which)
    load = _verb(verbs, "load", "handoffs.manage.load", "load any kept handoff")
    load.add_argument("name", **which)
    load.add_argument("--print", **printed)
    save = _verb(verbs, "save", "handoffs.manage.save", "arm a file of your own")
    save.add_argument("path", metavar="FILE", help="a markdown file, or - for standard input")
    _verb(verbs, "cancel", "verbs.cancel", "drop what waits, and disarm the run").add_argument("name", **which)
    recover = _verb(verbs, "recover", "handoffs.recover.recover", "build a handoff from the last conversation")
    recover.add_argument("--print", **printed)
    prune = _verb(verbs, "prune", "handoffs.manage.prune", "delete old archived handoffs")
    prune.add_argument("--days", type=_days, default=30, help="older than this (default 30; 0 for all)")
    _verb(verbs, "guide", "verbs.guide", "what a good handoff holds")
    _verb(verbs, "doctor", "doctor.examine", "check the set-up with a real round trip")
    _verb(verbs, "arm", "runs.arming.arm_in_place", "[--new] TOKENS: make this conversation a self-clearing run")
    _verb(
        verbs, "then", "runs.requests.then", "[--new] [TOKENS] PROMPT|FILE.md: clear and go on, from an agent's shell"
    )
    _verb(
        verbs,
        "run",
        "runs.driver.run",
        "[--host HOST] [--new] [TOKENS] PROMPT|FILE.md [-- HOST ARGUMENTS]: run unattended",
    )
    _add_plan_verbs(_verb(verbs, "plan", "plans.manage.status", "plans on disk").add_subparsers(metavar="VERB"))
    for name, summary in (("install", "set a host up"), ("uninstall", "undo that, and keep your handoffs")):
        setup = _verb(verbs, name, f"install.{name}", summary)
        setup.add_argument("host", choices=hosts.NAMES)
        setup.add_argument("--project", action="store_true", dest="for_project", help="for this project only")
        setup.add_argument("--yes", "-y", action="store_true", help="do not ask")
    return parser


def _add_plan_verbs(verbs: Any) -> None:
    start = _verb(verbs, "start", "plans.manage.start", "start a plan (the word `start` may be left out)")
    start.add_argument("title", nargs="?", default="")
    start.add_argument("--named", action="store_true", help="in a folder of its own under .planning/")
    use = _verb(verbs, "use", "plans.manage.use", "work on another plan")
    use.add_argument("name", metavar="ID")
    modes = {"autonomous": "keep a ledger", "gated": "also block stops mid-phase", "ungated": "turn the gate off"}
    for parser in (start, use):
        for mode, summary in modes.items():
            parser.add_argument(f"--{mode}", action="store_const", dest="mode", const=mode, default="", help=summary)
    _verb(verbs, "status", "plans.manage.status", "the phases and progress")
    _verb(verbs, "list", "plans.manage.list_plans", "the project's plans")
    _verb(verbs, "show", "plans.manage.show", "the digest that a fresh conversation gets")
    _verb(verbs, "off", "plans.manage.off", "no plan in this terminal")
    archive = _verb(verbs, "archive", "plans.manage.archive", "put a plan away under a timestamp")
    archive.add_argument("name", nargs="?", default="", metavar="ID")
    _verb(verbs, "catchup", "plans.manage.catch_up", "what was said, on any host, since the files were written")
    log = _verb(verbs, "log", "plans.manage.log", "add to the ledger")
    log.add_argument("summary")
    log.add_argument("--event", dest="kind", choices=plans.LEDGER_EVENTS, default="progress")
    log.add_argument("--phase", default="", help="the default is the current phase")
    log.add_argument("--agent", default="main")
    log.add_argument("--files", dest="paths", nargs="+", default=[], metavar="FILE")


def _days(word: str) -> int:
    if not word.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number of days")
    return int(word)


def _plan_words(words: list[str]) -> list[str]:
    """Words that are no verb are a title, even "list all the invoices"."""
    plain = [word for word in words if not word.startswith("--") and word != "-h"]
    flags = [word for word in words if word not in plain]
    verb = plain[0].lower() if plain else ""
    if verb == "log" or len(plain) - 1 <= PLAN_VERBS.get(verb, -2):
        return [verb, *words[1:]] if words[0] == plain[0] else [verb, *plain[1:], *flags]
    if not plain and {"-h", "--help"} & set(flags):
        return flags
    if len(plain) == 1 and verb != "start" and (meant := difflib.get_close_matches(verb, PLAN_VERBS, 1, 0.8)):
        raise Usage(f"Did you mean `/task-plan {meant[0]}`? For a plan of that title: `/task-plan start {plain[0]}`")
    title = " ".join(plain[1:] if verb == "start" else plain)
    return ["start", *sorted(flags), "--", title] if title else ["start", *sorted(flags)]


def run(event: Event, result: Result, words: list[str]) -> None:
    if words[:1] == ["plan"] and (words[1:] or event.command):
        words = ["plan", *_plan_words(words[1:])]
    raw = bool(words) and words[0] in RAW and words[1:] not in (["--help"], ["-h"])
    try:
        options = vars(_parser().parse_args(words[:1] if raw else words))
    except Help as text:
        result.notices.append(str(text))
        return
    module, _, function = options.pop("function").rpartition(".")
    if module == "plans.manage" and plans.disabled():
        raise Problem("Plans are turned off by PLANNING_DISABLED=1.")
    from_agent_shell = event.kind == "shell" and event.conversation
    if from_agent_shell and requests.is_deferred(words) and not os.access(state.path(), os.W_OK):
        requests.leave(event, words)
        result.notices.append(model_text.DEFERRED)
        return
    if raw:
        options["words"] = words[1:]
    getattr(importlib.import_module(f"{__package__}.{module}"), function)(event, result, **options)


def run_slash(event: Event, result: Result) -> None:
    words = event.arguments.split()
    verb = words[0].lower() if words else ""
    rest = event.arguments[len(verb) :].strip()
    if event.command == "task-plan":
        words = ["plan", *(["log", rest] if verb == "log" else words)]
    elif verb in (*SHELL_ONLY, "--version"):
        raise Problem(f"That one is for a shell: `clear-handoff {verb}`")
    elif verb in ("save", "show", "load") and rest and not rest.startswith("-"):
        words = [verb, rest.strip("\"'").removeprefix("@")]  # a path, which may have spaces
    elif verb:
        words[0] = "--help" if verb == "help" else verb
    run(event, result, words)


def status(event: Event, result: Result) -> None:
    from .handoffs import manage
    from .runs import store

    manage.status(event, result)
    run = store.current(event) if event.conversation else {}
    result.data["run"] = store.settings_of(run) if run else None
    if run:
        result.notices.append(
            f"clearthen armed {run['boundary']}, hop {run['hop']} of {run['max_hops']}: {run['document']}"
        )


def guide(event: Event, result: Result) -> None:
    """The command's advice, without its opening about where to write."""
    result.data["text"] = layout.command("clear-handoff")[1].split("\n\n", 2)[2]
    result.notices.append(result.data["text"])


def cancel(event: Event, result: Result, name: str) -> None:
    from .handoffs import manage
    from .runs import store

    disarmed = not name and not event.by_agent and bool(store.current(event))
    if disarmed:
        store.end(event.conversation, "it was cancelled")
        result.notices.append("The self-clearing run is disarmed.")
    manage.cancel(event, result, name, disarmed)
