"""The spec of a resource claim: which devices it asks for, and how they are to be set up."""

from collections.abc import Collection
from functools import partial

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, invalid, not_supported, required
from ...objects.paths import put, without
from ...schema.typed import Default
from ..checks import each, named, one_of, positive, required_name
from .parts import (
    bounded,
    distinct,
    validate_attribute_name,
    validate_configuration,
    validate_selectors,
)

_ONE_FORM = "exactly one of `exactly` or `firstAvailable` is required"
_NO_SUCH_REQUEST = (
    "must be the name of a request in the claim "
    "or the name of a request and a subrequest separated by '/'"
)


def _one_device(request: Object) -> Object:
    mode = request.get("allocationMode", "ExactCount")
    return {"allocationMode": mode, **({"count": 1} if mode == "ExactCount" else {}), **request}


REQUEST_DEFAULTS: dict[str, Default] = {
    "resource.v1.ExactDeviceRequest": _one_device,
    "resource.v1.DeviceSubRequest": _one_device,
    "resource.v1.DeviceToleration": {"operator": "Equal"},
}


def _enabled_request(request: Object) -> Object:
    request = without(request, "capacity")
    if "exactly" in request:
        request["exactly"] = _enabled_request(request["exactly"])
    if "firstAvailable" in request:
        request["firstAvailable"] = [_enabled_request(one) for one in request["firstAvailable"]]
    return request


def without_disabled_fields(spec: Object) -> Object:
    requests = [_enabled_request(one) for one in spec["devices"]["requests"] or ()]
    return put(spec, ("devices", "requests"), requests) if requests else spec


def request_names(spec: Object) -> list[str]:
    """What a constraint, a configuration or a result may refer to."""
    found = []
    for request in spec["devices"]["requests"] or ():
        found.append(request["name"])
        found += [f"{request['name']}/{one['name']}" for one in request.get("firstAvailable", ())]
    return found


def validate_request_reference(known: Collection[str], name: str, path: str) -> Errors:
    parts = name.split("/")
    for part in parts if len(parts) <= 2 else ():
        yield from named(path, part, names.dns_label)
    if len(parts) > 2 or name not in known:
        yield invalid(path, name, _NO_SUCH_REQUEST)


def _references(known: Collection[str], holder: Object, path: str) -> Errors:
    check = partial(validate_request_reference, known)
    return distinct(f"{path}.requests", holder.get("requests"), check)


def validate_request_configuration(known: Collection[str], config: Object, path: str) -> Errors:
    yield from _references(known, config, path)
    yield from validate_configuration(config, path)


def _constraint(known: Collection[str], constraint: Object, path: str) -> Errors:
    yield from _references(known, constraint, path)
    key = next((key for key in ("matchAttribute", "distinctAttribute") if key in constraint), None)
    if key is None:
        yield required(f"{path}.matchAttribute")
        return
    attribute, at = constraint[key], f"{path}.{key}"
    yield from validate_attribute_name(attribute, at)
    if attribute and "/" not in attribute:
        yield invalid(at, attribute, "must include a domain")


def _toleration(toleration: Object, path: str) -> Errors:
    operator, value = toleration["operator"], toleration.get("value")
    yield from named(f"{path}.key", toleration.get("key"), names.qualified_name)
    yield from one_of(f"{path}.operator", operator, ("Equal", "Exists"))
    if operator == "Equal":
        yield from named(f"{path}.value", value, names.label_value)
    elif operator == "Exists" and value:
        yield invalid(f"{path}.value", value, "must be empty for operator `Exists`")
    yield from one_of(f"{path}.effect", toleration.get("effect"), ("NoExecute", "NoSchedule"))


def _exact(request: Object, path: str) -> Errors:
    class_name = request["deviceClassName"]
    yield from required_name(f"{path}.deviceClassName", class_name, names.dns_subdomain)
    yield from validate_selectors(request, path)
    for at, toleration in each(f"{path}.tolerations", request.get("tolerations")):
        yield from _toleration(toleration, at)
    mode, count = request["allocationMode"], request.get("count", 0)
    if mode == "ExactCount":
        yield from positive(f"{path}.count", count, "must be greater than zero")
    elif mode != "All":
        yield not_supported(f"{path}.allocationMode", mode, ("All", "ExactCount"))
    elif count:
        yield invalid(f"{path}.count", count, "must not be specified when allocationMode is 'All'")


def _alternative(request: Object, path: str) -> Errors:
    yield from named(f"{path}.name", request["name"], names.dns_label)
    yield from _exact(request, path)


def _request(request: Object, path: str) -> Errors:
    yield from named(f"{path}.name", request["name"], names.dns_label)
    exact, alternatives = request.get("exactly"), request.get("firstAvailable")
    if exact and alternatives:
        yield invalid(path, None, f"{_ONE_FORM}, but multiple fields are set")
    elif not exact and not alternatives:
        yield required(path, _ONE_FORM)
    if exact:
        yield from _exact(exact, f"{path}.exactly")
    yield from distinct(f"{path}.firstAvailable", alternatives, _alternative, 8, "name")


def validate_device_claim(spec: Object, path: str) -> Errors:
    devices, known, at = spec["devices"], request_names(spec), f"{path}.devices"
    yield from distinct(f"{at}.requests", devices["requests"], _request, key="name")
    yield from bounded(f"{at}.constraints", devices.get("constraints"), partial(_constraint, known))
    check = partial(validate_request_configuration, known)
    yield from bounded(f"{at}.config", devices.get("config"), check)
