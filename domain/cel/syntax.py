"""The tree of an expression, and the complaints that point into its text."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from .types import DYN, Type
from .values import Value

if TYPE_CHECKING:
    from .library.overloads import Overload

Kind: TypeAlias = Literal[
    "literal",  # value
    "name",  # name
    "select",  # args[0].name
    "maybe",  # args[0].?name
    "has",  # has(args[0].name)
    "index",  # args[0][args[1]]; name is the operator, which tells `[` from `[?`
    "logic",  # args, joined by the operator in name
    "choice",  # args[0] ? args[1] : args[2]
    "call",  # name(args), operators included
    "method",  # args[0].name(args[1:])
    "list",  # [args]; value holds the positions of the optional items
    "map",  # keys and values in turn; value holds the positions of the optional values
    "message",  # name{...}
    "macro",  # args[0].name(variables, args[1:]); value holds the variables' names
]
_MOST_SHOWN = 100


class Node:
    """The parser builds it; the checker fills in `type` and `overloads`."""

    __slots__ = ("args", "at", "height", "kind", "name", "overloads", "type", "value")

    def __init__(
        self, kind: Kind, at: int, name: str = "", *args: "Node", value: Value = None
    ) -> None:
        self.kind = kind
        self.at = at
        self.name = name
        self.args = args
        self.value = value
        self.height: int = 1 + max((arg.height for arg in args), default=0)
        self.type: Type = DYN
        self.overloads: tuple[Overload, ...] = ()

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.args))


class Issue(NamedTuple):
    """`at` is an offset into the source, or -1 for a complaint about all of it."""

    at: int
    message: str


def describe(issues: list[Issue], source: str) -> str:
    shown = sorted(issues[:_MOST_SHOWN], key=lambda issue: issue.at)
    lines = [_describe(issue, source) for issue in shown]
    if len(issues) > _MOST_SHOWN:
        lines.append(f"{len(issues) - _MOST_SHOWN} more errors were truncated")
    return "\n".join(lines)


def _describe(issue: Issue, source: str) -> str:
    if issue.at < 0:
        return f"ERROR: <input>:-1:0: {issue.message}"
    start = source.rfind("\n", 0, issue.at) + 1
    column = issue.at - start
    row = source.count("\n", 0, start) + 1
    heading = f"ERROR: <input>:{row}:{column + bool(source)}: {issue.message}"
    line = source[start:].partition("\n")[0].replace("\t", " ")
    if not source or len(line) > 16384:
        return heading
    dots = "".join("." if char.isascii() else "\uff0e" for char in line[:column])
    caret = "^" if line[column : column + 1].isascii() else "\uff3e"
    return f"{heading}\n | {line}\n | {dots}{caret}"
