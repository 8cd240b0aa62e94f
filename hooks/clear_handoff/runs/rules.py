"""A run's rules, as one pure function. Every host and the driver feed it the same way."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from ..core.records import RunSettings
from .records import Progress

MAX_STEERS = 3
ON_ITS_WAY = -1  # `Progress.ignored`, until the model has been sent the first steer


class Moment(Enum):
    PROMPT = auto()
    STEP = auto()
    END = auto()  # of the turn


class Asked(Enum):
    """What the agent has asked to hand off."""

    DOCUMENT = auto()
    TEXT = auto()


class Action(Enum):
    STEER = auto()
    INSIST = auto()
    GIVE_UP = auto()
    HOP = auto()
    # These stop the run.
    NO_ROOM = auto()
    UNCHANGED = auto()
    LAST_HOP = auto()


class Sight(NamedTuple):
    """What is seen at one moment."""

    moment: Moment
    tokens: int = 0  # 0 if unknown
    fewest_tokens: int = 0  # the smallest context of this hop
    checksum: str = ""  # the document's, "" if it has no text
    written: float = 0.0
    at_document: bool = False  # the last step read or wrote it
    asked: Asked | None = None
    is_late: bool = False  # the next model request has already gone out


class Ruling(NamedTuple):
    progress: Progress
    action: Action | None = None


def step(settings: RunSettings, before: Progress, sight: Sight) -> Ruling:
    had_room = before.had_room or 0 < sight.fewest_tokens < settings.boundary
    now = before._replace(checksum=sight.checksum, written=sight.written, had_room=had_room)
    is_full = sight.tokens >= settings.boundary
    if is_full and not had_room:
        return Ruling(now, Action.NO_ROOM)
    if sight.moment is Moment.END:
        return _end_turn(settings, now, sight) if sight.asked or now.steers else Ruling(now)
    if now.steers:
        return _after_steer(settings, now, sight, was_written=sight.written != before.written)
    if not is_full or sight.asked:
        return Ruling(now)
    # A write in the very step that crossed the boundary is fresh. One between turns is not the agent's.
    stale = before.written if sight.moment is Moment.STEP else sight.written
    return Ruling(now._replace(steers=1, stale=stale, ignored=ON_ITS_WAY if sight.is_late else 0), Action.STEER)


def _after_steer(settings: RunSettings, now: Progress, sight: Sight, was_written: bool) -> Ruling:
    has_handed_off = sight.asked is not None and sight.written != now.stale
    if has_handed_off or now.steers > MAX_STEERS:
        return Ruling(now)
    if was_written or sight.moment is Moment.PROMPT:
        return Ruling(now._replace(ignored=0))
    now = now._replace(ignored=now.ignored + 1)
    budget = settings.turn_budget * (2 if sight.at_document else 1)  # reading it for ever is not writing
    return _insist(now) if now.ignored >= budget else Ruling(now)


def _end_turn(settings: RunSettings, now: Progress, sight: Sight) -> Ruling:
    has_text = bool(sight.checksum)
    is_fresh = has_text and (not now.steers or sight.written != now.stale)
    is_changed = sight.checksum != now.opened_with
    hops_early = sight.asked is Asked.TEXT and not now.steers  # so no document is owed
    if hops_early or (is_fresh and is_changed):
        return Ruling(now, Action.HOP if settings.hop < settings.max_hops else Action.LAST_HOP)
    is_offered = is_fresh or sight.asked is Asked.DOCUMENT
    if has_text and is_offered and not is_changed:
        return Ruling(now, Action.UNCHANGED)
    if now.ignored == ON_ITS_WAY and not sight.asked:  # the agent has finished, and the steer goes with the next turn
        return Ruling(now)
    return _insist(now) if now.steers <= MAX_STEERS else Ruling(now)


def _insist(now: Progress) -> Ruling:
    now = now._replace(steers=now.steers + 1, ignored=0)
    return Ruling(now, Action.INSIST if now.steers <= MAX_STEERS else Action.GIVE_UP)
