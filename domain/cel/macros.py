"""The loops behind the macros.

Each takes the closures of its parts and returns the closure of the whole. `rounds` binds the
macro's variables to one element after another, and pays for each round before it is run.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from .library.conversions import plain_text
from .library.lists import sorted_by
from .values import (
    ABSENT,
    NONE,
    CelError,
    Frame,
    Optional,
    OverBudget,
    Record,
    Value,
    is_key,
    no_overload,
    spend,
    type_name,
)

Run: TypeAlias = Callable[[Frame], Value]
Rounds: TypeAlias = Callable[[Frame], Iterator[Value]]


def rounds(source: Run, slots: list[int], cost: int, condition: Run | None) -> Rounds:
    """Yields the first variable's value, for each element that meets the condition."""
    first, last = slots[0], slots[-1]

    def each(frame: Frame) -> Iterator[Value]:
        values = source(frame)
        if isinstance(values, Record):
            values = values.entries()
        elif not isinstance(values, list | dict):
            found = type_name(values).removesuffix("_type").rpartition(".")[2].capitalize()
            raise CelError(f"got 'types.{found}', expected iterable type")
        is_map = isinstance(values, dict)
        for key, value in values.items() if is_map else enumerate(values):
            frame[0] -= cost
            if frame[0] < 0:
                raise OverBudget
            frame[first] = key
            if first != last or not is_map:
                frame[last] = value
            if condition is None or truth(condition(frame)):
                yield frame[first]

    return each


def truth(value: Value) -> bool:
    if type(value) is not bool:
        raise no_overload()
    return value


def _quantifier(decisive: bool) -> Callable[[Rounds, Run], Run]:
    """An element that decides the answer wins over errors in the others."""

    def build(each: Rounds, body: Run) -> Run:
        def run(frame: Frame) -> bool:
            failure = None
            for _ in each(frame):
                try:
                    if truth(body(frame)) is decisive:
                        return decisive
                except CelError as error:
                    failure = failure or error
            if failure:
                raise failure
            return not decisive

        return run

    return build


def _exists_one(each: Rounds, body: Run) -> Run:
    return lambda frame: sum(truth(body(frame)) for _ in each(frame)) == 1


def _filter(each: Rounds, body: Run) -> Run:
    def run(frame: Frame) -> Value:
        kept = [item for item in each(frame) if truth(body(frame))]
        spend(frame, len(kept) * LOOPS["filter"][2])
        return kept

    return run


def _map(each: Rounds, body: Run) -> Run:
    return lambda frame: [body(frame) for _ in each(frame)]


def _transform_map(each: Rounds, body: Run) -> Run:
    return lambda frame: {key: body(frame) for key in each(frame)}


def _transform_entries(each: Rounds, body: Run) -> Run:
    def run(frame: Frame) -> Value:
        merged: dict[Value, Value] = {}
        for _ in each(frame):
            entries = body(frame)
            if not isinstance(entries, dict):
                raise no_overload()
            frame[0] -= len(entries) // 10
            for key, value in entries.items():
                if key in merged:
                    raise CelError(f"insert failed: key {plain_text(key)} already exists")
                merged[key] = value
        return merged

    return run


def _sort_by(each: Rounds, body: Run) -> Run:
    return lambda frame: sorted_by([(body(frame), item) for item in each(frame)])


def map_optional(source: Run, slot: int, body: Run, *, flat: bool) -> Run:
    def run(frame: Frame) -> Value:
        optional = source(frame)
        if type(optional) is not Optional:
            raise no_overload()
        if optional.key is ABSENT:
            return NONE
        frame[slot] = optional.key
        return body(frame) if flat else Optional(body(frame))

    return run


def as_key(value: Value) -> Value:
    if not is_key(value):
        raise CelError(f"unsupported map key type: {type_name(value)}")
    return value


# A round of these costs nothing beside its body unless that is true.
PAID_WHEN_TRUE = ("filter", "exists_one", "existsOne")
# A macro, to its loop, what it costs once and what each round costs beside the body.
LOOPS: dict[str, tuple[Callable[[Rounds, Run], Run], int, int]] = {
    "all": (_quantifier(False), 1, 3),
    "exists": (_quantifier(True), 1, 4),
    "exists_one": (_exists_one, 2, 2),
    "existsOne": (_exists_one, 2, 2),
    "filter": (_filter, 11, 13),
    "map": (_map, 11, 12),
    "transformList": (_map, 11, 12),
    "transformMap": (_transform_map, 31, 3),
    "transformMapEntry": (_transform_entries, 31, 2),
    "sortBy": (_sort_by, 21, 12),
}
