"""JSON Patch (RFC 6902), as kube-apiserver applies it.

The server departs from the RFC, and so does this module:
- a negative index counts from the end, and an index may have a sign or leading zeros;
- a missing member reads as null for `test` and `copy`, and `replace` adds it;
- a missing `value` is null, and whatever precedes a pointer's first slash is ignored;
- only `replace` and `test` can address the whole document;
- `test` compares numbers as written, so 1.0 is not 1.
"""

from collections.abc import Callable
from typing import NamedTuple

import orjson
from returns.result import Failure, Result, Success

from ..json_types import Json, Object
from ..nesting import MAX_DEPTH, nests_deeper

MAX_OPERATIONS = 10_000
MAX_COPIED_BYTES = 3 * 1024 * 1024

_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "bool"}


class JsonPatchError(NamedTuple):
    """The server's own words if `malformed` (400) or `too_large` (413).

    Otherwise (422) the server gives no cause, and `message` is ours.
    """

    message: str
    malformed: bool = False
    too_large: bool = False


class _Refused(Exception):
    pass


def apply_json_patch(document: Json, operations: Json) -> Result[Json, JsonPatchError]:
    """The patched document, which shares with the arguments all but the containers it changed."""
    if operations is None:
        return Success(document)
    if mismatch := _type_mismatch(operations):
        message = f"error decoding patch: json: cannot unmarshal {mismatch}"
        return Failure(JsonPatchError(message, malformed=True))
    if len(operations) > MAX_OPERATIONS:
        message = f"The allowed maximum operations in a JSON patch is {MAX_OPERATIONS}"
        return Failure(JsonPatchError(f"{message}, got {len(operations)}", too_large=True))
    draft = _Draft(document)
    for number, operation in enumerate(operations, 1):
        try:
            draft.perform(operation or {})
        except _Refused as refused:
            return Failure(JsonPatchError(f"operation {number} of the JSON patch: {refused}"))
    if draft.moved and nests_deeper(draft.root, MAX_DEPTH):
        return Failure(JsonPatchError(f"the result nests more than {MAX_DEPTH} levels deep"))
    return Success(draft.root)


def _type_mismatch(operations: Json) -> str | None:
    if not isinstance(operations, list):
        return f"{_type_name(operations)} into Go value of type []handlers.jsonPatchOp"
    for operation in operations:
        if operation is None:
            continue
        if not isinstance(operation, dict):
            return f"{_type_name(operation)} into Go value of type handlers.jsonPatchOp"
        for key, value in operation.items():
            if key in ("op", "path", "from") and not (value is None or isinstance(value, str)):
                return f"{_type_name(value)} into Go struct field jsonPatchOp.{key} of type string"
    return None


def _type_name(value: Json) -> str:
    return _JSON_TYPES.get(type(value), "number")


