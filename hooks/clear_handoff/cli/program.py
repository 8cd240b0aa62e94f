"""The `clear-handoff` program."""

from __future__ import annotations

import io
import json
import sys

from ..core import faults
from ..hosts.common import spell
from ..replies import Data, Exit, Replies
from ..system.text import printable
from . import caller, verbs
from .parsing import Usage, option_at

FAILED, USAGE, INTERRUPTED = 1, 2, 130
SPELLING = {"/handoffs": "clear-handoff", "/task-plan": "clear-handoff plan"}


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    words, as_json = _without_json(sys.argv[1:])
    replies = Replies()
    try:
        replies.add(verbs.run(caller.session(), words))
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        failure = spell(SPELLING, faults.explain(error))
        replies.add([Data({"error": failure}), Exit(USAGE if isinstance(error, Usage) else FAILED)])
        print(f"clear-handoff: {failure}", file=sys.stderr)
    _print(replies, as_json)
    return replies.status


def _without_json(words: list[str]) -> tuple[list[str], bool]:
    verb = next((at for at, word in enumerate(words) if word != "--json"), len(words))
    name, rest = words[verb : verb + 1], words[verb + 1 :]
    takes_text = name in (["then"], ["run"]) or (name == ["plan"] and rest[:1] != ["log"])
    at = option_at(rest, "--json") if takes_text else next((i for i, word in enumerate(rest) if word == "--json"), None)
    if at is not None:
        del rest[at]
    return name + rest, verb > 0 or at is not None


def _print(replies: Replies, as_json: bool) -> None:
    data = {key: value for each in replies.every(Data) for key, value in each.fields.items()}
    text = "\n".join(replies.notices)
    if as_json:
        print(json.dumps(data, indent=2))
    elif "text" in data:  # someone's own words, in which no command is respelled
        print(printable(text))
    elif text:
        print(spell(SPELLING, text))
