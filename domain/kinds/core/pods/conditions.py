"""The conditions in a pod's status."""

from ....json_types import Object


def pod_condition(type_: str, status: str, **details: str) -> Object:
    return {"type": type_, "status": status, "lastProbeTime": None, **details}
