"""The pieces that device classes, claims and slices share."""

import re
from collections.abc import Callable, Sequence

import orjson

from ...json_types import Json, Object
from ...objects import names
from ...objects.field_errors import Errors, invalid, required, too_long
from ..checks import each, most_bytes, most_items, named, unique
from ..core.volumes.drivers import validate_driver_name

MOST = 32
_LONGEST_TEXT = 10 * 1024
_IDENTIFIER = "[A-Za-z_][A-Za-z0-9_]*"


def bounded(
    path: str, items: Sequence[Json] | None, check: Callable[[Json, str], Errors], most: int = MOST
) -> Errors:
    for at, item in each(path, items):
        yield from check(item, at)
    yield from most_items(path, items, most)


def distinct(
    path: str,
    items: Sequence[Json] | None,
    check: Callable[[Json, str], Errors],
    most: int = MOST,
    key: str = "",
) -> Errors:
    yield from bounded(path, items, check, most)
    yield from unique(path, items, key)


def validate_pool_name(name: str, path: str) -> Errors:
    if not name:
        yield required(path)
        return
    yield from most_bytes(path, name, 253)
    for part in name.split("/"):
        yield from named(path, part, names.dns_subdomain)


def _identifier(name: str, path: str) -> Errors:
    yield from most_bytes(path, name, 32)
    if not re.fullmatch(_IDENTIFIER, name):
        rule = (
            "a valid C identifier must start with alphabetic character or '_', "
            "followed by a string of alphanumeric characters or '_'"
        )
        examples = ("my_name", "MY_NAME", "MyName")
        yield invalid(path, name, names.pattern_message(rule, _IDENTIFIER, *examples))


def validate_attribute_name(name: str, path: str) -> Errors:
    """An identifier, with or without a domain. The server lets a name with more slashes pass."""
    match name.split("/"):
        case [""]:
            yield required(path, "name required")
        case [identifier]:
            yield from _identifier(identifier, path)
        case [domain, identifier]:
            if domain:
                yield from validate_driver_name(domain, path)
            else:
                yield required(path, "the domain must not be empty")
            if identifier:
                yield from _identifier(identifier, path)
            else:
                yield required(path, "the name must not be empty")


def _selector(selector: Object, path: str) -> Errors:
    at = f"{path}.cel.expression"
    if "cel" not in selector:
        return [required(f"{path}.cel")]
    expression = selector["cel"]["expression"]
    from .selectors import compile_errors

    return most_bytes(at, expression, _LONGEST_TEXT) or compile_errors(expression, at)


def validate_selectors(holder: Object, path: str) -> Errors:
    return bounded(f"{path}.selectors", holder.get("selectors"), _selector)


def validate_embedded(value: Json, path: str) -> Errors:
    """A driver's own data."""
    if value is None:
        yield required(path)
    elif len(orjson.dumps(value)) > _LONGEST_TEXT:
        yield too_long(path, _LONGEST_TEXT)
    elif type(value) is not dict:
        yield invalid(path, "<value omitted>", "must be a valid JSON object")


def validate_configuration(configuration: Object, path: str) -> Errors:
    at = f"{path}.opaque"
    if (opaque := configuration.get("opaque")) is None:
        yield required(at)
        return
    yield from validate_driver_name(opaque["driver"], f"{at}.driver")
    yield from validate_embedded(opaque["parameters"], f"{at}.parameters")


def keeping(struct: Object, *keys: str) -> Object:
    """Most fields of this group belong to features that are off by default: these do not."""
    return {key: value for key, value in struct.items() if key in keys}
