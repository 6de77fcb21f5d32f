"""PersistentVolume."""

from collections.abc import Iterator

from ...json_types import Json, Object
from ...objects.field_errors import Errors, forbidden, immutable, invalid
from ...objects.paths import dig, put
from ...objects.times import parse_moment
from ..checks import each
from ..layouts import laid_out
from ..rules import Facet, Occasion, Rules
from ..tables import AGE, NAME, Column, Table
from .pods.changes import difference
from .pods.warnings import node_term_warnings
from .volumes import common
from .volumes.defaults import PERSISTENT_SOURCE_DEFAULTS
from .volumes.layouts import NODE_AFFINITY, SOURCE
from .volumes.persistent import SOURCES, validate_volume_spec
from .volumes.sources import RETIRED, retirement

_MOUNT_OPTIONS = "volume.beta.kubernetes.io/mount-options"
_TRANSITION = ("status", "lastPhaseTransitionTime")
# An affinity is fixed once it is set, but for moving from one of these labels to its successor.
_SUCCESSORS = {
    "failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
    "beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
    "beta.kubernetes.io/arch": "kubernetes.io/arch",
    "beta.kubernetes.io/os": "kubernetes.io/os",
}


def _pending(volume: Object, occasion: Occasion) -> Object:
    return {**volume, "status": {"phase": "Pending", "lastPhaseTransitionTime": occasion.now}}


def _time_the_phase(new: Object, old: Object, occasion: Occasion) -> Object:
    given, before = dig(new, *_TRANSITION), dig(old, *_TRANSITION)
    if new["status"].get("phase") == old["status"].get("phase"):
        return put(new, _TRANSITION, given or before)
    is_new = given and parse_moment(given) != parse_moment(before or "")
    return new if is_new else put(new, _TRANSITION, occasion.now)


def _validate(volume: Object) -> Errors:
    return validate_volume_spec(volume["spec"], "spec", volume["metadata"].get("name", ""))


def _same_affinity(new: Json, old: Json) -> bool:
    if type(new) is dict and type(old) is dict:
        if "key" in old and new.get("key") == _SUCCESSORS.get(old["key"], ""):
            old = {**old, "key": new["key"]}
        return new.keys() == old.keys() and all(_same_affinity(new[k], old[k]) for k in new)
    if type(new) is list and type(old) is list:
        return len(new) == len(old) and all(map(_same_affinity, new, old))
    return bool(new == old)


def _validate_update(new: Object, old: Object) -> Errors:
    yield from _validate(new)
    spec, before = new["spec"], old["spec"]
    if dig(before, "csi", "controllerExpandSecretRef") is None:
        spec = put(spec, ("csi", "controllerExpandSecretRef"), None)
    if any(spec.get(key) != before.get(key) for key in SOURCES):
        at = "spec.persistentvolumesource"
        change = difference(laid_out(before, SOURCE), laid_out(spec, SOURCE), sort_keys=False)
        yield forbidden(at, f"{at} is immutable after creation\n{change}")
    yield from immutable("volumeMode", spec["volumeMode"], before["volumeMode"])
    affinity = spec.get("nodeAffinity")
    if "nodeAffinity" in before and not _same_affinity(affinity, before["nodeAffinity"]):
        shown = laid_out(affinity, NODE_AFFINITY)
        yield invalid(
            "nodeAffinity", shown, "field is immutable, except for updating from beta label to GA"
        )
    if "volumeAttributesClassName" in before.keys() - spec.keys():
        detail = "update from non-nil value to nil is forbidden"
        yield forbidden("spec.volumeAttributesClassName", detail)


def _warnings(volume: Object, _: Object | None) -> Iterator[str]:
    spec = volume["spec"]
    yield from common.class_warnings(volume)
    if _MOUNT_OPTIONS in volume["metadata"].get("annotations", ()):
        advice = 'deprecated since v1.31; use "mountOptions" attribute instead'
        yield f"metadata.annotations[{_MOUNT_OPTIONS}]: {advice}"
    if spec["persistentVolumeReclaimPolicy"] == "Recycle":
        yield (
            "spec.persistentVolumeReclaimPolicy: The Recycle reclaim policy is deprecated. "
            "Instead, the recommended approach is to use dynamic provisioning."
        )
    terms = dig(spec, "nodeAffinity", "required", "nodeSelectorTerms")
    for at, term in each("spec.nodeAffinity.required.nodeSelectorTerms", terms):
        yield from node_term_warnings(term, at)
    for key in spec:
        if key in RETIRED and key not in ("flocker", "quobyte"):
            yield f"spec.{retirement(key)}"


def _claim(volume: Object, _: float) -> str:
    claim = volume["spec"].get("claimRef")
    return "" if claim is None else f"{claim.get('namespace', '')}/{claim.get('name', '')}"


V1 = Rules(
    defaults={
        **PERSISTENT_SOURCE_DEFAULTS,
        "core.v1.PersistentVolumeSpec": {
            "persistentVolumeReclaimPolicy": "Retain",
            "volumeMode": "Filesystem",
        },
        "core.v1.PersistentVolumeStatus": {"phase": "Pending"},
    },
    prepare_create=_pending,
    validate=_validate,
    as_sent=(_TRANSITION,),
    validate_update=_validate_update,
    warnings=_warnings,
    facets={"status": Facet(prepare=_time_the_phase)},
    returns_deleted=True,
    table=Table(
        (
            NAME,
            Column("Capacity", lambda volume, _: volume["spec"]["capacity"]["storage"]),
            Column("Access Modes", lambda v, _: common.short_modes(v["spec"]["accessModes"])),
            Column("Reclaim Policy", lambda v, _: v["spec"]["persistentVolumeReclaimPolicy"]),
            common.STATUS,
            Column("Claim", _claim),
            common.CLASS,
            common.ATTRIBUTES_CLASS,
            Column("Reason", lambda volume, _: volume["status"].get("reason", "")),
            AGE,
            common.VOLUME_MODE,
        )
    ),
)
