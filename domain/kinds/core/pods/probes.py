"""Probes and lifecycle hooks, and the actions that they take."""

import re
from collections.abc import Callable

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import Errors, forbidden, invalid, non_negative, required
from ...addresses import validate_port_or_name
from ...checks import named, one_of, positive, present

_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_COUNTS = (
    "initialDelaySeconds",
    "timeoutSeconds",
    "periodSeconds",
    "successThreshold",
    "failureThreshold",
)
_HEADER_NAME = "[-A-Za-z0-9]+"


def validate_hooks(container: Object, path: str, grace: int) -> Errors:
    lifecycle = container.get("lifecycle", {})
    for key in ("postStart", "preStop"):
        if key in lifecycle:
            yield from _handler(lifecycle[key], f"{path}.lifecycle.{key}", grace)
    for key in _PROBES:
        if key in container:
            yield from _probe(container[key], f"{path}.{key}", key)


def _probe(probe: Object, path: str, sort: str) -> Errors:
    yield from _handler(probe, path, 0)
    for key in _COUNTS:
        if probe.get(key, 0) < 0:
            yield from non_negative(f"{path}.{key}", probe[key])
    if (grace := probe.get("terminationGracePeriodSeconds")) is not None:
        at = f"{path}.terminationGracePeriodSeconds"
        yield from positive(at, grace)
        if sort == "readinessProbe":
            yield invalid(at, grace, "must not be set for readinessProbes")
    if sort != "readinessProbe" and probe["successThreshold"] != 1:
        yield invalid(f"{path}.successThreshold", probe["successThreshold"], "must be 1")


def _header_name(text: str) -> list[str]:
    if re.fullmatch(_HEADER_NAME, text):
        return []
    rule = "a valid HTTP header must consist of alphanumeric characters or '-'"
    return [names.pattern_message(rule, _HEADER_NAME, "X-Header-Name")]


def _exec(action: Object, path: str, _grace: int) -> Errors:
    return present(f"{path}.command", action.get("command"))


def _port(action: Object, path: str, _grace: int) -> Errors:
    return validate_port_or_name(f"{path}.port", action["port"])


def _http_get(action: Object, path: str, grace: int) -> Errors:
    yield from _port(action, path, grace)
    yield from one_of(f"{path}.scheme", action["scheme"], ("HTTP", "HTTPS"))
    for header in action.get("httpHeaders", ()):
        yield from named(f"{path}.httpHeaders", header["name"], _header_name)


def _sleep(action: Object, path: str, grace: int) -> Errors:
    if not 0 <= action["seconds"] <= grace:
        detail = f"must be non-negative and less than terminationGracePeriodSeconds ({grace})"
        yield invalid(path, action["seconds"], detail)


_ACTIONS: dict[str, Callable[[Object, str, int], Errors]] = {
    "exec": _exec,
    "httpGet": _http_get,
    "tcpSocket": _port,
    "grpc": _port,
    "sleep": _sleep,
}


def _handler(handler: Object, path: str, grace: int) -> Errors:
    given = [key for key in _ACTIONS if key in handler]
    if not given:
        yield required(path, "must specify a handler type")
        return
    yield from _ACTIONS[given[0]](handler[given[0]], f"{path}.{given[0]}", grace)
    for key in given[1:]:
        yield forbidden(f"{path}.{key}", "may not specify more than 1 handler type")
