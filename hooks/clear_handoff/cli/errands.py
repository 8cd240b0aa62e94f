"""Errands: verbs from the agent's shell. That may be sandboxed, so they wait in the project for the next hook."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import NamedTuple

from .. import Problem, model_text
from ..core import codec, scratch, state
from ..events import Command, CommandName, Session
from ..replies import Notice
from ..system import fields, files, guard


class Errand(NamedTuple):
    words: tuple[str, ...]
    cwd: str
    text: str = ""  # to save. The shell has read it, with the agent's rights: a hook has more.

    @property
    def asks_for_hop(self) -> bool:
        return self.words[0] == "then"


def then(session: Session, line: str) -> Iterator[Notice]:
    from ..runs import clearthen

    if not session.conversation:
        raise Problem("`clear-handoff then` works from an agent's shell, in its project. Try `clear-handoff run`.")
    if line.strip():
        clearthen.check(session, Command(CommandName.CLEARTHEN, line))
    leave(session, ["then", line])
    yield Notice(model_text.PENDING if line.strip() else model_text.NOT_PENDING)


def may_wait(words: list[str]) -> bool:
    """Whether a hook can do this for the agent: it changes our state, and needs no answer."""
    if words[:1] == ["plan"]:
        return words[1:2] in (["start"], ["use"], ["off"], ["archive"])
    return words[:1] in (["save"], ["cancel"])


def must_wait(session: Session, words: list[str]) -> bool:
    in_agents_shell = session.in_shell and bool(session.conversation)
    return in_agents_shell and may_wait(words) and not os.access(state.path(), os.W_OK)


def leave(session: Session, words: list[str], text: str = "") -> None:
    if session.subagent:
        raise Problem(model_text.MAIN_ONLY)
    scratch.prepare(session.project)
    line = json.dumps({"format": state.FORMAT, **codec.encode(Errand(tuple(words), session.cwd, text))})
    files.append(_path(session), f"{line}\n")


def take(session: Session) -> Iterator[Errand]:
    """Of several hooks, one gets them."""
    path = _path(session)
    if not session.can.waits and any(each.asks_for_hop for each in _read(path)):
        return  # the turn could end while this hook holds the errand, and miss the hop
    taken = f"{path}.{os.getpid()}"
    if files.move(path, taken):
        yield from _read(taken)
        files.remove(taken)


def _path(session: Session) -> str:
    return guard.checked(scratch.errands_path(session.project, session.conversation))


def _read(path: str) -> list[Errand]:
    return [codec.decode(Errand, fields.parse(line)) for line in files.read(path).splitlines()]
