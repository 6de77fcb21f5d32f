"""A new pod takes its overhead, and more of where it may run, from its RuntimeClass."""

from ....domain.json_types import Object
from ....domain.kinds.core.pods.resources import amounts_of
from ....domain.kinds.core.pods.tolerations import merge_tolerations
from ....domain.objects import status
from ....domain.objects.names import path_segment
from ....domain.objects.paths import dig
from ....domain.objects.wording import quote
from ..refusal import Refused
from .attempt import CREATE, Attempt

_MISMATCH = "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead"
_UNFOUNDED = "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead"


def _runtime_class(attempt: Attempt) -> Object:
    """Empty for a pod that names none."""
    name = attempt.object["spec"].get("runtimeClassName")
    if name is None:
        return {}
    if not name:
        raise Refused(status.failure("resource name may not be empty"))
    if problems := path_segment(name):
        raise Refused(
            status.failure(f"invalid resource name {quote(name)}: [{' '.join(problems)}]")
        )
    found = attempt.call.plane.find("runtimeclasses.node.k8s.io", name)
    if found is None:
        raise attempt.forbidden(f"pod rejected: RuntimeClass {quote(name)} not found")
    return found


def mutate(attempt: Attempt) -> Object:
    pod = attempt.object
    if attempt.operation != CREATE or not (runtime := _runtime_class(attempt)):
        return pod
    spec, taken = pod["spec"], {}
    if "overhead" in runtime:
        taken["overhead"] = runtime["overhead"].get("podFixed")
        if "overhead" in spec:
            _require_overhead(attempt, runtime)
    if "scheduling" in runtime:
        wishes = runtime["scheduling"]
        taken["nodeSelector"] = _node_selector(attempt, wishes.get("nodeSelector", {}))
        tolerations = spec.get("tolerations", ()), wishes.get("tolerations", ())
        taken["tolerations"] = merge_tolerations(*tolerations)
    return {**pod, "spec": spec | {key: value for key, value in taken.items() if value}}


def _node_selector(attempt: Attempt, wanted: Object) -> Object:
    own = attempt.object["spec"].get("nodeSelector", {})
    for key, value in wanted.items():
        if own.get(key, value) != value:
            raise attempt.forbidden(
                f"conflict: runtimeClass.scheduling.nodeSelector[{key}] = {value}; "
                f"pod.spec.nodeSelector[{key}] = {own[key]}"
            )
    return own | wanted


def _require_overhead(attempt: Attempt, runtime: Object) -> None:
    own = attempt.object["spec"].get("overhead")
    if amounts_of(own) != amounts_of(dig(runtime, "overhead", "podFixed")):
        raise attempt.forbidden(_MISMATCH if "overhead" in runtime else _UNFOUNDED)


def validate(attempt: Attempt) -> None:
    if attempt.operation == CREATE:
        _require_overhead(attempt, _runtime_class(attempt))
