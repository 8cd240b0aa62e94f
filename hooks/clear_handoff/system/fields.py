"""JSON from a host. Hosts add, drop and retype fields between releases, so anything unexpected reads as empty."""

from __future__ import annotations

import json
from typing import Any

Json = dict[str, Any]


def parse(data: bytes) -> Json:
    """The JSON object in `data`, or ValueError."""
    try:
        value = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def string(fields: Json, key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def number(fields: Json, key: str) -> int:
    value = fields.get(key)
    return value if type(value) is int else 0


def flag(fields: Json, key: str) -> bool:
    return fields.get(key) is True


def child(fields: Json, key: str) -> Json:
    value = fields.get(key)
    return value if isinstance(value, dict) else {}


def children(fields: Json, key: str) -> list[Json]:
    value = fields.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
