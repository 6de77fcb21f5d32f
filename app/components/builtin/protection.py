"""Keeps a deleted claim, volume or attributes class until nothing uses it."""

from ....domain.controllers.protection import (
    attributes_classes,
    awaits_release,
    claims_held,
    protection_patch,
)
from ....domain.json_types import Object
from ....domain.objects.paths import dig
from ...runtime.cache import Name, name_of
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from .inventory import UNSEEN, Inventory

_CLAIMS, _VOLUMES = "persistentvolumeclaims", "persistentvolumes"
_CLASSES = "volumeattributesclasses.storage.k8s.io"


def set_up(runtime: Runtime) -> None:
    inventory = runtime.shared(Inventory)
    pods, claims, volumes = map(runtime.cache, ("pods", _CLAIMS, _VOLUMES))
    holders = pods.index(claims_held)

    def is_in_use(kube: Kube, resource: str, obj: Object) -> Steps[bool]:
        """The server is asked, since a cache may not show the newest user yet."""
        name = name_of(obj)
        if resource == _VOLUMES:
            return bool(dig(obj, "status", "phase") == "Bound")
        if resource == _CLAIMS:
            listed = yield kube.list("pods", namespace=name.namespace)
            return any(name in claims_held(pod) for pod in listed)
        users = (yield kube.list(_CLAIMS)) + (yield kube.list(_VOLUMES))
        return any(name.name in attributes_classes(each) for each in users)

    def find(resource: str, name: Name) -> Object | None:
        if resource == _CLASSES:
            return inventory.get(resource, name)
        return (claims if resource == _CLAIMS else volumes).get(name)

    def reconcile(kube: Kube, key: tuple[str, Name]) -> Reconciling:
        resource, name = key
        if (obj := find(resource, name)) is None:
            return None
        is_held = resource == _CLAIMS and holders.count(name) > 0
        in_use = is_held or (awaits_release(obj) and (yield from is_in_use(kube, resource, obj)))
        if patch := protection_patch(obj, in_use=in_use):
            yield kube.patch(resource, name.name, patch, namespace=name.namespace or None)
        return UNSEEN if in_use and not is_held and resource != _VOLUMES else None

    def if_deleted(resource: str, names: list[Name]) -> list[tuple[str, Name]]:
        return [(resource, n) for n in names if (obj := find(resource, n)) and awaits_release(obj)]

    def classes_of(holder: Object) -> list[tuple[str, Name]]:
        return if_deleted(_CLASSES, [Name("", name) for name in attributes_classes(holder)])

    def class_changed(resource: str, _: Object | None, new: Object | None) -> None:
        if resource == _CLASSES and new:
            loop.add((resource, name_of(new)))

    loop = runtime.loop("protection-controller", reconcile)
    loop.watch(claims, lambda claim: [(_CLAIMS, name_of(claim)), *classes_of(claim)])
    loop.watch(volumes, lambda volume: [(_VOLUMES, name_of(volume)), *classes_of(volume)])
    loop.watch(pods, lambda pod: if_deleted(_CLAIMS, [Name(*n) for n in claims_held(pod)]))
    inventory.on_change(class_changed)
