"""Writes JSON values as block YAML that means the same to Kubernetes and to PyYAML."""

import re
from functools import lru_cache

from ..json_types import Json

_INDENT = "  "
_LONGEST_SIMPLE_KEY = 1000  # parsers look 1,024 characters ahead for the colon
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}

_SAFE_START = r"[A-Za-z0-9_/$(]|--?[A-Za-z]"
# What some reader takes for a date, a time or a number, though Kubernetes may not.
_NUMBER_LIKE = r"[0-9]{4}-[0-9][0-9]?-|0[xXbBoO]|[0-9][0-9_:]*(\.[0-9_]*)?([eE][-+]?[0-9]+)?$"


def write_yaml(value: Json) -> bytes:
    """One document, with keys in the order given and no line folded."""
    lines: list[str] = []
    if value and isinstance(value, dict | list):
        _write_collection(value, "", "", lines)
    else:
        lines.append(_scalar(value))
    return ("\n".join(lines) + "\n").encode()


def _write_collection(collection: Json, lead: str, indent: str, lines: list[str]) -> None:
    """`lead` starts the first line, and `indent`, which is as wide, the others."""
    inner = indent + _INDENT
    if isinstance(collection, list):
        for item in collection:
            if item and isinstance(item, (dict, list)):
                _write_collection(item, lead + "- ", inner, lines)
            else:
                _write_leaf(item, lead + "- ", inner, lines)
            lead = indent
        return
    for key, member in collection.items():
        name = _string(key)
        if len(name) > _LONGEST_SIMPLE_KEY:
            lines.append(f"{lead}? {name}")
            lead, name = indent, ""
        if member and isinstance(member, (dict, list)):
            lines.append(f"{lead}{name}:")
            below = inner if isinstance(member, dict) else indent
            _write_collection(member, below, below, lines)
        else:
            _write_leaf(member, f"{lead}{name}: ", inner, lines)
        lead = indent


def _write_leaf(value: Json, lead: str, indent: str, lines: list[str]) -> None:
    if isinstance(value, str) and "\n" in value and _fits_a_block(value):
        lines.append(lead + ("|" if value.endswith("\n") else "|-"))
        lines.extend(line and indent + line for line in value.removesuffix("\n").split("\n"))
    else:
        lines.append(lead + _scalar(value))


def _fits_a_block(text: str) -> bool:
    return (
        not text[0].isspace()
        and not text.removesuffix("\n")[-1].isspace()
        and text.replace("\n", "").replace("\t", "").isprintable()
    )


def _scalar(value: Json) -> str:
    if isinstance(value, str):
        return _string(value)
    if value is None:
        return "null"
    text = str(value).lower()  # also right for booleans and empty collections
    if isinstance(value, float) and "." not in text:
        return text.replace("e", ".0e")  # YAML 1.1 wants a dot in a float
    return text


def _string(text: str) -> str:
    return _short_string(text) if len(text) < 64 else _spell(text)


def _spell(text: str) -> str:
    from .yaml_scalars import plain_scalar

    printable = text.isprintable()
    if (
        printable
        and re.match(_SAFE_START, text)
        and not (text.endswith((" ", ":")) or ": " in text or " #" in text)
        and not re.match(_NUMBER_LIKE, text)
        and isinstance(plain_scalar(text), str)
    ):
        return text
    if printable:
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return '"' + "".join(map(_escape, text)) + '"'


_short_string = lru_cache(maxsize=2048)(_spell)


def _escape(character: str) -> str:
    if character in _ESCAPES or character.isprintable():
        return _ESCAPES.get(character, character)
    code = ord(character)
    if 0xD800 <= code <= 0xDFFF:
        return "\ufffd"  # no YAML can hold half a surrogate pair
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"
