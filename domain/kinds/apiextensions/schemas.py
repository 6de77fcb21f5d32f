"""Checking the schema of a definition's version.

Structure is judged first, then defaults, and rules are compiled only if both are sound.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import orjson

from ...json_types import Object
from ...objects.field_errors import Errors, FieldError, forbidden, invalid
from ...schema.keywords import EMBEDDED, LIST_TYPE, MAP_KEYS, MAP_TYPE, PRESERVE, VALIDATIONS
from ..checks import one_of
from .schema_defaults import IDENTITY, default_errors
from .structure import structure_errors
from .subschemas import EMPTY_AT_ROOT, alternatives, every_schema, single
from .topology import topology_errors

if TYPE_CHECKING:
    from .schema_rules import RuleCompiler

_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_UNSUPPORTED = ("id", "additionalItems", "patternProperties", "definitions", "dependencies", "$ref")
_UNSTRUCTURED = frozenset((*_UNSUPPORTED, "$schema"))
_TOPOLOGY = frozenset((LIST_TYPE, MAP_KEYS, MAP_TYPE))
# What a root may say when `status` is judged apart from it, with the real server's names.
_AT_SPLIT_ROOT = {
    **{
        name[0].lower() + name[1:]: name
        for name in (
            *("Description", "Type", "Format", "Title", "Maximum", "ExclusiveMaximum", "Minimum"),
            *("ExclusiveMinimum", "MaxLength", "MinLength", "Pattern", "MaxItems", "MinItems"),
            *("UniqueItems", "MultipleOf", "Required", "Items", "Properties", "ExternalDocs"),
            "Example",
        )
    },
    PRESERVE: "XPreserveUnknownFields",
    VALIDATIONS: "XValidations",
}


class _Setting(NamedTuple):
    """What a node's surroundings mean for it."""

    is_root: bool = False
    in_identity: bool = False  # below a resource's `apiVersion`, `kind` or `metadata`
    no_defaults: str = ""  # why it may have none
    adrift: str = ""  # the outermost list in which old values cannot be found
    times: int | None = 1  # how often it can occur, if that is bounded

    def repeated(self, most: int | None) -> "_Setting":
        unbounded = most is None or self.times is None
        times = None if unbounded else max(most or 0, 0) * (self.times or 0)
        return self._replace(is_root=False, times=times)


def schema_errors(schema: Object, path: str, *, has_status: bool) -> list[FieldError]:
    errors = list(_split_root_errors(schema, path)) if has_status else []
    if "nullable" in schema:
        errors.append(forbidden(f"{path}.nullable", "nullable cannot be true at the root"))
    filled = {key: value for key, value in schema.items() if value or key not in EMPTY_AT_ROOT}
    return [*errors, *_remembered_errors(orjson.dumps(filled), path)]


@lru_cache(maxsize=64)
def _remembered_errors(encoded: bytes, path: str) -> tuple[FieldError, ...]:
    """A test suite installs the same large definitions in one cluster after another."""
    schema = orjson.loads(encoded)
    nodes = every_schema(schema)
    has_structure = not any(map(_defies_structure, nodes))
    errors = structure_errors(schema, path) if has_structure else []
    if has_structure and not errors and any("default" in node for node in nodes):
        errors += default_errors(schema, path)
    errors += _Survey(compiles=has_structure and not errors).errors(schema, path)
    if not errors and not has_structure:
        errors.append(invalid(path, "", "OpenAPIV3Schema 'schema' is not supported"))
    return tuple(errors)


def _has_tuple_items(node: Object) -> bool:
    return type(node.get("items")) is list and bool(node["items"])


def _defies_structure(node: Object) -> bool:
    return (
        not _UNSTRUCTURED.isdisjoint(node) or _has_tuple_items(node) or node.get(PRESERVE) is False
    )


def _split_root_errors(schema: Object, path: str) -> Errors:
    when = "at the root of the schema if the status subresource is enabled"
    if schema.get("type", "object") != "object":
        yield invalid(
            f"{path}.type", schema["type"], f'only "object" is allowed as the type {when}'
        )
    elif schema.keys() - _AT_SPLIT_ROOT.keys():
        allowed = " ".join(_AT_SPLIT_ROOT.values())
        yield invalid(path, schema, f"only [{allowed}] fields are allowed {when}")


