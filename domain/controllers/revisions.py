"""ControllerRevisions: the templates that a StatefulSet or a DaemonSet has had."""

from collections.abc import Callable, Collection, Iterable, Sequence

import orjson

from ..json_types import Object
from ..objects.paths import dig, put, without
from ..objects.wording import escape_markup
from .hashing import revision_hash, template_hash
from .owners import annotations_of, by_age, controller_of, controller_reference, labels_of, name_of
from .writes import Write

HASH_LABEL = "controller-revision-hash"
_LONGEST_PREFIX = 223


def in_order(revisions: Iterable[Object]) -> list[Object]:
    return sorted(revisions, key=lambda each: (each["revision"], by_age(each)))


def template_of(revision: Object) -> Object:
    template = without(dig(revision, "data", "spec", "template") or {}, "$patch")
    # Older releases wrote this as null.
    return put(template, ("metadata", "creationTimestamp"), None)


def is_recorded(owner: Object, revisions: Sequence[Object]) -> bool:
    """Whether the last of the revisions, which are in order, holds the owner's template."""
    return bool(revisions) and template_of(revisions[-1]) == owner["spec"]["template"]


def record(
    owner: Object, revisions: Sequence[Object], find: Callable[[str], Object | None]
) -> list[Write]:
    """The next step toward `is_recorded`. `find` gives any revision of the namespace by name."""
    number = revisions[-1]["revision"] + 1 if revisions else 1
    for earlier in reversed(revisions):
        if is_recorded(owner, [earlier]):
            return [Write("update", {**earlier, "revision": number})]
    revision = _revision(owner, number)
    namesake = find(name_of(revision))
    if namesake is None:
        return [Write("create", revision)]
    if _is_left_over(namesake, owner):
        return []
    collisions = owner["status"].get("collisionCount", 0) + 1
    return [Write("status", put(owner, ("status", "collisionCount"), collisions))]


def _is_left_over(revision: Object, owner: Object) -> bool:
    """From a deleted owner of the same name, so that the garbage collector will free the name."""
    other = controller_of(revision) or {}
    is_namesake = (other.get("kind"), other.get("name")) == (owner["kind"], name_of(owner))
    return is_namesake and other["uid"] != owner["metadata"]["uid"]


def _revision(owner: Object, number: int) -> Object:
    template, collisions = owner["spec"]["template"], owner["status"].get("collisionCount")
    # A strategic merge patch, which `kubectl rollout undo` sends back as it is.
    text = orjson.dumps(
        {"spec": {"template": {**template, "$patch": "replace"}}}, option=orjson.OPT_SORT_KEYS
    )
    if owner["kind"] == "DaemonSet":
        label, digest = HASH_LABEL, template_hash(template, collisions)
    else:
        data = escape_markup(text.decode()).encode()
        label, digest = "controller.kubernetes.io/hash", revision_hash(data, collisions or 0)
    return {
        "apiVersion": "apps/v1",
        "kind": "ControllerRevision",
        "metadata": {
            "name": f"{name_of(owner)[:_LONGEST_PREFIX]}-{digest}",
            "namespace": owner["metadata"]["namespace"],
            "labels": {**labels_of(template), label: digest},
            "annotations": annotations_of(owner),
            "ownerReferences": [controller_reference(owner)],
        },
        "data": orjson.loads(text),
        "revision": number,
    }


def forget(revisions: Sequence[Object], in_use: Collection[str], keep: int) -> list[Write]:
    """Delete all but the last `keep` of the revisions whose names are not in use."""
    unused = [each for each in revisions if name_of(each) not in in_use]
    return [Write("delete", each) for each in unused[: max(len(unused) - keep, 0)]]
