"""ControllerRevisions: the templates that a StatefulSet or a DaemonSet has had."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeAlias

import orjson

from ..json_types import Object
from ..objects.paths import dig, put, without
from ..objects.wording import escape_markup
from .hashing import revision_hash, template_hash
from .owners import annotations_of, by_age, controller_reference, labels_of, name_of
from .writes import Write

HASH_LABEL = "controller-revision-hash"
_LONGEST_PREFIX = 223
IsTaken: TypeAlias = Callable[[str], bool]


def in_order(revisions: Iterable[Object]) -> list[Object]:
    return sorted(revisions, key=lambda each: (each["revision"], by_age(each)))


def template_of(revision: Object) -> Object:
    template = without(dig(revision, "data", "spec", "template") or {}, "$patch")
    # Older releases wrote this as null.
    return put(template, ("metadata", "creationTimestamp"), None)


def latest_of(owner: Object, revisions: Sequence[Object]) -> Object | None:
    """The last of the revisions, which are in order, that holds the owner's template."""
    template = owner["spec"]["template"]
    return next((each for each in reversed(revisions) if template_of(each) == template), None)


def record(owner: Object, revisions: Sequence[Object], is_taken: IsTaken) -> list[Write]:
    """What makes the owner's template the last of its revisions, which are in order."""
    number = revisions[-1]["revision"] + 1 if revisions else 1
    if latest := latest_of(owner, revisions):
        return [] if latest is revisions[-1] else [Write("update", {**latest, "revision": number})]
    revision = _revision(owner, number)
    if not is_taken(name_of(revision)):
        return [Write("create", revision)]
    collisions = owner["status"].get("collisionCount", 0) + 1
    return [Write("status", put(owner, ("status", "collisionCount"), collisions))]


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
