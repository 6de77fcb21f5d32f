"""The types that kube-apiserver serves by default. They never change, so clusters share them."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from importlib import import_module

from ....domain import kinds
from ....domain.json_types import Object
from ....domain.kinds.rules import Rules
from ....domain.schema.library import TypeLibrary, type_name
from ....domain.schema.reading import Reader
from ....domain.schema.shape import Shape, Shapes
from ....domain.schema.typed import Compiler, zero_value
from ....ports.schema_source import SchemaSource
from .group_version import GroupVersion
from .resource_type import ResourceType


def _rules_of(name: str) -> Rules:
    """Find a kind's rules where `domain.kinds` says they are; a kind may have none of its own."""
    group, version, kind = name.split(".")
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", kind)
    module = f"{kinds.__name__}.{group}.{words.lower()}"
    try:
        return getattr(import_module(module), version.upper())
    except ModuleNotFoundError as error:
        if error.name not in (module, module.rpartition(".")[0]):
            raise
        return Rules()


class BuiltInType(ResourceType):
    def __init__(self, built_ins: "BuiltIns", api_version: str, entries: Sequence[Object]) -> None:
        super().__init__(api_version, entries, layout=api_version)
        self._built_ins = built_ins
        self.type_name = type_name(api_version, self.kind)

    @cached_property
    def rules(self) -> Rules:
        return _rules_of(self.type_name)

    @cached_property
    def reader(self) -> Reader:
        return Compiler(self._built_ins.library, self.rules.defaults).reader(self.type_name)

    @cached_property
    def shape(self) -> Shape:
        return self._built_ins.shape(self.type_name)

    @cached_property
    def blank(self) -> Object:
        zero = zero_value(self._built_ins.library, self.type_name)
        return zero | {"apiVersion": self.api_version, "kind": self.kind}

    @cached_property
    def stored_type(self) -> ResourceType:
        conversion = self.rules.conversion
        return self._sibling(conversion.stored_as) or self if conversion else self

    def _sibling(self, api_version: str) -> ResourceType | None:
        served = self._built_ins.group_version(api_version)
        return served.types.get(self.plural) if served else None

    def equivalents(self) -> list[ResourceType]:
        return self._equivalents

    @cached_property
    def _equivalents(self) -> list[ResourceType]:
        return list(filter(None, map(self._sibling, self._built_ins.api_versions)))

    def to_stored(self, obj: Object) -> Object:
        conversion = self.rules.conversion
        return self.stored_type.reader(conversion.to_stored(obj), []) if conversion else obj

    def from_stored(self, objects: list[Object]) -> list[Object]:
        conversion = self.rules.conversion
        return [self.reader(conversion.from_stored(o), []) if conversion else o for o in objects]

    def other_layout(self, api_version: str) -> tuple[Shape, Callable[[Object], Object]] | None:
        other = self._sibling(api_version)
        if other is None or other is self:
            return None
        return other.shape, lambda obj: other.from_stored([self.to_stored(self.reader(obj, []))])[0]


class BuiltIns:
    def __init__(self, schemas: SchemaSource) -> None:
        self.schemas = schemas
        self.library = TypeLibrary(schemas.digest)
        self._resources: dict[str, list[Object]] = schemas.digest("resources")
        self._served: dict[str, GroupVersion] = {}
        self._kinds: dict[tuple[str, str], BuiltInType] = {}

    @property
    def api_versions(self) -> list[str]:
        """In the order of discovery, where a group's preferred version comes first."""
        return list(self._resources)

    def has_resource(self, resource: str) -> bool:
        plural, _, group = resource.partition(".")
        return any(
            api_version.rpartition("/")[0] == group and entry["name"] == plural
            for api_version, entries in self._resources.items()
            for entry in entries
        )

    def shape(self, name: str) -> Shape:
        # A builder of its own, so that no thread meets another's half-filled shape.
        return Shapes(self.library).of_type(name)

    def group_version(self, api_version: str) -> GroupVersion | None:
        if api_version not in self._served and api_version in self._resources:
            families: dict[str, list[Object]] = {}
            for entry in self._resources[api_version]:
                families.setdefault(entry["name"].partition("/")[0], []).append(entry)
            types = [BuiltInType(self, api_version, entries) for entries in families.values()]
            self._served.setdefault(api_version, GroupVersion(api_version, types))
        return self._served.get(api_version)

    def kind(self, api_version: str, kind: str) -> BuiltInType:
        """The type of a kind that need not be a resource, such as Scale or DeleteOptions."""
        if (api_version, kind) not in self._kinds:
            entry = {"name": "", "kind": kind, "namespaced": True}
            self._kinds[api_version, kind] = BuiltInType(self, api_version, [entry])
        return self._kinds[api_version, kind]


@lru_cache(maxsize=4)
def built_ins_of(schemas: SchemaSource) -> BuiltIns:
    return BuiltIns(schemas)
