"""How the parts of an object merge: what patches and field ownership need to know of a schema."""

from collections.abc import Callable

from ..json_types import Json, Object
from .library import OBJECT_META, TypeLibrary, name_in_reference

_SCALARS = {"string": "string", "integer": "numeric", "number": "numeric", "boolean": "boolean"}


class Shape:
    """A value may be a scalar, a map or a list; where nothing is declared, any of the three.

    Shapes can form cycles, so one is filled in after it is made, and never changed again.
    """

    __slots__ = (
        "atomic",
        "fields",
        "items",
        "keys",
        "merge_key",
        "merges",
        "replaced",
        "scalar",
        "values",
    )

    def __init__(self) -> None:
        self.scalar = ""  # "string", "numeric", "boolean" or "untyped"
        self.fields: dict[str, Shape] | None = None  # not None for a map
        self.values: Shape | None = None  # of a map's undeclared keys
        self.atomic = False  # whether a map is replaced and owned as a whole
        self.items: Shape | None = None  # not None for a list
        # What identifies a list's items, with defaults; empty for a set, None for an atomic list.
        self.keys: dict[str, Json] | None = None
        # Whether a strategic merge patch merges the list, and by which field.
        self.merges = False
        self.merge_key = ""
        self.replaced = False  # whether a strategic merge patch replaces the map

    def child(self, key: str) -> "Shape | None":
        return (self.fields or {}).get(key, self.values)


def _undeclared(*, atomic: bool) -> Shape:
    shape = Shape()
    shape.scalar, shape.fields, shape.atomic = "untyped", {}, atomic
    shape.values = shape.items = shape
    return shape


UNDECLARED = _undeclared(atomic=False)
OPAQUE = _undeclared(atomic=True)


def _reference(schema: Object) -> str:
    holder = schema["allOf"][0] if "allOf" in schema else schema
    return name_in_reference(holder["$ref"]) if "$ref" in holder else ""


class Shapes:
    """Builds shapes from OpenAPI v3 schemas, the built-in ones or a definition's own."""

    def __init__(self, library: TypeLibrary) -> None:
        self._library = library
        self._fields: dict[str, dict[str, Shape]] = {}

    def of_type(self, name: str) -> Shape:
        return self._named(name, {})

    def of_custom_resource(self, schema: Object) -> Shape:
        return self._custom(schema | {"x-kubernetes-embedded-resource": True})

    def _named(self, name: str, use: Object) -> Shape:
        schema = self._library.schema(name)
        if name == "runtime.RawExtension":
            return OPAQUE
        if "properties" not in schema:
            return self._build(schema, self._built_in)
        shape = Shape()
        shape.atomic = (schema | use).get("x-kubernetes-map-type") == "atomic"
        shape.replaced = use.get("x-kubernetes-patch-strategy") == "replace"
        known = name in self._fields
        shape.fields = self._fields.setdefault(name, {})
        if not known:
            for key, field in schema["properties"].items():
                shape.fields[key] = self._built_in(field)
        return shape

    def _built_in(self, schema: Object) -> Shape:
        name = _reference(schema)
        return self._named(name, schema) if name else self._build(schema, self._built_in)

    def _custom(self, schema: Object) -> Shape:
        shape = self._build(schema, self._custom)
        if schema.get("x-kubernetes-embedded-resource") and shape.fields is not None:
            text = self._build({"type": "string"}, self._custom)
            shape.fields |= {
                "apiVersion": text,
                "kind": text,
                "metadata": self.of_type(OBJECT_META),
            }
        return shape

    def _build(self, schema: Object, build: Callable[[Object], Shape]) -> Shape:
        shape, type_ = Shape(), schema.get("type")
        if type_ in _SCALARS:
            plain = type_ != "string" or schema.get("format", "byte") == "byte"
            shape.scalar = _SCALARS[type_] if plain else "untyped"
        elif type_ == "array":
            self._fill_list(shape, schema, build)
        else:
            self._fill_map(shape, schema, build)
            if type_ is None:
                shape.scalar, shape.items = "untyped", UNDECLARED
        return shape

    def _fill_map(self, shape: Shape, schema: Object, build: Callable[[Object], Shape]) -> None:
        shape.fields = {key: build(field) for key, field in schema.get("properties", {}).items()}
        shape.atomic = schema.get("x-kubernetes-map-type") == "atomic"
        more = schema.get("additionalProperties")
        if isinstance(more, dict):
            shape.values = build(more)
        elif more or schema.get("x-kubernetes-preserve-unknown-fields") or not shape.fields:
            shape.values = UNDECLARED

    def _fill_list(self, shape: Shape, schema: Object, build: Callable[[Object], Shape]) -> None:
        items = schema.get("items")
        items = items if isinstance(items, dict) else {}
        shape.items = build(items)
        shape.merges = "merge" in schema.get("x-kubernetes-patch-strategy", "")
        shape.merge_key = schema.get("x-kubernetes-patch-merge-key", "")
        implied = ("map" if shape.merge_key else "set") if shape.merges else "atomic"
        list_type = schema.get("x-kubernetes-list-type", implied)
        if list_type == "set":
            shape.keys = {}
        elif list_type == "map":
            name = _reference(items)
            fields = (self._library.schema(name) if name else items).get("properties", {})
            keys = schema.get("x-kubernetes-list-map-keys") or [shape.merge_key]
            shape.keys = {key: fields.get(key, {}).get("default") for key in sorted(keys)}
