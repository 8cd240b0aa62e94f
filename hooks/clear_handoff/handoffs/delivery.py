"""Getting a handoff to the right fresh conversation, whole and once."""

from __future__ import annotations

import os

from .. import Problem, files, git, model_text, owners, state, terminals
from ..text import age, one_line, split_lines, title_of, width
from . import sentinels
from .sentinels import CLAIMED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..jsontext import Record
    from .sentinels import Sentinel

PREFACE_ROOM = 500
TOO_LONG = "too long to send whole; the agent has its opening and is told to read the file first"
ARRIVAL: Record = {
    "since": 0.0,  # when what arrived was written
    "hop": False,
    "holds": [],  # sentinels whose text is in the conversation
}


def arrival(event: Event) -> Record:
    """What this conversation has been given."""
    return state.load(f"conversations/{event.conversation}/arrival", ARRIVAL) or dict(ARRIVAL)


def _receipt(sentinel: Sentinel) -> str:
    return f"{sentinel.id}@{sentinel.record['armed']}"  # loading a handoff again makes it another delivery


def note_arrival(event: Event, sentinel: Sentinel, sent: bool) -> None:
    holds = arrival(event)["holds"]
    if sent:
        holds = [*holds, _receipt(sentinel)]
    record = {"since": sentinel.record["armed"], "hop": bool(sentinel.hop), "holds": holds}
    state.save(f"conversations/{event.conversation}/arrival", record)


def on_start(event: Event, result: Result) -> None:
    """Each numbered hook makes the same claim and sends its own part. The first also speaks to the user."""
    if not event.fresh:
        return
    first = event.part == 1
    others = _sweep(event, result) if first else []
    sentinel = claim(event)
    if first and sentinel and sentinel.record["request"]:  # written, but its turn never ended
        sentinel.keep()
        sentinel.supersede()
    if sentinel and sentinel.hop and event.wakes:
        if first:
            note_arrival(event, sentinel, sent=event.driven)
    elif sentinel and (event.kind == "start" or _receipt(sentinel) not in arrival(event)["holds"]):
        send(event, result, sentinel)  # a prompt can stand in for a start that did come
    if first and event.attended:
        _mention(event, result, [other for other in others if not sentinel or other.id != sentinel.id])


def on_prompt(event: Event, result: Result) -> None:
    if not event.typed:
        return
    waiting = sentinels.waiting(event.project)
    holds = arrival(event)["holds"] if waiting else []
    for sentinel in waiting:
        if _receipt(sentinel) in holds:
            _use(result, sentinel)
        elif _is_claim_of(event, sentinel):
            _put_in_context(event, result, sentinel)
            _use(result, sentinel)  # before any write, or a full disk would have it sent with every prompt
            note_arrival(event, sentinel, sent=True)
        elif sentinel.record["made_in"] == event.conversation and not event.command and may_take(event, sentinel):
            _carry(event, result, sentinel)


def _use(result: Result, sentinel: Sentinel) -> None:
    result.arrived = sentinel.hop or result.arrived
    sentinel.retire("used")


def _carry(event: Event, result: Result, sentinel: Sentinel) -> None:
    """What the user types while something waits goes with it."""
    sentinel.add_later("\n".join([event.prompt, *(f"[attached: {path}]" for path in event.attachments)]))
    if sentinel.hop.get("by") == "user" and event.clears:  # typed behind /clearthen, so meant for after it
        result.answered = True
        result.notices.append("Your message goes to the new conversation, after the prompt.")


def _is_claim_of(event: Event, sentinel: Sentinel) -> bool:
    return sentinel.state == CLAIMED and sentinel.conversation == event.conversation


def is_own(event: Event, sentinel: Sentinel) -> bool:
    return bool(event.owner) and sentinel.owner == event.owner


def may_take(event: Event, sentinel: Sentinel) -> bool:
    if is_own(event, sentinel):
        return True
    return (event.attended or not sentinel.record["attended"]) and not owners.alive(sentinel.owner)


def claim(event: Event, only_hops: bool = False) -> Sentinel | None:
    """The sentinel that this fresh conversation gets. Its hooks may race one another, and other conversations."""
    while True:
        waiting = [each for each in sentinels.live(event.project) if each.written and (each.hop or not only_hops)]
        if mine := next((each for each in waiting if _is_claim_of(event, each)), None):
            return mine
        choice = _choose(event, [each for each in waiting if not each.expired and may_take(event, each)])
        if not choice or arrival(event)["hop"]:  # a hop that has come and gone leaves other handoffs waiting
            return None
        try:
            choice.text()
        except Problem as problem:
            remedy = f"`/handoffs load {choice.id}` tries again, and restores a file that is gone."
            raise Problem(f"The handoff was not loaded: {problem} It stays armed: {remedy}") from None
        if choice.become(CLAIMED, event.owner or owners.of(os.getpid()), event.conversation):
            return choice


def _choose(event: Event, candidates: list[Sentinel]) -> Sentinel | None:
    if len(candidates) < 2:
        return next(iter(candidates), None)
    if not event.owner:  # any of them could be this terminal's
        hops = [each for each in candidates if each.hop]
        return hops[0] if len(hops) == 1 else None
    # The first hook may or may not have noted the new conversation yet, and all of them must choose alike.
    terminal = terminals.load(event.terminal)
    just_left = terminal["previous" if terminal["conversation"] == event.conversation else "conversation"]

    def rank(each: Sentinel) -> tuple[bool, bool, float]:
        from_here = is_own(event, each) or (just_left != "" and each.record["made_in"] == just_left)
        return from_here, bool(each.hop), each.record["armed"]

    return max(candidates, key=rank)


