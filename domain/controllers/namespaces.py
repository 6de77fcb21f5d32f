"""What a namespace that is being deleted says about its content, and when it may go."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..catalog.discovery import Served
from ..json_types import Object
from ..kinds.core.namespace import FINALIZER
from ..objects.paths import put
from .conditions import find_condition
from .finalizers import finalizers_of
from .owners import is_deleting

_DISCOVERY, _FAILURE = "NamespaceDeletionDiscoveryFailure", "NamespaceDeletionContentFailure"
_CONTENT, _FINALIZERS = "NamespaceContentRemaining", "NamespaceFinalizersRemaining"
# The reason and the message of each condition while it is false.
_ALL_WELL = {
    _DISCOVERY: ("ResourcesDiscovered", "All resources successfully discovered"),
    "NamespaceDeletionGroupVersionParsingFailure": (
        "ParsedGroupVersions",
        "All legacy kube types successfully parsed",
    ),
    _FAILURE: (
        "ContentDeleted",
        "All content successfully deleted, may be waiting on finalization",
    ),
    _CONTENT: ("ContentRemoved", "All content successfully removed"),
    _FINALIZERS: ("ContentHasNoFinalizers", "All content-preserving finalizers finished"),
}


class Sweep(NamedTuple):
    """What came of deleting the content."""

    remaining: Sequence[tuple[Served, Sequence[Object]]] = ()
    failures: Sequence[str] = ()
    undiscovered: Mapping[str, str] = {}  # why, by group version


def awaits_emptying(namespace: Object) -> bool:
    return is_deleting(namespace) and FINALIZER in namespace["spec"].get("finalizers", ())


def finalized(namespace: Object) -> Object:
    others = [name for name in namespace["spec"]["finalizers"] if name != FINALIZER]
    return put(namespace, ("spec", "finalizers"), others or None)


def with_conditions(namespace: Object, sweep: Sweep, now: str) -> Object:
    """Conditions keep their places, and those that others have set stay."""
    conditions, troubles = list(namespace["status"].get("conditions", ())), _troubles(sweep)
    for type_, all_well in _ALL_WELL.items():
        reason, message = troubles.get(type_, all_well)
        status = str(type_ in troubles)
        new = {"type": type_, "status": status, "reason": reason, "message": message}
        old = find_condition(conditions, type_)
        if old is None:
            conditions.append(new | {"lastTransitionTime": now})
        else:
            moved = {"lastTransitionTime": now} if old["status"] != status else {}
            conditions[conditions.index(old)] = old | new | moved
    return put(namespace, ("status", "conditions"), conditions)


def _listed(parts: Iterable[str]) -> str:
    return ", ".join(sorted(parts))


def _troubles(sweep: Sweep) -> dict[str, tuple[str, str]]:
    found = {}
    if groups := _listed(f"{name}: {why}" for name, why in sweep.undiscovered.items()):
        lead = f"Discovery failed for some groups, {len(sweep.undiscovered)} failing"
        why = f"unable to retrieve the complete list of server APIs: {groups}"
        found[_DISCOVERY] = "DiscoveryFailed", f"{lead}: {why}"
    if sweep.failures:
        lead = f"Failed to delete all resource types, {len(sweep.failures)} remaining"
        found[_FAILURE] = "ContentDeletionFailed", f"{lead}: {_listed(sweep.failures)}"
    if content := _listed(
        f"{served.plural}.{served.group} has {len(objects)} resource instances"
        for served, objects in sweep.remaining
    ):
        found[_CONTENT] = "SomeResourcesRemain", f"Some resources are remaining: {content}"
    counts = Counter(n for _, held in sweep.remaining for obj in held for n in finalizers_of(obj))
    if names := _listed(f"{name} in {count} resource instances" for name, count in counts.items()):
        lead = "Some content in the namespace has finalizers remaining"
        found[_FINALIZERS] = "SomeFinalizersRemain", f"{lead}: {names}"
    return found
