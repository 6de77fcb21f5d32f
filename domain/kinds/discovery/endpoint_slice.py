"""EndpointSlice."""

from collections.abc import Iterable

from ...json_types import Json, Object
from ...objects import names
from ...objects.field_errors import Errors, duplicate, immutable, invalid, required
from ...objects.ip import IPV4, IPV6, ip_family
from ...objects.paths import dig, with_metadata, without
from .. import addresses
from ..checks import each, most_items, named, repeated, required_name, required_one_of
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table, first_few

_ADDRESS_TYPES = ("FQDN", IPV4, IPV6)
_FORMS = {IPV4: addresses.legacy_ip, IPV6: addresses.strict_ip}
# Each list of hints, and the rule for the names in it.
_HINTS = (("forZones", names.label_value), ("forNodes", names.dns_subdomain))
_TRUSTED_MANAGERS = (
    "endpointslice-controller.k8s.io",
    "endpointslicemirroring-controller.k8s.io",
)


def _as_stored(slice_: Object, *_: object) -> Object:
    """This version can no longer write `deprecatedTopology`."""
    endpoints = [without(endpoint, "deprecatedTopology") for endpoint in slice_["endpoints"] or ()]
    return {**slice_, "endpoints": endpoints or None}


def _prepare_update(slice_: Object, old: Object, _: object) -> Object:
    """An attempt to write the topology counts as a change, though nothing comes of it."""
    if any("deprecatedTopology" in endpoint for endpoint in slice_["endpoints"] or ()):
        slice_ = with_metadata(slice_, generation=old["metadata"]["generation"] + 1)
    return _as_stored(slice_)


def _validate_address(path: str, index: int, address: str, address_type: str) -> Errors:
    at = f"{path}[{index}]"
    if address_type == "FQDN":
        yield from required_name(at, address, addresses.qualified_domain)
    elif errors := named(at, address, _FORMS[address_type]):
        yield from errors
    else:
        if ip_family(address) != address_type:
            yield invalid(path, address, f"must be an {address_type} address")
        yield from named(at, address, addresses.endpoint_ip)


def _validate_endpoint(path: str, endpoint: Object, address_type: str) -> Errors:
    listed = endpoint["addresses"]
    if not listed:
        yield required(f"{path}.addresses", "must contain at least 1 address")
    yield from most_items(f"{path}.addresses", listed, 100)
    for index, address in enumerate(listed if listed and address_type in _ADDRESS_TYPES else ()):
        yield from _validate_address(f"{path}.addresses", index, address, address_type)
    yield from named(f"{path}.nodeName", endpoint.get("nodeName"), names.dns_subdomain)
    yield from named(f"{path}.hostname", endpoint.get("hostname"), names.dns_label)
    if hints := endpoint.get("hints"):
        yield from _validate_hints(f"{path}.hints", hints)


def _validate_hints(path: str, hints: Object) -> Errors:
    for key, rule in _HINTS:
        if errors := most_items(f"{path}.{key}", hints.get(key), 8):
            yield from errors
            return
        seen: set[Json] = set()
        for at, hint in each(f"{path}.{key}", hints.get(key)):
            if repeated(seen, hint["name"]):
                yield duplicate(f"{at}.name", hint["name"])
            yield from named(f"{at}.name", hint["name"], rule)


def _validate_ports(ports: list[Object] | None) -> Errors:
    seen: set[Json] = set()
    for path, port in each("ports", ports):
        yield from named(f"{path}.name", port["name"] or None, names.dns_label)
        if repeated(seen, port["name"]):
            yield duplicate(f"{path}.name", port["name"])
        yield from addresses.validate_protocol(f"{path}.protocol", port["protocol"])
        yield from named(f"{path}.appProtocol", port.get("appProtocol"), names.qualified_name)


def _validate_endpoints(endpoints: list[Object] | None, address_type: str) -> Errors:
    for path, endpoint in each("endpoints", endpoints):
        yield from _validate_endpoint(path, endpoint, address_type)


def _validate(slice_: Object, old: Object | None = None) -> Errors:
    address_type, endpoints = slice_["addressType"], slice_["endpoints"]
    yield from required_one_of("addressType", address_type, _ADDRESS_TYPES)
    if old is not None:
        yield from immutable("addressType", address_type, old["addressType"])
    if old is None or endpoints != old["endpoints"]:
        too_many = most_items("endpoints", endpoints, 1000)
        yield from too_many or _validate_endpoints(endpoints, address_type)
    yield from most_items("ports", slice_["ports"], 20000) or _validate_ports(slice_["ports"])


def _warnings(slice_: Object, old: Object | None) -> Iterable[str]:
    if old is None and slice_["addressType"] == "FQDN":
        yield "spec.addressType: FQDN endpoints are deprecated"
    manager = dig(slice_, "metadata", "labels", "endpointslice.kubernetes.io/managed-by")
    if manager not in _TRUSTED_MANAGERS:
        for path, endpoint in each("endpoints", slice_["endpoints"]):
            for at, address in each(f"{path}.addresses", endpoint["addresses"]):
                yield from addresses.ip_warnings(at, address)


def _content(slice_: Object) -> Json:
    return slice_["endpoints"], slice_["ports"], slice_["metadata"].get("labels")


def _ports(slice_: Object, _: float) -> str:
    ports = [str(port.get("port", port["name"])) for port in slice_["ports"] or ()]
    return first_few(ports) or "<unset>"


def _endpoints(slice_: Object, _: float) -> str:
    listed = [a for endpoint in slice_["endpoints"] or () for a in endpoint["addresses"]]
    return first_few(listed) or "<unset>"


V1 = Rules(
    defaults={"discovery.v1.EndpointPort": {"name": "", "protocol": "TCP"}},
    prepare_create=_as_stored,
    prepare_update=_prepare_update,
    generation=_content,
    validate=_validate,
    validate_update=_validate,
    warnings=_warnings,
    table=Table(
        (
            NAME,
            Column("AddressType", lambda slice_, _: slice_["addressType"]),
            Column("Ports", _ports),
            Column("Endpoints", _endpoints),
            AGE,
        )
    ),
)
