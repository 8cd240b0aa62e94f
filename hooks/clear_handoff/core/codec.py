"""Typed records as JSON. A record is a NamedTuple, and its annotations say what a stored one may hold."""

from __future__ import annotations

from enum import Enum
from functools import cache
from typing import Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from ..system.fields import Json

R = TypeVar("R", bound=NamedTuple)
STORED_AS = {"draft": "request", "file": "source"}  # fields that the stored format names otherwise


def encode(record: NamedTuple) -> Json:
    present = {name: value for name, value in record._asdict().items() if value is not None}
    return {STORED_AS.get(name, name): _encoded(value) for name, value in present.items()}


def _encoded(value: Any) -> object:
    if isinstance(value, Enum):
        return value.value
    return encode(value) if hasattr(value, "_fields") else value


def decode(shape: type[R], stored: Json) -> R:
    """A missing field gets its default. One of another type is a TypeError or a ValueError."""
    build: Any = shape
    record: R = build(**{name: _decoded(hint, stored[key]) for name, key, hint in _fields(build) if key in stored})
    return record


@cache
def _fields(shape: type) -> list[tuple[str, str, Any]]:
    return [(name, STORED_AS.get(name, name), hint) for name, hint in get_type_hints(shape).items()]


def _decoded(hint: Any, value: Any) -> object:
    if type(value) is hint:
        return value
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Union:  # an optional record, which is stored as {} or not at all when absent
        return None if value == {} else _decoded(arguments[0], value)
    if origin is tuple and isinstance(value, list):
        return tuple(_decoded(arguments[0], item) for item in value)
    if origin is dict and isinstance(value, dict):
        return {key: _decoded(arguments[1], item) for key, item in value.items()}
    if origin is None and issubclass(hint, Enum):
        return hint(value)
    if hasattr(hint, "_fields") and isinstance(value, dict):
        return decode(hint, value)
    raise TypeError(f"{value!r} is no {hint}")
