"""Our slash commands as they reach a hook or a bridge, and the errands that the agent's shell has left."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .. import Problem, model_text
from ..core import terminals
from ..events import Command, CommandName, Session
from ..handoffs import writing
from ..plugin import layout
from ..replies import Context, Notice, Reply, Signal
from ..system.text import decode, first_word, one_line
from . import errands

SHELL_ONLY = ("then", "run", "install", "uninstall")
TAKE_A_PATH = ("save", "show", "load")


def answer(session: Session, command: Command) -> Iterator[Reply]:
    """Most commands end here with no model call. The two that need the model go on as prompts."""
    for reply in _carry_out(_knowing_window(session), command):
        yield reply
        if reply is Signal.NEEDS_MODEL and not (session.can.send_command_text or session.can.run_commands):
            yield Context(layout.command(command.name.value).text)


def _knowing_window(session: Session) -> Session:
    if session.window:
        return session
    terminal = terminals.load(session.terminal)
    return session._replace(window=terminal.window, compacts_at=terminal.compacts_at)


def _carry_out(session: Session, command: Command) -> Iterator[Reply]:
    if command.name is CommandName.CLEAR_HANDOFF:
        yield Signal.NEEDS_MODEL
        if not session.can.run_commands:  # otherwise it comes again, as a prompt
            yield from writing.ask(session, command.arguments)
    elif command.name.clears:
        from ..runs import clearthen

        yield from clearthen.ask(session, command)
    else:
        from . import verbs

        yield from verbs.run(session, _words(command), command.choice)


def _words(command: Command) -> list[str]:
    """The command as the program would get it."""
    verb, rest = first_word(command.arguments)
    rest = rest.strip()
    if command.name is CommandName.TASK_PLAN:
        return ["plan", "log", "--", rest] if verb == "log" else ["plan", *command.arguments.split()]
    verb = verb.lower()
    if verb in SHELL_ONLY:
        raise Problem(f"That one is for a shell: `clear-handoff {verb}`")
    if verb in TAKE_A_PATH and rest and not rest.startswith("-"):
        return [verb, rest.strip("\"'").removeprefix("@")]  # it may have spaces
    if not verb:
        return []
    return ["--help" if verb == "help" else verb, *rest.split()]


def run_errands(session: Session, in_turn: bool) -> Iterator[Notice | Context]:
    """The agent was told that each would work, so `in_turn` it hears of a refusal."""
    as_agent = session._replace(by_agent=True, can=session.can._replace(run_commands=False))
    for errand in errands.take(session):
        try:
            yield from _run_errand(as_agent._replace(cwd=errand.cwd), errand)
        except Problem as problem:  # a later one may still do
            refusal = model_text.REFUSED.format(command=one_line(" ".join(errand.words), 80), problem=problem)
            yield Notice(refusal)
            if in_turn:
                yield Context(refusal)


def _run_errand(session: Session, errand: errands.Errand) -> list[Notice]:
    """Returns what the user should hear of it."""
    from ..handoffs import verbs as handoffs
    from ..runs import clearthen
    from . import verbs

    words = list(errand.words)
    replies: Iterable[Reply] = ()
    if errand.asks_for_hop:
        list(clearthen.ask(session, Command(CommandName.CLEARTHEN, words[1])))  # the agent has had this answer
    elif words[0] == "save":
        if not errand.text.strip():
            raise Problem("It brought no text.")
        replies = handoffs.save(session, handoffs.Saved(decode(errand.text.encode("utf-8", "replace"), "The text")))
    elif errands.may_wait(words):
        replies = verbs.run(session, words)
    return [reply for reply in replies if isinstance(reply, Notice)]
