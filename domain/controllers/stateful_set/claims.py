"""The claims of a StatefulSet's pods. A claim that should go is left to the garbage collector."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from ...json_types import Object
from ...objects.paths import dig, with_metadata
from ..owners import controller_of, controller_reference, is_deleting, labels_of, name_of
from ..writes import Note, Write
from .members import claim_name, claim_templates, ordinal_of, ordinals

FindClaim: TypeAlias = Callable[[str], Object | None]


def _deletes(owner: Object, when: str) -> bool:
    return bool(dig(owner, "spec", "persistentVolumeClaimRetentionPolicy", when) == "Delete")


def _existing(owner: Object, pod: Object, find: FindClaim) -> Iterator[Object]:
    names = (claim_name(template, name_of(pod)) for template in claim_templates(owner))
    return filter(None, map(find, names))


def _references(claim: Object, *owners: Object) -> list[Object]:
    """Those that name one of these owners, or an earlier object of its name."""
    named = [(each["kind"], name_of(each)) for each in owners]
    references = claim["metadata"].get("ownerReferences", ())
    return [each for each in references if (each["kind"], each["name"]) in named]


def are_leaving(owner: Object, pod: Object, find: FindClaim) -> bool:
    """Whether a pod that is yet to be made must wait for the claims of its predecessor to go."""
    return any(
        is_deleting(claim) or (_deletes(owner, "whenScaled") and _references(claim, pod))
        for claim in _existing(owner, pod, find)
    )


def create_missing(owner: Object, pod: Object, find: FindClaim) -> Iterator[Write]:
    for template in claim_templates(owner):
        if find(name := claim_name(template, name_of(pod))) is None:
            deed = f"create Claim {name} {{}}Pod {name_of(pod)} in StatefulSet {name_of(owner)}"
            done = Note("SuccessfulCreate", deed.format("") + " success")
            failed = Note("FailedCreate", deed.format("for ") + " failed error: {error}", "Warning")
            yield Write("create", _new_claim(owner, pod, template, name), (done,), failed)


def _new_claim(owner: Object, pod: Object, template: Object, name: str) -> Object:
    claim = with_metadata(
        {**template, "apiVersion": "v1", "kind": "PersistentVolumeClaim"},
        name=name,
        namespace=owner["metadata"]["namespace"],
        labels=labels_of(template) | owner["spec"]["selector"].get("matchLabels", {}),
    )
    return _with_owner(claim, owner, pod)


def apply_retention(owner: Object, pod: Object, find: FindClaim) -> Iterator[Write]:
    """A claim that still names an earlier set or pod is on its way out, and is left alone."""
    uids = (owner["metadata"]["uid"], pod["metadata"]["uid"])
    for claim in _existing(owner, pod, find):
        is_stale = any(each["uid"] not in uids for each in _references(claim, owner, pod))
        if not is_stale and (owned := _with_owner(claim, owner, pod)) is not claim:
            yield Write("update", owned)


def _with_owner(claim: Object, owner: Object, pod: Object) -> Object:
    ours, controller = _references(claim, owner, pod), controller_of(claim)
    if controller and controller not in ours:
        wanted = []
    elif _deletes(owner, "whenScaled") and ordinal_of(pod) not in ordinals(owner):
        wanted = [controller_reference(pod)]
    else:
        wanted = [controller_reference(owner)] if _deletes(owner, "whenDeleted") else []
    if wanted == ours:
        return claim
    others = [each for each in claim["metadata"].get("ownerReferences", ()) if each not in ours]
    return with_metadata(claim, ownerReferences=[*others, *wanted])
