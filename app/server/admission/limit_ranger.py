"""Pods and claims keep within the LimitRanges of their namespace."""

from ....domain.json_types import Object
from ....domain.kinds.admission import limit_ranger
from .attempt import CREATE, DELETE, Attempt


def _ranges(attempt: Attempt) -> list[Object]:
    """Those that apply. A pod's resources change only through `resize`, so it is judged then."""
    if attempt.old and "deletionTimestamp" in attempt.old["metadata"]:
        return []
    if attempt.type.kind == "Pod" and attempt.operation != CREATE and not attempt.call.subresource:
        return []
    return attempt.call.plane.objects("limitranges", attempt.call.namespace)


def mutate(attempt: Attempt) -> Object:
    if attempt.type.kind != "Pod" or attempt.operation == DELETE:
        return attempt.object
    pod = limit_ranger.with_default_resources(attempt.object, _ranges(attempt))
    # The defaults of a pod's own requests follow from those of its containers.
    return attempt.type.reader(pod, []) if "resources" in pod["spec"] else pod


def validate(attempt: Attempt) -> None:
    if attempt.operation == DELETE:
        return
    refusal = limit_ranger.pod_refusal if attempt.type.kind == "Pod" else limit_ranger.claim_refusal
    if why := refusal(attempt.object, _ranges(attempt)):
        raise attempt.forbidden(why)
