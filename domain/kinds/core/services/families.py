"""A service's cluster addresses and their IP families, in a cluster that has IPv4 alone."""

from returns.result import Failure, Result, Success

from ....json_types import Object
from ....objects.field_errors import Errors, FieldError, invalid, required
from ....objects.ip import IPV4, IPV6, ip_family
from ...addresses import legacy_ip
from ...checks import each, named, one_of, unique
from . import traits

_SINGLE, _PREFER, _REQUIRE = "SingleStack", "PreferDualStack", "RequireDualStack"
_ADDRESSES, _POLICY = "spec.clusterIPs", "spec.ipFamilyPolicy"
# The two lists that hold an item for each family, and what messages call an item and several.
_PER_FAMILY = (
    ("clusterIPs", "cluster IP", "cluster IPs"),
    ("ipFamilies", "IP family", "IP families"),
)


def with_families(spec: Object, old: Object | None) -> Result[Object, list[FieldError]]:
    """Settle `ipFamilyPolicy` and `ipFamilies`. Each stage's refusals hide those of the next."""
    if not traits.takes_cluster_ip(spec):
        return Success(spec)
    # With nothing to allocate and nothing to select, the cluster's own families do not matter.
    unbound = spec.get("clusterIP") == traits.NO_ADDRESS and "selector" not in spec
    usual = (old or {}).get("ipFamilyPolicy") or (_REQUIRE if unbound else _SINGLE)
    spec = {**spec, "ipFamilyPolicy": spec.get("ipFamilyPolicy", usual)}
    if errors := list(validate_cluster_ips(spec)):
        return Failure(errors)
    if old is not None and _still_prefers_dual_stack(spec, old):
        return Success(spec)
    spec = _narrowed(spec, old or {})
    if errors := [*_policy_conflicts(spec, old or {}), *_foreign_addresses(spec)]:
        return Failure(errors)
    if not unbound and (errors := list(_beyond_the_cluster(spec))):
        return Failure(errors)
    families = spec.get("ipFamilies", [IPV4])
    if unbound and spec["ipFamilyPolicy"] != _SINGLE:
        families = list(dict.fromkeys([*families, IPV4, IPV6]))
    return Success({**spec, "ipFamilies": families})


def _still_prefers_dual_stack(spec: Object, old: Object) -> bool:
    keys = ("ipFamilyPolicy", "type", "clusterIPs", "ipFamilies")
    return spec["ipFamilyPolicy"] == _PREFER and all(spec.get(k) == old.get(k) for k in keys)


def _narrowed(spec: Object, old: Object) -> Object:
    """Asking for a single stack is enough to give up a second family."""
    if spec["ipFamilyPolicy"] != _SINGLE:
        return spec
    return spec | {k: spec[k][:1] for k, *_ in _PER_FAMILY if k in spec and spec[k] == old.get(k)}


def _policy_conflicts(spec: Object, old: Object) -> Errors:
    policy = spec["ipFamilyPolicy"]
    for key, one, several in _PER_FAMILY:
        count = len(spec.get(key, ()))
        if policy == _SINGLE and count == 2:
            detail = f"must be '{_REQUIRE}' or '{_PREFER}' when multiple {several} are specified"
            yield invalid(_POLICY, policy, detail)
        elif policy != _SINGLE and 0 < count < len(old.get(key, ())):
            yield invalid(_POLICY, policy, f"must be '{_SINGLE}' to release the secondary {one}")


def _foreign_addresses(spec: Object) -> Errors:
    addresses = spec.get("clusterIPs", ())
    for index in range(len(spec.get("ipFamilies", ())), len(addresses)):
        if ip_family(addresses[index]) == IPV6:
            detail = "IPv6 is not configured on this cluster"
            yield invalid(f"{_ADDRESSES}[{index}]", addresses, detail)


def _beyond_the_cluster(spec: Object) -> Errors:
    if spec["ipFamilyPolicy"] == _REQUIRE:
        yield invalid(_POLICY, _REQUIRE, "this cluster is not configured for dual-stack services")
    for path, family in each("spec.ipFamilies", spec.get("ipFamilies")):
        if family != IPV4:
            yield invalid(path, family, "not configured on this cluster")


def validate_cluster_ips(spec: Object) -> Errors:
    primary, addresses = spec.get("clusterIP"), spec.get("clusterIPs", [])
    if primary and not addresses:
        yield required(_ADDRESSES)
    elif addresses and not primary:
        yield invalid(_ADDRESSES, addresses, "must be empty when `clusterIP` is not specified")
    elif addresses and addresses[0] != primary:
        yield invalid(_ADDRESSES, addresses, "first value must match `clusterIP`")
    if families := spec.get("ipFamilies", []):
        for path, family in each("spec.ipFamilies", families):
            yield from one_of(path, family, (IPV4, IPV6))
        yield from unique("spec.ipFamilies", families)
    yield from one_of(_POLICY, spec.get("ipFamilyPolicy"), (_PREFER, _REQUIRE, _SINGLE))
    if addresses and not traits.is_headless(spec):
        yield from _validate_addresses(addresses, families)


def _validate_addresses(addresses: list[str], families: list[str]) -> Errors:
    unreadable = []
    for index, address in enumerate(addresses):
        if index == 0 and address == traits.NO_ADDRESS:
            detail = "'None' must be the first and only value"
            unreadable.append(invalid(_ADDRESSES, addresses, detail))
        else:
            unreadable += named(f"{_ADDRESSES}[{index}]", address, legacy_ip)
    yield from unreadable
    if len(addresses) > 2:
        yield invalid(_ADDRESSES, addresses, "may only hold up to 2 values")
    if unreadable:
        return
    if len(addresses) > 1 and len(set(map(ip_family, addresses))) == 1:
        yield invalid(_ADDRESSES, addresses, "may specify no more than one IP for each IP family")
    for index, (address, family) in enumerate(zip(addresses, families, strict=False)):
        if family in (IPV4, IPV6) and ip_family(address) != family:
            detail = f"expected an {family} value as indicated by `ipFamilies[{index}]`"
            yield invalid(f"{_ADDRESSES}[{index}]", address, detail)


def validate_cluster_ips_update(spec: Object, old: Object) -> Errors:
    if traits.takes_cluster_ip(spec) and traits.takes_cluster_ip(old):
        addresses = spec.get("clusterIPs", [])
        if "clusterIPs" in old and addresses[:1] != old["clusterIPs"][:1]:
            yield invalid(f"{_ADDRESSES}[0]", addresses, "may not change once set")
