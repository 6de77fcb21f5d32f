"""Finds the handler of a request in a trie of path segments.

A path visits only the branches that its own segments open, so dispatch does not slow down as
routes are added. Every template that matches is ranked, and only the winner's methods count.
"""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

import attrs
from returns.result import Failure, Result, Success

from .templates import REST, Segment, TemplateError, parse_template, segment_test, specificity

H = TypeVar("H")


class Match(NamedTuple, Generic[H]):
    handler: H
    variables: dict[str, str]
    template: str


@attrs.frozen
class NoRoute:
    """No template accounts for the path."""


class WrongMethod(NamedTuple):
    allow: tuple[str, ...]


class _Endpoint(Generic[H]):
    """One template with its handlers. Positions count in `path.split("/")`."""

    __slots__ = ("handlers", "positions", "rank", "rest", "template")

    def __init__(self, template: str, segments: tuple[Segment, ...], order: int) -> None:
        self.template = template
        self.rank = (specificity(segments), -order)
        self.handlers: dict[str, H] = {}
        self.positions: list[tuple[str, int]] = []
        self.rest: tuple[str, int] | None = None
        for position, segment in enumerate(segments, 1):
            if isinstance(segment, str):
                continue
            if segment.expression == REST:
                self.rest = (segment.name, position)
            else:
                self.positions.append((segment.name, position))


class _Node(Generic[H]):
    __slots__ = ("endpoint", "expressions", "literals", "rest", "variable")

    def __init__(self) -> None:
        self.literals: dict[str, _Node[H]] = {}
        self.variable: _Node[H] | None = None
        self.expressions: dict[str, tuple[Callable[[str], object], _Node[H]]] = {}
        self.rest: _Endpoint[H] | None = None
        self.endpoint: _Endpoint[H] | None = None

    def insert(self, segments: tuple[Segment, ...], endpoint: _Endpoint[H]) -> None:
        """Templates that end in one place rank alike, so the first keeps it."""
        node = self
        for segment in segments:
            if isinstance(segment, str):
                if segment not in node.literals:
                    node.literals[segment] = _Node()
                node = node.literals[segment]
            elif segment.expression is None:
                node.variable = node.variable or _Node()
                node = node.variable
            elif segment.expression == REST:
                node.rest = node.rest or endpoint
                return
            else:
                test = segment_test(segment.expression)
                assert test is not None
                node = node.expressions.setdefault(segment.expression, (test, _Node()))[1]
        node.endpoint = node.endpoint or endpoint


class Router(Generic[H]):
    """An immutable table of routes, made by `build`."""

    __slots__ = ("_root",)

    def __init__(self, root: _Node[H]) -> None:
        self._root = root

    @staticmethod
    def build(routes: Iterable[tuple[str, str, H]]) -> "Result[Router[H], TemplateError]":
        """A router for (template, method, handler) rows; their order only breaks ties."""
        root: _Node[H] = _Node()
        by_text: dict[str, _Endpoint[H]] = {}
        by_segments: dict[tuple[Segment, ...], _Endpoint[H]] = {}
        for template, method, handler in routes:
            if template not in by_text:
                parsed = parse_template(template)
                if isinstance(parsed, Failure):
                    return parsed
                segments = parsed.unwrap()
                if segments not in by_segments:
                    by_segments[segments] = _Endpoint(template, segments, len(by_segments))
                    root.insert(segments, by_segments[segments])
                by_text[template] = by_segments[segments]
            handlers = by_text[template].handlers
            if method in handlers:
                return Failure(TemplateError(template, f"{method} is registered twice"))
            handlers[method] = handler
        return Success(Router(root))

    def dispatch(self, method: str, path: str) -> Match[H] | NoRoute | WrongMethod:
        """Route a percent-decoded path that has no query string."""
        parts = path.split("/")
        winner = None if parts[0] else _search(self._root, parts, 1)
        if winner is None:
            return NoRoute()
        if method not in winner.handlers:
            return WrongMethod(tuple(sorted(winner.handlers)))
        variables = {}
        for name, position in winner.positions:
            variables[name] = parts[position]
        if winner.rest:
            name, position = winner.rest
            variables[name] = "/".join(parts[position:])
        return Match(winner.handlers[method], variables, winner.template)


def _search(node: _Node[H], parts: list[str], position: int) -> _Endpoint[H] | None:
    """The best match for `parts[position:]`. It recurses only where the trie forks."""
    best = None
    for part in parts[position:]:
        position += 1
        if node.rest:
            best = _better(best, node.rest)
        if node.expressions:
            for test, child in node.expressions.values():
                if test(part):
                    best = _better(best, _search(child, parts, position))
        if part in node.literals:
            if node.variable:
                best = _better(best, _search(node.variable, parts, position))
            node = node.literals[part]
        elif part and node.variable:
            node = node.variable
        elif part or position < len(parts):  # all but one trailing slash
            return best
    return _better(best, node.endpoint) if best else node.endpoint


def _better(one: _Endpoint[H] | None, other: _Endpoint[H] | None) -> _Endpoint[H] | None:
    if one and other:
        return one if one.rank > other.rank else other
    return one or other
