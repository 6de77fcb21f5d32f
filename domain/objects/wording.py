"""How values are spelled inside the server's messages."""

from collections.abc import Iterable
from math import isfinite, isnan

import orjson

from ..json_types import Json

_ESCAPES = {
    '"': '\\"',
    "\\": "\\\\",
    "\a": "\\a",
    "\b": "\\b",
    "\f": "\\f",
    "\n": "\\n",
    "\r": "\\r",
    "\t": "\\t",
    "\v": "\\v",
}


class Verbatim(str):
    """Text that `show` leaves as it is. The empty one leaves the value out of a message."""

    __slots__ = ()


def _escape(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable():
        return character
    code = ord(character)
    if code < 0x80:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def quote(text: str) -> str:
    """`text` in double quotes, escaped as Go's `%q` does."""
    if text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    return f'"{"".join(map(_escape, text))}"'


def float_text(number: float, plain_below: int = 6) -> str:
    """The shortest digits that give the number back, with an exponent where Go writes one."""
    if not isfinite(number):
        return "NaN" if isnan(number) else "+Inf" if number > 0 else "-Inf"
    from decimal import Decimal

    exact = Decimal(repr(number)).normalize()
    power = exact.adjusted()
    if -4 <= power < plain_below:
        return f"{exact:f}"
    return f"{exact.scaleb(-power):f}e{power:+03d}"


def show(value: Json) -> str:
    """A refused value: text is quoted, and anything else is JSON."""
    if isinstance(value, str):
        return value if isinstance(value, Verbatim) else quote(value)
    return escape_markup(orjson.dumps(value, default=str).decode())


def escape_markup(json: str) -> str:
    """JSON as Go writes it, which matters wherever it ends up inside a string."""
    if "<" not in json and ">" not in json and "&" not in json:
        return json
    return json.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")


def join_problems(problems: Iterable[object]) -> str:
    """Several problems as one: each once, and in brackets if more than one is left."""
    texts = list(dict.fromkeys(map(str, problems)))
    return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"


def go_value(value: Json) -> str:
    """A JSON value as Go's `%v` prints it."""
    if isinstance(value, dict):
        return f"map[{' '.join(f'{key}:{go_value(value[key])}' for key in sorted(value))}]"
    if isinstance(value, list):
        return f"[{' '.join(map(go_value, value))}]"
    return "<nil>" if value is None else value if isinstance(value, str) else show(value)
