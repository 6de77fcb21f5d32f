"""The Kubernetes objects in the text of a manifest file, each with its place in the file."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import TypeAlias

from attrs import field, frozen

from ..json_types import Json, Object
from .documents import Document, Fault, Steps, read_documents
from .yaml import duplicate_message

_TYPE_NAMES = {
    list: "a list",
    str: "text",
    bool: "a boolean",
    type(None): "null",
    dict: "a mapping",
}
_IDENTITY = ("apiVersion", "kind")

_Item: TypeAlias = tuple[Steps, Json]


@frozen
class Manifest:
    object: Object
    source: str
    line: int
    # Keys written twice in one mapping, like `line 5: key "a" already set in map`. The last wins.
    duplicates: tuple[str, ...] = ()
    _locate: Callable[[Steps], int] | None = field(default=None, eq=False, repr=False)

    def line_of(self, field_path: str) -> int:
        """The line of a field such as `spec.containers[0].image`, or of its nearest parent."""
        return self._locate(_steps(self.object, field_path)) if self._locate else self.line


@frozen
class Unreadable:
    source: str
    line: int  # 0 if the cause is the file as a whole
    cause: str

    def __str__(self) -> str:
        place = f"{self.source}:{self.line}" if self.line else self.source
        return f"{place}: {self.cause}"


def parse_manifests(data: bytes | str, source: str) -> Iterator[Manifest | Unreadable]:
    """Every object in YAML or JSON text, in order, with lists unwrapped."""
    for document in read_documents(data):
        if isinstance(document, Fault):
            yield Unreadable(source, document.line, document.cause)
        else:
            yield from _manifests(document, source)


def _manifests(document: Document, source: str) -> Iterator[Manifest | Unreadable]:
    if document.is_json and isinstance(document.value, list):
        items = [item for at, each in enumerate(document.value) for item in _unwrap((at,), each)]
    else:
        items = list(_unwrap((), document.value))
    lines = [document.line_at(steps) for steps, _ in items]
    duplicates: dict[int, list[str]] = {}
    for line, key in document.repeated:
        owner = max(bisect_right(lines, line) - 1, 0)
        duplicates.setdefault(owner, []).append(duplicate_message(line, key))
    for at, (steps, value) in enumerate(items):
        if cause := _why_no_object(value):
            yield Unreadable(source, lines[at], cause)
        else:
            found = tuple(duplicates.get(at, ()))
            yield Manifest(value, source, lines[at], found, _locator(document, steps))


def _locator(document: Document, root: Steps) -> Callable[[Steps], int]:
    return lambda steps: document.line_at(root + steps)


def _unwrap(steps: Steps, value: Json) -> Iterator[_Item]:
    if not _is_list(value):
        yield steps, value
        return
    # The items of a typed list, as the server writes them, do not repeat their type.
    implied = {"apiVersion": value.get("apiVersion"), "kind": value["kind"].removesuffix("List")}
    for at, item in enumerate(value.get("items") or ()):
        if implied["kind"] and isinstance(item, dict) and not any(map(item.get, _IDENTITY)):
            item = item | implied
        yield from _unwrap((*steps, "items", at), item)


def _is_list(value: Json) -> bool:
    """A custom kind may end in `List` too, but then it has no `items`."""
    kind = value.get("kind") if isinstance(value, dict) else None
    if not isinstance(kind, str) or not kind.endswith("List"):
        return False
    return isinstance(value.get("items"), list | None) and (kind == "List" or "items" in value)


def _why_no_object(value: Json) -> str | None:
    if not isinstance(value, dict):
        hint = ": separate objects with --- or wrap them in a List" * isinstance(value, list)
        return f"expected a mapping with apiVersion and kind, found {_type_name(value)}{hint}"
    if missing := [name for name in _IDENTITY if value.get(name) in (None, "")]:
        near = [
            key for key in value for name in missing if name != key and _loose(key) == _loose(name)
        ]
        hint = f": check the spelling of {near[0]!r}" if near else ""
        return f"{' and '.join(missing)} not set{hint}"
    for name in _IDENTITY:
        if not isinstance(value[name], str):
            return f"{name} must be text, not {_type_name(value[name])}"
    if value["kind"] == "List":
        return f"the items of a List must be a list, not {_type_name(value['items'])}"
    return None


def _loose(key: str) -> str:
    return "".join(filter(str.isalnum, key)).lower()


def _type_name(value: Json) -> str:
    return _TYPE_NAMES.get(type(value), "a number")


def _steps(value: Json, path: str) -> Steps:
    """Follow a field path as far as it leads. Keys may hold dots, so the object decides."""
    steps: list[str | int] = []
    rest = path if path.startswith((".", "[")) else "." + path
    while rest and (found := _next_step(value, rest)):
        step, length = found
        steps.append(step)
        value, rest = value[step], rest[length:]
    return tuple(steps)


def _next_step(value: Json, path: str) -> tuple[str | int, int] | None:
    """The key or index at the head of `path`, and how many characters spell it."""
    if isinstance(value, list):
        digits = path[1:].partition("]")[0]
        known = path[0] == "[" and digits.isdecimal() and int(digits) < len(value)
        return (int(digits), len(digits) + 2) if known else None
    if not isinstance(value, dict):
        return None
    fitting = [
        (key, len(spelling))
        for key in value
        for spelling in (f".{key}", f"[{key}]")
        if path.startswith(spelling) and path[len(spelling) : len(spelling) + 1] in ("", ".", "[")
    ]
    return max(fitting, key=lambda each: each[1], default=None)
