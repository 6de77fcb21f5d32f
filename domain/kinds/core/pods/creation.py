"""What sets a pod apart from a template: more defaults, a first status and a few more rules."""

from collections.abc import Iterator

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import Errors, forbidden
from ....objects.paths import dig, put
from ....schema.typed import Default
from ...checks import each
from ...rules import Occasion
from .annotations import (
    MIRROR,
    validate_pod_annotations,
    validate_profiles_agree,
    with_app_armor_fields,
)
from .containers import validate_image_spacing
from .defaults import POD_SPEC_DEFAULTS, without_retired_annotations
from .features import without_disabled_fields
from .resources import CPU_AND_MEMORY, HUGE_PAGES, containers_total, is_pod_level, qos_class
from .spec import validate_pod_spec
from .warnings import pod_warnings

_LONG_LIVED = ("containers", "initContainers")


def _container(container: Object, host_network: bool) -> Object:
    resources = container["resources"]
    if "limits" in resources:
        requests = resources["limits"] | resources.get("requests", {})
        container = {**container, "resources": {**resources, "requests": requests}}
    if host_network and "ports" in container:
        container = {**container, "ports": list(map(_on_host, container["ports"]))}
    return container


def _on_host(port: Object) -> Object:
    return {"hostPort": port["containerPort"], **port} if port["containerPort"] else port


def _pod_level_resources(spec: Object) -> Object:
    """What the pod's own budget leaves out follows its containers, or else its limits."""
    resources = spec["resources"]
    requests, limits = resources.get("requests", {}), resources.get("limits", {})
    if requests or limits:
        totals = containers_total(spec, "limits")
        pages = (name for name in totals if name.startswith(HUGE_PAGES) and name not in requests)
        limits = {name: str(totals[name]) for name in pages} | limits
    if not limits:
        return resources
    totals = containers_total(spec, "requests")
    requests = (
        {name: limit for name, limit in limits.items() if is_pod_level(name)}
        | {name: str(totals[name]) for name in CPU_AND_MEMORY if name in totals}
        | requests
    )
    return put({**resources, "limits": limits}, ("requests",), requests or None)


def _pod(pod: Object) -> Object:
    spec = {"enableServiceLinks": True, **pod["spec"]}
    for key in _LONG_LIVED:
        if spec.get(key):
            spec[key] = [_container(each, "hostNetwork" in spec) for each in spec[key]]
    if "resources" in spec:
        spec["resources"] = _pod_level_resources(spec)
    if spec["terminationGracePeriodSeconds"] < 0:
        spec["terminationGracePeriodSeconds"] = 1
    return without_retired_annotations({**pod, "spec": spec})


def _status(status: Object) -> Object:
    """`podIP` is the first of `podIPs`, and wins where the two disagree."""
    address, addresses = status.get("podIP"), status.get("podIPs")
    if address and (not addresses or addresses[0]["ip"] != address):
        return {**status, "podIPs": [{"ip": address}]}
    return put(status, ("podIP",), addresses[0]["ip"] or None) if addresses else status


POD_DEFAULTS: dict[str, Default] = {
    **POD_SPEC_DEFAULTS,
    "core.v1.Pod": _pod,
    "core.v1.PodStatus": _status,
}


def prepare_create(pod: Object, occasion: Occasion) -> Object:
    spec, metadata = without_disabled_fields(pod["spec"]), pod["metadata"]
    # Of a given status, the real server keeps the class.
    qos = dig(pod, "status", "qosClass") or qos_class(spec)
    status: Object = {"phase": "Pending", "qosClass": qos}
    if "schedulingGates" in spec:
        status["conditions"] = [_gated(occasion.now)]
    if "labels" in metadata and ("affinity" in spec or "topologySpreadConstraints" in spec):
        from .placement import with_label_keys_selected

        spec = with_label_keys_selected(spec, metadata["labels"])
    if "annotations" in metadata:
        spec = with_app_armor_fields(spec, metadata["annotations"])
    return {**pod, "spec": spec, "status": status}


def _gated(now: str) -> Object:
    return {
        "type": "PodScheduled",
        "status": "False",
        "lastProbeTime": None,
        "lastTransitionTime": now,
        "reason": "SchedulingGated",
        "message": "Scheduling is blocked due to non-empty scheduling gates",
    }


def validate_pod(pod: Object) -> Errors:
    """What holds for a pod throughout its life."""
    spec, metadata = pod["spec"], pod["metadata"]
    yield from validate_own_annotations(pod)
    yield from validate_pod_spec(spec, "spec", metadata.get("name", ""))
    if "resourceClaims" in spec and is_static(pod):
        yield forbidden("[]", "static pods do not support resource claims")
    if "volumes" in spec and "serviceAccountName" not in spec:
        yield from _tokens_of_no_account(spec["volumes"])
    for key in _LONG_LIVED:
        for at, container in each(f"spec.{key}", spec.get(key)):
            yield from validate_image_spacing(container, at)


def is_static(pod: Object) -> bool:
    return MIRROR in pod["metadata"].get("annotations", ())


def validate_own_annotations(pod: Object) -> Errors:
    if annotations := pod["metadata"].get("annotations"):
        yield from validate_pod_annotations(annotations, pod["spec"], "metadata.annotations")


def _tokens_of_no_account(volumes: list[Object]) -> Errors:
    for at, volume in each("spec.volumes", volumes):
        for place, source in each(f"{at}.projected.sources", dig(volume, "projected", "sources")):
            if "serviceAccountToken" in source:
                detail = "must not be specified when serviceAccountName is not set"
                yield forbidden(f"{place}.serviceAccountToken", detail)


def validate_create(pod: Object) -> Errors:
    spec = pod["spec"]
    yield from validate_pod(pod)
    if "ephemeralContainers" in spec:
        yield forbidden("spec.ephemeralContainers", "cannot be set on create")
    if "nodeName" in spec and "schedulingGates" in spec:
        detail = "cannot be set until all schedulingGates have been cleared"
        yield forbidden("spec.nodeName", detail)
    if annotations := pod["metadata"].get("annotations"):
        yield from validate_profiles_agree(annotations, spec, "spec")


def creation_warnings(pod: Object, old: Object | None) -> Iterator[str]:
    if old is not None:
        return
    if problems := names.dns_label(pod["metadata"]["name"]):
        yield (
            "metadata.name: this is used in the Pod's hostname, which can result in "
            f"surprising behavior; a DNS label is recommended: [{' '.join(problems)}]"
        )
    yield from pod_warnings(pod, "")
