"""What a YAML scalar means to Kubernetes: mostly YAML 1.1, less dates and base 60."""

import base64
import math
import re
import struct
from typing import TypeAlias

Scalar: TypeAlias = str | int | float | bool | None

TAG_PREFIX = "tag:yaml.org,2002:"

_SPELLINGS: list[tuple[Scalar, str]] = [
    (True, "y Y yes Yes YES true True TRUE on On ON"),
    (False, "n N no No NO false False FALSE off Off OFF"),
    (None, "~ null Null NULL"),
    (math.nan, ".nan .NaN .NAN"),
    (math.inf, ".inf .Inf .INF +.inf +.Inf +.INF"),
    (-math.inf, "-.inf -.Inf -.INF"),
]
_WORDS = {"": None} | {word: value for value, words in _SPELLINGS for word in words.split()}
_NUMBER_STARTS = frozenset("+-.0123456789")
_TYPE_TAGS = {bool: "bool", int: "int", float: "float", type(None): "null", str: "str"}

_integer = re.compile(
    r"([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9][0-9]{0,19}))"
).fullmatch
_float = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?").fullmatch
_BASES = {2: 16, 3: 2, 4: 8, 5: 10}  # by the group of `_integer` that holds the digits
_DOT_FLOAT = r"\.[0-9]+(_[0-9]+)*([eE][-+]?[0-9]+(_[0-9]+)*)?"
_TIMESTAMP = (
    r"[0-9]{4}-[0-9][0-9]?-[0-9][0-9]?"
    r"([Tt ][0-9][0-9]?(:[0-9][0-9]?){2}(\.[0-9]+)?(Z|[-+][0-9]{2}:[0-9]{2})?)?"
)


class BadScalar(Exception):
    """Holds the server's message."""


def plain_scalar(text: str) -> Scalar:
    """The value of a scalar that has neither quotes nor a tag."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in _NUMBER_STARTS or (text[0] == "." and not re.fullmatch(_DOT_FLOAT, text)):
        return text
    number = _number(text.replace("_", ""))
    return text if number is None else number


def _number(text: str) -> int | float | None:
    if text.startswith(("0b-", "0b+")):
        text = f"{text[2]}0b{text[3:]}"
    if found := _integer(text):
        assert found.lastindex
        whole = int(found[1] + found[found.lastindex], _BASES[found.lastindex])
        if -(2**63) <= whole < (2**63 if found[1] else 2**64):
            return whole
    return float(text) if _float(text) and math.isfinite(float(text)) else None


def tagged_scalar(tag: str, text: str) -> Scalar:
    """A tag that Kubernetes does not know leaves a string."""
    wanted = tag.removeprefix(TAG_PREFIX) if tag.startswith(TAG_PREFIX) else "str"
    if wanted == "binary":
        return _binary(text)
    if wanted == "timestamp":
        if re.fullmatch(_TIMESTAMP, text):
            return text
    elif wanted == "str" or wanted not in _TYPE_TAGS.values():
        return text
    value = plain_scalar(text)
    found = _TYPE_TAGS[type(value)]
    if found == wanted:
        return value
    if wanted == "float" and type(value) is int and value < 2**63:
        return float(value)
    raise BadScalar(f"yaml: cannot decode !!{found} `{text}` as a !!{wanted}")


def _binary(text: str) -> str:
    try:
        data = base64.b64decode(text.replace("\n", "").replace("\r", ""), validate=True)
    except ValueError:
        raise BadScalar("yaml: !!binary value contains invalid base64 data") from None
    # One replacement character for each stray byte, where Python would give one for a run.
    return re.sub("[\udc80-\udcff]", "\ufffd", data.decode(errors="surrogateescape"))


def json_number(number: int | float) -> int | float:
    """What is left of a number after a trip through JSON text, where 1e3 is written 1000."""
    if isinstance(number, int):
        return number if number < 2**63 else float(number)
    if not math.isfinite(number):
        name = "NaN" if math.isnan(number) else "+Inf" if number > 0 else "-Inf"
        raise BadScalar(f"json: unsupported value: {name}")
    if not number.is_integer() or abs(number) >= 2**63:
        return number
    digits, _, exponent = repr(number).partition("e")
    if not exponent:
        return int(number)
    whole, _, fraction = digits.partition(".")
    return int(whole + fraction.ljust(int(exponent), "0"))


def key_text(key: int | float | bool) -> str:
    """A number or boolean as the key of a JSON object. Floats keep single precision."""
    if isinstance(key, int):
        return str(key).lower()
    single = _single(key)
    if not math.isfinite(single):
        return str(single).replace("inf", ".inf").replace("nan", ".nan")
    candidates = (f"{single:.{places}e}" for places in range(9))
    shortest = next(text for text in candidates if _single(float(text)) == single)
    if -4 <= int(shortest.partition("e")[2]) < 6:
        return repr(float(shortest)).removesuffix(".0")
    return shortest


def _single(number: float) -> float:
    try:
        return struct.unpack("<f", struct.pack("<f", number))[0]
    except OverflowError:
        return math.copysign(math.inf, number)
