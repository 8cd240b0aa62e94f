"""The words after `/task-plan` or `clear-handoff plan`."""

from __future__ import annotations

from collections.abc import Iterable

from .. import Problem, plans
from ..events import Session
from ..plans import ledger, reports
from ..plans import verbs as changes
from ..plans.verbs import Mode
from ..replies import Reply
from .parsing import Options, Parser, Usage, Verbs

MOST_ARGUMENTS = {"status": 0, "list": 0, "off": 0, "catchup": 0, "show": 0, "use": 1, "archive": 1}
MODES = {Mode.AUTONOMOUS: "keep a ledger", Mode.GATED: "also block stops mid-phase", Mode.UNGATED: "turn the gate off"}


def spelled_out(words: list[str], bare_starts: bool) -> list[str]:
    """With the verb first. Words that are no verb are a title, even "list all the invoices"."""
    flags = [word for word in words if word.startswith("--") or word == "-h"]
    plain = [word for word in words if word not in flags]
    if not plain:
        if {"-h", "--help"} & set(flags):
            return flags
        return ["start", *sorted(flags)] if flags or bare_starts else ["status"]
    verb, arguments = plain[0].lower(), plain[1:]
    if verb == "log" or len(arguments) <= MOST_ARGUMENTS.get(verb, -1):
        return [verb, *words[1:]] if words[0] == plain[0] else [verb, *arguments, *flags]
    if verb != "start" and not arguments:
        _refuse_if_mistyped(plain[0])
    title = " ".join(arguments if verb == "start" else plain)
    return ["start", *sorted(flags), "--", title] if title else ["start", *sorted(flags)]


def _refuse_if_mistyped(word: str) -> None:
    import difflib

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
