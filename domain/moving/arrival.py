"""An object from one cluster, made fit for another, and the order in which to create them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..check.exported import JOB_LABELS, JOB_SELECTION, as_written
from ..json_types import Json, Object
from ..kinds.apiextensions import DEFINITIONS
from ..objects.paths import carry, dig, put, same, with_metadata, without
from .choice import NAMESPACES, Item

_GIVEN_ANEW = (
    "uid",
    "resourceVersion",
    "creationTimestamp",
    "generation",
    "managedFields",
    "selfLink",
)
_STAGES = (
    (DEFINITIONS, NAMESPACES),
    # What others are not admitted without.
    (
        "priorityclasses.scheduling.k8s.io",
        "runtimeclasses.node.k8s.io",
        "servicecidrs.networking.k8s.io",
        "serviceaccounts",
        "configmaps",
        "secrets",
    ),
    (),
    # What would change or refuse objects that are older than itself.
    (
        "limitranges",
        "resourcequotas",
        "ingressclasses.networking.k8s.io",
        "storageclasses.storage.k8s.io",
    ),
    (
        "apiservices.apiregistration.k8s.io",
        "validatingadmissionpolicybindings.admissionregistration.k8s.io",
    ),
    (
        "mutatingwebhookconfigurations.admissionregistration.k8s.io",
        "validatingwebhookconfigurations.admissionregistration.k8s.io",
    ),
)
_STAGE_OF = {resource: stage for stage, resources in enumerate(_STAGES) for resource in resources}
# The server's own word on these is the only true one.
_OWN_STATUS = (DEFINITIONS, NAMESPACES, "apiservices.apiregistration.k8s.io")
ADDRESSES = (("spec", "clusterIP"), ("spec", "clusterIPs"))


class Reference(NamedTuple):
    """An object that another refers to. The namespace counts only if its kind has one."""

    api_version: str
    kind: str
    namespace: str
    name: str


def _owners(obj: Object) -> list[Json]:
    owners = dig(obj, "metadata", "ownerReferences")
    return owners if isinstance(owners, list) else []


def _reference(source: Json, namespace: Json) -> Reference:
    api_version, kind, name = (str(dig(source, key)) for key in ("apiVersion", "kind", "name"))
    return Reference(api_version, kind, str(namespace or ""), name)


def _claim(item: Item) -> Reference | None:
    claim = dig(item.object, "spec", "claimRef")
    if item.resource != "persistentvolumes" or not dig(claim, "uid"):
        return None
    return Reference(
        "v1", "PersistentVolumeClaim", str(claim.get("namespace")), str(claim.get("name"))
    )


def references(item: Item) -> list[Reference]:
    owners = [_reference(each, item.namespace) for each in _owners(item.object)]
    return owners + list(filter(None, [_claim(item)]))


def in_order(items: Sequence[Item]) -> list[Item]:
    """By stage; but what an object refers to goes before it, unless they form a circle."""
    index = {
        (each.object.get("kind"), each.namespace, each.name): n for n, each in enumerate(items)
    }

    def referred_to(number: int) -> Iterator[int]:
        for each in references(items[number]):
            keys = ((each.kind, space, each.name) for space in (each.namespace, ""))
            yield from (index[key] for key in keys if key in index)

    ordered: list[Item] = []
    met: set[int] = set()
    stages = sorted(
        range(len(items)), key=lambda n: _STAGE_OF.get(items[n].resource, _STAGES.index(()))
    )
    for start in stages:
        path = [] if start in met else [start]
        while path:
            met.add(path[-1])
            if (first := next((n for n in referred_to(path[-1]) if n not in met), None)) is None:
                ordered.append(items[path.pop()])
            else:
                path.append(first)
    return ordered


def fit_to_create(item: Item, uid_of: Callable[[Reference], str | None]) -> Object:
    """References hold the new UIDs. One that has none is dropped, or it would be collected."""
    obj = with_metadata(as_written(item.object), **dict.fromkeys(_GIVEN_ANEW))
    if item.resource == "services":
        obj = carry(obj, item.object, *ADDRESSES)
    if item.resource == "pods":
        obj = put(obj, ("spec", "ephemeralContainers"), None)
    if item.resource in _OWN_STATUS:
        obj = without(obj, "status")
    if claim := _claim(item):
        obj = put(obj, ("spec", "claimRef", "uid"), uid_of(claim))
        obj = put(obj, ("spec", "claimRef", "resourceVersion"), None)
    owners = []
    for owner in _owners(obj):
        if uid := uid_of(_reference(owner, item.namespace)):
            owners.append(owner | {"uid": uid})
            for path in (("metadata", "labels", label) for label in JOB_LABELS):
                if dig(obj, *path) and dig(obj, *path) == owner.get("uid"):
                    obj = put(obj, path, uid)
    return with_metadata(obj, ownerReferences=owners or None) if _owners(obj) else obj


def without_addresses(service: Object) -> Object:
    return service if dig(service, *ADDRESSES[0]) == "None" else carry(service, {}, *ADDRESSES)


def fit_to_replace(item: Item, wanted: Object, existing: Object) -> Object:
    """`wanted`, with what this cluster gave `existing` and does not let change."""
    if item.resource == "services" and dig(wanted, *ADDRESSES[0]) != "None":
        wanted = carry(wanted, existing, *ADDRESSES)
    if item.resource == "jobs.batch" and not dig(wanted, "spec", "selector"):
        wanted = carry(wanted, existing, *JOB_SELECTION)
    return wanted


def says_no_more(wanted: Json, existing: Json) -> bool:
    """Whether `existing` holds all that `wanted` states."""
    if isinstance(wanted, dict) and isinstance(existing, dict | None):
        return all(says_no_more(value, dig(existing, key)) for key, value in wanted.items())
    if isinstance(wanted, list) and isinstance(existing, list | None):
        return len(wanted) == len(existing or ()) and all(map(says_no_more, wanted, existing or ()))
    return wanted is None or same(wanted, existing)
