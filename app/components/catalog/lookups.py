"""The questions that a catalog and a user's view of it answer. Each result is the caller's own."""

from ....domain.catalog.access import allows
from ....domain.catalog.catalog import Catalog
from ....domain.codec.json import copy_json
from ....domain.json_types import Object


def _text(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a type is named by its id or its plural, not {name!r}")
    return name


class Lookups:
    _catalog: Catalog

    def schemas(self) -> list[Object]:
        """All of them, served resources or not."""
        return copy_json(list(self._catalog.schemas.values()))

    def resources(self) -> list[Object]:
        """The schemas of served resources, in the order of discovery."""
        catalog = self._catalog
        return copy_json([catalog.schemas[id_] for id_ in catalog.resources])

    def by_id(self, id: str, /) -> Object | None:
        return copy_json(self._catalog.schemas.get(id))

    def by_gvk(self, group: str, version: str, kind: str) -> Object | None:
        """The core group is `""`."""
        return copy_json(self._catalog.by_gvk(group, version, kind))

    def by_gvr(self, group: str, version: str, resource: str) -> Object | None:
        return copy_json(self._catalog.by_gvr(group, version, resource))

    def by_name(self, name: str, /) -> Object | None:
        """An id, or else an id or a plural in any case. Among equal plurals the core group wins."""
        return copy_json(self._catalog.by_name(_text(name)))


class View(Lookups):
    """What one user could do when this was asked for. It does not change."""

    def __init__(self, catalog: Catalog, whole: Catalog) -> None:
        self._catalog, self._whole = catalog, whole

    def allows(
        self, verb: str, resource: str, name: str | None = None, *, namespace: str | None = None
    ) -> bool:
        """`resource` is an id or a plural. Without a name or a namespace, all of them are meant."""
        # The whole catalog says what is meant, or `events` would depend on who asks.
        meant = self._whole.by_name(_text(resource))
        schema = self._catalog.schemas.get(meant["id"]) if meant else None
        return schema is not None and allows(schema, verb, namespace, name)
