"""The schemas of an OpenAPI document: those that its resources name, and all that they reach."""

from collections.abc import Iterator

from ....domain.json_types import Json, Object
from ....domain.kinds.apiextensions.serving import schema_of
from ....domain.objects.paths import dig, put, without
from ....domain.schema.keywords import EMBEDDED, INT_OR_STRING, PRESERVE
from ....domain.schema.library import OBJECT_META, name_in_reference, type_name
from ..catalog.built_in import BuiltIns
from ..catalog.resource_type import ResourceType

_LIST_META, _TYPE_META = "meta.v1.ListMeta", "meta.v1.Status"
_KINDS = "x-kubernetes-group-version-kind"
_NOT_IN_VERSION_2 = ("allOf", "anyOf", "oneOf", "not", "nullable", "default")


def _references(value: Json) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _references(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from (item,) if key == "$ref" and isinstance(item, str) else _references(item)


def _pointer(full_name: str) -> Object:
    return {"$ref": f"#/components/schemas/{full_name}"}


class Schemas:
    def __init__(self, built_ins: BuiltIns) -> None:
        self._library, self._source = built_ins.library, built_ins.schemas
        self.by_name: dict[str, Object] = {}

    def built_in(self, name: str) -> Object:
        """A reference to a built-in type, whose schema is added if it is new."""
        schema = self._library.schema(name)
        if not schema and "JSON" not in name:
            return {"type": "string"}  # options that travel in the query have no schema
        full_name = self._library.full_name(name)
        if full_name not in self.by_name:
            self.by_name[full_name] = self._described(name, schema)
            for reference in _references(schema):
                self.built_in(name_in_reference(reference))
        return _pointer(full_name)

    def of_page(self, full_name: str) -> Object:
        """A reference to what a page of discovery answers with."""
        schema = self._source.digest("pages")[full_name]
        self.by_name[full_name] = self._described(name_in_reference(full_name), schema)
        for reference in _references(schema):
            self.of_page(reference.rpartition("/")[2])
        return _pointer(full_name)

    def _described(self, name: str, schema: Object) -> Object:
        prose = self._source.descriptions(name)
        described = dict(schema)
        if "" in prose:
            described["description"] = prose[""]
        if "properties" in schema:
            described["properties"] = {
                key: field | {"description": prose[key]} if key in prose else field
                for key, field in schema["properties"].items()
            }
        return described

    def of_entry(self, type_: ResourceType, entry: Object, *, listed: bool = False) -> Object:
        """A reference to the kind of a discovery entry, or to its list."""
        if "version" in entry:
            return self.built_in(type_name(f"{entry['group']}/{entry['version']}", entry["kind"]))
        kind = type_.list_kind if listed else entry["kind"]
        if not type_.definition:
            return self.built_in(type_name(type_.api_version, kind))
        full_name = ".".join([*reversed(type_.group.split(".")), type_.version, kind])
        if full_name not in self.by_name:
            version = next(
                v for v in type_.definition["spec"]["versions"] if v["name"] == type_.version
            )
            schema = self._custom_list(type_) if listed else self._custom(version)
            if "selectableFields" in version:
                paths = [{"fieldPath": f["jsonPath"][1:]} for f in version["selectableFields"]]
                schema["x-kubernetes-selectable-fields"] = paths
            identity = {"group": type_.group, "kind": kind, "version": type_.version}
            self.by_name[full_name] = schema | {_KINDS: [identity]}
        return _pointer(full_name)

    def _with_standard_fields(self, schema: Object, metadata: str) -> Object:
        prose = self._source.descriptions(_TYPE_META)
        names = {
            key: {"type": "string"} | ({"description": prose[key]} if key in prose else {})
            for key in ("apiVersion", "kind")
        }
        standard = names | {"metadata": {"allOf": [self.built_in(metadata)]}}
        return schema | {"properties": schema.get("properties", {}) | standard}

    def _custom(self, version: Object) -> Object:
        return self._with_standard_fields(self._published(schema_of(version)), OBJECT_META)

    def _published(self, schema: Object) -> Object:
        """An embedded resource shows the fields that every resource has."""
        published = {k: v for k, v in schema.items() if k not in ("example", "externalDocs")}
        if schema.get(INT_OR_STRING) and "allOf" not in schema:
            published.setdefault("anyOf", [{"type": "integer"}, {"type": "string"}])
        if "properties" in schema:
            published["properties"] = {
                k: self._published(v) for k, v in schema["properties"].items()
            }
        for key in ("items", "additionalProperties"):
            if isinstance(schema.get(key), dict):
                published[key] = self._published(schema[key])
        if schema.get(EMBEDDED):
            published["required"] = list(
                dict.fromkeys([*schema.get("required", ()), "kind", "apiVersion"])
            )
            return self._with_standard_fields(published, OBJECT_META)
        return published

    def _custom_list(self, type_: ResourceType) -> Object:
        items = {"type": "array", "items": self.of_entry(type_, type_.entries[0])}
        schema = {
            "description": f"{type_.list_kind} is a list of {type_.kind}",
            "type": "object",
            "required": ["items"],
            "properties": {"items": items},
        }
        return self._with_standard_fields(schema, _LIST_META)


def older_schema(schema: Json) -> Json:
    """A schema in what OpenAPI 2 can say."""
    if not isinstance(schema, dict):
        return schema
    schema = _without_false_limits(schema)
    older = without(schema, *_NOT_IN_VERSION_2)
    if reference := schema.get("$ref") or schema.get("allOf", [{}])[0].get("$ref"):
        older["$ref"] = reference.replace("components/schemas", "definitions")
    elif "oneOf" in schema and all("type" in choice for choice in schema["oneOf"]):
        older["type"] = "string"
    if "properties" in schema:
        older["properties"] = {key: older_schema(v) for key, v in schema["properties"].items()}
    for key in {"items", "additionalProperties"} & schema.keys():
        older[key] = older_schema(schema[key])
    return older


def _without_false_limits(schema: Object) -> Object:
    """Clients of version 2 refuse nulls and unknown fields, so what may hold them has no shape."""
    if schema.get(PRESERVE) and _KINDS in schema:
        return {"type": "object", _KINDS: schema[_KINDS]}
    required = [
        name
        for name in schema.get("required", ())
        if not dig(schema, "properties", name, "nullable")
        and not dig(schema, "additionalProperties", "nullable")
        and not (schema.get(PRESERVE) and schema.get(EMBEDDED) and name in ("apiVersion", "kind"))
    ]
    if schema.get("nullable") or schema.get(PRESERVE):
        schema = without(schema, "type", "items", "properties")
    return put(schema, ("required",), required or None)
