"""Source text to tokens."""

import re
from functools import cache
from typing import NamedTuple

from .syntax import Issue

END = "<EOF>"
_KEYWORDS = frozenset(("true", "false", "null", "in"))
_ESCAPE = r"""\\(?:[abfnrtv"'\\?`]|[0-3][0-7]{2}|[xX]\h{2}|u\h{4}|U\h{8})"""
_TOKEN = r"""
    (?P<skip>[ \t\r\n\f]+|//[^\n]*)
  | (?P<text>[bB]?(?:[rR](?:"{3}.*?"{3}|'{3}.*?'{3}|"[^"\n\r]*"|'[^'\n\r]*')
      | "{3}(?:ESCAPE|[^\\])*?"{3} | '{3}(?:ESCAPE|[^\\])*?'{3}
      | "(?:ESCAPE|[^\\"\n\r])*" | '(?:ESCAPE|[^\\'\n\r])*'))
  | (?P<double>\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)
  | (?P<uint>(?:0x\h+|\d+)[uU])
  | (?P<int>0x\h+|\d+)
  | (?P<name>[A-Za-z_]\w*)
  | (?P<quoted>`[\w./ -]+`)
  | (?P<sign>[=!<>]=|&&|\|\||[-<>\[\]{}().,!?:+*/%])
  | (?P<bad>"(?:ESCAPE|[^\\"\n\r])*\\?.? | '(?:ESCAPE|[^\\'\n\r])*\\?.? | `[\w./ -]*.? | [=&|].?|.)
"""
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


class Token(NamedTuple):
    """The kind of a sign or a keyword is its own text."""

    kind: str
    text: str
    at: int


@cache
def _pattern(source: str) -> re.Pattern[str]:
    source = source.replace("ESCAPE", _ESCAPE).replace(r"\h", "[0-9a-fA-F]")
    return re.compile(source, re.VERBOSE | re.ASCII | re.DOTALL)


def tokenize(source: str) -> tuple[list[Token], list[Issue]]:
    """The tokens, and a complaint for each stretch that is none."""
    tokens, issues = [], []
    for found in _pattern(_TOKEN).finditer(source):
        kind, text = found.lastgroup or "", found.group()
        if kind == "bad":
            message = f"Syntax error: token recognition error at: '{text}'"
            issues.append(Issue(found.start(), message))
        elif kind != "skip":
            is_fixed = kind == "sign" or text in _KEYWORDS
            tokens.append(Token(text if is_fixed else kind, text, found.start()))
    return [*tokens, Token(END, END, len(source))], issues


def unquote(text: str) -> str | bytes:
    """The value of a string or bytes token. Raises ValueError for an escape that has none."""
    body = text.lstrip("bBrR")
    prefix = text[: len(text) - len(body)].lower()
    width = 3 if len(body) >= 6 and body[:3] in ('"""', "'''") else 1
    body = body[width:-width].replace("\r\n", "\n").replace("\r", "\n")
    if "b" not in prefix:
        return body if "r" in prefix else _pattern(_ESCAPE).sub(_character, body)
    octets = body.encode(errors="replace").decode("latin-1")
    return (octets if "r" in prefix else _pattern(_ESCAPE).sub(_octet, octets)).encode("latin-1")


def _character(escape: re.Match[str]) -> str:
    body = escape.group()[1:]
    if len(body) == 1:
        return _CONTROLS.get(body, body)
    code = int(body, 8) if body[0].isdigit() else int(body[1:], 16)
    if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise ValueError("invalid unicode code point")
    return chr(code)


def _octet(escape: re.Match[str]) -> str:
    if escape.group()[1] in "uU":
        raise ValueError("unable to unescape string")
    return _character(escape)