class _Draft:
    """A document being patched. Each container is copied once, before its first change."""

    def __init__(self, root: Json) -> None:
        self.root = root
        self.moved = False
        self._copied_bytes = 0
        self._owned: dict[int, Json] = {}  # holding the copies keeps their ids from being reused

    def perform(self, operation: Object) -> None:
        name = operation.get("op")
        if name not in _OPERATIONS:
            raise _Refused(f"op must be one of {', '.join(_OPERATIONS)}, not {name!r}")
        _OPERATIONS[name](self, _pointer(operation, "path"), operation)

    def add(self, path: str, operation: Object) -> None:
        self._insert(path, _fitting(path, operation.get("value")))

    def remove(self, path: str, _: Object) -> None:
        self._take(path)

    def replace(self, path: str, operation: Object) -> None:
        value = _fitting(path, operation.get("value"))
        if path:
            parent, key = self._open(path)
            parent[key if isinstance(parent, dict) else _index(key, len(parent), path)] = value
        elif isinstance(value, dict | list):
            self.root = value

    def move(self, path: str, operation: Object) -> None:
        self._insert(path, self._take(_pointer(operation, "from")))
        self.moved = True

    def copy(self, path: str, operation: Object) -> None:
        encoded = orjson.dumps(_fitting(path, self._read(_pointer(operation, "from"))))
        self._copied_bytes += len(encoded)
        if self._copied_bytes > MAX_COPIED_BYTES:
            raise _Refused(f"copies may add at most {MAX_COPIED_BYTES} bytes")
        self._insert(path, orjson.loads(encoded))

    def test(self, path: str, operation: Object) -> None:
        if not _same(self._read(path) if path else self.root, operation.get("value")):
            raise _Refused(f"testing value {path} failed")

    def _read(self, path: str) -> Json:
        *steps, key = _tokens(path)
        parent = self.root
        for step in steps:
            parent = parent[_existing(parent, step, path)]
        return parent.get(key) if isinstance(parent, dict) else parent[_existing(parent, key, path)]

    def _insert(self, path: str, value: Json) -> None:
        parent, key = self._open(path)
        if isinstance(parent, dict):
            parent[key] = value
        else:
            parent.insert(len(parent) if key == "-" else _index(key, len(parent) + 1, path), value)

    def _take(self, path: str) -> Json:
        parent, key = self._open(path)
        return parent.pop(_existing(parent, key, path))

    def _open(self, path: str) -> tuple[Json, str]:
        """The container that holds `path`, safe to change, and the last token."""
        *steps, key = _tokens(path)
        parent = self.root = self._own(self.root, path)
        for step in steps:
            place = _existing(parent, step, path)
            child = parent[place] = self._own(parent[place], path)
            parent = child
        return parent, key

    def _own(self, container: Json, path: str) -> Json:
        if id(container) in self._owned:
            return container
        if not isinstance(container, (dict, list)):
            raise _Refused(f"{path} does not exist")
        copy = container.copy()
        self._owned[id(copy)] = copy
        return copy


_OPERATIONS: dict[str, Callable[[_Draft, str, Object], None]] = {
    "add": _Draft.add,
    "remove": _Draft.remove,
    "replace": _Draft.replace,
    "move": _Draft.move,
    "copy": _Draft.copy,
    "test": _Draft.test,
}


def _pointer(operation: Object, member: str) -> str:
    if operation.get(member) is None:
        raise _Refused(f"{operation['op']} needs {member!r}")
    return operation[member]


def _tokens(path: str) -> list[str]:
    tokens = path.split("/")[1:]
    if not tokens:
        raise _Refused(f"the path {path!r} must start with a slash")
    if "~" in path:
        return [token.replace("~1", "/").replace("~0", "~") for token in tokens]
    return tokens


def _existing(container: Json, token: str, path: str) -> str | int:
    if isinstance(container, dict) and token in container:
        return token
    if isinstance(container, list):
        return _index(token, len(container), path)
    raise _Refused(f"{path} does not exist")


def _index(token: str, size: int, path: str) -> int:
    digits = token[1:] if token.startswith(("+", "-")) else token
    if digits.isascii() and digits.isdigit() and len(digits) < 100 and -size <= int(token) < size:
        return int(token) % size
    raise _Refused(f"{path}: the list has no index {token!r}")


def _fitting(path: str, value: Json) -> Json:
    if nests_deeper(value, MAX_DEPTH - path.count("/")):
        raise _Refused(f"the result nests more than {MAX_DEPTH} levels deep")
    return value


def _same(found: Json, expected: Json) -> bool:
    if isinstance(found, dict):
        return (
            isinstance(expected, dict)
            and found.keys() == expected.keys()
            and all(map(_same, found.values(), map(expected.get, found)))
        )
    if isinstance(found, list):
        return (
            isinstance(expected, list)
            and len(found) == len(expected)
            and all(map(_same, found, expected))
        )
    # The server stores a whole float without its fraction.
    written_alike = type(found) is type(expected) or (type(found), type(expected)) == (float, int)
    return written_alike and found == expected
