"""Endpoints."""

from collections.abc import Iterable, Iterator

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, required
from ...objects.paths import dig
from ..addresses import endpoint_ip, ip_warnings, legacy_ip, validate_port, validate_protocol
from ..checks import each, named
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table, first_few


def _addresses(path: str, subset: Object) -> Iterator[tuple[str, Object]]:
    for key in ("addresses", "notReadyAddresses"):
        yield from each(f"{path}.{key}", subset.get(key))


def _ip(text: str) -> list[str]:
    unreadable = legacy_ip(text)
    return [*unreadable, "must be a valid IP address"] if unreadable else endpoint_ip(text)


def _validate(endpoints: Object) -> Errors:
    for path, subset in each("subsets", endpoints.get("subsets")):
        if "addresses" not in subset and "notReadyAddresses" not in subset:
            yield required(path, "must specify `addresses` or `notReadyAddresses`")
        for at, address in _addresses(path, subset):
            yield from named(f"{at}.ip", address["ip"], _ip)
            yield from named(f"{at}.hostname", address.get("hostname"), names.dns_label)
            yield from named(f"{at}.nodeName", address.get("nodeName"), names.dns_subdomain)
        for at, port in each(f"{path}.ports", subset.get("ports")):
            if "name" not in port and len(subset["ports"]) > 1:
                yield required(f"{at}.name")
            yield from named(f"{at}.name", port.get("name"), names.dns_label)
            yield from validate_port(f"{at}.port", port["port"])
            yield from validate_protocol(f"{at}.protocol", port["protocol"])
            yield from named(f"{at}.appProtocol", port.get("appProtocol"), names.qualified_name)


def _warnings(endpoints: Object, _: Object | None) -> Iterable[str]:
    manager = dig(endpoints, "metadata", "labels", "endpoints.kubernetes.io/managed-by")
    if manager != "endpoint-controller":
        for path, subset in each("subsets", endpoints.get("subsets")):
            for at, address in _addresses(path, subset):
                yield from ip_warnings(f"{at}.ip", address["ip"])


def _targets(subset: Object) -> list[str]:
    hosts = [address["ip"] for address in subset.get("addresses", ())]
    if "ports" not in subset:
        return hosts
    hosts = [f"[{host}]" if ":" in host else host for host in hosts]
    return [f"{host}:{port['port']}" for port in subset["ports"] for host in hosts]


def _summary(endpoints: Object, _: float) -> str:
    if "subsets" not in endpoints:
        return "<none>"
    return first_few([target for subset in endpoints["subsets"] for target in _targets(subset)])


V1 = Rules(
    defaults={"core.v1.EndpointPort": {"protocol": "TCP"}},
    validate=_validate,
    warnings=_warnings,
    created_by_update=True,
    table=Table((NAME, Column("Endpoints", _summary), AGE)),
    deprecation="v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice",
)
