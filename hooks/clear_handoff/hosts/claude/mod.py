"""The Python side of the mod in hooks/bridge.js."""

from __future__ import annotations

import json
import os
import re

from ...core import scratch
from ...events import Calls, CommandName, Event, Invoke, Overtaken, Session, Source, Start, Step, Wrote
from ...plugin import layout
from ...replies import Replies
from ...system.fields import Json, child, children, flag, number, string
from ...system.text import first_word
from .. import bridge, common
from ..protocols import HookCall, Kind, Output
from . import environment, payloads, queue

ROOM = 100_000
QUEUED_MS = 250  # a command that runs this soon after a turn was typed during it
LOOK_MS = 50  # between looks at an armed turn
CROWDED = 0.85  # of the size at which the host compacts


def has_started_it() -> bool:
    """Whether the mod has answered this SessionStart, so that the command hooks need not."""
    return os.environ.get("CLEAR_HANDOFF_STARTED") == os.environ.get("CLAUDE_PID", "none")


def read(call: HookCall) -> Event | None:
    session, payload = _session(call), call.payload
    if call.kind is Kind.START:
        return Start(session, common.source_in(payload))
    if call.kind is Kind.COMMAND:
        return _invoke(session, payload)
    if call.kind is Kind.STEP:
        return Step(session, _calls(session, payload))
    if call.kind is Kind.WROTE:
        return Wrote(session, _calls(session, payload))
    if call.kind is Kind.OVERTAKEN:
        return Overtaken(session, string(payload, "prompt"), payloads.is_typed(payload))
    return bridge.plain_event(call, session)


def _session(call: HookCall) -> Session:
    marks = environment.marks()
    session = bridge.session("claude", call, marks.attended)
    is_past_waking = call.kind is Kind.START and common.source_in(call.payload) is not Source.CLEAR
    can = session.can._replace(room=ROOM, steer_at_once=False, wake=marks.attended and not is_past_waking)
    return common.settled(session._replace(project=environment.project(session.cwd), owner=marks.owner, can=can))


def _invoke(session: Session, payload: Json) -> Invoke | None:
    command = bridge.command(payload)
    if not command:
        return None
    just_dequeued = "ms_since_turn" in payload and number(payload, "ms_since_turn") < QUEUED_MS
    return Invoke(session, queue.with_words_behind(session, command, just_dequeued))


def _calls(session: Session, payload: Json) -> Calls:
    uses = [(string(each, "tool"), child(each, "input")) for each in children(payload, "calls")]
    return payloads.calls(session.cwd, uses)


def write(call: HookCall, event: Event | None, replies: Replies) -> Output:
    answer = bridge.answer(replies)
    message: Json = {**answer}
    if answer["command"]:
        name, arguments = first_word(answer["command"])
        message.update(run={"command": name.removeprefix("/"), "args": arguments})
    if isinstance(event, Invoke) and answer["notices"]:
        message.update(shown=_as_written("\n".join(answer["notices"]), event.session))
    if event and call.kind is Kind.HELLO:
        message.update(orders=_orders(event.session, flag(call.payload, "interactive")))
    return Output(json.dumps(message))


def _as_written(text: str, session: Session) -> str:
    """A terminal draws a command's answer as markdown, in which `__init__.py` would lose its underscores."""
    if not session.attended:
        return text
    fence = "`" * max((len(run) + 1 for run in re.findall("```+", text)), default=3)
    return f"\n{fence}text\n{text}\n{fence}"


def _orders(session: Session, interactive: bool) -> Json:
    """What the mod is to hook. Each hook costs a trip to it, so a host that cannot hop gets few."""
    answered = [each for each in CommandName if each is not CommandName.CLEAR_HANDOFF]
    return {
        "commands": [f"{common.NAME}:{each.value}" for each in answered],
        "handoff_path": scratch.HANDOFF_PATH,
        "follow_turns": interactive or session.driven,
        "report_idle": interactive,
        "tool": layout.tool(),
        "look_ms": LOOK_MS,
        "crowded": CROWDED,
    }
