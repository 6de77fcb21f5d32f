"""A container's `env` and `envFrom`."""

from collections.abc import Callable

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import Errors, invalid, required
from ...checks import each, named, required_name
from ..config_keys import config_key
from .downward import validate_field_selector, validate_resource_selector

_ONLY_ONE = "may not have more than one field specified at a time"


def _variable_name(text: str) -> list[str]:
    if text.isascii() and text.isprintable() and "=" not in text:
        return []
    return [
        "a valid environment variable name must consist only of printable ASCII characters "
        "other than '='"
    ]


def _key_selector(selector: Object, path: str) -> Errors:
    yield from named(f"{path}.name", selector.get("name", ""), names.dns_subdomain)
    yield from required_name(f"{path}.key", selector["key"], config_key)


def _source_name(text: str) -> list[str]:
    return names.as_prefix(names.dns_subdomain, text)


_SOURCES: dict[str, Callable[[Object, str], Errors]] = {
    "fieldRef": validate_field_selector,
    "resourceFieldRef": validate_resource_selector,
    "configMapKeyRef": _key_selector,
    "secretKeyRef": _key_selector,
}


def validate_environment(container: Object, path: str) -> Errors:
    for index, variable in enumerate(container.get("env", ())):
        name = variable["name"]
        if not name or _variable_name(name):
            yield from required_name(f"{path}.env[{index}].name", name, _variable_name)
        if "valueFrom" in variable:
            yield from _value_from(variable, f"{path}.env[{index}].valueFrom")
    if "envFrom" in container:
        yield from _env_from(container["envFrom"], f"{path}.envFrom")


def _value_from(variable: Object, path: str) -> Errors:
    sources = variable["valueFrom"]
    for key, check in _SOURCES.items():
        if key in sources:
            yield from check(sources[key], f"{path}.{key}")
    if not sources:
        choices = "`fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`"
        yield invalid(path, "", f"must specify one of: {choices}")
    elif "value" in variable:
        yield invalid(path, "", "may not be specified when `value` is not empty")
    elif len(sources) > 1:
        yield invalid(path, "", _ONLY_ONE)


def _env_from(sources: list[Object], path: str) -> Errors:
    for at, source in each(path, sources):
        yield from named(f"{at}.prefix", source.get("prefix"), _variable_name)
        given = [key for key in ("configMapRef", "secretRef") if key in source]
        for key in given:
            if name := source[key].get("name"):
                yield from named(f"{at}.{key}.name", name, _source_name)
            else:
                yield required(f"{at}.{key}.name")
        if not given:
            yield invalid(path, "", "must specify one of: `configMapRef` or `secretRef`")
        elif len(given) > 1:
            yield invalid(path, "", _ONLY_ONE)
