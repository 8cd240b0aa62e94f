"""What a scripted model reads and answers, the same for every host."""

from __future__ import annotations

import itertools
import time
from dataclasses import dataclass, field
from typing import Any, Callable, NamedTuple

Json = dict[str, Any]
_numbers = itertools.count(1)


def new_id(prefix: str) -> str:
    return f"{prefix}_{next(_numbers):06}"


class Message(NamedTuple):
    from_model: bool
    text: str


@dataclass
class Request:
    body: Json = field(repr=False)  # as the host sent it
    messages: list[Message] = field(repr=False)
    tools: list[str] = field(repr=False)
    at: float = field(default_factory=time.monotonic)

    @property
    def text(self) -> str:
        """Everything in the conversation but the system prompt and the arguments of tool calls."""
        return "\n".join(message.text for message in self.messages if message.text)

    @property
    def latest(self) -> str:
        """What was added since the model last spoke."""
        added = list(itertools.takewhile(lambda message: not message.from_model, reversed(self.messages)))
        return "\n".join(message.text for message in reversed(added) if message.text)

    @property
    def step(self) -> int:
        """How many times the model has spoken in this conversation."""
        return sum(from_model for from_model, _ in itertools.groupby(message.from_model for message in self.messages))


@dataclass
class Reply:
    blocks: list[Json]  # in Anthropic's shape
    tokens: int = 1000  # the context size that the host is told
    delay: float = 0.0


Model = Callable[[Request], Reply]


def say(text: str, **options: Any) -> Reply:
    return Reply([{"type": "text", "text": text}], **options)


def call(tool: str, arguments: Json | str, **options: Any) -> Reply:
    """A tool call. Only Codex has tools that take a bare string."""
    return Reply([{"type": "tool_use", "id": new_id("toolu"), "name": tool, "input": arguments}], **options)
