"""The verbs that the slash commands and the program share. What only one verb needs is imported by that verb."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator

from .. import __version__, model_text
from ..core import codec
from ..events import Session
from ..handoffs import lookup
from ..handoffs import verbs as handoffs
from ..hosts.table import HOSTS
from ..plugin import layout
from ..replies import Data, Notice, Reply
from ..runs import records
from . import errands
from .parsing import Help, Options, Parser, Verbs

UNPARSED = ("then", "run", "arm")  # these have a grammar of their own, and get their words untouched


def run(session: Session, words: list[str], choice: str = "") -> Iterator[Reply]:
    """`choice` is the user's, if the verb has asked a question."""
    name, rest = words[:1], words[1:]
    wants_help = rest in (["--help"], ["-h"])
    try:
        if name == ["plan"]:
            from . import plan_verbs

            words = ["plan", *plan_verbs.spelled_out(rest, bare_starts=not session.in_shell)]
            options = plan_verbs.parse(words[1:])
        else:
            is_unparsed = bool(name) and name[0] in UNPARSED and not wants_help
            options = _parser().parse_args(name if is_unparsed else words, Options(words=rest, choice=choice))
    except Help as asked:
        yield Notice(str(asked))
        return
    if errands.must_wait(session, words):
        text = handoffs.read_to_save(session, options.file).text if options.verb is _save else ""
        errands.leave(session, words, text)
        yield Notice(model_text.DEFERRED)
    else:
        yield from options.verb(session, options)


def _parser() -> Parser:
    parser = Parser(prog="clear-handoff", description="Makes clearing a coding agent's context safe.")
    parser.add_argument("--version", action="store_const", dest="verb", const=_version, help="print the version")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(verb=_status)
    verbs = Verbs(parser)

    verbs.add("status", _status, "what waits, and for whom")
    listing = verbs.add("list", _list, "the kept handoffs of this project")
    listing.add_argument("--all", action="store_true", help="not only the latest 20")
    show = verbs.add("show", _show, "print a handoff")
    load = verbs.add("load", _load, "load any kept handoff")
    save = verbs.add("save", _save, "arm a file of your own")
    save.add_argument("file", metavar="FILE", help="a markdown file, or - for standard input")
    cancel = verbs.add("cancel", _cancel, "drop what waits, and disarm the run")
    recover = verbs.add("recover", _recover, "build a handoff from the last conversation")
    for each in (show, load, cancel):
        each.add_argument("id", nargs="?", default="", metavar="ID", help="as `list` shows it; by default the latest")
    for each in (load, recover):
        each.add_argument(
            "--print", action="store_true", help="print it and count it as used, for agents without hooks"
        )
    prune = verbs.add("prune", _prune, "delete old archived handoffs")
    prune.add_argument("--days", type=_days, default=30, help="older than this (default 30; 0 for all)")
    verbs.add("guide", _guide, "what a good handoff holds")
    verbs.add("doctor", _doctor, "check the set-up with a real round trip")

    verbs.add("arm", _arm, "[--new] TOKENS: make this conversation a self-clearing run")
    verbs.add("then", _then, "[--new] [TOKENS] PROMPT|FILE.md: clear and go on, from an agent's shell")
    verbs.add("run", _run, "[--host HOST] [--new] [TOKENS] PROMPT|FILE.md [-- HOST ARGUMENTS]: run unattended")
    verbs.add("plan", lambda session, _: run(session, ["plan"]), "plans on disk")

    install = verbs.add("install", _install, "set a host up, or update every one that is")
    install.add_argument("host", nargs="?", choices=list(HOSTS))
    uninstall = verbs.add("uninstall", _uninstall, "undo that, and keep your handoffs")
    uninstall.add_argument("host", choices=list(HOSTS))
    for each in (install, uninstall):
        each.add_argument("--project", action="store_true", help="for this project only")
        each.add_argument("--yes", "-y", action="store_true", help="do not ask")
    return parser


def _days(word: str) -> int:
    if not word.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number of days")
    return int(word)


def _version(session: Session, _: Options) -> Iterable[Reply]:
    return Notice(f"clear-handoff {__version__}"), Data({"version": __version__})


def _status(session: Session, _: Options) -> Iterable[Reply]:
    yield from handoffs.status(session)
    armed = records.current(session) if session.conversation else None
    yield Data({"run": codec.encode(armed.settings) if armed else None})
    if armed:
        run = armed.settings
        yield Notice(f"clearthen armed {run.boundary}, hop {run.hop} of {run.max_hops}: {run.document}")


def _list(session: Session, options: Options) -> Iterable[Reply]:
    return handoffs.list_kept(session, options.all)


def _show(session: Session, options: Options) -> Iterable[Reply]:
    return handoffs.show(session, options.id)


def _load(session: Session, options: Options) -> Iterable[Reply]:
    return handoffs.load(session, lookup.find(session, options.id), options.print)


def _save(session: Session, options: Options) -> Iterable[Reply]:
    return handoffs.save(session, handoffs.read_to_save(session, options.file))


def _cancel(session: Session, options: Options) -> Iterable[Reply]:
    disarms = not (options.id or session.by_agent) and records.current(session) is not None
    if disarms:
        records.end(session.conversation, "it was cancelled")
        yield Notice("The self-clearing run is disarmed.")
    yield from handoffs.cancel(session, options.id, disarms)


def _recover(session: Session, options: Options) -> Iterable[Reply]:
    from ..handoffs import recover

    return handoffs.load(session, recover.recover(session), options.print)


def _prune(session: Session, options: Options) -> Iterable[Reply]:
    from ..handoffs import pruning

    return pruning.prune(session, options.days)


def _guide(session: Session, _: Options) -> Iterable[Reply]:
    """The command's advice, without its opening about where to write."""
    advice = layout.command("clear-handoff").text.split("\n\n", 2)[2]
    return Data({"text": advice}), Notice(advice)


def _doctor(session: Session, _: Options) -> Iterable[Reply]:
    from . import doctor

    return doctor.examine(session)


def _arm(session: Session, options: Options) -> Iterable[Reply]:
    from ..runs import arming

    return arming.arm_in_place(session, options.words, options.choice)


def _then(session: Session, options: Options) -> Iterable[Reply]:
    return errands.then(session, " ".join(options.words))


def _run(session: Session, options: Options) -> Iterable[Reply]:
    from . import driver

    return driver.run(session, options.words)


def _install(session: Session, options: Options) -> Iterable[Reply]:
    from . import install

    if options.host:
        return install.install(session, options.host, options.project, options.yes)
    return install.update_all(session, options.project, options.yes)


def _uninstall(session: Session, options: Options) -> Iterable[Reply]:
    from . import install

    return install.uninstall(session, options.host, options.project, options.yes)
