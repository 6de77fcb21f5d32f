"""Volumes, claims and attribute classes start with the finalizer that guards them while in use."""

from ....domain.controllers.protection import GUARDS
from ....domain.json_types import Object
from ....domain.objects.paths import with_metadata
from .attempt import CREATE, Attempt


def mutate(attempt: Attempt) -> Object:
    if attempt.operation != CREATE:
        return attempt.object
    guard, given = GUARDS[attempt.type.kind], attempt.object["metadata"].get("finalizers", [])
    return with_metadata(attempt.object, finalizers=given if guard in given else [*given, guard])
