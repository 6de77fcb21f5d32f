"""A definition's status: which names it gets, when it is established, and how it goes."""

from collections.abc import Sequence

from ...json_types import Object
from ...objects.paths import dig, put, with_metadata
from ...objects.wording import join_problems, quote
from ..conditions import holds
from ..rules import Occasion
from .approval import approval_verdict

NAMES_ACCEPTED, ESTABLISHED, TERMINATING = "NamesAccepted", "Established", "Terminating"
_APPROVED = "KubernetesAPIApprovalPolicyConformant"
CLEANUP = "customresourcecleanup.apiextensions.k8s.io"
_CONFLICTS = {
    "plural": "PluralConflict",
    "singular": "SingularConflict",
    "shortNames": "ShortNamesConflict",
    "kind": "KindConflict",
    "listKind": "ListKindConflict",
}
_RESOURCE_NAMES, _KIND_NAMES = ("plural", "singular", "shortNames"), ("kind", "listKind")


def _conditions(definition: Object) -> list[Object]:
    return definition["status"].get("conditions") or []


def is_servable(definition: Object) -> bool:
    """Anyone who may write `status` can claim that it is established, with any names or none."""
    names = definition["status"]["acceptedNames"]
    is_named = names["kind"] and names["plural"] == definition["spec"]["names"]["plural"]
    return bool(is_named) and holds(definition, ESTABLISHED)


def with_condition(
    definition: Object, type_: str, true: bool, reason: str, message: str, now: str
) -> Object:
    fresh = {"type": type_, "status": str(true), "reason": reason, "message": message}
    by_type = {condition["type"]: condition for condition in _conditions(definition)}
    before = by_type.get(type_, {})
    since = before.get("lastTransitionTime") if before.get("status") == fresh["status"] else now
    by_type[type_] = fresh | {"lastTransitionTime": since}
    return put(definition, ("status", "conditions"), list(by_type.values()))


def _values(names: Object, *keys: str) -> list[str]:
    found = (names.get(key) or [] for key in keys)
    return [name for value in found for name in ([value] if isinstance(value, str) else value)]


def settled(definition: Object, others: Sequence[Object], now: str) -> Object:
    """The definition with its status, given the names that `others` of its group hold."""
    wanted, accepted = definition["spec"]["names"], definition["status"]["acceptedNames"]
    reason, message = "NoConflicts", "no conflicts found"
    for key, conflict in _CONFLICTS.items():
        rivals = _KIND_NAMES if key in _KIND_NAMES else _RESOURCE_NAMES
        taken = {name for names in others for name in _values(names, *rivals)}
        taken -= set(_values(accepted, key))
        if clashes := [name for name in _values(wanted, key) if name in taken]:
            reason, message = (
                conflict,
                join_problems(f"{quote(n)} is already in use" for n in clashes),
            )
        else:
            accepted = put(accepted, (key,), wanted.get(key))
    accepted = put(accepted, ("categories",), wanted.get("categories"))
    named = reason == "NoConflicts"
    definition = put(definition, ("status", "acceptedNames"), accepted)
    definition = with_condition(definition, NAMES_ACCEPTED, named, reason, message, now)
    if not holds(definition, ESTABLISHED):
        definition = with_condition(definition, ESTABLISHED, *_establishment(definition), now)
    if verdict := approval_verdict(definition):
        definition = with_condition(definition, _APPROVED, *verdict, now)
    return definition


def _establishment(definition: Object) -> tuple[bool, str, str]:
    if not holds(definition, NAMES_ACCEPTED):
        return False, "NotAccepted", "not all names are accepted"
    if bundle_problem(definition):
        return False, "InvalidCABundle", "The conversion webhook CABundle is invalid"
    return True, "InitialNamesAccepted", "the initial names have been accepted"


def bundle_problem(definition: Object) -> str | None:
    """What is wrong with the CA bundle of the conversion webhook."""
    bundle = dig(definition, "spec", "conversion", "webhook", "clientConfig", "caBundle")
    if not bundle or definition["spec"]["conversion"]["strategy"] != "Webhook":
        return None
    from ..certificates.pem import authority_problem

    return authority_problem(bundle)


def terminating(definition: Object, occasion: Occasion) -> Object:
    finalizers = list(dict.fromkeys([*definition["metadata"].get("finalizers", ()), CLEANUP]))
    message = (
        "CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon"
    )
    held = with_metadata(definition, finalizers=finalizers)
    return with_condition(held, TERMINATING, True, "InstanceDeletionPending", message, occasion.now)


def awaits_cleanup(definition: Object) -> bool:
    metadata = definition["metadata"]
    return "deletionTimestamp" in metadata and CLEANUP in metadata.get("finalizers", ())


def clearing(definition: Object, problems: Sequence[str], now: str) -> Object:
    """The definition while objects of it remain. `problems` are why some could not be deleted."""
    if not awaits_cleanup(definition):
        return definition
    reason, message = "InstanceDeletionInProgress", "CustomResource deletion is in progress"
    if problems:
        reason = "InstanceDeletionFailed"
        message = f"could not issue all deletes: {join_problems(problems)}"
    return with_condition(definition, TERMINATING, True, reason, message, now)


def cleared(definition: Object, now: str) -> Object:
    """The definition once its last object has gone."""
    if not awaits_cleanup(definition):
        return definition
    finalizers = [name for name in definition["metadata"]["finalizers"] if name != CLEANUP]
    freed = with_metadata(definition, finalizers=finalizers or None)
    reason, message = "InstanceDeletionCompleted", "removed all instances"
    return with_condition(freed, TERMINATING, False, reason, message, now)
