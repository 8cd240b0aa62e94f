"""The words after `/task-plan` or `clear-handoff plan`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import takewhile

from .. import Problem, plans
from ..events import Session
from ..plans import ledger, reports
from ..plans import verbs as changes
from ..plans.verbs import Mode
from ..replies import Reply
from .parsing import Options, Parser, Usage, Verbs

MOST_ARGUMENTS = {"status": 0, "list": 0, "off": 0, "catchup": 0, "show": 0, "use": 1, "archive": 1}
MODES = {Mode.AUTONOMOUS: "keep a ledger", Mode.GATED: "also block stops mid-phase", Mode.UNGATED: "turn the gate off"}
OPTIONS = ("--named", "--help", "-h", *(f"--{mode.value}" for mode in Mode))


def spelled_out(words: list[str], bare_starts: bool) -> list[str]:
    """With the verb first. Words that are no verb are a title, even "list all the invoices" or "Use Postgres"."""
    if words[:1] == ["log"]:
        return words
    says_start = words[:1] == ["start"]
    options, plain = _options_at_the_ends(words[1:] if says_start else words)
    if not (plain or says_start):
        if {"-h", "--help"} & set(options):
            return ["--help"]
        return ["start", *options] if options or bare_starts else ["status"]
    if not says_start:
        verb, *arguments = plain
        if not arguments:  # a word by itself is a verb in any case
            verb = verb.lower()
        if len(arguments) <= MOST_ARGUMENTS.get(verb, -1):
            return [verb, *arguments, *options]
        if not arguments:
            _refuse_if_mistyped(plain[0])
    return ["start", *options, "--", " ".join(plain)]


def _options_at_the_ends(words: list[str]) -> tuple[list[str], list[str]]:
    """Those, and the words between them. Inside a title, even "--named" is a word."""
    leading = list(takewhile(OPTIONS.__contains__, words))
    rest = words[len(leading) :]
    if rest[:1] == ["--"]:
        return leading, rest[1:]
    trailing = list(takewhile(OPTIONS.__contains__, reversed(rest)))
    return leading + trailing[::-1], rest[: len(rest) - len(trailing)]


def _refuse_if_mistyped(word: str) -> None:
    import difflib

    if word.startswith("-") and " " not in word:
        raise Usage(f"{word} is no option. For a plan of that title: `/task-plan start {word}`")
    if meant := difflib.get_close_matches(word.lower(), MOST_ARGUMENTS, 1, 0.8):
        raise Usage(f"Did you mean `/task-plan {meant[0]}`? For a plan of that title: `/task-plan start {word}`")


def parse(words: list[str]) -> Options:
    options = _parser().parse_args(words)
    if plans.disabled():
        raise Problem("Plans are turned off by PLANNING_DISABLED=1.")
    return options


def _parser() -> Parser:
    parser = Parser(prog="clear-handoff plan", description="plans on disk")
    verbs = Verbs(parser)
    start = verbs.add("start", _start, "start a plan (the word `start` may be left out)")
    start.add_argument("title", nargs="?", default="")
    start.add_argument("--named", action="store_true", help="in a folder of its own under .planning/")
    use = verbs.add("use", lambda session, given: changes.use(session, given.id, given.mode), "work on another plan")
    use.add_argument("id", metavar="ID")
    for each in (start, use):
        for mode, summary in MODES.items():
            each.add_argument(f"--{mode.value}", action="store_const", dest="mode", const=mode, help=summary)
    verbs.add("status", lambda session, _: reports.status(session), "the phases and progress")
    verbs.add("list", lambda session, _: reports.list_plans(session), "the project's plans")
    verbs.add("show", lambda session, _: reports.show(session), "the digest that a fresh conversation gets")
    verbs.add("off", lambda session, _: changes.off(session), "no plan in this terminal")
    archive = verbs.add("archive", lambda session, given: changes.archive(session, given.id), "put a plan away")
    archive.add_argument("id", nargs="?", default="", metavar="ID")
    verbs.add("catchup", lambda session, _: changes.catch_up(session), "what was said since the files were written")
    log = verbs.add("log", _log, "add to the ledger")
    log.add_argument("summary")
    log.add_argument("--event", choices=[kind.value for kind in ledger.Kind], default=ledger.Kind.PROGRESS.value)
    log.add_argument("--phase", default="", help="the default is the current phase")
    log.add_argument("--agent", default="main")
    log.add_argument("--files", nargs="+", default=[], metavar="FILE")
    return parser


def _start(session: Session, given: Options) -> Iterable[Reply]:
    return changes.start(session, given.title, given.named, given.mode)


def _log(session: Session, given: Options) -> Iterable[Reply]:
    return changes.log(session, given.summary, ledger.Kind(given.event), given.phase, given.agent, given.files)
