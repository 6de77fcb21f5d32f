"""Owner references, and which objects a controller keeps, adopts or lets go."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..json_types import Object
from ..objects.labels import LabelSelector, selector_from_object


def name_of(obj: Object) -> str:
    name: str = obj["metadata"]["name"]
    return name


def labels_of(obj: Object) -> dict[str, str]:
    return obj.get("metadata", {}).get("labels") or {}


def annotations_of(obj: Object) -> dict[str, str]:
    return obj.get("metadata", {}).get("annotations") or {}


def is_deleting(obj: Object) -> bool:
    return "deletionTimestamp" in obj["metadata"]


def by_age(obj: Object) -> tuple[str, str]:
    """A sort key that puts the oldest first."""
    return obj["metadata"].get("creationTimestamp") or "", name_of(obj)


def controller_reference(owner: Object) -> Object:
    """The entry of `ownerReferences` that makes `owner` an object's controller."""
    return {
        "apiVersion": owner["apiVersion"],
        "kind": owner["kind"],
        "name": owner["metadata"]["name"],
        "uid": owner["metadata"]["uid"],
        "controller": True,
        "blockOwnerDeletion": True,
    }


def controller_of(obj: Object) -> Object | None:
    """The owner reference that is marked as the controller."""
    reference: Object
    for reference in obj["metadata"].get("ownerReferences", ()):
        if reference.get("controller"):
            return reference
    return None


def is_controlled_by(obj: Object, owner: Object) -> bool:
    reference = controller_of(obj)
    return reference is not None and reference["uid"] == owner["metadata"]["uid"]


def selector_of(owner: Object) -> LabelSelector:
    """A workload's `spec.selector`. One that is missing or unreadable selects nothing."""
    selector = owner["spec"].get("selector")
    if selector and owner["kind"] == "ReplicationController":
        selector = {"matchLabels": selector}
    return selector_from_object(selector).value_or(LabelSelector(selects_nothing=True))


class Claim(NamedTuple):
    keep: list[Object]
    adopt: list[Object]
    release: list[Object]


def claim(
    owner: Object, candidates: Iterable[Object], fits: Callable[[Object], bool] | None = None
) -> Claim:
    """Sort objects of the owner's namespace by its selector and, if given, by `fits` too.

    Another controller's objects are left out. An owner that is being deleted changes no hands.
    """
    selector, uid = selector_of(owner), owner["metadata"]["uid"]
    staying = not is_deleting(owner)
    found = Claim([], [], [])
    for obj in candidates:
        reference = controller_of(obj)
        if reference is not None and reference["uid"] != uid:
            continue
        wanted = selector.matches(labels_of(obj)) and (fits is None or fits(obj))
        if reference is None:
            if wanted and staying and not is_deleting(obj):
                found.adopt.append(obj)
        elif wanted:
            found.keep.append(obj)
        elif staying:
            found.release.append(obj)
    return found


def adoption(owner: Object, obj: Object, finalizers: Iterable[str] = ()) -> Object:
    """A strategic merge patch. The UID keeps it from landing on a namesake."""
    metadata = {"uid": obj["metadata"]["uid"], "ownerReferences": [controller_reference(owner)]}
    if added := list(finalizers):
        metadata["finalizers"] = added
    return {"metadata": metadata}


def release(owner: Object, obj: Object, finalizers: Iterable[str] = ()) -> Object:
    """The strategic merge patch that undoes `adoption`."""
    removal = {"$patch": "delete", "uid": owner["metadata"]["uid"]}
    metadata = {"uid": obj["metadata"]["uid"], "ownerReferences": [removal]}
    if removed := list(finalizers):
        metadata["$deleteFromPrimitiveList/finalizers"] = removed
    return {"metadata": metadata}
