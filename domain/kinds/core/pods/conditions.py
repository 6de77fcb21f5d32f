"""The conditions in a pod's status."""

from ....json_types import Object


def holds(pod: Object, condition_type: str) -> bool:
    conditions = pod["status"].get("conditions", ())
    return any(each["type"] == condition_type and each["status"] == "True" for each in conditions)


def pod_condition(type_: str, status: str, **details: str) -> Object:
    return {"type": type_, "status": status, "lastProbeTime": None, **details}
