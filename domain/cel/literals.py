"""What is refused in a well-typed expression because of the literals in it."""

from collections.abc import Callable, Iterator

from .checker import mismatch
from .library import formatting, regex, times
from .syntax import Issue, Node
from .types import OPTIONAL, Type
from .values import CelError

# A function, to the argument that it parses and how.
_PARSED: dict[str, Callable[[str], object]] = {
    "duration": times.to_duration,
    "timestamp": times.to_timestamp,
    "matches": regex.compiled,
}


def literal_issues(node: Node, *, may_mix: bool = False) -> Iterator[Issue]:
    is_format = node.kind == "method" and node.name == "format"
    if is_format:
        yield from formatting.check_literal(node)
    elif node.kind in ("call", "method") and node.name in _PARSED:
        yield from _unreadable(node.name, node.args[node.kind == "method"])
    elif node.kind == "list" and not may_mix:
        yield from _mixed(node, range(len(node.args)))
    elif node.kind == "map" and not may_mix:
        yield from _mixed(node, range(0, len(node.args), 2))
        yield from _mixed(node, range(1, len(node.args), 2))
    for arg in node.args:
        yield from literal_issues(arg, may_mix=may_mix or is_format)


def _unreadable(function: str, arg: Node) -> Iterator[Issue]:
    if arg.kind == "literal" and isinstance(arg.value, str):
        try:
            _PARSED[function](arg.value)
        except CelError:
            yield Issue(arg.at, f"invalid {function} argument")


def _mixed(node: Node, positions: range) -> Iterator[Issue]:
    for position in positions[1:]:
        first, found = _item_type(node, positions[0]), _item_type(node, position)
        if found != first:
            yield Issue(node.args[position].at, mismatch(first, found))
            if node.kind == "list":
                return


def _item_type(node: Node, position: int) -> Type:
    found = node.args[position].type
    return found.params[0] if position in node.value and found.name == OPTIONAL else found
