"""Regular expressions, through RE2, whose time is linear in the text."""

from collections.abc import Iterator
from math import ceil
from typing import Any

from returns.result import Failure

from ...schema.patterns import compile_pattern
from ..values import MAX_UINT, CelError, Frame, spend, traversal
from .overloads import Operand, Overload, Size


def compiled(pattern: str) -> Any:
    result = compile_pattern(pattern)
    if isinstance(result, Failure):
        raise CelError(result.failure())
    return result.unwrap()


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _matches(text: str, pattern: str) -> bool:
    return compiled(pattern).search(_encoded(text)) is not None


def _find_all(frame: Frame, text: str, pattern: str, most: int = -1) -> list[str]:
    try:
        search = compiled(pattern).search
    except CelError as error:
        raise CelError(f"Illegal regex: {error}") from None
    octets, position, last_end = _encoded(text), 0, -1
    found: list[str] = []
    while len(found) != most and position <= len(octets) and (match := search(octets, position)):
        spend(frame, 1)
        start, end = match.span()
        # An empty match does not count right after another match, or inside a character.
        if start < end or (start != last_end and not b"\x80" <= octets[end : end + 1] < b"\xc0"):
            found.append(octets[start:end].decode(errors="replace"))
        position, last_end = max(end, start + 1), end
    return found


def _find(frame: Frame, text: str, pattern: str) -> str:
    return "".join(_find_all(frame, text, pattern, 1))


def _search_cost(text: int, pattern: int) -> int:
    return traversal(min(text + 1, MAX_UINT)) * ceil(pattern * 0.25)


def _cost(text: str, pattern: str, *_: int) -> int:
    return _search_cost(len(text), len(pattern) or 1)


def _estimate(text: Operand, pattern: Operand, *_: Operand) -> tuple[int, Size]:
    return _search_cost(text.most, pattern.most), Size(0, text.most)


def overloads() -> Iterator[Overload]:
    yield Overload("matches: string, string -> bool", _matches, _cost)
    yield Overload(
        ".matches: string, string -> bool", _matches, _cost, lambda a, b: (_estimate(a, b)[0], None)
    )
    yield Overload(".find: string, string -> string", _find, _cost, _estimate, metered=True)
    yield Overload(
        ".findAll: string, string -> list(string)", _find_all, _cost, _estimate, metered=True
    )
    yield Overload(
        ".findAll: string, string, int -> list(string)", _find_all, _cost, _estimate, metered=True
    )
