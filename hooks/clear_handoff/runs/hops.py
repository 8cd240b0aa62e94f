"""A hop's life: asked for, staged as a sentinel, and handed to the conversation after the clear."""

from __future__ import annotations

from .. import model_text
from ..handoffs import delivery, sentinels
from ..handoffs.sentinels import ARMED
from ..text import title_of
from . import document, mentions, rules, store, watch
from .arguments import shows_image

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event, Result
    from ..handoffs.sentinels import Sentinel
    from ..jsontext import Record

TYPE_CLEAR = "Type `/clear` now, and work goes on {how}. `/handoffs cancel` drops it."


def stage(event: Event, first_state: str, text: str, hop: Record) -> Sentinel:
    """The latest hop wins, and takes over what the user typed while the one before it waited."""
    earlier = watch.pending_hop(event)
    sentinel = sentinels.create(event, first_state, text, path="", hop=hop)
    if earlier and earlier.later():
        sentinel.add_later(earlier.later())
    sentinel.supersede()
    return sentinel


def with_request(text: str, run: Record) -> str:
    """`text`, and the run's original request unless that is all of it."""
    request = run.get("request", "")
    return text if request.strip() in ("", text.strip()) else f"{text}\n\n{model_text.ORIGINAL_REQUEST}\n{request}"


def tell_to_clear(event: Event, result: Result) -> None:
    if not (event.clears or event.driven):
        result.notices.append(TYPE_CLEAR.format(how="by itself" if event.wakes else "with your next message"))


def on_stop(event: Event, result: Result) -> None:
    if result.block:
        return
    sentinel = watch.pending_hop(event)
    if sentinel and sentinel.hop["by"] != "agent":
        if sentinel.hop["by"] == "handoff" and store.current(event):
            sentinel.update(hop={**sentinel.hop, "run": _next_hop(store.current(event))})
    elif store.current(event):
        if watch.advance(event, result, rules.END) != rules.HOP:
            return
        sentinel = _hand_over(event, sentinel, store.current(event))
    elif sentinel:
        _arm_for_agent(event, sentinel, [])
    if sentinel:
        result.hopping = True
        if sentinel.hop["by"] != "handoff":
            tell_to_clear(event, result)


def _next_hop(run: Record) -> Record:
    return {**store.settings_of(run), "hop": run["hop"] + 1}


def _hand_over(event: Event, sentinel: Sentinel | None, run: Record) -> Sentinel:
    """The next hop of a run: its document if that is new, and whatever else the agent asked to send."""
    path = run["document"]
    document.archive(path, event.project)
    sentinel = sentinel or stage(event, sentinels.REQUESTED, path, {"by": "agent", "source": path})
    is_new = run["checksum"] not in ("", run["opened_with"]) and sentinel.hop.get("source") != path
    sentinel.update(hop={**sentinel.hop, "run": _next_hop(run)})
    _arm_for_agent(event, sentinel, [document.body(path)] if is_new else [])
    return sentinel


def _arm_for_agent(event: Event, sentinel: Sentinel, leading: list[str]) -> None:
    """A file is read only now, as the agent may have gone on writing it after its call."""
    hop = sentinel.hop
    words = document.body(hop["source"]) if hop.get("source") else hop["prompt"]
    note = mentions.confined(event, "\n\n".join([*leading, words]))
    for label in model_text.USER_LABELS:
        note = note.replace(label, model_text.QUOTED)
    sentinel.update(with_request(f"{model_text.FROM_AGENT}\n\n{note}", hop.get("run", {})), title=title_of(words))
    sentinel.become(ARMED, sentinel.owner, sentinel.conversation)


def on_idle(event: Event, result: Result) -> None:
    """The turn is over. The user's hop goes however it ended, and the agent's only after a normal end."""
    sentinel = watch.pending_hop(event)
    if sentinel and sentinel.state == ARMED and event.clears:
        sentinel.text()  # nothing is cleared for a handoff that cannot be read
        result.clear = sentinel.hop["by"] == "user" or not event.interrupted


def on_request(event: Event, result: Result) -> None:
    """A model request is about to go out. It is not needed if the user has asked to clear."""
    sentinel = watch.pending_hop(event)
    result.clear = sentinel is not None and sentinel.hop["by"] == "user" and event.clears


def on_overtaken(event: Event, result: Result) -> None:
    """A message that was queued behind the hop is starting a turn ahead of the clear. It goes along instead."""
    sentinel = watch.pending_hop(event)
    if sentinel and event.typed and event.prompt:
        if f"\n\n{event.prompt.strip()}\n\n" not in f"\n\n{sentinel.later()}\n\n":
            sentinel.add_later(event.prompt)
        result.abort = not shows_image(event.prompt) and not event.prompt.startswith("/")  # those work only here


def depart(event: Event, result: Result) -> None:
    sentinel = watch.pending_hop(event)
    if sentinel and result.hopping and event.clears:
        result.submit = text_of(sentinel)


def text_of(sentinel: Sentinel) -> str:
    """The first message of the new conversation."""
    text = delivery.compose(sentinel, sentinel.text())
    if sentinel.path:
        text = with_request(text, sentinel.hop.get("run", {}))
        return f"{delivery.preface(sentinel)}\n{text}\n\n{model_text.GO_ON}"
    return text if sentinel.hop.get("is_command") else _as_prose(text)


def _as_prose(text: str) -> str:
    """A host would take a leading slash for a command."""
    return f"{model_text.FROM_USER}\n{text}" if text.lstrip().startswith("/") else text


def on_wake(event: Event, result: Result) -> None:
    """The conversation is new: give it the hop's prompt."""
    is_new = event.wakes and not watch.pending_hop(event)
    sentinel = delivery.claim(event, only_hops=True) if is_new else None
    if not sentinel:
        return
    hop = sentinel.hop
    result.submit, result.as_user, result.kept_as = text_of(sentinel), hop["by"] == "user", sentinel.id
    if hop.get("is_command"):
        result.command, result.submit = sentinel.text(), _as_prose(sentinel.later())
    result.notices += [delivery.banner(sentinel, sentinel.text())] if sentinel.path else hop.get("notes", [])
    delivery.note_arrival(event, sentinel, sent=True)
    if "run" in hop:
        store.begin(event, hop["run"])
    if not sentinel.retire("used"):  # a prompt got there first, and carried it
        result.submit = result.command = ""


def on_failure(event: Event, result: Result) -> None:
    """The bridge could not clear, or could not submit. `event.arguments` is the id, and `event.reply` the cause."""
    kept = sentinels.kept(event.project, event.arguments) if event.arguments else [watch.pending_hop(event)]
    for sentinel in list(kept):
        if sentinel and event.arguments in ("", sentinel.id) and sentinel.retire("undelivered"):
            result.notices.append(
                f"clearthen failed: {event.reply}\nThe prompt is kept: `/handoffs show {sentinel.id}` prints it."
            )