class _Survey:
    """One walk over every node, inside junctors too."""

    def __init__(self, *, compiles: bool) -> None:
        self._compiles = compiles
        self._faults: list[FieldError] = []
        self._rule_faults: list[FieldError] = []

    @cached_property
    def _compiler(self) -> "RuleCompiler":
        from .schema_rules import RuleCompiler

        return RuleCompiler()

    def errors(self, schema: Object, path: str) -> list[FieldError]:
        self._visit(schema, path, _Setting(is_root=True))
        total = self._compiler.total_errors(path) if "_compiler" in vars(self) else ()
        return [*self._faults, *self._rule_faults, *total]

    def _visit(self, schema: Object, path: str, setting: _Setting) -> None:
        before = len(self._faults)
        self._faults += _keyword_errors(schema, path, setting)
        for at, below, its_setting in _children(schema, path, setting):
            self._visit(below, at, its_setting)
        if schema.get(PRESERVE) is False:
            self._faults.append(invalid(f"{path}.{PRESERVE}", False, "must be true or undefined"))
        if not _TOPOLOGY.isdisjoint(schema):
            self._faults += topology_errors(schema, path)
        if VALIDATIONS not in schema:
            return
        from .schema_rules import form_errors

        self._faults += form_errors(schema, path)
        if self._compiles and len(self._faults) == before:
            self._rule_faults += self._compiler.errors(
                schema,
                path,
                is_resource=setting.is_root or EMBEDDED in schema,
                times=setting.times,
                adrift=setting.adrift,
            )


def _keyword_errors(schema: Object, path: str, setting: _Setting) -> Errors:
    type_ = schema.get("type", "object")
    if type_ not in _TYPES:
        yield from one_of(f"{path}.type", type_, _TYPES)
    if setting.no_defaults and "default" in schema:
        yield forbidden(f"{path}.default", f"must not be set {setting.no_defaults}")
    if not _UNSTRUCTURED.isdisjoint(schema):
        for keyword in (keyword for keyword in _UNSUPPORTED if keyword in schema):
            yield forbidden(f"{path}.{keyword}", f"{keyword} is not supported")
    if type_ == "null":
        yield forbidden(
            f"{path}.type", "type cannot be set to null, use nullable as an alternative"
        )
    if _has_tuple_items(schema):
        yield forbidden(f"{path}.items", "items must be a schema object and not an array")
    if setting.in_identity and EMBEDDED in schema:
        yield forbidden(f"{path}.{EMBEDDED}", "must not be used inside of resource meta")
    if "uniqueItems" in schema:
        detail = "uniqueItems cannot be set to true since the runtime complexity becomes quadratic"
        yield forbidden(f"{path}.uniqueItems", detail)
    if "properties" in schema and schema.get("additionalProperties", True) is not True:
        detail = "additionalProperties and properties are mutual exclusive"
        yield forbidden(f"{path}.additionalProperties", detail)


def _children(
    schema: Object, path: str, setting: _Setting
) -> Iterator[tuple[str, Object, _Setting]]:
    if schema.get("x-kubernetes-map-type", "atomic") not in ("atomic", "granular"):
        setting = setting._replace(adrift=setting.adrift or path)
    plain = setting._replace(is_root=False) if setting.is_root else setting
    if (values := single(schema, "additionalProperties")) is not None:
        inner = setting.repeated(schema.get("maxProperties"))
        if setting.in_identity:
            why = "inside additionalProperties applying to object metadata"
            inner = inner._replace(no_defaults=why)
        yield f"{path}.additionalProperties", values, inner
    for key, below in schema.get("properties", {}).items():
        inner = plain
        if key in IDENTITY and (setting.is_root or EMBEDDED in schema):
            why = f"in top-level {key}" if setting.is_root else setting.no_defaults
            inner = plain._replace(in_identity=True, no_defaults=why)
        yield f"{path}.properties[{key}]", below, inner
    for at, alternative in alternatives(schema, path):
        yield at, alternative, plain
    for keyword in ("definitions", "dependencies"):
        for key, below in schema.get(keyword, {}).items():
            if type(below) is dict:
                yield f"{path}.{keyword}[{key}]", below, plain
    if (items := schema.get("items")) is not None:
        inner = setting.repeated(schema.get("maxItems"))
        if schema.get(LIST_TYPE) != "map":
            inner = inner._replace(adrift=setting.adrift or path)
        if type(items) is dict:
            yield f"{path}.items", items, inner
        else:
            yield from ((f"{path}.items[{i}]", item, inner) for i, item in enumerate(items))
