"""The claims that a pod uses, and the marks that binding leaves on a claim."""

from ...json_types import Object
from ...objects.paths import dig
from ..owners import annotations_of, controller_reference, name_of

SELECTED_NODE = "volume.kubernetes.io/selected-node"
BIND_COMPLETED = "pv.kubernetes.io/bind-completed"
BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller"


def is_bound(claim: Object) -> bool:
    return "volumeName" in claim["spec"] and BIND_COMPLETED in annotations_of(claim)


def claim_names(pod: Object) -> dict[str, str]:
    """The claim behind each of the pod's volumes that has one."""
    return {
        volume["name"]: dig(volume, "persistentVolumeClaim", "claimName")
        or f"{name_of(pod)}-{volume['name']}"
        for volume in pod["spec"].get("volumes", ())
        if "persistentVolumeClaim" in volume or "ephemeral" in volume
    }


def is_ephemeral(pod: Object, volume_name: str) -> bool:
    return any(v["name"] == volume_name and "ephemeral" in v for v in pod["spec"]["volumes"])


def ephemeral_claims(pod: Object) -> list[Object]:
    """The claims that are made for the pod, and go with it."""
    return [
        _from_template(pod, claim_names(pod)[volume["name"]], template)
        for volume in pod["spec"].get("volumes", ())
        if (template := dig(volume, "ephemeral", "volumeClaimTemplate"))
    ]


def _from_template(pod: Object, name: str, template: Object) -> Object:
    metadata = template.get("metadata", {}) | {
        "name": name,
        "namespace": pod["metadata"]["namespace"],
        "ownerReferences": [controller_reference(pod)],
    }
    kind = {"apiVersion": "v1", "kind": "PersistentVolumeClaim"}
    return {**kind, "metadata": metadata, "spec": template["spec"]}
