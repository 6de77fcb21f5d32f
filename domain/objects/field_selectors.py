"""Field selectors: `metadata.name=web,status.phase!=Failed`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from returns.result import Failure, Result, Success

_ESCAPED = ("\\", ",", "=")


class FieldTerm(NamedTuple):
    field: str
    value: str
    negated: bool = False

    def __str__(self) -> str:
        value = "".join("\\" + each if each in _ESCAPED else each for each in self.value)
        return f"{self.field}{'!=' if self.negated else '='}{value}"


class FieldSelector(NamedTuple):
    """Terms that must all hold. Which fields exist is for the resource to say."""

    terms: tuple[FieldTerm, ...] = ()

    def matches(self, lookup: Callable[[str], str]) -> bool:
        for field, value, negated in self.terms:  # noqa: SIM110 (a generator costs twice as much)
            if (lookup(field) == value) is negated:
                return False
        return True

    def required(self, field: str) -> str | None:
        """The value that `field` has in everything selected, if the selector fixes one."""
        for term in self.terms:
            if term.field == field and not term.negated:
                return term.value
        return None

    def __str__(self) -> str:
        return ",".join(map(str, self.terms))


def parse_field_selector(text: str) -> Result[FieldSelector, str]:
    """Read a `fieldSelector` parameter. A failure is kube-apiserver's message."""
    terms = []
    # The server sorts the terms, which decides the one that it complains of.
    for part in sorted(filter(None, _split(text))):
        field, equals, escaped = part.partition("=")
        if not equals:
            return Failure(f"invalid selector: '{text}'; can't understand '{part}'")
        negated = field.endswith("!")
        value = _unescape(escaped if negated else escaped.removeprefix("="))
        if isinstance(value, Failure):
            return Failure(f"invalid field selector: {value.failure()}")
        term = FieldTerm(field.removesuffix("!"), value.unwrap(), negated)
        if term.field or term.value:
            terms.append(term)
    return Success(FieldSelector(tuple(terms)))


def _split(text: str) -> Iterator[str]:
    start, escaped = 0, False
    for position, character in enumerate(text):
        if character == "," and not escaped:
            yield text[start:position]
            start = position + 1
        escaped = character == "\\" and not escaped
    yield text[start:]


def _unescape(text: str) -> Result[str, str]:
    value = []
    characters = iter(text)
    for character in characters:
        if character == "\\":
            character = next(characters, "")
            if character not in _ESCAPED:
                return Failure(f"invalid escape sequence: \\{character}")
        elif character in _ESCAPED:
            return Failure(f"unescaped character in value: {ord(character)}")
        value.append(character)
    return Success("".join(value))
