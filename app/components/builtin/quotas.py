"""Keeps the status of each ResourceQuota true.

Admission adds what is created, so what is left for this is mostly to give back. It counts what the
server lists, since a cache that is behind would give back too much. A write that is admitted
meanwhile changes the quota, and so makes the update conflict.
"""

from functools import partial

from ....domain.controllers.quota.counting import (
    counted_resources,
    is_in_force,
    next_write_off,
    recounted,
    uses_the_same,
)
from ....domain.controllers.quota.usage import CLAIMS, MEASURED, PODS, SERVICES
from ....domain.json_types import Object
from ...runtime.cache import Name, name_of
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from . import lookups
from .inventory import Inventory

_QUOTAS = "resourcequotas"
# Those whose usage can change while they exist.
_CHANGING = (PODS, SERVICES, CLAIMS)
# A count reads a whole namespace, so changes are let gather: briefly if they give something back,
# and longer if the count would only confirm what admission has done.
_SOON, _LATER = 0.05, 1.0


def _counts(quota: Object) -> list[tuple[str, str]]:
    return [(name_of(quota).namespace, resource) for resource in counted_resources(quota)]


def set_up(runtime: Runtime) -> None:
    inventory, quotas = runtime.shared(Inventory), runtime.cache(_QUOTAS)
    counting = quotas.index(_counts)

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        if (quota := (yield from lookups.current(kube, _QUOTAS, name))) is None:
            return None
        if not inventory.types.stored.keys() >= set(counted_resources(quota)):
            yield from inventory.discover()
        objects: dict[str, list[Object]] = {}
        for resource in counted_resources(quota):
            if (served := inventory.types.stored.get(resource)) and served.namespaced:
                yield from inventory.follow(served)
                if resource in MEASURED:
                    objects[resource] = yield kube.list(resource, namespace=name.namespace)
                else:
                    objects[resource] = yield from lookups.metadata_in(kube, served, name.namespace)
        now = kube.now()
        if (counted := recounted(quota, objects, now)) is not quota:
            yield kube.update(counted, subresource="status")
        due = next_write_off(objects, now)
        return None if due is None else due - now + 1

    loop = runtime.loop("resourcequota-controller", reconcile)

    def quota_changed(old: Object | None, new: Object | None) -> None:
        if new:
            is_settled = old and old["spec"] == new["spec"] and is_in_force(new)
            loop.add(name_of(new), after=_LATER if is_settled else 0)

    def object_changed(resource: str, old: Object | None, new: Object | None) -> None:
        for quota in counting.get((name_of(new or old or {}).namespace, resource)):
            if old is None:
                loop.add(name_of(quota), after=_LATER)
            elif new is None or not uses_the_same(quota, resource, old, new, runtime.now()):
                loop.add(name_of(quota), after=_SOON, owed=True)

    def metadata_changed(resource: str, old: Object | None, new: Object | None) -> None:
        if resource not in _CHANGING and not (old and new):
            object_changed(resource, old, new)

    def types_changed() -> None:
        for quota in quotas.objects():
            loop.add(name_of(quota))

    quotas.on_change(quota_changed)
    for resource in _CHANGING:
        runtime.cache(resource).on_change(partial(object_changed, resource))
    inventory.on_change(metadata_changed)
    inventory.on_new_types(types_changed)
