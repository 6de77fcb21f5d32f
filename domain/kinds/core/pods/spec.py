"""The rules of a pod spec, in the order in which the server reports them.

Parts that few pods have are imported when one of them is met.
"""

from collections.abc import Callable

from ....json_types import Json, Object
from ....objects import names
from ....objects.field_errors import Errors, duplicate, forbidden, not_supported
from ....objects.metadata import validate_labels
from ...checks import each, in_range, named, repeated, required_one_of
from ..volumes.pod_volumes import check_volumes
from .containers import CONTAINER_LISTS, Surroundings, all_containers, validate_containers
from .resources import validate_requirements
from .security import validate_pod_context
from .tolerations import validate_tolerations

PREEMPTION_POLICIES = ("PreemptLowerPriority", "Never")
_RESTART_POLICIES = ("Always", "OnFailure", "Never")
_DNS_POLICIES = ("ClusterFirstWithHostNet", "ClusterFirst", "Default", "None")


def validate_pod_spec(spec: Object, path: str, pod_name: str | None = None) -> Errors:
    """`pod_name` is None for a template."""
    volumes: dict[str, Object] = {}
    if "volumes" in spec:
        volumes, errors = check_volumes(spec["volumes"], f"{path}.volumes", pod_name)
        yield from errors
    claims = spec.get("resourceClaims", ())
    if claims:
        from .pod_resources import validate_resource_claims

        yield from validate_resource_claims(claims, f"{path}.resourceClaims")
    claim_names = claims and {claim["name"] for claim in claims if claim["name"]}
    yield from validate_containers(Surroundings(spec, volumes, claim_names), path)
    yield from _sandbox(spec, path, is_pod=pod_name is not None)
    yield from _scheduling(spec, path)
    yield from _host(spec, path)
    for key, check in _SIMPLE.items():
        if key in spec:
            yield from check(spec[key], f"{path}.{key}")
    if "os" in spec:
        from .operating_systems import validate_os

        yield from validate_os(spec, path)


def _sandbox(spec: Object, path: str, *, is_pod: bool) -> Errors:
    if "resources" in spec:
        from .pod_resources import validate_pod_resources

        yield from validate_pod_resources(spec, path)
    if "hostNetwork" in spec:
        from .network import validate_host_ports

        yield from validate_host_ports(spec, path, is_pod=is_pod)
    for key, choices in (("restartPolicy", _RESTART_POLICIES), ("dnsPolicy", _DNS_POLICIES)):
        if spec[key] not in choices:
            yield not_supported(f"{path}.{key}", spec[key], choices)
    if "nodeSelector" in spec:
        yield from validate_labels(spec["nodeSelector"], f"{path}.nodeSelector")
    if spec["securityContext"] or "hostPID" in spec:
        yield from validate_pod_context(spec, path)


def _scheduling(spec: Object, path: str) -> Errors:
    if affinity := spec.get("affinity"):
        from .placement import validate_affinity

        yield from validate_affinity(affinity, f"{path}.affinity")
    if "dnsConfig" in spec or spec["dnsPolicy"] == "None":
        from .network import validate_dns_config

        yield from validate_dns_config(spec, path)
    if "readinessGates" in spec:
        for at, gate in each(f"{path}.readinessGates", spec["readinessGates"]):
            yield from named(f"{at}.conditionType", gate["conditionType"], names.qualified_name)
    if "schedulingGates" in spec:
        yield from _scheduling_gates(spec["schedulingGates"], f"{path}.schedulingGates")
    if constraints := spec.get("topologySpreadConstraints"):
        from .placement import validate_spread

        yield from validate_spread(constraints, f"{path}.topologySpreadConstraints")


def _scheduling_gates(gates: list[Object], path: str) -> Errors:
    taken: set[Json] = set()
    for at, gate in each(path, gates):
        yield from named(at, gate["name"], names.qualified_name)
        if repeated(taken, gate["name"]):
            yield duplicate(at, gate["name"])


def _has_windows_options(spec: Object) -> bool:
    for key in CONTAINER_LISTS:
        for container in spec.get(key) or ():
            if "windowsOptions" in container.get("securityContext", ()):
                return True
    return "windowsOptions" in spec.get("securityContext", ())


def _host(spec: Object, path: str) -> Errors:
    if _has_windows_options(spec):
        from .operating_systems import validate_host_processes

        yield from validate_host_processes(spec, path)
    if spec.get("hostUsers") is False:
        detail = "when `hostUsers` is false"
        for key in ("hostNetwork", "hostPID", "hostIPC"):
            if key in spec:
                shown = key if key == "hostNetwork" else f"H{key[1:]}"
                yield forbidden(f"{path}.{shown}", detail)
        for at, container in all_containers(spec, path):
            if "volumeDevices" in container:
                yield forbidden(f"{at}.volumeDevices", detail)


def _name(rule: names.NameRule) -> Callable[[str, str], Errors]:
    return lambda value, path: named(path, value, rule)


def _host_aliases(aliases: list[Object], path: str) -> Errors:
    from .network import validate_host_aliases

    return validate_host_aliases(aliases, path)


_SIMPLE: dict[str, Callable[[Json, str], Errors]] = {
    "serviceAccountName": _name(names.dns_subdomain),
    "nodeName": _name(names.dns_subdomain),
    "activeDeadlineSeconds": lambda seconds, path: in_range(path, seconds, 1, 2**31 - 1),
    "hostname": _name(names.dns_label),
    "subdomain": _name(names.dns_label),
    "tolerations": validate_tolerations,
    "hostAliases": _host_aliases,
    "priorityClassName": _name(names.dns_subdomain),
    "runtimeClassName": _name(names.dns_subdomain),
    "preemptionPolicy": lambda policy, path: required_one_of(path, policy, PREEMPTION_POLICIES),
    "overhead": lambda overhead, path: validate_requirements({"limits": overhead}, path),
}
