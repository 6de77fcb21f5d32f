"""Which volume suits a claim."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...json_types import Object
from ...kinds.core.pods.resources import amount
from ...kinds.core.volumes.claims import requested_storage
from ...kinds.core.volumes.common import class_of
from ...objects.labels import selector_from_object
from ...objects.paths import dig
from ...objects.quantity import Quantity
from ..owners import is_deleting, labels_of, name_of
from ..placement import selector_selects

# What serves a claim that names no class, or the class that kind and minikube come with. It is not
# stored, so that users may make a class of this name, or another default.
_IMPLIED: Object = {
    "metadata": {"name": "standard"},
    "provisioner": "kubeling.invalid/simulated",
    "reclaimPolicy": "Delete",
    "volumeBindingMode": "Immediate",
}


class Storage(NamedTuple):
    """The volumes and storage classes of a cluster. `shelved` finds volumes by their `shelf`."""

    volume: Callable[[str], Object | None]
    shelved: Callable[[str], Iterable[Object]]
    storage_class: Callable[[str], Object | None]

    def class_for(self, claim: Object) -> Object | None:
        name = class_of(claim)
        stored = self.storage_class(name) if name else None
        return stored or (_IMPLIED if name in (None, name_of(_IMPLIED)) else None)

    def offered(self, claim: Object) -> list[Object]:
        """The volumes that are kept for the claim, and the free ones of its class."""
        return [each for name in shelves(claim) for each in self.shelved(name)]


def shelf(volume: Object) -> str:
    """A volume is filed under the claim that it is kept for, or else under its class."""
    reference = volume["spec"].get("claimRef")
    if reference is None:
        return class_of(volume) or ""
    return f"{reference.get('namespace', '')}/{reference.get('name', '')}"


def shelves(claim: Object) -> tuple[str, str]:
    return f"{claim['metadata']['namespace']}/{name_of(claim)}", class_of(claim) or ""


def binds_late(storage_class: Object | None) -> bool:
    return dig(storage_class, "volumeBindingMode") == "WaitForFirstConsumer"


def size_of(volume: Object) -> Quantity:
    return amount(volume["spec"]["capacity"]["storage"])


def is_reachable(volume: Object, node: Object) -> bool:
    return selector_selects(dig(volume["spec"], "nodeAffinity", "required"), node)


def is_kept_for(volume: Object, claim: Object) -> bool:
    """A reference without a UID is to any claim of that name."""
    uid, reference = claim["metadata"]["uid"], volume["spec"].get("claimRef", {})
    return shelf(volume) == shelves(claim)[0] and reference.get("uid", uid) == uid


def mismatch(volume: Object, claim: Object) -> str:
    """Why the volume cannot serve the claim, if it cannot."""
    has, wants, attributes = volume["spec"], claim["spec"], "volumeAttributesClassName"
    faults = {
        f'the volume is marked for deletion "{name_of(volume)}"': is_deleting(volume),
        "requested PV is too small": size_of(volume) < requested_storage(wants),
        "storageClassName does not match": (class_of(volume) or "") != (class_of(claim) or ""),
        f"{attributes} does not match": has.get(attributes, "") != wants.get(attributes, ""),
        "incompatible volumeMode": has["volumeMode"] != wants["volumeMode"],
        "incompatible accessMode": not set(wants["accessModes"]) <= set(has["accessModes"]),
    }
    return next((fault for fault, found in faults.items() if found), "")


def kept_volume(claim: Object, volumes: Iterable[Object]) -> Object | None:
    """A volume that is kept for the claim may be of any class."""
    kept = (
        volume
        for volume in volumes
        if is_kept_for(volume, claim)
        and mismatch(volume, claim) in ("", "storageClassName does not match")
    )
    return min(kept, key=name_of, default=None)


def best_volume(claim: Object, volumes: Iterable[Object], node: Object | None) -> Object | None:
    """The one that is kept for the claim, or else the most modest that is free and will do."""
    near = [volume for volume in volumes if node is None or is_reachable(volume, node)]
    selector = selector_from_object(claim["spec"].get("selector", {})).value_or(None)
    free = (
        volume
        for volume in near
        if "claimRef" not in volume["spec"]
        and not mismatch(volume, claim)
        and selector is not None
        and selector.matches(labels_of(volume))
    )
    return kept_volume(claim, near) or min(free, key=_bounty, default=None)


def _bounty(volume: Object) -> tuple[int, Quantity, str]:
    return len(volume["spec"]["accessModes"]), size_of(volume), name_of(volume)
