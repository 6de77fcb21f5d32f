"""`status.loadBalancer`, which Service and Ingress share."""

from collections.abc import Iterable, Iterator

from ..json_types import Object
from ..objects import names
from ..objects.field_errors import Errors, invalid
from ..objects.ip import parse_ip
from .addresses import ip_warnings, legacy_ip
from .checks import each, named

INGRESS_PATH = "status.loadBalancer.ingress"


def entry_points(obj: Object) -> Iterator[tuple[str, Object]]:
    return each(INGRESS_PATH, obj["status"]["loadBalancer"].get("ingress"))


def validate_not_an_address(path: str, host: str) -> Errors:
    return [invalid(path, host, "must be a DNS name, not an IP address")] if parse_ip(host) else []


def validate_entry_point(path: str, entry: Object) -> Errors:
    yield from named(f"{path}.ip", entry.get("ip"), legacy_ip)
    if host := entry.get("hostname"):
        yield from named(f"{path}.hostname", host, names.dns_subdomain)
        yield from validate_not_an_address(f"{path}.hostname", host)


def entry_point_warnings(obj: Object, _: Object | None) -> Iterable[str]:
    for path, entry in entry_points(obj):
        yield from ip_warnings(path, entry.get("ip", ""))


def entry_point_names(obj: Object) -> list[str]:
    """Each address, or else host name, once and in order."""
    found = {entry.get("ip") or entry.get("hostname", "") for _, entry in entry_points(obj)}
    return sorted(found - {""})
