"""Small checks that many kinds share. A value of None is absent, and passes unless it is needed."""

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence

from ..json_types import Json, Object
from ..objects import names
from ..objects.field_errors import (
    FieldError,
    duplicate,
    invalid,
    invalid_each,
    non_negative,
    not_supported,
    required,
    too_long,
    too_many,
)

_CONDITION_REASON = "[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?"


def one_of(path: str, value: Json, choices: Collection[str]) -> list[FieldError]:
    """The message lists `choices` in the order given."""
    return [] if value is None or value in choices else [not_supported(path, value, choices)]


def required_one_of(path: str, value: Json, choices: Collection[str]) -> list[FieldError]:
    return one_of(path, value, choices) if value else [required(path)]


def between_message(low: int, high: int) -> str:
    return f"must be between {low} and {high}, inclusive"


def in_range(path: str, value: int | None, low: int, high: int) -> list[FieldError]:
    if value is None or low <= value <= high:
        return []
    return [invalid(path, value, between_message(low, high))]


def positive(
    path: str, value: int | None, detail: str = "must be greater than 0"
) -> list[FieldError]:
    return [] if value is None or value > 0 else [invalid(path, value, detail)]


def present(path: str, value: Json, detail: str = "") -> list[FieldError]:
    """An empty text or list counts as missing."""
    return [] if value else [required(path, detail)]


def named(path: str, value: str | None, rule: names.NameRule) -> list[FieldError]:
    if value is None:
        return []
    problems = rule(value)
    return invalid_each(path, value, problems) if problems else []


def required_name(
    path: str, value: str | None, rule: names.NameRule, detail: str = ""
) -> list[FieldError]:
    return named(path, value, rule) if value else [required(path, detail)]


def most_bytes(path: str, value: str | None, most: int) -> list[FieldError]:
    return [too_long(path, most)] if value and len(value.encode()) > most else []


def most_items(path: str, items: Collection[Json] | None, most: int) -> list[FieldError]:
    return [too_many(path, len(items), most)] if items and len(items) > most else []


def each(path: str, items: Iterable[Json] | None) -> Iterator[tuple[str, Json]]:
    """Each item of a list, after its path."""
    return ((f"{path}[{index}]", item) for index, item in enumerate(items or ()))


def repeated(seen: set[Json], key: Hashable) -> bool:
    """Whether `key` was already in `seen`, to which it is added."""
    size = len(seen)
    seen.add(key)
    return len(seen) == size


def unique(path: str, items: Iterable[Json] | None, key: str = "") -> Iterator[FieldError]:
    """No two items are equal or, given a `key`, have the same value in that field."""
    seen: set[Json] = set()
    for index, item in enumerate(items or ()):
        value = item.get(key, "") if key else item
        if repeated(seen, value):
            yield duplicate(f"{path}[{index}].{key}" if key else f"{path}[{index}]", value)


def percent(value: Json) -> int | None:
    """The number in an int-or-string such as `25%`."""
    if type(value) is not str or not value.endswith("%"):
        return None
    digits = value[:-1]
    if not (digits.isascii() and digits.isdigit()):
        return None
    return min(int(digits.lstrip("0")[:20] or "0"), 2**63 - 1)


def int_or_percent(path: str, value: int | str | None) -> list[FieldError]:
    """A number that is not negative, or a percentage."""
    if not isinstance(value, str):
        return non_negative(path, value)
    if percent(value) is not None:
        return []
    rule = "a valid percent string must be a numeric string followed by an ending '%'"
    return [invalid(path, value, names.pattern_message(rule, "[0-9]+%", "1%", "93%"))]


def at_most_100_percent(path: str, value: int | str | None) -> list[FieldError]:
    if (percent(value) or 0) <= 100:
        return []
    return [invalid(path, value, "must not be greater than 100%")]


def validate_conditions(conditions: Sequence[Object] | None, path: str) -> Iterator[FieldError]:
    """A list of the standard `metav1.Condition`."""
    seen: set[Json] = set()
    for at, condition in each(path, conditions):
        if repeated(seen, condition["type"]):
            yield duplicate(f"{at}.type", condition["type"])
        yield from _validate_condition(condition, at)


def _validate_condition(condition: Mapping[str, Json], path: str) -> Iterator[FieldError]:
    yield from named(f"{path}.type", condition["type"], names.qualified_name)
    yield from one_of(f"{path}.status", condition["status"], ("False", "True", "Unknown"))
    if (generation := condition.get("observedGeneration", 0)) < 0:
        detail = "must be greater than or equal to zero"
        yield invalid(f"{path}.observedGeneration", generation, detail)
    yield from present(f"{path}.lastTransitionTime", condition.get("lastTransitionTime"))
    yield from required_name(f"{path}.reason", condition["reason"], _condition_reason)
    yield from most_bytes(f"{path}.reason", condition["reason"], 1024)
    yield from most_bytes(f"{path}.message", condition["message"], 32 * 1024)


def _condition_reason(text: str) -> list[str]:
    if re.fullmatch(_CONDITION_REASON, text):
        return []
    rule = (
        "a condition reason must start with alphabetic character, optionally followed by a string "
        "of alphanumeric characters or '_,:', and must end with an alphanumeric character or '_'"
    )
    examples = ("my_name", "MY_NAME", "MyName", "ReasonA,ReasonB", "ReasonA:ReasonB")
    return [names.pattern_message(rule, _CONDITION_REASON, *examples)]


def domain_prefixed_path(path: str, value: str) -> list[FieldError]:
    """The name of a controller, such as `acme.io/foo`."""
    host, _, rest = value.partition("/")
    if not value:
        return [required(path)]
    if not host or not rest:
        return [invalid(path, value, 'must be a domain-prefixed path (such as "acme.io/foo")')]
    errors = named(path, host, names.dns_subdomain)
    pattern = r"[A-Za-z0-9/\-._~%!$&'()*+,;=:]+"
    if re.fullmatch(pattern, rest):
        return errors
    return [*errors, invalid(path, rest, names.pattern_message("Invalid path", pattern))]
