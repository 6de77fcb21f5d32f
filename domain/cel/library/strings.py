"""Searching, cutting and joining strings. Positions count code points."""

from collections.abc import Iterator
from math import ceil
from string import ascii_lowercase, ascii_uppercase

from ..values import MAX_UINT, CelError, Value, traversal
from .overloads import UNKNOWN, Operand, Overload, Size, one_copy, one_pass, reading

_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_UPPER = str.maketrans(ascii_lowercase, ascii_uppercase)
_QUOTED = {ord(a): f"\\{b}" for a, b in zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True)}
_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def _position(text: str, index: int) -> int:
    if not 0 <= index <= len(text):
        raise CelError(f"index out of range: {index}")
    return index


def _index_of(text: str, part: str, start: int = 0) -> int:
    if part and start < 0:
        raise CelError(f"index out of range: {start}")
    return text.find(part, start) if part else start


def _last_index_of(text: str, part: str, start: int | None = None) -> int:
    if start is None:
        return text.rfind(part)
    if not part:
        return start
    if start < 0:
        raise CelError(f"index out of range: {start}")
    return text.rfind(part, 0, start + len(part)) if start < len(text) else -1


def _substring(text: str, start: int, end: int | None = None) -> str:
    if end is not None and start > end:
        raise CelError(f"invalid substring range. start: {start}, end: {end}")
    return text[_position(text, start) : end and _position(text, end)]


def _split(text: str, separator: str, most: int = -1) -> list[str]:
    if most == 0:
        return []
    if separator:
        return text.split(separator, max(most - 1, -1))
    return [*text[: most - 1], text[most - 1 :]] if 0 < most < len(text) else list(text)


def _join(items: list[Value], separator: str = "") -> str:
    if any(type(item) is not str for item in items):
        raise CelError(f"no such overload: join(list{', string' if separator else ''})")
    return separator.join(items)


def _join_cost(items: list[Value], separator: str = "") -> int:
    size = sum(len(item) for item in items if type(item) is str)
    return max(traversal(2 * (size + len(separator) * len(items))), len(items) // 10)


def _replace_cost(text: str, old: str, new: str, most: int = -1) -> int:
    """Two passes, or the size of the result if that is more."""
    count = text.count(old) if most < 0 else min(most, text.count(old))
    return traversal(max(2 * len(text), count * len(new)))


def _replace_estimate(text: Operand, old: Operand, new: Operand, *_: Operand) -> tuple[int, Size]:
    if old.least == 0:
        most = min(text.most + 1, MAX_UINT) * new.most + text.most
    elif new.most <= old.least:
        most = text.most
    else:
        most = ceil(text.most / old.least) * new.most
    return ceil(text.most * 0.2), Size(0, most)


def _split_estimate(text: Operand, _: Operand, limit: Operand | None = None) -> tuple[int, Size]:
    most = limit.literal % 2**64 if limit and type(limit.literal) is int else text.most
    return ceil(text.most * 0.2), Size(0, most)


def _join_estimate(items: Operand, separator: Operand | None = None) -> tuple[int, Size]:
    most = items.most * (items.item.most if items.item else 0)
    most += max(items.most - 1, 0) * (separator.most if separator else 0)
    return traversal(min(most, UNKNOWN.most)), Size(0, most)


def overloads() -> Iterator[Overload]:
    yield Overload(
        ".contains: string, string -> bool",
        str.__contains__,
        lambda text, part: traversal(len(text)) * traversal(len(part)),
        lambda text, part: (traversal(text.most) * traversal(part.most), None),
    )
    for name, test in (("startsWith", str.startswith), ("endsWith", str.endswith)):
        signature = f".{name}: string, string -> bool"
        yield Overload(
            signature, test, lambda _, part: reading(part), lambda _, part: one_pass(part)
        )
    yield Overload(".charAt: string, int -> string", lambda t, i: t[_position(t, i) : i + 1])
    for signature, run in (
        (".lowerAscii: string", lambda text: text.translate(_LOWER)),
        (".upperAscii: string", lambda text: text.translate(_UPPER)),
        (".trim: string", lambda text: text.strip(_SPACE)),
        (".substring: string, int", _substring),
        (".substring: string, int, int", _substring),
    ):
        yield Overload(f"{signature} -> string", run, reading, one_copy)
    for extra in ("", ", int"):
        two = f"string, string{extra}"
        yield Overload(f".indexOf: {two} -> int", _index_of, reading, one_pass)
        yield Overload(f".lastIndexOf: {two} -> int", _last_index_of, reading, one_pass)
        yield Overload(
            f".replace: string, {two} -> string", str.replace, _replace_cost, _replace_estimate
        )
        yield Overload(
            f".split: {two} -> list(string)",
            _split,
            lambda text, *_: traversal(2 * len(text)),
            _split_estimate,
        )
    for params in ("list(string)", "list(string), string"):
        yield Overload(f".join: {params} -> string", _join, _join_cost, _join_estimate)
    yield Overload(
        "strings.quote: string -> string",
        lambda text: f'"{text.translate(_QUOTED)}"',
        reading,
        lambda text: (traversal(text.most), Size(text.least + 2, text.most * 2 + 2)),
    )
