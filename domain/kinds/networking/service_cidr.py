"""ServiceCIDR."""

from collections.abc import Iterable, Iterator

from ...json_types import Object
from ...objects.field_errors import Errors, immutable, invalid, required
from ...objects.ip import IPV4, IPV6, Network, cidr_family, parse_cidr
from ..addresses import SERVICE_RANGE, strict_cidr
from ..checks import each, named
from ..rules import Facet, Rules, with_old_metadata
from ..tables import AGE, NAME, Column, Table

DEFAULT_NAME = "kubernetes"
_CIDRS = "spec.cidrs"


def default_service_cidr(now: str) -> Object:
    ready = {"type": "Ready", "status": "True", "reason": "", "lastTransitionTime": now}
    return {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "ServiceCIDR",
        "metadata": {"name": DEFAULT_NAME},
        "spec": {"cidrs": [str(SERVICE_RANGE)]},
        "status": {"conditions": [ready | {"message": "Kubernetes default Service CIDR is ready"}]},
    }


def usable_ranges(service_cidrs: Iterable[Object]) -> Iterator[Network]:
    """The IPv4 networks from which services may be given addresses."""
    for obj in service_cidrs:
        states = {c["type"]: c["status"] for c in obj["status"].get("conditions", ())}
        if states.get("Ready", "True") == "True" and "deletionTimestamp" not in obj["metadata"]:
            networks = filter(None, map(parse_cidr, obj["spec"]["cidrs"]))
            yield from (network for network in networks if network.address.family == IPV4)


def _validate(service_cidr: Object) -> Errors:
    cidrs = service_cidr["spec"].get("cidrs", [])
    if not cidrs:
        yield required(_CIDRS, "at least one CIDR required")
    elif len(cidrs) > 2:
        yield invalid(_CIDRS, {"CIDRs": cidrs}, "may only hold up to 2 values")
    else:
        for path, cidr in each(_CIDRS, cidrs):
            yield from named(path, cidr, strict_cidr)
        if list(map(cidr_family, cidrs)) in ([IPV4, IPV4], [IPV6, IPV6]):
            example = "i.e 192.168.0.0/24 and 2001:db8::/64"
            detail = f"may specify no more than one IP for each IP family, {example}"
            yield invalid(_CIDRS, cidrs, detail)


def _validate_update(new: Object, old: Object) -> Errors:
    """The one change allowed is to add the other family."""
    cidrs, before = new["spec"].get("cidrs", []), old["spec"]["cidrs"]
    if len(cidrs) != len(before) and (len(before), len(cidrs)) != (1, 2):
        return [invalid(_CIDRS, cidrs or None, "field is immutable")]
    pairs = zip(each(_CIDRS, cidrs), before, strict=False)
    changes = [error for (path, cidr), was in pairs for error in immutable(path, cidr, was)]
    return changes or _validate(new)


V1 = Rules(
    status_on_create=True,
    status_on_update=True,
    validate=_validate,
    validate_update=_validate_update,
    facets={"status": Facet(prepare=with_old_metadata, unowned=())},
    table=Table((NAME, Column("CIDRs", lambda obj, _: ",".join(obj["spec"]["cidrs"])), AGE)),
)
