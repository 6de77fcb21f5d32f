"""The well-known places of a subject that templates and origins change."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from ..json_types import Json, Object
from ..objects.paths import dig, without
from ..objects.wording import show
from .outcomes import RuleError
from .values import amount, type_name

T = TypeVar("T")

_POD_SPECS = {"Pod": ("spec",), "CronJob": ("spec", "jobTemplate", "spec", "template", "spec")}
_TEMPLATED = ("spec", "template", "spec")
_TOLERATION_IDENTITY = ("key", "operator", "value", "effect")


class Place(NamedTuple):
    """A path in an object. Every change gives a changed copy of the whole object."""

    obj: Object
    steps: tuple[str | int, ...] = ()

    def at(self, *steps: str | int) -> "Place":
        return Place(self.obj, self.steps + steps)

    def __str__(self) -> str:
        return "".join(f"[{s}]" if type(s) is int else f".{s}" for s in self.steps)[1:]

    @property
    def value(self) -> Json:
        value: Json = self.obj
        for step in self.steps:
            if isinstance(step, str):
                value = dig(value, step)
            else:
                value = value[step] if type(value) is list and step < len(value) else None
        return value

    def read(self, wanted: type[T]) -> T:
        """The map or list here; an empty one if there is nothing."""
        value = self.value
        if value is not None and type(value) is not wanted:
            raise RuleError(f"{self} is {type_name(value)}, not {type_name(wanted())}")
        return value or wanted()

    def quantity(self) -> Fraction | None:
        value = self.value
        number = amount(value)
        if number is None and value is not None:
            raise RuleError(f"{self} is {show(value)}, which is no quantity")
        return number

    def set(self, value: Json) -> Object:
        if not self.steps:
            return value
        parent, step = Place(self.obj, self.steps[:-1]), self.steps[-1]
        if isinstance(step, str):
            return parent.set({**parent.read(dict), step: value})
        return parent.set([*parent.value[:step], value, *parent.value[step + 1 :]])

    def fill(self, value: Object | list[Json]) -> Object:
        """Like `set`, but makes no empty map or list where there was none."""
        return self.set(value) if value or self.value else self.obj

    def merge(self, entries: Object) -> Object:
        return self.fill(self.read(dict) | entries)

    def drop(self, keys: Iterable[str]) -> Object:
        return self.fill(without(self.read(dict), *keys))


def pod_spec(obj: Object) -> Place:
    place = Place(obj, _POD_SPECS.get(str(obj.get("kind")), _TEMPLATED))
    if type(place.value) is not dict:
        raise RuleError(f"the {obj.get('kind')} has no pod spec at {place}")
    return place


def resources_of(obj: Object, container: int) -> Place:
    place = pod_spec(obj).at("containers", container)
    if type(place.value) is not dict:
        raise RuleError(f"the {obj.get('kind')} has no container at {place}")
    return place.at("resources")


def units_per_one(resource: str) -> int:
    """Computed quantities are whole millicores or whole bytes."""
    return 1000 if resource == "cpu" else 1


def quantity_text(resource: str, units: int) -> str:
    return f"{units}m" if resource == "cpu" else str(units)


def toleration_identity(toleration: Json) -> Sequence[Json]:
    return [dig(toleration, name) or "" for name in _TOLERATION_IDENTITY]
