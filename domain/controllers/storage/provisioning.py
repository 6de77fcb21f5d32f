"""The volume that a class's provisioner would make for a claim."""

from ...json_types import Object
from ...kinds.core.volumes.common import class_of
from ..owners import name_of
from ..placement import selector_selects

PROVISIONED_BY = "pv.kubernetes.io/provisioned-by"


def has_provisioner(storage_class: Object | None) -> bool:
    return (
        storage_class is not None and storage_class["provisioner"] != "kubernetes.io/no-provisioner"
    )


def _topology(storage_class: Object) -> Object | None:
    terms = [
        {"matchExpressions": [{**each, "operator": "In"} for each in term["matchLabelExpressions"]]}
        for term in storage_class.get("allowedTopologies", ())
    ]
    return {"nodeSelectorTerms": terms} if terms else None


def can_provision(claim: Object, storage_class: Object | None, node: Object | None) -> bool:
    if storage_class is None or not has_provisioner(storage_class) or "selector" in claim["spec"]:
        return False
    return node is None or selector_selects(_topology(storage_class), node)


def claim_reference(claim: Object) -> Object:
    identity = {key: claim["metadata"][key] for key in ("namespace", "name", "uid")}
    return {"apiVersion": "v1", "kind": "PersistentVolumeClaim", **identity}


def new_volume(claim: Object, storage_class: Object) -> Object:
    """Its name follows from the claim, so that it cannot be made twice."""
    name, wants = f"pvc-{claim['metadata']['uid']}", claim["spec"]
    topology = _topology(storage_class)
    spec = {
        "accessModes": wants["accessModes"],
        "capacity": {"storage": wants["resources"]["requests"]["storage"]},
        "claimRef": claim_reference(claim),
        "hostPath": {"path": f"/var/lib/kubeling/{claim['metadata']['namespace']}/{name}"},
        "nodeAffinity": topology and {"required": topology},
        "persistentVolumeReclaimPolicy": storage_class["reclaimPolicy"],
        "storageClassName": class_of(claim) and name_of(storage_class),
        "volumeAttributesClassName": wants.get("volumeAttributesClassName"),
        "volumeMode": wants["volumeMode"],
    }
    return {
        "apiVersion": "v1",
        "kind": "PersistentVolume",
        "metadata": {"name": name, "annotations": {PROVISIONED_BY: storage_class["provisioner"]}},
        "spec": {key: value for key, value in spec.items() if value},
    }
