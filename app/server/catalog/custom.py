"""The types that a CustomResourceDefinition brings."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

from ....domain.json_types import Object
from ....domain.kinds.apiextensions.serving import discovery_entries, schema_of
from ....domain.kinds.rules import Rules
from ....domain.objects import status
from ....domain.objects.paths import dig
from ....domain.objects.record import Record
from ....domain.schema.library import OBJECT_META
from ....domain.schema.reading import Mismatch, Reader
from ....domain.schema.shape import Shape, Shapes
from ....domain.schema.structural import keeping_nulls, structural_reader, without_defaults
from ....domain.schema.typed import Compiler
from ..refusal import Refused
from .built_in import BuiltIns
from .resource_type import ResourceType

Converter: TypeAlias = Callable[[list[Object], str], list[Object]]
"""Takes objects to an apiVersion that none of them has. It may block, and may raise `Refused`."""


def relabelled(objects: list[Object], api_version: str) -> list[Object]:
    """The `Converter` of the strategy `None`."""
    return [obj | {"apiVersion": api_version} for obj in objects]


class CustomType(ResourceType):
    definition: Object

    def __init__(
        self,
        built_ins: BuiltIns,
        definition: Object,
        version: Object,
        siblings: dict[str, "CustomType"],
        convert: Converter,
    ) -> None:
        """`siblings` are all versions of the definition by apiVersion, served or not."""
        metadata = definition["metadata"]
        super().__init__(
            f"{definition['spec']['group']}/{version['name']}",
            discovery_entries(definition, version),
            layout=f"{metadata['uid']}/{metadata['generation']}/{version['name']}",
        )
        self._built_ins, self._siblings, self._convert = built_ins, siblings, convert
        self.definition, self.declared = definition, version
        self.list_kind = definition["status"]["acceptedNames"].get("listKind", self.list_kind)
        self.converts_by_webhook = convert is not relabelled
        self._has_default_status = (
            dig(schema_of(version), "properties", "status", "default") is not None
        )

    @cached_property
    def rules(self) -> Rules:
        from ....domain.kinds.custom.rules import custom_rules

        return custom_rules(self.definition, self.declared)

    @cached_property
    def _metadata_reader(self) -> Reader:
        return Compiler(self._built_ins.library, {}).element(OBJECT_META)

    @cached_property
    def reader(self) -> Reader:
        return structural_reader(schema_of(self.declared), self._metadata_reader)

    @cached_property
    def merge_reader(self) -> Reader:
        return structural_reader(keeping_nulls(schema_of(self.declared)), self._metadata_reader)

    @cached_property
    def _pruner(self) -> Reader:
        return structural_reader(without_defaults(schema_of(self.declared)), self._metadata_reader)

    @cached_property
    def shape(self) -> Shape:
        return Shapes(self._built_ins.library).of_custom_resource(schema_of(self.declared))

    @cached_property
    def blank(self) -> Object:
        return {"apiVersion": self.api_version, "kind": self.kind, "metadata": {}}

    def equivalents(self) -> list[ResourceType]:
        return list(self._siblings.values())

    @cached_property
    def stored_type(self) -> "CustomType":
        return next(type_ for type_ in self._siblings.values() if type_.declared["storage"])

    def _converted(self, objects: list[Object]) -> list[Object]:
        """Objects of any version in this one, which prunes them but adds no defaults."""
        foreign = [obj for obj in objects if obj["apiVersion"] != self.api_version]
        if not foreign:
            return objects
        converted = (_read(self._pruner, obj) for obj in self._convert(foreign, self.api_version))
        return [o if o["apiVersion"] == self.api_version else next(converted) for o in objects]

    def _as_stored(self, obj: Object) -> Object:
        """The schema that stored an object may have lost fields or gained defaults since."""
        if obj["apiVersion"] not in self._siblings:
            why = f"request to convert CR from an invalid group/version: {obj['apiVersion']}"
            raise Refused(status.failure(why))
        return _read(self._siblings[obj["apiVersion"]].reader, obj)

    def to_stored(self, obj: Object) -> Object:
        return self._as_stored(self.stored_type._converted([obj])[0])

    def from_stored(self, objects: list[Object]) -> list[Object]:
        return self._converted([self._as_stored(obj) for obj in objects])

    def subject_of(self, obj: Object) -> status.Subject:
        return status.Subject(obj.get("apiVersion", "").rpartition("/")[0], obj.get("kind", ""))

    def as_if_stored(self, obj: Object) -> Object:
        if self.stored_type is not self:
            return self.from_stored([self.to_stored(obj)])[0]
        # A create drops `status`, and so gives its default room.
        return self._as_stored(obj) if self._has_default_status and "status" not in obj else obj

    def draft(self, obj: Object) -> Record:
        return super().draft(self.as_if_stored(obj) if self.stored_type is self else obj)

    def other_layout(self, api_version: str) -> tuple[Shape, Callable[[Object], Object]] | None:
        other = self._siblings.get(api_version)
        if other is None or not self.converts_by_webhook:
            return None
        return other.shape, lambda obj: other._converted([obj])[0]


def _read(reader: Reader, obj: Object) -> Object:
    try:
        return reader(obj, [])
    except Mismatch as mismatch:
        raise Refused(status.failure(str(mismatch))) from None


def custom_types(built_ins: BuiltIns, definition: Object, convert: Converter) -> list[CustomType]:
    """Every version of an established definition, served or not."""
    siblings: dict[str, CustomType] = {}
    for version in definition["spec"]["versions"]:
        type_ = CustomType(built_ins, definition, version, siblings, convert)
        siblings[type_.api_version] = type_
    return list(siblings.values())
