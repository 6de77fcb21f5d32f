"""The conditions in a pod's status."""

from ....json_types import Object
from ....objects.paths import put


def holds(pod: Object, condition_type: str) -> bool:
    conditions = pod["status"].get("conditions", ())
    return any(each["type"] == condition_type and each["status"] == "True" for each in conditions)


def with_condition(holder: Object, condition: Object, now: str) -> Object:
    """`condition` replaces the one of its type, whose time it keeps if the status is the same."""
    conditions = list(holder["status"].get("conditions", ()))
    types = [each["type"] for each in conditions]
    place = types.index(condition["type"]) if condition["type"] in types else len(types)
    steady = place < len(types) and conditions[place]["status"] == condition["status"]
    since = conditions[place]["lastTransitionTime"] if steady else now
    conditions[place : place + 1] = [{**condition, "lastTransitionTime": since}]
    return put(holder, ("status", "conditions"), conditions)


def pod_condition(type_: str, status: str, **details: str) -> Object:
    return {"type": type_, "status": status, "lastProbeTime": None, **details}