def _sweep(event: Event, result: Result) -> list[Sentinel]:
    """Retire what has expired or was abandoned, and return what still waits.

    What is another terminal's is left to it, as that is where the user will look for the notice.
    """
    waiting = []
    for sentinel in sentinels.live(event.project, result.notices):
        again = f"`/handoffs load {sentinel.id}` loads it anyway."
        if sentinel.written:
            if not sentinel.expired:
                waiting.append(sentinel)
            elif may_take(event, sentinel) and sentinel.retire("expired"):
                result.notices.append(f'The handoff "{sentinel.title}" has expired. {again}')
        elif _is_abandoned(event, sentinel):
            if sentinel.path:
                sentinel.delete()
            elif sentinel.retire("cancelled"):
                result.notices.append(f"The pending clearthen prompt was dropped. {again}")
    return waiting


def _is_abandoned(event: Event, request: Sentinel) -> bool:
    """With no owner to ask after, only its age tells that a request's turn is not still running."""
    over = bool(request.owner) or request.expired
    return over and request.conversation != event.conversation and may_take(event, request)


def _mention(event: Event, result: Result, others: list[Sentinel]) -> None:
    for other in others[:5]:
        whose = " for another terminal" if owners.alive(other.owner) and not is_own(event, other) else ""
        if not (other.hop and (whose or _is_claim_of(event, other))):
            result.notices.append(
                f'The handoff "{other.title}" waits{whose}. `/handoffs load {other.id}` loads it here.'
            )
    for other in sentinels.nearby(event.project)[:5]:
        result.notices.append(f'The handoff "{other.title}" waits in {other.record["project"]}.')


def compose(sentinel: Sentinel, text: str) -> str:
    """The handoff with all that belongs to it. Every numbered hook must get the same from this."""
    record, later = sentinel.record, sentinel.later()
    facts = record["facts"]
    if record["branch"] or record["commit"]:
        facts = [f"Git: {_position(record['branch'], record['commit'])}", *facts]
    sections = [text.rstrip("\n")]
    if sentinel.path:
        sections.insert(0, model_text.HANDOFF.format(path=sentinel.path))
        if facts:
            sections.append("\n".join([model_text.FACTS, *facts]))
    if later:
        sections.append(f"{model_text.LATER}\n{later}")
    return "\n\n".join(sections)


def _position(branch: str, commit: str) -> str:
    name = f"branch {one_line(branch, 120)}" if branch else "no branch"
    return f"{name} at {one_line(commit[:12], 12) or 'no commit'}"


def moved(sentinel: Sentinel) -> str:
    old, new = (sentinel.record["branch"], sentinel.record["commit"]), git.position(sentinel.record["project"])
    return model_text.MOVED.format(old=_position(*old), new=_position(*new)) if any(old) and old != new else ""


def preface(sentinel: Sentinel) -> str:
    return f"{model_text.WRITTEN.format(age=age(sentinel.age))} {moved(sentinel)}".rstrip()


def banner(sentinel: Sentinel, text: str, outcome: str = "loaded") -> str:
    headline = f'Handoff {outcome}: "{title_of(text)}", written {age(sentinel.age)}'
    return "\n".join(filter(None, (headline, sentinel.path, moved(sentinel))))


def room_left(event: Event, result: Result) -> int:
    return max(0, event.room - PREFACE_ROOM - sum(map(width, result.context)))


def send(event: Event, result: Result, sentinel: Sentinel) -> None:
    _put_in_context(event, result, sentinel)
    if event.part == 1:
        note_arrival(event, sentinel, sent=True)


def _put_in_context(event: Event, result: Result, sentinel: Sentinel) -> None:
    text = sentinel.text()
    whole = compose(sentinel, text)
    room = room_left(event, result)
    parts = split_lines(whole, room)
    fits = len(parts) <= event.parts and max(map(width, parts)) <= room
    if not fits:
        parts = [_opening(sentinel, whole, room)] if event.part == 1 else []
    elif len(parts) > 1:
        parts = [f"{model_text.PART.format(number=n, count=len(parts))}\n{part}" for n, part in enumerate(parts, 1)]
    if event.part > 1:
        result.context += parts[event.part - 1 : event.part]
        return
    result.context.append(f"{preface(sentinel)}\n{parts[0]}")
    result.notices.append(banner(sentinel, text, "loaded" if fits else TOO_LONG))


def _opening(sentinel: Sentinel, whole: str, room: int) -> str:
    """As much as fits, after a pointer to the rest. The facts and the user's later words go ahead of the text."""
    from . import scratch

    notes = compose(sentinel, "")
    path = sentinel.path
    if not path or width(notes) > room // 2:
        path, notes = os.path.join(scratch.prepare(sentinel.record["project"]), f"handoff-{sentinel.id}-whole.md"), ""
        files.write(path, whole)
    head = f"{model_text.ONLY_THE_OPENING.format(path=path)}\n{notes}\n"
    room = max(0, room - width(head))
    opening = split_lines(sentinel.text()[: room + 1], room)[0]
    return head + (opening if width(opening) <= room else opening[: room // 2])
