"""The types that a CustomResourceDefinition brings."""

from collections.abc import Callable
from functools import cached_property

from ....domain.json_types import Object
from ....domain.kinds.apiextensions.serving import discovery_entries, schema_of
from ....domain.kinds.custom.rules import custom_rules
from ....domain.kinds.rules import Rules
from ....domain.schema.library import OBJECT_META
from ....domain.schema.reading import Reader
from ....domain.schema.shape import Shape, Shapes
from ....domain.schema.structural import structural_reader
from ....domain.schema.typed import Compiler
from .built_in import BuiltIns
from .resource_type import ResourceType


class CustomType(ResourceType):
    definition: Object

    def __init__(
        self,
        built_ins: BuiltIns,
        definition: Object,
        version: Object,
        siblings: dict[str, "CustomType"],
    ) -> None:
        """`siblings` are all versions of the definition by apiVersion, served or not."""
        metadata = definition["metadata"]
        super().__init__(
            f"{definition['spec']['group']}/{version['name']}",
            discovery_entries(definition, version),
            layout=f"{metadata['uid']}/{metadata['generation']}/{version['name']}",
        )
        self._built_ins, self._siblings = built_ins, siblings
        self.definition, self.declared = definition, version
        self.list_kind = definition["status"]["acceptedNames"]["listKind"]

    @cached_property
    def rules(self) -> Rules:
        return custom_rules(self.definition, self.declared)

    @cached_property
    def reader(self) -> Reader:
        metadata = Compiler(self._built_ins.library, {}).element(OBJECT_META)
        return structural_reader(schema_of(self.declared), metadata)

    @cached_property
    def shape(self) -> Shape:
        return Shapes(self._built_ins.library).of_custom_resource(schema_of(self.declared))

    @cached_property
    def blank(self) -> Object:
        return {"apiVersion": self.api_version, "kind": self.kind, "metadata": {}}

    @cached_property
    def stored_type(self) -> "CustomType":
        return next(type_ for type_ in self._siblings.values() if type_.declared["storage"])

    def _converted(self, objects: list[Object]) -> list[Object]:
        """Objects of any version, in this one."""
        names = {"apiVersion": self.api_version, "kind": self.kind}
        return [self.reader(obj | names, []) for obj in objects]

    def to_stored(self, obj: Object) -> Object:
        return self.stored_type._converted([obj])[0]

    def from_stored(self, objects: list[Object]) -> list[Object]:
        # The schema that stored an object may have gained defaults since.
        current = [self._siblings.get(o["apiVersion"], self).reader(o, []) for o in objects]
        return self._converted(current)

    def other_layout(self, api_version: str) -> tuple[Shape, Callable[[Object], Object]] | None:
        return None


def custom_types(built_ins: BuiltIns, definition: Object) -> list[CustomType]:
    """The served versions of an established definition."""
    siblings: dict[str, CustomType] = {}
    for version in definition["spec"]["versions"]:
        type_ = CustomType(built_ins, definition, version, siblings)
        siblings[type_.api_version] = type_
    return [type_ for type_ in siblings.values() if type_.declared["served"]]
