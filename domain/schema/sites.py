"""Visiting only the values whose schema is of interest, each with the value that it replaces."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..json_types import Json, Object
from ..objects.excess import abridged
from .correlation import old_items


class Site(NamedTuple):
    """A node of a schema, with the branches that lead to wanted nodes."""

    schema: Object
    wanted: bool
    properties: dict[str, "Site"]
    values: "Site | None"
    items: "Site | None"


class Visit(NamedTuple):
    schema: Object
    path: str
    value: Json
    old: Json = None
    parent: "Visit | None" = None

    def nearest_with_predecessor(self) -> "Visit | None":
        """This value, or else the nearest one around it, that replaces something."""
        if self.old is None:
            return self.parent and self.parent.nearest_with_predecessor()
        return self


def child_path(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key


def sites(schema: Json, wanted: Callable[[Object], object]) -> Site | None:
    if type(schema) is not dict:
        return None
    properties = {
        key: site
        for key, below in schema.get("properties", {}).items()
        if (site := sites(below, wanted))
    }
    values = sites(schema.get("additionalProperties"), wanted)
    items, here = sites(schema.get("items"), wanted), bool(wanted(schema))
    if here or properties or values or items:
        return Site(schema, here, properties, values, items)
    return None


def visits(
    site: Site | None, value: Json, old: Json = None, path: str = "", parent: Visit | None = None
) -> Iterator[Visit]:
    """Outer values come before inner ones. Nulls are passed over."""
    if site is None or value is None:
        return
    path = abridged(path)
    visit = Visit(site.schema, path, value, old, parent)
    if site.wanted:
        yield visit
    if type(value) is dict:
        before = old if type(old) is dict else {}
        for key, item in value.items():
            if below := site.properties.get(key):
                yield from visits(below, item, before.get(key), child_path(path, key), visit)
            elif site.values:
                yield from visits(site.values, item, before.get(key), f"{path}[{key}]", visit)
    elif type(value) is list and site.items:
        for index, earlier in enumerate(old_items(site.schema, value, old)):
            yield from visits(site.items, value[index], earlier, f"{path}[{index}]", visit)
