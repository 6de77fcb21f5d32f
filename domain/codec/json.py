"""JSON as the real server reads it: repeated keys are reported, and broken text is mended."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import orjson
from returns.result import Failure, Result, Success

from ..json_types import Json, Object
from ..nesting import MAX_DEPTH
from ..objects.excess import abridged, first_few

TOO_DEEP = f"exceeded max depth of {MAX_DEPTH}"
_ENCODER_NESTING = 255


class JsonDocument(NamedTuple):
    value: Json
    duplicates: list[str]  # the paths of keys that were given more than once


def encode_json(value: Json) -> bytes:
    """Keys are sorted, so equal values give equal bytes."""
    return orjson.dumps(value, None, orjson.OPT_SORT_KEYS)


def copy_json(value: Json) -> Json:
    """A copy that shares nothing, for code that may change what it is given."""
    return orjson.loads(orjson.dumps(value))


def _encode_if_shallow(value: Json) -> bytes | None:
    for _ in range(_ENCODER_NESTING - MAX_DEPTH):
        value = [value]
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        return None


def decode_json(data: bytes) -> Result[JsonDocument, str]:
    try:
        value = orjson.loads(data)
    except orjson.JSONDecodeError:
        return _decode_slowly(data)
    may_be_deep = data.count(b"{") + data.count(b"[") >= MAX_DEPTH
    encoded = _encode_if_shallow(value) if may_be_deep else orjson.dumps(value)
    if encoded is None:
        return Failure(TOO_DEEP)
    # A repeated key loses a colon on the way through; an escaped colon could hide that.
    if encoded.count(b":") == data.count(b":") and not (
        b"\\u003" in data and re.search(rb"\\u003[aA]", data)
    ):
        return Success(JsonDocument(value, []))
    return _decode_slowly(data)


class _Repeating(dict[str, Json]):
    repeated: list[str]


def _build_object(pairs: list[tuple[str, Json]]) -> Object:
    built = dict(pairs)
    if len(built) == len(pairs):
        return built
    marked, seen = _Repeating(built), set()
    marked.repeated = []
    for key, _ in pairs:
        if key in seen:
            marked.repeated.append(key)
        seen.add(key)
    return marked


def _repeated_paths(value: Json, path: str) -> Iterator[str]:
    path = abridged(path)
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _repeated_paths(item, f"{path}[{index}]")
    elif isinstance(value, dict):
        prefix = f"{path}." if path else ""
        yield from (prefix + key for key in getattr(value, "repeated", ()))
        for key, item in value.items():
            yield from _repeated_paths(item, prefix + key)


def _mend(text: str) -> bytes:
    """Half a surrogate pair becomes U+FFFD."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text).encode()


def _decode_slowly(data: bytes) -> Result[JsonDocument, str]:
    import json

    text = data.decode(errors="replace")
    try:
        marked = json.loads(text, object_pairs_hook=_build_object)
        value = orjson.loads(_mend(json.dumps(marked, ensure_ascii=False, allow_nan=False)))
        if _encode_if_shallow(value) is None:
            return Failure(TOO_DEEP)
        paths = dict.fromkeys(
            first_few(_mend(path).decode() for path in _repeated_paths(marked, ""))
        )
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            return Failure("unexpected end of JSON input")
        return Failure(f"invalid character {text[error.pos]!r} at offset {error.pos}")
    except (RecursionError, orjson.JSONDecodeError):
        return Failure(TOO_DEEP)
    except ValueError:
        return Failure("a number is out of range")
    return Success(JsonDocument(value, list(paths)))
