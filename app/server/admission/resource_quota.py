"""A write must fit the ResourceQuotas of its namespace, and is then added to their status.

The check, the write and the charge are one step under one lock, so racing writers cannot
overspend, and a write that fails costs nothing. No admission code runs inside.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from ....domain.controllers.quota.charging import Write, charges
from ....domain.controllers.quota.counting import is_in_force, recounted
from ....domain.controllers.quota.usage import resource_of
from ....domain.json_types import Object
from ....domain.objects.paths import dig, put
from ..keepers.housekeeping import amend
from ..plane import Plane
from ..refusal import or_refuse
from .attempt import Attempt
from .chain import QUOTAS


def _turns(_: Plane) -> Lock:
    return Lock()


@contextmanager
def charged(attempt: Attempt) -> Iterator[None]:
    """To be entered around the write itself, and nothing more."""
    call = attempt.call
    write = Write(call.type.resource, call.subresource, attempt.object, attempt.old)
    if not write.may_use_more:
        yield
        return
    with call.plane.part(_turns):
        stored = call.plane.objects(QUOTAS, call.namespace)
        quotas = {each["metadata"]["name"]: _counted(attempt, each) for each in stored}
        verdict = charges(write, quotas.values(), call.plane.clock.now())
        raised = or_refuse(verdict.alt(lambda why: attempt.forbidden(why).status))
        yield
        for name, used in () if attempt.dry_run else raised.items():
            _record(call.plane, quotas[name], used)


def _counted(attempt: Attempt, quota: Object) -> Object:
    """With controllers, a new or changed quota holds at once: what it lacks is counted here."""
    call = attempt.call
    plane, type_ = call.plane, call.type
    if not plane.has_controllers:
        return quota
    names = [name for name in quota["spec"].get("hard", ()) if resource_of(name) == type_.resource]
    if is_in_force(quota) and all(dig(quota, "status", "used", name) for name in names):
        return quota
    objects = {type_.resource: plane.objects(type_.collection, call.namespace)} if names else {}
    return recounted(quota, objects, plane.clock.now())


def _record(plane: Plane, judged: Object, raised: dict[str, str]) -> None:
    metadata, status = judged["metadata"], judged["status"]

    def charge(quota: Object) -> Object:
        if quota["metadata"]["uid"] != metadata["uid"]:
            return quota
        unchanged = quota["metadata"]["resourceVersion"] == metadata["resourceVersion"]
        base = status if unchanged else quota["status"]
        return put(quota, ("status",), base | {"used": base.get("used", {}) | raised})

    type_, namespace = plane.catalog.type("v1", QUOTAS), metadata["namespace"]
    amend(plane, type_, metadata["name"], charge, namespace=namespace, subresource="status")
