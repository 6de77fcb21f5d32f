"""The catalog: the schemas of OpenAPI, joined with the resources of discovery."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from attrs import frozen

from ..json_types import Json, Object
from .discovery import Served
from .fields import free_id, new_schema, schemas_of
from .openapi import Gvk, merged


@frozen(slots=False, eq=False)
class Catalog:
    """Nothing in it is ever changed, so that catalogs and views can share their schemas."""

    schemas: Mapping[str, Object]  # by id
    resources: Mapping[str, Served]  # by id, in the order of discovery
    kinds: Mapping[Gvk, str]  # the id of each

    def by_gvk(self, group: str, version: str, kind: str) -> Object | None:
        id_ = self.kinds.get((group, version, kind))
        return None if id_ is None else self.schemas.get(id_)

    def by_gvr(self, group: str, version: str, resource: str) -> Object | None:
        id_ = self._by_gvr.get((group, version, resource))
        return None if id_ is None else self.schemas[id_]

    def by_name(self, name: str) -> Object | None:
        """An id, or else an id or a plural in any case."""
        return self.schemas.get(name) or self._by_folded_name.get(name.casefold())

    @cached_property
    def _by_gvr(self) -> dict[tuple[str, str, str], str]:
        return {(s.group, s.version, s.plural): id_ for id_, s in self.resources.items()}

    @cached_property
    def _by_folded_name(self) -> dict[str, Object]:
        core_first = sorted(self.resources.items(), key=lambda item: item[1].group != "")
        names = [(id_, id_) for id_ in self.schemas] + [(s.plural, i) for i, s in core_first]
        return {name.casefold(): self.schemas[id_] for name, id_ in reversed(names)}

    @cached_property
    def without_methods(self) -> dict[str, Object]:
        """The schemas that are no resources, as every user's view has them."""
        none: Object = {"resourceMethods": [], "collectionMethods": []}
        return {id_: s | none for id_, s in self.schemas.items() if id_ not in self.resources}


def build(documents: Iterable[Mapping[str, Json]], discovered: Iterable[Served]) -> Catalog:
    """`documents` holds the definitions of each OpenAPI document."""
    definitions, all_ties = merged(documents)
    schemas = schemas_of(definitions)
    ties = {gvk: name for gvk, name in all_ties.items() if name in schemas}
    for gvk, name in reversed(ties.items()):
        schemas[name] = schemas[name] | {"attributes": _identity(gvk)}
    resources: dict[str, Served] = {}
    served_kinds: dict[Gvk, str] = {}
    for served in discovered:
        if "/" not in served.plural:
            gvk = served.group, served.version, served.kind
            schema = _schema_for(served, ties.get(gvk), schemas, resources)
            id_ = schema["id"]
            schemas[id_], resources[id_] = schema | _as_resource(served), served
            served_kinds.setdefault(gvk, id_)
    return Catalog(schemas, resources, ties | served_kinds)


def _schema_for(
    served: Served, tied: str | None, schemas: Mapping[str, Object], taken: Mapping[str, Served]
) -> Object:
    """The schema of its kind or a blank one, under an id that displaces nothing."""
    if tied is None:
        id_ = f"io.k8s.api.{served.group or 'core'}.{served.version}.{served.kind}"
        schema, in_use = new_schema(id_), id_ in schemas
    else:
        id_, schema, in_use = tied, schemas[tied], tied in taken
    return schema | {"id": free_id(f"{id_}:{served.plural}", schemas)} if in_use else schema


def _identity(gvk: Gvk) -> Object:
    return dict(zip(("group", "version", "kind"), gvk, strict=True))


def _as_resource(served: Served) -> Object:
    attributes = _identity((served.group, served.version, served.kind)) | {
        "resource": served.plural,
        "verbs": list(served.verbs),
        "namespaced": served.namespaced,
    }
    return {"pluralName": served.plural, "attributes": attributes}
