"""Our slash commands, as they reach a hook or a bridge."""

from __future__ import annotations

from . import model_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Event, Result


def answer(event: Event, result: Result) -> None:
    """Most commands end here with no model call. The two that need the model go on as prompts."""
    if event.command == "clear-handoff":
        if event.kind != "command":
            _add_text(event, result)
            from .handoffs import writing

            writing.request(event, result)
    elif event.command:
        result.answered = True  # so that a refused command does not reach the model either
        _learn_window(event)
        if event.command in ("clearthen", "clear-then"):
            from .runs import clearthen

            clearthen.ask(event, result, event.arguments)
        else:
            from . import verbs

            verbs.run_slash(event, result)
        if not result.answered and event.command == "task-plan":
            _add_text(event, result)


def _add_text(event: Event, result: Result) -> None:
    if not event.has_command_text:
        from . import layout

        result.context.insert(0, layout.command(event.command)[1])


def _learn_window(event: Event) -> None:
    from . import terminals

    if not event.window:
        terminal = terminals.load(event.terminal)
        event.window, event.compacts_at = terminal["window"], terminal["compacts_at"]


def on_permit(event: Event, result: Result) -> None:
    """The agent invokes `/clear-handoff` itself, or runs `clear-handoff then` in its shell."""
    if event.subagent and (event.command or "clear-handoff then" in " ".join(event.inputs.split())):
        result.deny = model_text.MAIN_ONLY
    elif event.command == "clear-handoff":
        answer(event, result)
