"""A claim's next step: to a volume, to `Bound`, and to a larger size.

The volume's reference to the claim is written first and decides, so two claims never share one.
"""

from ...json_types import Object
from ...kinds.core.pods.resources import amount
from ...kinds.core.volumes.claims import requested_storage
from ...kinds.core.volumes.common import class_of
from ...objects.paths import dig, put, with_metadata, without
from ..nodes.moves import Move, status_move, warning
from ..owners import annotations_of, is_deleting, name_of
from ..writes import Note
from .claims import BIND_COMPLETED, BOUND_BY_CONTROLLER, SELECTED_NODE, is_bound
from .matching import Storage, best_volume, binds_late, is_kept_for, kept_volume, mismatch, size_of
from .provisioning import (
    PROVISIONED_BY,
    can_provision,
    claim_reference,
    has_provisioner,
    new_volume,
)

_NO_VOLUME = "no persistent volumes available for this claim and no storage class is set"
_NO_CONSUMER = "waiting for first consumer to be created before binding"


def plan_claim(
    claim: Object, storage: Storage, node: Object | None, default_class: str | None
) -> Move:
    """`node` is the one that the scheduler has selected for the claim, if that exists."""
    name = claim["spec"].get("volumeName")
    if is_bound(claim):
        return _keep(claim, storage.volume(name))
    if is_deleting(claim):
        return Move()
    if name:
        return _take_named(claim, storage.volume(name))
    offered, storage_class = storage.offered(claim), storage.class_for(claim)
    awaits_node = binds_late(storage_class) and node is None
    found = kept_volume(claim, offered) if awaits_node else best_volume(claim, offered, node)
    if found:
        return _bind(claim, found)
    if class_of(claim) is None and default_class:
        return Move("update", put(claim, ("spec", "storageClassName"), default_class))
    if storage_class and not awaits_node and can_provision(claim, storage_class, node):
        volume = new_volume(claim, storage_class)
        done = Note("ProvisioningSucceeded", f"Successfully provisioned volume {name_of(volume)}")
        return Move("create", volume, [done])
    if SELECTED_NODE in annotations_of(claim):  # This asks the scheduler for another.
        others = without(annotations_of(claim), SELECTED_NODE)
        return Move("update", with_metadata(claim, annotations=others))
    return Move(complaints=[_why_pending(claim, storage_class)])


def _why_pending(claim: Object, storage_class: Object | None) -> Note:
    if binds_late(storage_class):
        return Note("WaitForFirstConsumer", _NO_CONSUMER)
    if not class_of(claim):
        return Note("FailedBinding", _NO_VOLUME)
    if storage_class is None:
        why = f'storageclass.storage.k8s.io "{class_of(claim)}" not found'
    elif has_provisioner(storage_class):
        why = "claim Selector is not supported"
    else:
        why = f"no volume plugin matched name: {storage_class['provisioner']}"
    return warning("ProvisioningFailed", why)


def _take_named(claim: Object, volume: Object | None) -> Move:
    if volume is None:
        return Move()
    if "claimRef" not in volume["spec"]:
        if why := mismatch(volume, claim):
            told = f'Cannot bind to requested volume "{name_of(volume)}": {why}'
            return Move(complaints=[warning("VolumeMismatch", told)])
    elif not is_kept_for(volume, claim):
        told = f'volume "{name_of(volume)}" already bound to a different claim.'
        return Move(complaints=[warning("FailedBinding", told)])
    return _bind(claim, volume)


def _marked(obj: Object, *keys: str) -> Object:
    return with_metadata(obj, annotations=annotations_of(obj) | dict.fromkeys(keys, "yes"))


def _bind(claim: Object, volume: Object) -> Move:
    if not dig(volume["spec"], "claimRef", "uid"):
        chosen = volume if "claimRef" in volume["spec"] else _marked(volume, BOUND_BY_CONTROLLER)
        return Move("update", put(chosen, ("spec", "claimRef"), claim_reference(claim)))
    if volume["status"].get("phase") != "Bound":
        return Move()  # The volume's own plan sees to that.
    if not is_bound(claim):
        chosen = claim if "volumeName" in claim["spec"] else _marked(claim, BOUND_BY_CONTROLLER)
        bound = put(_marked(chosen, BIND_COMPLETED), ("spec", "volumeName"), name_of(volume))
        return Move("update", bound)
    return _report(claim, volume)


def _keep(claim: Object, volume: Object | None) -> Move:
    if volume is None:
        why = "Bound claim has lost its PersistentVolume. Data on the volume is lost!"
        return _lost(claim, warning("ClaimLost", why))
    if "claimRef" in volume["spec"] and not is_kept_for(volume, claim):
        why = "Two claims are bound to the same volume, this one is bound incorrectly"
        return _lost(claim, warning("ClaimMisbound", why))
    return _bind(claim, volume)


def _lost(claim: Object, note: Note) -> Move:
    return status_move(claim, {**claim, "status": {"phase": "Lost"}}, note)


def _report(claim: Object, volume: Object) -> Move:
    """The server has already refused a larger request where the class allows none."""
    wanted, had = requested_storage(claim["spec"]), dig(claim["status"], "capacity", "storage")
    notes = []
    if had and amount(had) < wanted:
        if size_of(volume) < wanted:
            resizing = Note("Resizing", f"External resizer is resizing volume {name_of(volume)}")
            larger = put(volume, ("spec", "capacity", "storage"), str(wanted))
            return Move("update", larger, [resizing])
        notes = [Note("VolumeResizeSuccessful", "Resize volume succeeded")]
    status = claim["status"] | {key: volume["spec"][key] for key in ("accessModes", "capacity")}
    attributes = claim["spec"].get("volumeAttributesClassName") or None
    status = put(status, ("currentVolumeAttributesClassName",), attributes)
    return status_move(claim, {**claim, "status": status | {"phase": "Bound"}}, *notes)


def plan_volume(volume: Object, claim: Object | None) -> Move:
    """`claim` is the one that the volume's `claimRef` names, if that exists."""
    if not dig(volume["spec"], "claimRef", "uid"):
        return _in_phase(volume, "Available")
    if claim is None or not is_kept_for(volume, claim):
        return _reclaim(volume, volume["spec"]["persistentVolumeReclaimPolicy"])
    if claim["spec"].get("volumeName", name_of(volume)) == name_of(volume):
        return _in_phase(volume, "Bound")
    # The claim has taken another volume.
    if PROVISIONED_BY in annotations_of(volume):
        return _reclaim(volume, volume["spec"]["persistentVolumeReclaimPolicy"])
    return Move("update", _unbound(volume))


def _in_phase(volume: Object, phase: str) -> Move:
    return status_move(volume, put(volume, ("status", "phase"), phase))


def _unbound(volume: Object) -> Object:
    """A reference that a user wrote stays, for the next claim of that name."""
    if BOUND_BY_CONTROLLER not in annotations_of(volume):
        return put(volume, ("spec", "claimRef", "uid"), None)
    others = without(annotations_of(volume), BOUND_BY_CONTROLLER)
    return put(with_metadata(volume, annotations=others), ("spec", "claimRef"), None)


def _reclaim(volume: Object, policy: str) -> Move:
    if (move := _in_phase(volume, "Released")).verb or is_deleting(volume) or policy == "Retain":
        return move
    if policy == "Delete":
        return Move("delete", volume)
    return Move("update", _unbound(volume), [Note("VolumeRecycled", "Volume recycled")])
