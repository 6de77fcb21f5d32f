"""The built-in types, read from their digests one package at a time.

A type is named like `core.v1.Container`. A field's type is such a name or a scalar (`string`,
`bool`, `int32`, `int64`, `float64`, `bytes`), behind any of `*` (optional), `[]` and `{}` (a map).
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..json_types import Json, Object

OBJECT_META = "meta.v1.ObjectMeta"


class Field(NamedTuple):
    name: str  # empty when the field's own fields stand inline
    number: int
    type: str
    omit: str  # "omitempty", "omitzero" or nothing
    # Go's names for the type and for that of its elements, if any is more than `type` tells.
    go_names: Sequence[str] = ()


def type_name(api_version: str, kind: str) -> str:
    group, _, version = api_version.rpartition("/")
    return f"{group.partition('.')[0] or 'core'}.{version}.{kind}"


def name_in_reference(reference: str) -> str:
    """The type that an OpenAPI `$ref` or full name points at."""
    parts = reference.rpartition("/")[2].split(".")
    return ".".join(parts[-3:] if parts[-2][1:].isdigit() else parts[-2:])


class TypeLibrary:
    def __init__(self, digest: Callable[[str], Json]) -> None:
        self._digest = digest

    def _entry(self, name: str) -> Object:
        package, _, short = name.rpartition(".")
        return self._digest(package)["types"].get(short, {})

    def is_struct(self, name: str) -> bool:
        return name[0].isalpha() and "." in name and "fields" in self._entry(name)

    def schema(self, name: str) -> Object:
        """The type's OpenAPI v3 schema, without descriptions; empty if it has none."""
        return self._entry(name).get("schema", {})

    def full_name(self, name: str) -> str:
        package, _, short = name.rpartition(".")
        return f"{self._digest(package)['package']}.{short}"

    def declared_fields(self, name: str) -> list[Field]:
        return [Field(*row) for row in self._entry(name)["fields"]]

    def fields(self, name: str) -> Iterator[Field]:
        """The fields as JSON has them, with inline structs opened."""
        for field in self.declared_fields(name):
            if field.name:
                yield field
            else:
                yield from self.fields(field.type)
