"""The finalizers that keep claims, volumes and their attribute classes while they are in use."""

from ..json_types import Object
from ..objects.paths import dig
from .finalizers import finalizer_patch, finalizers_of
from .owners import is_deleting, name_of

GUARDS = {
    "PersistentVolume": "kubernetes.io/pv-protection",
    "PersistentVolumeClaim": "kubernetes.io/pvc-protection",
    "VolumeAttributesClass": "kubernetes.io/vac-protection",
}


def awaits_release(obj: Object) -> bool:
    return is_deleting(obj) and GUARDS[obj["kind"]] in finalizers_of(obj)


def protection_patch(obj: Object, *, in_use: bool) -> Object | None:
    guard = GUARDS[obj["kind"]]
    if awaits_release(obj) and not in_use:
        return finalizer_patch(obj, guard, wanted=False)
    if not is_deleting(obj) and guard not in finalizers_of(obj):
        return finalizer_patch(obj, guard, wanted=True)
    return None


def claims_held(pod: Object) -> list[tuple[str, str]]:
    """By namespace and name. A pod holds claims from when it has a node until it is gone.

    Those of its ephemeral volumes it lets go as soon as it has been shut down, or else a deletion
    in the foreground would have the two wait for each other.
    """
    metadata, names = pod["metadata"], []
    for volume in pod["spec"].get("volumes", ()) if pod["spec"].get("nodeName") else ():
        if "persistentVolumeClaim" in volume:
            names.append(volume["persistentVolumeClaim"]["claimName"])
        elif "ephemeral" in volume and metadata.get("deletionGracePeriodSeconds") != 0:
            names.append(f"{name_of(pod)}-{volume['name']}")
    return [(metadata["namespace"], name) for name in names]


def attributes_classes(holder: Object) -> list[str]:
    """The VolumeAttributesClasses that a claim or a volume wants, has, or is on its way to."""
    names = (
        dig(holder, "spec", "volumeAttributesClassName"),
        dig(holder, "status", "currentVolumeAttributesClassName"),
        dig(holder, "status", "modifyVolumeStatus", "targetVolumeAttributesClassName"),
    )
    return [name for name in names if name]
