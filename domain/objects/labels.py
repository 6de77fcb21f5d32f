"""Label selectors, from their text (`tier in (web,db),!canary`) or their object form."""

import re
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ..json_types import Object
from .field_errors import FieldError, invalid
from .names import label_value, qualified_name
from .wording import join_problems, quote

_EXISTS, _ABSENT = "", "!"
_AMONG = frozenset({"=", "==", "in"})
_NOT_AMONG = frozenset({"!=", "notin"})
_SET_OPERATORS = ("in", "notin")
_COMPARISONS = (">", "<")
_OPERATOR_NAMES = {"In": "in", "NotIn": "notin", "Exists": _EXISTS, "DoesNotExist": _ABSENT}

_END = ""
_NOT_WORDS = frozenset({"=", "==", "!=", "!", "(", ")", ",", ">", "<", _END})
_TOKEN = r"[=!]=|[=!(),<>]|[^=!(),<> \t\r\n]+"


class Requirement(NamedTuple):
    key: str
    operator: str  # as written; empty for a key that must exist
    values: frozenset[str]

    def __str__(self) -> str:
        if self.operator in (_EXISTS, _ABSENT):
            return self.operator + self.key
        values = ",".join(sorted(self.values))
        if self.operator in _SET_OPERATORS:
            return f"{self.key} {self.operator} ({values})"
        return self.key + self.operator + values


class LabelSelector(NamedTuple):
    """Requirements that must all hold, in the order of their keys."""

    requirements: tuple[Requirement, ...] = ()
    selects_nothing: bool = False

    @property
    def is_empty(self) -> bool:
        """Whether it selects everything."""
        return not self.requirements and not self.selects_nothing

    def matches(self, labels: Mapping[str, str]) -> bool:
        for key, operator, values in self.requirements:
            if operator in _AMONG:
                holds = labels.get(key) in values
            elif operator in _NOT_AMONG:
                holds = labels.get(key) not in values
            elif operator in _COMPARISONS:
                holds = _compares(labels.get(key, ""), operator, *values)
            else:
                holds = (key in labels) == (operator == _EXISTS)
            if not holds:
                return False
        return not self.selects_nothing

    def __str__(self) -> str:
        return ",".join(map(str, self.requirements))


class _Invalid(Exception):
    pass


def parse_label_selector(text: str) -> Result[LabelSelector, str]:
    """Read a `labelSelector` parameter. A failure is kube-apiserver's message."""
    return _collect(_Parser(text).requirements())


def selector_from_object(selector: Object | None) -> Result[LabelSelector, str]:
    """Read `matchLabels` and `matchExpressions`. None selects nothing, and {} everything."""
    if selector is None:
        return Success(LabelSelector(selects_nothing=True))
    return _collect(_object_requirements(selector))


def _collect(requirements: Iterator[Requirement]) -> Result[LabelSelector, str]:
    try:
        return Success(LabelSelector(tuple(sorted(requirements, key=attrgetter("key")))))
    except _Invalid as refusal:
        return Failure(str(refusal))


def _object_requirements(selector: Object) -> Iterator[Requirement]:
    for key, value in (selector.get("matchLabels") or {}).items():
        yield _requirement(key, "=", [value or ""])
    for expression in selector.get("matchExpressions") or ():
        name = expression.get("operator") or ""
        if name not in _OPERATOR_NAMES:
            raise _Invalid(f"{quote(name)} is not a valid label selector operator")
        values = [value or "" for value in expression.get("values") or ()]
        yield _requirement(expression.get("key") or "", _OPERATOR_NAMES[name], values)


def _requirement(key: str, operator: str, values: Sequence[str]) -> Requirement:
    if errors := list(_requirement_errors(key, operator, values)):
        raise _Invalid(join_problems(errors))
    return Requirement(key, operator, frozenset(values))


def _requirement_errors(key: str, operator: str, values: Sequence[str]) -> Iterator[FieldError]:
    if problems := qualified_name(key):
        yield invalid("key", key, "; ".join(problems))
    if operator in _SET_OPERATORS and not values:
        yield invalid("values", None, "for 'in', 'notin' operators, values set can't be empty")
    if operator in (_EXISTS, _ABSENT) and values:
        yield invalid("values", values, "values set must be empty for exists and does not exist")
    if operator in _COMPARISONS and _integer(values[0]) is None:
        detail = "for 'Gt', 'Lt' operators, the value must be an integer"
        yield invalid("values[0]", values[0], detail)
    for position, value in enumerate(values):
        if problems := label_value(value):
            yield invalid(f"values[{position}][{key}]", value, "; ".join(problems))


def _integer(text: str) -> int | None:
    digits = text[1:] if text.startswith(("+", "-")) else text
    if digits.isascii() and digits.isdigit() and len(digits) < 100:
        return int(text) if -(2**63) <= int(text) < 2**63 else None
    return None


def _compares(label: str, operator: str, bound: str) -> bool:
    number = _integer(label)
    if number is None:
        return False
    return number > int(bound) if operator == ">" else number < int(bound)


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = iter(re.findall(_TOKEN, text))
        self._next: str = next(self._tokens, _END)

    def requirements(self) -> Iterator[Requirement]:
        if self._next == _END:
            return
        expected = "!, identifier, or 'end of string'"
        while True:
            if self._next in _NOT_WORDS and self._next != "!":
                raise self._unexpected(expected)
            try:
                yield self._requirement()
            except _Invalid as cause:
                raise _Invalid(f"unable to parse requirement: {cause}") from None
            if self._next == _END:
                return
            if not self._skip(","):
                raise self._unexpected("',' or 'end of string'")
            expected = "identifier after ','"

    def _requirement(self) -> Requirement:
        negated = self._skip("!")
        key = self._word("identifier")
        if problems := qualified_name(key):
            raise _Invalid(str(invalid("<nil>", key, "; ".join(problems))))
        if negated or self._next in (",", _END):
            return _requirement(key, _ABSENT if negated else _EXISTS, ())
        if self._next not in (*_AMONG, *_NOT_AMONG, *_COMPARISONS):
            raise self._unexpected("in, notin, =, ==, !=, gt, lt")
        operator = self._take()
        if operator in _SET_OPERATORS:
            return _requirement(key, operator, sorted(self._value_set()))
        value = "" if self._next in (",", _END) else self._word("identifier")
        return _requirement(key, operator, [value])

    def _value_set(self) -> set[str]:
        """A blank place in the brackets stands for the empty value."""
        if not self._skip("("):
            raise _Invalid(f"found '{self._next}' expected: '('")
        values = set() if self._next in (",", ")") else {self._word("',', ')' or identifier")}
        values = values or {""}
        while not self._skip(")"):
            if not self._skip(","):
                raise self._unexpected("',' or ')'")
            if self._next == ")":
                values.add("")
                continue
            if self._skip(","):
                values.add("")
                if self._next == ",":
                    continue
            values.add(self._word("',', or identifier"))
        return values

    def _word(self, expected: str) -> str:
        if self._next in _NOT_WORDS:
            raise self._unexpected(expected)
        return self._take()

    def _skip(self, symbol: str) -> bool:
        return self._next == symbol and bool(self._take())

    def _take(self) -> str:
        token, self._next = self._next, next(self._tokens, _END)
        return token

    def _unexpected(self, expected: str) -> _Invalid:
        return _Invalid(f"found '{self._next}', expected: {expected}")
