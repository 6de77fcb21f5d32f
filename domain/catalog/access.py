"""A user's view: the catalog, cut down to what RBAC lets that user do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from ..json_types import Object
from ..objects.user import User
from ..rbac.grants import identities, links_of
from ..rbac.rules import ANY
from .catalog import Catalog
from .discovery import Served

_RESOURCE_METHODS = {
    "get": "GET",
    "list": "GET",
    "delete": "DELETE",
    "update": "PUT",
    "patch": "PATCH",
}
_COLLECTION_METHODS = {"list": "GET", "create": "POST"}
_WITHOUT_A_NAME = ("create", "deletecollection")
_ON_ITS_OWN_NAMESPACE = ("get", "update", "patch", "delete")


class _Bound(NamedTuple):
    namespace: str  # `*` for a ClusterRoleBinding
    rule: Object


Rights: TypeAlias = Mapping[tuple[str, str], Sequence[_Bound]]
"""One user's rules, by the group and the resource that each names."""


def rights_of(user: User, bindings: Iterable[Object], roles: Iterable[Object]) -> Rights:
    """Both kinds of binding and both kinds of role; only a Role has a namespace."""
    rules = {
        (role["metadata"].get("namespace", ""), role["metadata"]["name"]): role.get("rules") or ()
        for role in roles
    }
    own = identities(user)
    rights: dict[tuple[str, str], list[_Bound]] = {}
    for links in map(links_of, bindings):
        link = next((links[identity] for identity in own if identity in links), None)
        if link is None:
            continue
        home = link.namespace if link.role_kind == "Role" else ""
        for rule in rules.get((home, link.role), ()):
            for target in product(rule.get("apiGroups") or (), rule.get("resources") or ()):
                rights.setdefault(target, []).append(_Bound(link.namespace or ANY, rule))
    return rights


def view_of(catalog: Catalog, rights: Rights) -> Catalog:
    allowed = {
        id_: _with_access(catalog.schemas[id_], access)
        for id_, served in catalog.resources.items()
        if (access := access_to(served, rights))
    }
    resources = {id_: catalog.resources[id_] for id_ in allowed}
    return Catalog(allowed | catalog.without_methods, resources, catalog.kinds)


def access_to(served: Served, rights: Rights) -> Object:
    """The grants of each verb that the resource supports and the user holds."""
    targets = product((served.group, ANY), (served.plural, ANY))
    matching = [bound for target in targets for bound in rights.get(target, ())]
    access = {}
    for verb in served.verbs:
        if grants := {grant for bound in matching for grant in _grants(bound, served, verb)}:
            access[verb] = [{"namespace": ns, "resourceName": name} for ns, name in sorted(grants)]
    return access


def allows(schema: Object, verb: str, namespace: str | None, name: str | None) -> bool:
    """Asked of a view's schema. No namespace means all of them, and no name likewise."""
    return any(
        grant["namespace"] in (ANY, namespace) and grant["resourceName"] in (ANY, name or "")
        for grant in schema["attributes"].get("access", {}).get(verb, ())
    )


def _grants(bound: _Bound, served: Served, verb: str) -> Iterator[tuple[str, str]]:
    namespace, rule = bound
    verbs, names = rule.get("verbs") or (), rule.get("resourceNames")
    if verb not in verbs and ANY not in verbs:
        return
    if namespace != ANY and not served.namespaced:
        is_namespace = (served.group, served.plural) == ("", "namespaces")
        if is_namespace and verb in _ON_ITS_OWN_NAMESPACE and (not names or namespace in names):
            yield ANY, namespace
    elif not names:
        yield namespace, ANY
    else:
        # To Kubernetes a `*` among the names is no wildcard, and "" matches what names no object.
        honoured = (n for n in names if n != ANY and not (n and verb in _WITHOUT_A_NAME))
        yield from ((namespace, name) for name in honoured)


def _with_access(schema: Object, access: Object) -> Object:
    def methods(table: Mapping[str, str]) -> list[str]:
        return list(dict.fromkeys(method for verb, method in table.items() if verb in access))

    return schema | {
        "attributes": schema["attributes"] | {"access": access},
        "resourceMethods": methods(_RESOURCE_METHODS),
        "collectionMethods": methods(_COLLECTION_METHODS),
    }
