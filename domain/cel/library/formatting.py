"""`'%s has %d'.format([name, count])`."""

import re
from collections.abc import Iterator
from math import isfinite

from ...objects.wording import float_text, quote
from ..syntax import Issue, Node
from ..types import DURATION, TIMESTAMP
from ..values import (
    CelError,
    Duration,
    Frame,
    Record,
    Timestamp,
    TypeValue,
    Value,
    spend,
    type_name,
)
from .conversions import decode, plain_text
from .overloads import Overload, one_pass, reading
from .times import duration_text, timestamp_text

_INTEGERS = ("int", "uint")
_PRINTABLE = (
    *_INTEGERS, "string", "bool", "bytes", "double", "list", "map", "type", "null_type",
    DURATION.name, TIMESTAMP.name,
)  # fmt: skip
_HEX = (
    (*_INTEGERS, "string", "bytes"),
    "only integers, byte buffers, and strings can be formatted as hex",
)
# A verb, to the types that it takes and the complaint about any other.
_VERBS = {
    "s": (
        _PRINTABLE,
        "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, "
        "types, durations, and timestamps",
    ),
    "d": (_INTEGERS, "decimal clause can only be used on integers"),
    "f": (("double",), "fixed-point clause can only be used on doubles"),
    "e": (("double",), "scientific clause can only be used on doubles"),
    "b": ((*_INTEGERS, "bool"), "only integers and bools can be formatted as binary"),
    "o": (_INTEGERS, "octal clause can only be used on integers"),
    "x": _HEX,
    "X": _HEX,
}
_NOT_FINITE = {"NaN": "NaN", "Infinity": "\u221e", "-Infinity": "-\u221e"}
_SUPERSCRIPT = str.maketrans(
    "-0123456789", "\u207b\u2070\xb9\xb2\xb3\u2074\u2075\u2076\u2077\u2078\u2079"
)


def _pieces(template: str, count: int) -> Iterator[str | tuple[int, str, int]]:
    """Plain text, and for each clause its argument's position, its verb and its precision."""
    position = 0
    for found in re.finditer(r"[^%]+|%%|%(\.[0-9]*)?(.?)", template, re.DOTALL):
        precision, verb = found.groups()
        if verb is None:
            yield "%" if found[0] == "%%" else found[0]
            continue
        if position >= count:
            raise CelError(f"index {position} out of range")
        if not verb and not precision:
            raise CelError("unexpected end of string")
        if fault := _clause_fault(precision, verb):
            raise CelError(f"could not parse formatting clause: {fault}")
        yield position, verb, int(precision[1:]) if precision else 6
        position += 1


def _clause_fault(precision: str | None, verb: str) -> str | None:
    if not verb:
        return "error while parsing precision: could not find end of precision specifier"
    if precision and not 1 < len(precision) < 20:
        cause = "invalid syntax" if precision == "." else "value out of range"
        return (
            "error while parsing precision: error while converting precision to integer: "
            f'strconv.Atoi: parsing "{precision[1:]}": {cause}'
        )
    return None if verb in _VERBS else f'unrecognized formatting clause "{verb}"'


def _refusal(verb: str, given: str) -> str:
    return f"error during formatting: {_VERBS[verb][1]}, was given {given}"


def _format(frame: Frame, template: str, args: list[Value]) -> str:
    parts = []
    for piece in _pieces(template, len(args)):
        if not isinstance(piece, str):
            position, verb, precision = piece
            spend(frame, precision // 10)
            piece = _clause(frame, verb, precision, args[position])
            spend(frame, len(piece) // 10)
        parts.append(piece)
    return "".join(parts)


def _clause(frame: Frame, verb: str, precision: int, value: Value) -> str:
    if verb in "fe" and type(value) is str and value in _NOT_FINITE:
        return _NOT_FINITE[value]
    if type_name(value) not in _VERBS[verb][0]:
        raise CelError(_refusal(verb, type_name(value)))
    if verb == "s":
        return _text(frame, value)
    if verb in "fe":
        return _double(value, verb, precision)
    if isinstance(value, int):
        return format(value, verb)
    digits = (value.encode(errors="replace") if isinstance(value, str) else value).hex()
    return digits.upper() if verb == "X" else digits


def _double(number: float, verb: str, precision: int) -> str:
    """As American English is typeset, which is how the real server does it."""
    if not isfinite(number):
        return "NaN" if number != number else "\u221e" if number > 0 else "-\u221e"
    if verb == "f":
        return f"{number + 0.0:,.{precision}f}"
    digits, _, power = f"{number + 0.0:.6e}".partition("e")
    raised = power.removeprefix("+").translate(_SUPERSCRIPT)
    return f"{digits}\xd710{raised}".rjust(precision)


def _text(frame: Frame, value: Value) -> str:
    if isinstance(value, Record):
        value = value.entries()
    if isinstance(value, list):
        return f"[{', '.join(_member(frame, item) for item in value)}]"
    if isinstance(value, dict):
        pairs = sorted((_member(frame, key), _member(frame, item)) for key, item in value.items())
        return f"{{{', '.join(f'{key}:{item}' for key, item in pairs)}}}"
    if type_name(value) not in _PRINTABLE:
        raise CelError(f"error during formatting: no formatting function for {type_name(value)}")
    if isinstance(value, Timestamp | Duration):
        return timestamp_text(value) if isinstance(value, Timestamp) else duration_text(value)
    if isinstance(value, TypeValue):
        return value.key
    return "null" if value is None else decode(value) if type(value) is bytes else plain_text(value)


def _member(frame: Frame, value: Value) -> str:
    """An item of a list or a map, written much as its literal is."""
    text = _text(frame, value)
    spend(frame, 0.5 + len(text) / 10)
    if isinstance(value, str | bytes):
        return ("b" if type(value) is bytes else "") + quote(text)
    if isinstance(value, Timestamp | Duration):
        return f'{type(value).__name__.lower()}("{text}")'
    if type(value) is float:
        return f"{value:.6f}" if isfinite(value) else f'"{float_text(value)}"'
    return text


def check_literal(call: Node) -> Iterator[Issue]:
    template, args = call.args
    if template.kind != "literal" or args.kind != "list":
        return
    used = 0
    try:
        for piece in _pieces(template.value, len(args.args)):
            if isinstance(piece, str):
                continue
            used += 1
            if misfit := _misfit(args.args[piece[0]], piece[1]):
                yield Issue(misfit.at, _refusal(piece[1], misfit.type.name))
                return
    except CelError as error:
        yield Issue(call.at, str(error))
        return
    if used < len(args.args):
        counts = f"expected {used}, got {len(args.args)}"
        yield Issue(call.at, f"too many arguments supplied to string.format ({counts})")


def _misfit(arg: Node, verb: str) -> Node | None:
    if arg.type.name not in (*_VERBS[verb][0], "dyn", "string" if verb in "fe" else "dyn"):
        return arg
    parts = arg.args if arg.kind in ("list", "map") else ()
    return next(filter(None, (_misfit(part, verb) for part in parts)), None)


def overloads() -> Iterator[Overload]:
    yield Overload(".format: string, list(dyn) -> string", _format, reading, one_pass, metered=True)
