"""From the boundary that the user typed to a number of tokens."""

from __future__ import annotations

from typing import NamedTuple

from .. import Problem
from ..events import Session
from .arguments import amount

USUAL_WINDOW, LARGEST_WINDOW = 200_000, 1_048_576  # for a host that does not say
HANDOFF_ROOM = 15_000  # tokens that writing the document may take


class Boundary(NamedTuple):
    tokens: int
    percent: float  # set while the window is a guess


def read(session: Session, word: str, origin: str = "") -> Boundary:
    """`origin` says where the word is from, if not from the command line."""
    value, is_share = amount(word) or 0.0, word.endswith("%")
    tokens = round((session.window or USUAL_WINDOW) * value / 100 if is_share else value)
    if tokens < 1:
        raise Problem(f"{origin}{word} is not a boundary. Give one like 150000, 150k, 150,000 or 60%.")
    if (is_share and value >= 100) or tokens >= (session.window or LARGEST_WINDOW):
        window = f" of {session.window:,} tokens" if session.window else ""
        hint = "" if origin else " If it is part of the prompt, put `--` first."
        raise Problem(f"{origin}{word} is not below the model's window{window}.{hint}")
    return Boundary(tokens, value if is_share and not session.window else 0.0)


def warnings(session: Session, tokens: int) -> list[str]:
    if not session.compacts_at or tokens + HANDOFF_ROOM <= session.compacts_at:
        return []
    return [
        f"Warning: the host compacts at about {session.compacts_at:,} tokens, which leaves too little room to hand "
        f"off. A boundary under {max(session.compacts_at - HANDOFF_ROOM, 0):,} is safer."
    ]
