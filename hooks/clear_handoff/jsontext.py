"""JSON through the standard library's C codec. `import json` would pull in `re` and double a hook's start-up."""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Record = dict[str, Any]


class _Defaults:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


_codec: Any = _json
_scan = _codec.make_scanner(_Defaults)


def loads(data: bytes) -> Record:
    """The JSON object in `data`, or ValueError."""
    try:
        value, _ = _scan(data.decode("utf-8", "replace").lstrip("\ufeff \t\r\n"), 0)
    except (ValueError, StopIteration, SystemError, RecursionError):  # which one depends on the version of Python
        value = None
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def dumps(record: Record) -> str:
    encode = _codec.make_encoder(None, repr, _json.encode_basestring_ascii, None, ": ", ", ", False, False, False)
    return "".join(encode(record, 0))


# Hosts add, drop and retype fields between releases. These give an empty value for anything unexpected.


def string(record: Record, key: str) -> str:
    value = record.get(key)
    return value if isinstance(value, str) else ""


def number(record: Record, key: str) -> int:
    value = record.get(key)
    return value if type(value) is int else 0


def child(record: Record, key: str) -> Record:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def children(record: Record, key: str) -> list[Record]:
    value = record.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
