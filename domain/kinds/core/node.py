"""Node."""

from collections.abc import Iterable

from ...json_types import Json, Object
from ...objects.field_errors import Errors, duplicate, forbidden, internal, invalid
from ...objects.ip import cidr_family
from ...objects.paths import dig, put
from ..addresses import cidr_warnings, legacy_cidr
from ..checks import each, named, positive, repeated
from ..rules import Facet, Rules
from ..tables import AGE, NAME, Column, Table
from .node_scheduling import validate_scheduling_annotations, validate_taints
from .pods.resources import validate_resource_quantity

_ROLE_PREFIX, _ROLE_LABEL = "node-role.kubernetes.io/", "kubernetes.io/role"


def _spec_defaults(spec: Object) -> Object:
    """Where `podCIDR` and `podCIDRs` disagree, the older field wins."""
    listed = spec.get("podCIDRs", [])
    if "podCIDR" in spec:
        return spec if listed[:1] == [spec["podCIDR"]] else {**spec, "podCIDRs": [spec["podCIDR"]]}
    return {**spec, "podCIDR": listed[0]} if listed and listed[0] else spec


def _status_defaults(status: Object) -> Object:
    return {"allocatable": status["capacity"], **status} if "capacity" in status else status


def _without_dynamic_config(node: Object, *_: object) -> Object:
    return put(put(node, ("spec", "configSource"), None), ("status", "config"), None)


def _validate_amounts(status: Object) -> Errors:
    for key in ("capacity", "allocatable"):
        for name, text in status.get(key, {}).items():
            yield from validate_resource_quantity(name, text, f"status.{key}.{name}")


def _validate(node: Object) -> Errors:
    spec = node["spec"]
    yield from validate_scheduling_annotations(node["metadata"].get("annotations", {}))
    yield from validate_taints(spec.get("taints", ()), "metadata.taints")
    yield from _validate_amounts(node["status"])
    swap = dig(node, "status", "nodeInfo", "swap", "capacity")
    yield from positive("metadata.nodeSwapStatus.capacity", swap, "must be greater than zero")
    yield from _validate_pod_cidrs(spec.get("podCIDRs", []))


def _validate_pod_cidrs(cidrs: list[str]) -> Errors:
    for path, cidr in each("spec.podCIDRs", cidrs):
        yield from named(path, cidr, legacy_cidr)
    if len(cidrs) > 1:
        families = list(map(cidr_family, cidrs))
        if None in families:
            index = families.index(None)
            why = f"invalid CIDR[{index}]: <nil> (invalid CIDR address: {cidrs[index]})"
            check = "failed to check with dual stack"
            yield internal("spec.podCIDRs", f"invalid PodCIDRs. {check} with error:{why}")
        if len(cidrs) > 2 or None in families or families[0] == families[1]:
            detail = "may specify no more than one CIDR for each IP family"
            yield invalid("spec.podCIDRs", cidrs, detail)


def _validate_status(node: Object, _: Object) -> Errors:
    yield from validate_scheduling_annotations(node["metadata"].get("annotations", {}))
    yield from _validate_amounts(node["status"])
    seen: set[Json] = set()
    for path, address in each("status.addresses", node["status"].get("addresses")):
        if repeated(seen, (address["type"], address["address"])):
            yield duplicate(path, {"Type": address["type"], "Address": address["address"]})


def _validate_update(node: Object, old: Object) -> Errors:
    spec, before = node["spec"], old["spec"]
    yield from _validate(node)
    yield from _validate_status(node, old)
    for key, word in (("podCIDRs", "podCIDR"), ("providerID", "providerID")):
        if key in before and spec.get(key) != before[key]:
            detail = f'node updates may not change {word} except from "" to valid'
            yield forbidden(f"spec.{key}", detail)
    if spec.get("externalID") != before.get("externalID"):
        yield forbidden("spec.externalID", "may not be updated")


def _warnings(node: Object, _: Object | None) -> Iterable[str]:
    if "externalID" in node["spec"]:
        yield "spec.externalID: this field is deprecated, and is unused by Kubernetes"
    for path, cidr in each("spec.podCIDRs", node["spec"].get("podCIDRs")):
        yield from cidr_warnings(path, cidr)


def _readiness(node: Object, _: float) -> str:
    ready = {c["type"]: c["status"] for c in node["status"].get("conditions", ())}.get("Ready")
    word = "Unknown" if ready is None else "Ready" if ready == "True" else "NotReady"
    return f"{word},SchedulingDisabled" if "unschedulable" in node["spec"] else word


def _roles(node: Object, _: float) -> str:
    labels = node["metadata"].get("labels", {})
    roles = {key.removeprefix(_ROLE_PREFIX) for key in labels if key.startswith(_ROLE_PREFIX)}
    return ",".join(sorted((roles | {labels.get(_ROLE_LABEL, "")}) - {""})) or "<none>"


def _address_column(name: str, type_: str) -> Column:
    def cell(node: Object, _: float) -> str:
        addresses = node["status"].get("addresses", ())
        return next((each["address"] for each in addresses if each["type"] == type_), "<none>")

    return Column(name, cell, priority=1)


def _info_column(name: str, key: str) -> Column:
    return Column(name, lambda node, _: node["status"]["nodeInfo"][key] or "<unknown>", priority=1)


V1 = Rules(
    defaults={"core.v1.NodeSpec": _spec_defaults, "core.v1.NodeStatus": _status_defaults},
    status_on_create=True,
    prepare_create=_without_dynamic_config,
    prepare_update=_without_dynamic_config,
    validate=_validate,
    validate_update=_validate_update,
    warnings=_warnings,
    facets={"status": Facet(prepare=_without_dynamic_config, validate=_validate_status)},
    selectable={"spec.unschedulable": lambda node: str("unschedulable" in node["spec"]).lower()},
    table=Table(
        (
            NAME,
            Column("Status", _readiness),
            Column("Roles", _roles),
            AGE,
            Column("Version", lambda node, _: node["status"]["nodeInfo"]["kubeletVersion"]),
            _address_column("Internal-IP", "InternalIP"),
            _address_column("External-IP", "ExternalIP"),
            _info_column("OS-Image", "osImage"),
            _info_column("Kernel-Version", "kernelVersion"),
            _info_column("Container-Runtime", "containerRuntimeVersion"),
        )
    ),
)
