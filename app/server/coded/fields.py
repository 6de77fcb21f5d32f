"""Selectable fields that functions compute.

A write computes them and its record keeps them. A record from before the install has none, or those
of other functions, so it gets them when a selector first asks.
"""

from collections.abc import Callable, Mapping

import orjson

from ....domain.objects.record import Record
from .functions import Function


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str | int | None):
        raise TypeError(f"a field is a string, an integer, a bool or None, not {value!r:.80}")
    return "" if value is None else value if isinstance(value, str) else str(value)


class Fields:
    def __init__(self, functions: Mapping[str, Function], describe: Callable[[str], str]) -> None:
        self._functions, self._describe = functions, describe
        # Ends the values of these functions. It is told by identity, which no copy or file keeps.
        self._seal = f"sealed {id(self)}"
        self._older: dict[tuple[str, str, str, int], str] = {}

    def computed(self, record: Record) -> tuple[str, ...]:
        values = [self._value(label, record) for label in self._functions]
        return (*values, self._seal) if values else ()

    def _value(self, label: str, record: Record) -> str:
        function = self._functions[label]
        with function.blamed(self._describe(record.name)):
            return _text(function.call(orjson.loads(record.body)))

    def reader(self, label: str) -> Callable[[Record], str]:
        place = list(self._functions).index(label)

        def value_of(record: Record) -> str:
            if record.fields and record.fields[-1] is self._seal:
                return record.fields[place]
            key = (label, record.namespace, record.name, record.revision)
            if key not in self._older:
                self._older[key] = self._value(label, record)
            return self._older[key]

        return value_of
