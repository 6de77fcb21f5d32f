"""What a pod's claims ask of its node."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ...json_types import Object
from ...objects.wording import quote
from ..owners import annotations_of, is_controlled_by, is_deleting, name_of
from ..storage.claims import SELECTED_NODE, claim_names, is_bound, is_ephemeral
from ..storage.matching import Storage, best_volume, binds_late, is_reachable
from ..storage.provisioning import can_provision
from .neighbours import Misfit


class Claims(NamedTuple):
    """A pod's claims: those that have a volume, and those that get one once it has a node."""

    bound: Sequence[Object] = ()
    late: Sequence[Object] = ()


def sort_claims(
    pod: Object, find: Callable[[str], Object | None], storage: Storage
) -> Claims | str:
    """Or why no node will do."""
    claims = {}
    for volume, name in claim_names(pod).items():
        claim = find(name)
        if problem := _unusable(pod, name, claim, is_ephemeral(pod, volume)):
            return problem
        claims[name] = claim or {}
    late = [claim for claim in claims.values() if not is_bound(claim)]
    if any("volumeName" in c["spec"] or not binds_late(storage.class_for(c)) for c in late):
        return "pod has unbound immediate PersistentVolumeClaims"
    return Claims([claim for claim in claims.values() if is_bound(claim)], late)


def _unusable(pod: Object, name: str, claim: Object | None, ephemeral: bool) -> str:
    called, namespace = f"persistentvolumeclaim {quote(name)}", pod["metadata"]["namespace"]
    if claim is None:
        awaited = f"waiting for ephemeral volume controller to create the {called}"
        return awaited if ephemeral else f"{called} not found"
    if claim["status"].get("phase") == "Lost":
        volume = quote(claim["spec"].get("volumeName", ""))
        return f"{called} bound to non-existent persistentvolume {volume}"
    if is_deleting(claim):
        return f"{called} is being deleted"
    if ephemeral and not is_controlled_by(claim, pod):
        owner = f"pod {namespace}/{name_of(pod)}"
        return f"PVC {namespace}/{name} was not created for {owner} (pod is not owner)"
    return ""


def volume_misfit(claims: Claims, node: Object, storage: Storage) -> Misfit | None:
    reasons = []
    volumes = [storage.volume(claim["spec"]["volumeName"]) for claim in claims.bound]
    if not all(is_reachable(volume, node) for volume in volumes if volume):
        reasons.append("node(s) didn't match PersistentVolume's node affinity")
    if not _can_bind(claims.late, node, storage):
        reasons.append("node(s) didn't find available persistent volumes to bind")
    if None in volumes:
        reasons.append("node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)")
    return Misfit(tuple(reasons)) if reasons else None


def _can_bind(claims: Iterable[Object], node: Object, storage: Storage) -> bool:
    taken: set[str] = set()
    for claim in claims:
        if annotations_of(claim).get(SELECTED_NODE, name_of(node)) != name_of(node):
            return False
        offered = (each for each in storage.offered(claim) if name_of(each) not in taken)
        if volume := best_volume(claim, offered, node):
            taken.add(name_of(volume))
        elif not can_provision(claim, storage.class_for(claim), node):
            return False
    return True
