"""A pod stays on a failing node for five minutes, unless it says otherwise."""

from ....domain.json_types import Object
from ....domain.objects.paths import put
from .attempt import DELETE, Attempt

_TAINTS = ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
_BRIEFLY = {"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}


def mutate(attempt: Attempt) -> Object:
    pod = attempt.object
    if attempt.operation == DELETE:
        return pod
    own = pod["spec"].get("tolerations", [])
    keys = [each.get("key") for each in own if each.get("effect") in (None, "NoExecute")]
    added = [{"key": key, **_BRIEFLY} for key in _TAINTS if key not in keys and None not in keys]
    return put(pod, ("spec", "tolerations"), own + added) if added else pod
