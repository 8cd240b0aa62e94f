"""The messages of our own JavaScript bridges."""

from __future__ import annotations

from typing import TypedDict

from ..events import (
    Abilities,
    Command,
    CommandName,
    Crowded,
    Event,
    Failed,
    Idle,
    Refresh,
    Session,
    Wake,
)
from ..replies import Abort, Block, Footer, Question, Replies, Signal, Submit, Title
from ..system.fields import Json, flag, number, string
from ..system.text import printable
from .protocols import HookCall, Kind


class Answer(TypedDict):
    """What a bridge carries out. If launch.sh starts no Python, the bridge reads every field as empty."""

    context: list[str]
    notices: list[str]
    answered: bool
    status: int
    block: str
    end_turn: bool
    abort: bool  # and then `submit`
    clear: bool
    command: str
    submit: str
    as_user: bool
    kept_as: str
    title: str
    footer: str
    watch: bool  # report each step
    question: str
    choices: list[str]


def session(host: str, call: HookCall, attended: bool) -> Session:
    payload = call.payload
    can = Abilities(
        run_commands=call.kind is Kind.COMMAND,
        clear=attended,
        wake=attended,
        ask=attended,
        abort=True,
        offer_tool=True,
        draw_footer=True,
    )
    return Session(
        project=string(payload, "cwd"),
        host=host,
        cwd=string(payload, "cwd"),
        conversation=string(payload, "session_id"),
        attended=attended,
        by_agent=flag(payload, "by_agent"),
        subagent=flag(payload, "subagent"),
        transcript=string(payload, "transcript"),
        first_prompt=string(payload, "first_prompt"),
        tokens=number(payload, "tokens"),
        window=number(payload, "window"),
        compacts_at=number(payload, "compacts_at"),
        can=can,
    )


def command(payload: Json) -> Command | None:
    name = next((each for each in CommandName if each.value == payload.get("command")), None)
    if not name:
        return None
    return Command(name, string(payload, "arguments"), string(payload, "choice"), in_turn=flag(payload, "in_turn"))


def plain_event(call: HookCall, speaker: Session) -> Event:
    """The events that read the same from every bridge."""
    if call.kind is Kind.IDLE:
        return Idle(speaker, flag(call.payload, "interrupted"))
    if call.kind is Kind.WAKE:
        return Wake(speaker)
    if call.kind is Kind.FAILED:
        return Failed(speaker, string(call.payload, "cause"), string(call.payload, "kept_as"))
    if call.kind is Kind.CROWDED:
        return Crowded(speaker)
    return Refresh(speaker)


def answer(replies: Replies) -> Answer:
    abort = replies.last(Abort)
    submit = replies.last(Submit) or Submit(abort.then_submit if abort else "")
    footer = replies.last(Footer) or Footer("", wants_steps=False)
    question = replies.last(Question) or Question("", ())
    return Answer(
        context=replies.context,
        notices=replies.notices,
        answered=Signal.ANSWERED in replies,
        status=replies.status,
        block=(replies.last(Block) or Block("")).reason,
        end_turn=Signal.END_TURN in replies,
        abort=abort is not None,
        clear=Signal.CLEAR in replies,
        command=submit.command,
        submit=submit.text,
        as_user=submit.as_user,
        kept_as=submit.sentinel_id,
        title=(replies.last(Title) or Title("")).text,
        footer=printable(footer.text),
        watch=footer.wants_steps,
        question=printable(question.text),
        choices=list(question.choices),
    )
