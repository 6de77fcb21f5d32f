"""Which objects move."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..json_types import Object
from ..kinds.apiextensions import DEFINITIONS
from ..objects.paths import dig

NAMESPACES = "namespaces"
# What a real control plane makes after its start, by resource, namespace (`*` is any) and name.
_MADE_LATER = {
    ("configmaps", "*", "kube-root-ca.crt"),
    ("configmaps", "kube-system", "extension-apiserver-authentication"),
    ("configmaps", "kube-system", "kube-apiserver-legacy-service-account-token-tracking"),
    ("endpoints", "default", "kubernetes"),
    ("endpointslices.discovery.k8s.io", "default", "kubernetes"),
    ("leases.coordination.k8s.io", "kube-system", "kube-controller-manager"),
    ("leases.coordination.k8s.io", "kube-system", "kube-scheduler"),
}
# Labels and annotations by which it marks its own; None stands for any value.
_OWN_MARKS = {
    "apf.kubernetes.io/autoupdate-spec": "true",
    "apiserver.kubernetes.io/identity": None,
    "ipaddress.kubernetes.io/managed-by": "ipallocator.k8s.io",
    "kube-aggregator.kubernetes.io/automanaged": None,
    "kubernetes.io/bootstrapping": "rbac-defaults",
}
_BARE = {"apiVersion", "kind", "metadata"}


class Item(NamedTuple):
    resource: str  # such as `deployments.apps`
    object: Object

    @property
    def namespace(self) -> str:
        return self.object["metadata"].get("namespace") or ""

    @property
    def name(self) -> str:
        return self.object["metadata"]["name"]

    def __str__(self) -> str:
        return f"{self.resource} {self.namespace}{'/' * bool(self.namespace)}{self.name}"


def resource_name(api_version: str, plural: str) -> str:
    return f"{plural}.{api_version.rpartition('/')[0]}".removesuffix(".")


def _is_in_every_cluster(item: Item, initial: set[tuple[str, str, str]]) -> bool:
    places = {(item.resource, space, item.name) for space in (item.namespace, "*")}
    if places & initial or places & _MADE_LATER:
        return True
    if (item.resource, item.name) == ("serviceaccounts", "default"):
        adorned = any(dig(item.object, "metadata", key) for key in ("labels", "annotations"))
        return item.object.keys() <= _BARE and not adorned
    return any(
        (found := dig(item.object, "metadata", holder, key)) and value in (None, found)
        for key, value in _OWN_MARKS.items()
        for holder in ("labels", "annotations")
    )


def worth_moving(items: Sequence[Item], startup: Mapping[str, Sequence[Object]]) -> list[Item]:
    """Without what is being deleted, and what every cluster makes for itself."""
    born = (Item(resource, obj) for resource, objects in startup.items() for obj in objects)
    initial = {(each.resource, each.namespace, each.name) for each in born}
    return [
        each
        for each in items
        if not dig(each.object, "metadata", "deletionTimestamp")
        and not _is_in_every_cluster(each, initial)
    ]


def chosen(
    items: Sequence[Item], namespaces: Sequence[str], resources: Sequence[str]
) -> list[Item]:
    """What was asked for, with the definitions and namespaces that it needs. Empty means all."""

    def is_asked_for(item: Item) -> bool:
        if resources and item.resource not in resources:
            return False
        space = item.name if item.resource == NAMESPACES else item.namespace
        return not namespaces or (space in namespaces if space else bool(resources))

    asked = list(filter(is_asked_for, items))
    needed = {(DEFINITIONS, each.resource) for each in asked}
    needed |= {(NAMESPACES, each.namespace) for each in asked}
    return [each for each in items if is_asked_for(each) or (each.resource, each.name) in needed]
