"""A pod's priority comes from its class, and at most one class is the default."""

from ....domain.json_types import Object
from ....domain.objects.paths import put
from ..plane import Plane
from .attempt import CREATE, DELETE, UPDATE, Attempt

_CLASSES = "priorityclasses.scheduling.k8s.io"
_NO_CLASS: Object = {"metadata": {}, "value": 0, "preemptionPolicy": "PreemptLowerPriority"}
# By the pod's field: the class's field, and the words for it.
_DERIVED = {
    "priority": ("value", "integer value of priority"),
    "preemptionPolicy": ("preemptionPolicy", "string value of PreemptionPolicy"),
}


def _default_class(plane: Plane) -> Object | None:
    """Racing writers can leave several defaults, of which the lowest counts."""
    defaults = [each for each in plane.objects(_CLASSES) if each.get("globalDefault")]
    return min(defaults, key=lambda each: each["value"], default=None)


def mutate(attempt: Attempt) -> Object:
    pod = attempt.object
    if attempt.type.kind != "Pod":
        return pod
    if attempt.operation == CREATE:
        return {**pod, "spec": _with_priority(attempt, pod["spec"])}
    if attempt.operation == UPDATE and attempt.old:
        before = attempt.old["spec"]
        return {**pod, "spec": {k: before[k] for k in _DERIVED if k in before} | pod["spec"]}
    return pod


def _with_priority(attempt: Attempt, spec: Object) -> Object:
    plane = attempt.call.plane
    if name := spec.get("priorityClassName"):
        chosen = plane.find(_CLASSES, name)
        if chosen is None:
            raise attempt.forbidden(f"no PriorityClass with name {name} was found")
    else:
        chosen = plane.derived(_default_class, _CLASSES) or _NO_CLASS
    spec = put(spec, ("priorityClassName",), chosen["metadata"].get("name"))
    for key, (source, words) in _DERIVED.items():
        if spec.setdefault(key, chosen[source]) != chosen[source]:
            raise attempt.forbidden(
                f"the {words} ({spec[key]}) must not be provided in pod spec; priority admission "
                f"controller computed {chosen[source]} from the given PriorityClass name"
            )
    return spec


def validate(attempt: Attempt) -> None:
    # No other class can be made with this prefix.
    is_system_class = attempt.type.kind == "PriorityClass" and attempt.name.startswith("system-")
    if attempt.operation == DELETE and is_system_class:
        raise attempt.forbidden("this is a system priority class and cannot be deleted")
    if attempt.operation == DELETE or not attempt.object.get("globalDefault"):
        return
    if default := attempt.call.plane.derived(_default_class, _CLASSES):
        name = default["metadata"]["name"]
        if attempt.operation == CREATE or name != attempt.name:
            raise attempt.forbidden(
                f"PriorityClass {name} is already marked as default. Only one default can exist"
            )
