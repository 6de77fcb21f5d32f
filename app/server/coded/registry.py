"""Which resources in code a cluster serves. They and its definitions never share a name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TYPE_CHECKING

from ....domain.json_types import Object
from ....domain.kinds.apiextensions import DEFINITIONS
from ....domain.objects.field_errors import FieldError, invalid
from ....domain.objects.paths import dig
from ..plane import Plane

if TYPE_CHECKING:
    from .served import CodedType


class Registry:
    def __init__(self, plane: Plane) -> None:
        self._plane = plane
        self._lock = Lock()
        self._arriving: dict[object, Object] = {}

    def add(self, type_: "CodedType") -> Callable[[], None]:
        """Returns what removes it again. Raises `ValueError` if it cannot be served."""
        plane = self._plane
        with self._lock:
            if why := next(self._obstacles(type_), None):
                raise ValueError(f"{type_.resource} cannot be installed: {why}")
            plane.catalog.define(type_.resource, [type_])

        def remove() -> None:
            if plane.outside.is_sealed:
                return
            type_.close()
            with self._lock:
                plane.catalog.define(type_.resource, [])
                plane.store.end_watches(type_.collection)
            plane.pace.announce_types()

        # A journal gives up a type's objects only once that is served.
        for record in plane.store.page(type_.collection, most=1).records:
            if bool(record.namespace) != type_.namespaced:
                remove()
                has = "a" if record.namespace else "no"
                why = f"the stored {record.name!r} has {has} namespace, so its scope is another"
                raise ValueError(f"{type_.resource} cannot be installed: {why}")
        plane.pace.announce_types()
        return remove

    def _obstacles(self, type_: "CodedType") -> Iterator[str]:
        plane, catalog = self._plane, self._plane.catalog
        if any(each.rpartition("/")[0] == type_.group for each in catalog.built_ins.api_versions):
            yield f"the group {type_.group} is built in"
        if not plane.is_local(type_.api_version):
            yield f"this hybrid sends {type_.api_version} upstream; name it in local=[...]"
        for definition in (*self._arriving.values(), *plane.objects(DEFINITIONS)):
            held = (definition["spec"]["names"], dig(definition, "status", "acceptedNames") or {})
            for names in held if definition["spec"]["group"] == type_.group else ():
                owner = f"the CustomResourceDefinition {definition['metadata'].get('name')}"
                yield from _taken(type_.outline.names, names, owner)
        yield from self._clashes(type_.group, type_.outline.names)
        if catalog.defined(type_.resource):
            yield "its CustomResourceDefinition is still being deleted"

    def _clashes(self, group: str, names: Object) -> Iterator[str]:
        for other in self._plane.catalog.in_code:
            if other.group == group:
                held = dig(other.definition, "spec", "names")
                yield from _taken(names, held, f"the Resource {other.resource}")

    @contextmanager
    def arriving(self, definition: Object) -> Iterator[Object]:
        """Keeps a definition's names for it from before they are checked until it is stored."""
        token = object()
        with self._lock:
            self._arriving[token] = definition
        try:
            yield definition
        finally:
            with self._lock:
                del self._arriving[token]

    def definition_errors(self, definition: Object) -> list[FieldError]:
        spec = definition["spec"]
        clashes = self._clashes(spec["group"], spec["names"])
        return [invalid("spec.names", spec["names"]["plural"], why) for why in clashes]


def _taken(wanted: Object, held: Object, owner: str) -> Iterator[str]:
    from ....domain.kinds.custom.in_code import shared_names

    if shared := shared_names(wanted, held):
        yield f"{owner} already uses {', '.join(map(repr, shared))}"
