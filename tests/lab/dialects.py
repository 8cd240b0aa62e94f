"""The four model APIs: how each spells a request, and a streamed reply."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, Protocol

from .script import Json, Message, Reply, Request, new_id


class Dialect(Protocol):
    def read(self, body: Json) -> Request: ...

    def events(self, reply: Reply, body: Json) -> Iterator[Json]: ...


def _text(value: Any) -> str:
    """The prose and the tool results in a message of any dialect."""
    if isinstance(value, dict):
        keys = ("text", "content", "parts", "functionResponse", "response", "output", "error")
        value = [value.get(key) for key in keys]
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    return value if isinstance(value, str) else ""


def _calls_a_tool(reply: Reply) -> bool:
    return reply.blocks[-1]["type"] == "tool_use"


class Anthropic:
    def read(self, body: Json) -> Request:
        messages = [Message(row["role"] == "assistant", _text(row)) for row in body["messages"]]
        return Request(body, messages, [tool["name"] for tool in body.get("tools", [])])

    def events(self, reply: Reply, body: Json) -> Iterator[Json]:
        usage = {"input_tokens": 3, "cache_read_input_tokens": reply.tokens - 3, "output_tokens": 1}
        message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": body["model"]}
        yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
        for index, block in enumerate(reply.blocks):
            if block["type"] == "text":
                start, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
            else:
                start = {**block, "input": {}}
                delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
            yield {"type": "content_block_start", "index": index, "content_block": start}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        reason = "tool_use" if _calls_a_tool(reply) else "end_turn"
        yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 1}}
        yield {"type": "message_stop"}


class Responses:
    def read(self, body: Json) -> Request:
        messages = [
            Message(row.get("role") == "assistant" or row.get("type", "").endswith("_call"), _text(row))
            for row in body["input"]
        ]
        wants_title = "title" in body.get("text", {}).get("format", {}).get("schema", {}).get("properties", {})
        tools = [] if wants_title else [tool.get("name", tool["type"]) for tool in body.get("tools", [])]
        return Request(body, messages[1:], tools)  # the first is the system prompt

    def events(self, reply: Reply, body: Json) -> Iterator[Json]:
        response = {"id": new_id("resp")}
        yield {"type": "response.created", "response": response}
        for block in reply.blocks:
            yield {"type": "response.output_item.done", "item": self._item(block)}
        usage = {"input_tokens": reply.tokens, "output_tokens": 1, "total_tokens": reply.tokens + 1}
        yield {"type": "response.completed", "response": {**response, "usage": usage}}

    def _item(self, block: Json) -> Json:
        if block["type"] == "text":
            content = [{"type": "output_text", "text": block["text"]}]
            return {"type": "message", "role": "assistant", "id": new_id("msg"), "content": content}
        call = {"call_id": block["id"], "name": block["name"]}
        if isinstance(block["input"], str):
            return {**call, "type": "custom_tool_call", "input": block["input"]}
        return {**call, "type": "function_call", "arguments": json.dumps(block["input"])}


class Google:
    def read(self, body: Json) -> Request:
        messages = [Message(row["role"] == "model", _text(row)) for row in body["contents"]]
        tools = [tool["name"] for group in body.get("tools", []) for tool in group.get("functionDeclarations", [])]
        return Request(body, messages, tools)

    def events(self, reply: Reply, body: Json) -> Iterator[Json]:
        parts = [
            {"text": block["text"]}
            if block["type"] == "text"
            else {"functionCall": {"id": block["id"], "name": block["name"], "args": block["input"]}}
            for block in reply.blocks
        ]
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
        usage = {"promptTokenCount": reply.tokens, "candidatesTokenCount": 1, "totalTokenCount": reply.tokens + 1}
        yield {"candidates": [candidate], "usageMetadata": usage}


class ChatCompletions:
    def read(self, body: Json) -> Request:
        rows = [row for row in body["messages"] if row["role"] not in ("system", "developer")]
        messages = [Message(row["role"] == "assistant", _text(row)) for row in rows]
        return Request(body, messages, [tool["function"]["name"] for tool in body.get("tools", [])])

    def events(self, reply: Reply, body: Json) -> Iterator[Json]:
        chunk = {"id": new_id("chat")}
        for index, block in enumerate(reply.blocks):
            if block["type"] == "text":
                delta = {"content": block["text"]}
            else:
                function = {"name": block["name"], "arguments": json.dumps(block["input"])}
                delta = {"tool_calls": [{"index": index, "id": block["id"], "type": "function", "function": function}]}
            yield {**chunk, "choices": [{"index": 0, "delta": delta}]}
        end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if _calls_a_tool(reply) else "stop"}
        yield {**chunk, "choices": [end], "usage": {"prompt_tokens": reply.tokens, "completion_tokens": 1}}


BY_PATH_ENDING: dict[str, Dialect] = {
    "/v1/messages": Anthropic(),
    "/v1/responses": Responses(),
    ":streamGenerateContent": Google(),
    "/v1/chat/completions": ChatCompletions(),
}
