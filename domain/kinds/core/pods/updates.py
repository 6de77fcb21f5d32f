"""The little that may change in a pod's spec: directly, and by adding ephemeral containers."""

from ....json_types import Object
from ....objects.field_errors import Errors, forbidden, invalid
from ....objects.paths import carry, dig, put, without
from ....objects.wording import quote
from ...checks import between_message, each, present
from ...layouts import NODE_SELECTOR_TERM, laid_out
from ...rules import Occasion, with_old_metadata
from .annotations import validate_annotations_update
from .changes import difference, equivalent
from .containers import validate_image_spacing
from .creation import is_static, validate_own_annotations, validate_pod
from .features import without_disabled_fields
from .placement import REQUIRED
from .tolerations import validate_tolerations

_LISTS = ("containers", "initContainers")
_MOST_SECONDS = 2**31 - 1
_NODE_AFFINITY = ("affinity", "nodeAffinity")
_TERMS = (*_NODE_AFFINITY, REQUIRED, "nodeSelectorTerms")
_MUTABLE = (
    "`spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,"
    "`spec.tolerations` (only additions to existing tolerations),"
    "`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)"
)


def validate_annotation_changes(new: Object, old: Object) -> Errors:
    after, before = (pod["metadata"].get("annotations", {}) for pod in (new, old))
    yield from validate_annotations_update(after, before)
    yield from validate_own_annotations(new)


def validate_update(new: Object, old: Object) -> Errors:
    spec, before = new["spec"], old["spec"]
    yield from validate_pod(new)
    yield from validate_annotation_changes(new, old)
    if spec == before:
        return
    for key in _LISTS:
        if len(spec.get(key) or ()) != len(before.get(key, ())):
            yield forbidden(f"spec.{key}", "pod updates may not add or remove containers")
            return
        for at, container in each(f"spec.{key}", spec.get(key)):
            yield from present(f"{at}.image", container.get("image"))
            yield from validate_image_spacing(container, at)
    deadline = spec.get("activeDeadlineSeconds")
    if problem := _deadline_problem(deadline, before.get("activeDeadlineSeconds")):
        yield invalid("spec.activeDeadlineSeconds", deadline, problem)
        if deadline is not None:
            return
    yield from _tolerations(spec.get("tolerations", []), before.get("tolerations", []))
    yield from _gates(spec, before)
    if "schedulingGates" in before:
        yield from _narrowing(spec, before)
    rest = _with_mutable_parts_of(before, spec)
    if not equivalent(rest, before):
        detail = f"pod updates may not change fields other than {_MUTABLE}"
        yield forbidden("spec", f"{detail}\n{difference(before, rest)}")


def _deadline_problem(new: int | None, old: int | None) -> str:
    if new is None:
        return "" if old is None else "must not update from a positive integer to nil value"
    if not 0 <= new <= _MOST_SECONDS:
        return between_message(0, _MOST_SECONDS)
    return "must be less than or equal to previous value" if old and new > old else ""


def _tolerations(new: list[Object], old: list[Object]) -> Errors:
    kept = [without(toleration, "tolerationSeconds") for toleration in new]
    if all(without(toleration, "tolerationSeconds") in kept for toleration in old):
        return validate_tolerations(new, "spec.tolerations")
    detail = "existing toleration can not be modified except its tolerationSeconds"
    return [forbidden("spec.tolerations", detail)]


def _gates(spec: Object, before: Object) -> Errors:
    places = {gate["name"]: at for at, gate in each("", spec.get("schedulingGates"))}
    for name, place in places.items():
        if {"name": name} not in before.get("schedulingGates", ()):
            detail = f"only deletion is allowed, but found new scheduling gate '{name}'"
            yield forbidden(f"spec.schedulingGates{place}.name", detail)


def _narrowing(spec: Object, before: Object) -> Errors:
    """While a pod is gated, its choice of nodes may shrink."""
    selector = spec.get("nodeSelector", {}).items()
    if not before.get("nodeSelector", {}).items() <= selector:
        detail = "only additions to spec.nodeSelector are allowed (no mutations or deletions)"
        yield invalid("spec.nodeSelector", dict(sorted(selector)) or None, detail)
    terms, old_terms = dig(spec, *_TERMS) or [], dig(before, *_TERMS) or []
    path = ".".join(("spec", *_TERMS))
    if old_terms and len(terms) != len(old_terms):
        detail = "no additions/deletions to non-empty NodeSelectorTerms list are allowed"
        yield invalid(path, laid_out(terms, NODE_SELECTOR_TERM) or None, detail)
        return
    for (at, term), old_term in zip(each(path, terms), old_terms, strict=False):
        if not _extends(term, old_term):
            detail = "only additions are allowed (no mutations or deletions)"
            yield invalid(at, laid_out(term, NODE_SELECTOR_TERM), detail)


def _extends(term: Object, old: Object) -> bool:
    if not old:  # an empty term matches no node, so anything more would widen it
        return not term
    return all(term.get(key, [])[: len(before)] == before for key, before in old.items())


def _with_mutable_parts_of(before: Object, spec: Object) -> Object:
    rest = carry(spec, before, ("activeDeadlineSeconds",), ("schedulingGates",), ("tolerations",))
    for key in _LISTS:
        if key in before:
            pairs = zip(spec[key], before[key], strict=True)
            rest[key] = [carry(container, old, ("image",)) for container, old in pairs]
    if "schedulingGates" not in before:
        return rest
    rest = carry(rest, before, ("nodeSelector",))
    if dig(rest, *_NODE_AFFINITY) == dig(before, *_NODE_AFFINITY):
        return rest
    rest = carry(rest, before, _NODE_AFFINITY)
    return rest if "affinity" in before or rest["affinity"] else without(rest, "affinity")


def prepare_ephemeral(new: Object, old: Object, _: Occasion) -> Object:
    spec = carry(old["spec"], new["spec"], ("ephemeralContainers",))
    return with_old_metadata(put(new, ("spec",), without_disabled_fields(spec)), old)


def validate_ephemeral(new: Object, old: Object) -> Errors:
    yield from validate_pod(new)
    if is_static(old):
        yield forbidden("[]", "static pods do not support ephemeral containers")
        return
    by_name = {each["name"]: each for each in new["spec"].get("ephemeralContainers", ())}
    for before in old["spec"].get("ephemeralContainers", ()):
        after = by_name.get(before["name"])
        if after != before:
            change = "removed\n" if after is None else f"changed\n{difference(before, after)}"
            detail = f"existing ephemeral containers {quote(before['name'])} may not be {change}"
            yield forbidden("spec.ephemeralContainers", detail)
