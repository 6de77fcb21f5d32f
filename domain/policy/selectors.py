"""Resource selectors, and an index that tries thousands of them at once.

A subject is a handful of facts: its namespace, its name, its label keys and its labels. A selector
is clauses, each of which needs any one of some facts, and vetoes, which are facts that it cannot
have. The index gives each selector one bit, so the work grows with the subject's facts and with
the selectors that match, but not with those that do not. Only field selectors are tried in turn.
"""

from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from ..json_types import Object
from ..objects.paths import dig
from .paths import field_at
from .values import as_text

T = TypeVar("T")
Fact: TypeAlias = tuple[str, ...]
OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")
_POSITIVE = ("In", "Exists")


class FieldTest(NamedTuple):
    path: str
    operator: str
    values: Sequence[str]

    def holds(self, subject: Object) -> bool:
        value = field_at(subject, self.path)
        by_value = self.operator in ("In", "NotIn")
        found = as_text(value) in self.values if by_value else value is not None
        return found == (self.operator in _POSITIVE)


class Selector(NamedTuple):
    type: tuple[str, str] | None = None  # apiVersion and kind; None for all
    clauses: Sequence[Sequence[Fact]] = ()
    vetoes: Sequence[Fact] = ()
    fields: Sequence[FieldTest] = ()


def label_expressions(selector: Object) -> list[Object]:
    """A label selector, all of it in the form of `matchExpressions`."""
    labels = selector.get("matchLabels", {}).items()
    equal = [{"key": key, "operator": "In", "values": [value]} for key, value in labels]
    return equal + selector.get("matchExpressions", [])


def read_selector(given: Object) -> Selector:
    """Of a selector that has no fault."""
    type_ = given["apiVersion"], given["kind"]
    clauses: list[list[Fact]] = [[(k, given[k])] for k in ("namespace", "name") if given.get(k)]
    if given.get("name"):
        return Selector(type_, clauses)
    vetoes: list[Fact] = []
    for expression in label_expressions(given.get("labelSelector", {})):
        key = expression["key"]
        facts: list[Fact] = [("label", key, value) for value in expression.get("values", ())]
        if expression["operator"] in _POSITIVE:
            clauses.append(facts or [("label", key)])
        else:
            vetoes += facts or [("label", key)]
    return Selector(type_, clauses, vetoes, list(_field_tests(given.get("fieldSelector", {}))))


def _field_tests(selector: Object) -> Iterator[FieldTest]:
    for path, text in selector.get("matchFields", {}).items():
        yield FieldTest(path, "In", [text])
    for each in selector.get("matchExpressions", ()):
        yield FieldTest(each["field"], each["operator"], each.get("value", ()))


def _facts_of(subject: Object) -> list[Fact]:
    facts: list[Fact] = [(k, str(dig(subject, "metadata", k) or "")) for k in ("namespace", "name")]
    labels = dig(subject, "metadata", "labels")
    for key, value in labels.items() if type(labels) is dict else ():
        facts += ("label", key), ("label", key, as_text(value) or "")
    return facts


class SelectorIndex(Generic[T]):
    """Selectors for one type of object, each with its owner."""

    def __init__(self, entries: Sequence[tuple[Selector, T]]) -> None:
        self._entries, self._all = entries, (1 << len(entries)) - 1
        # For each position: who has a clause there, and whose clause there each fact meets.
        self._asking: list[int] = []
        self._meets: dict[Fact, dict[int, int]] = {}
        self._vetoes: dict[Fact, int] = {}
        for number, (selector, _) in enumerate(entries):
            self._add(selector, 1 << number)

    def _add(self, selector: Selector, bit: int) -> None:
        self._asking += [0] * (len(selector.clauses) - len(self._asking))
        for position, clause in enumerate(selector.clauses):
            self._asking[position] |= bit
            for fact in clause:
                met = self._meets.setdefault(fact, {})
                met[position] = met.get(position, 0) | bit
        for fact in selector.vetoes:
            self._vetoes[fact] = self._vetoes.get(fact, 0) | bit

    def owners(self, subject: Object) -> Iterator[T]:
        """The owner of each selector that matches, in the order of the entries."""
        left, unmet = self._all, self._asking.copy()
        for fact in _facts_of(subject) if unmet or self._vetoes else ():
            if fact in self._vetoes:
                left &= ~self._vetoes[fact]
            for position, met in self._meets.get(fact, {}).items():
                unmet[position] &= ~met
        for failing in unmet:
            left &= ~failing
        while left:
            lowest = left & -left
            left ^= lowest
            selector, owner = self._entries[lowest.bit_length() - 1]
            if all(test.holds(subject) for test in selector.fields):
                yield owner
