"""Binds claims to volumes, stands in for every provisioner, and makes pods' ephemeral claims."""

from collections.abc import Iterable

from ....domain.controllers.owners import annotations_of, is_deleting
from ....domain.controllers.storage.binding import plan_claim, plan_volume
from ....domain.controllers.storage.claims import SELECTED_NODE, ephemeral_claims, is_bound
from ....domain.controllers.storage.matching import Storage, is_kept_for, shelf, shelves
from ....domain.json_types import Object
from ....domain.kinds.storage.storage_class import default_class_name
from ....domain.objects.paths import dig
from ...client.errors import ApiError
from ...runtime.cache import Name, name_of
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling, Retry
from ...runtime.runtime import Runtime
from .moving import Mover, fetch, in_cluster

CLAIMS, VOLUMES = "persistentvolumeclaims", "persistentvolumes"
CLASSES = "storageclasses.storage.k8s.io"
_BINDER = "persistentvolume-controller"
_UNBOUND = ("unbound", "")


def _shelf(volume: Object) -> tuple[str]:
    return (shelf(volume),)


def storage_of(runtime: Runtime) -> Storage:
    volumes, classes = runtime.cache(VOLUMES), runtime.cache(CLASSES)
    return Storage(in_cluster(volumes), volumes.index(_shelf).get, in_cluster(classes))


def set_up(runtime: Runtime) -> None:
    _bind_claims(runtime)
    _keep_volumes(runtime)
    _make_ephemeral_claims(runtime)


def _concerns(claim: Object) -> Iterable[tuple[str, str]]:
    if name := claim["spec"].get("volumeName"):
        yield "volume", name
    if not is_bound(claim):
        yield _UNBOUND
        yield from (("shelf", each) for each in shelves(claim))


def _bind_claims(runtime: Runtime) -> None:
    claims, classes, nodes = map(runtime.cache, (CLAIMS, CLASSES, "nodes"))
    storage, mover, concerned = storage_of(runtime), Mover(claims), claims.index(_concerns)

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        if (claim := claims.get(name)) is None:
            return None
        node = nodes.get(("", annotations_of(claim).get(SELECTED_NODE, "")))
        move = plan_claim(claim, storage, node, default_class_name(classes.objects()))
        if dig(move.obj, "status", "phase") == "Lost" and move.verb == "status":
            volume = claim["spec"]["volumeName"]
            found = yield from fetch(kube, VOLUMES, Name("", volume))
            if found and is_kept_for(found, claim):
                raise Retry(f"the cache does not yet show the volume {volume}")
        return (yield from mover.make(kube, claim, move))

    def claims_for(volume: Object) -> list[Name]:
        keys = ("volume", name_of(volume).name), ("shelf", shelf(volume))
        return [name_of(claim) for key in keys for claim in concerned.get(key)]

    loop = runtime.loop(_BINDER, reconcile)
    loop.watch(claims)
    loop.watch(runtime.cache(VOLUMES), claims_for)
    loop.watch(classes, lambda _: map(name_of, concerned.get(_UNBOUND)))


def _keep_volumes(runtime: Runtime) -> None:
    claims, volumes = runtime.cache(CLAIMS), runtime.cache(VOLUMES)
    storage, mover = storage_of(runtime), Mover(volumes)

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        if (volume := volumes.get(name)) is None:
            return None
        reference = volume["spec"].get("claimRef", {})
        named = Name(reference.get("namespace", ""), reference.get("name", ""))
        claim = claims.get(named)
        move = plan_volume(volume, claim)
        is_orphan = "uid" in reference and not (claim and is_kept_for(volume, claim))
        if move.verb and is_orphan and all(named):
            move = plan_volume(volume, (yield from fetch(kube, CLAIMS, named)))
        return (yield from mover.make(kube, volume, move))

    loop = runtime.loop(_BINDER, reconcile)
    loop.watch(volumes)
    loop.watch(claims, lambda claim: map(name_of, storage.shelved(shelves(claim)[0])))


def _ephemeral_names(pod: Object) -> list[Name]:
    return [] if is_deleting(pod) else list(map(name_of, ephemeral_claims(pod)))


def _make_ephemeral_claims(runtime: Runtime) -> None:
    pods, claims = runtime.cache("pods"), runtime.cache(CLAIMS)
    wanting = pods.index(_ephemeral_names)

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        for pod in [] if claims.get(name) else wanting.get(name)[:1]:
            try:
                yield kube.create(next(c for c in ephemeral_claims(pod) if name_of(c) == name))
            except ApiError as error:
                if error.code != 409:
                    why = f"create PVC {name.name}: {error}"
                    yield kube.event(pod, "FailedBinding", why, warning=True)
                raise
        return None

    loop = runtime.loop("ephemeral-volume-controller", reconcile)
    loop.watch(pods, _ephemeral_names)
    loop.watch(claims)
