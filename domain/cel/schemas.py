"""A structural schema as a CEL type, and the JSON that it describes as CEL values."""

from base64 import urlsafe_b64decode
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from ..json_types import Json, Object
from ..schema import formats
from . import types
from .parser import RESERVED
from .program import Environment
from .types import Type
from .values import NONE, CelError, Duration, Optional, Timestamp, Value
from .views import Fields, KeyedList, ObjectView

Adapter: TypeAlias = Callable[[Json], Value]

RULE_COST_LIMIT = 10_000_000
SCHEMA_COST_LIMIT = 100_000_000
_REQUEST_SIZE = 3 * 1024 * 1024
_LONGEST = _REQUEST_SIZE - 2
_ESCAPES = (("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__"))
_TEXT = {"type": "string"}


class SchemaType(NamedTuple):
    type: Type
    adapt: Adapter
    smallest_json: int

    @property
    def max_occurrences(self) -> int:
        """How many such values fit in a request."""
        return _REQUEST_SIZE // (self.smallest_json + 1)

    def environment(self, *, optional_old_self: bool = False, stored: bool = False) -> Environment:
        old = types.optional_of(self.type) if optional_old_self else self.type
        return Environment({"self": self.type, "oldSelf": old}, stored=stored)

    def bindings(
        self, value: Json, old: Json = None, *, optional_old_self: bool = False
    ) -> dict[str, Value]:
        """`self` and `oldSelf`. One that does not fit the schema is an error when it is read."""
        bound = _Bindings()
        bound.adapt("self", self.adapt, value)
        if not optional_old_self:
            if old is not None:
                bound.adapt("oldSelf", self.adapt, old)
        elif old is None:
            bound["oldSelf"] = NONE
        else:
            bound.adapt("oldSelf", lambda json: Optional(self.adapt(json)), old)
        return bound


class _Bindings(dict[str, Value]):
    __slots__ = ()

    def adapt(self, name: str, adapter: Adapter, value: Json) -> None:
        try:
            self[name] = adapter(value)
        except CelError as error:
            self[f"{name}!"] = str(error)

    def __missing__(self, name: str) -> Value:
        raise CelError(self.get(f"{name}!", f"no such attribute(s): {name}"))


def schema_type(schema: Object, *, resource_root: bool = False) -> SchemaType | None:
    """None if the schema gives its values no type, so that no rule can be written for them."""
    return _convert(schema, "selfType0", resource_root)


def escape(name: str) -> str | None:
    """What a property is called in an expression, if it can be named at all."""
    if name in RESERVED:
        return f"__{name}__"
    for plain, escaped in _ESCAPES:
        name = name.replace(plain, escaped)
    return name if name.isascii() and name.isidentifier() else None


def _convert(schema: Json, name: str, resource_root: bool = False) -> SchemaType | None:
    if not isinstance(schema, dict):
        return None
    if schema.get("x-kubernetes-int-or-string"):
        size = _bound(schema, "maxLength", _LONGEST, scale=4)
        return SchemaType(Type("dyn", max_size=size), _int_or_string, 1)
    kind = schema.get("type")
    if kind == "array":
        return _array(schema, name)
    if kind == "string":
        return _string(schema)
    if kind != "object":
        return _SCALARS.get(kind) if isinstance(kind, str) else None
    if isinstance(schema.get("additionalProperties"), dict):
        return _map(schema, name)
    is_resource = resource_root or schema.get("x-kubernetes-embedded-resource")
    return _object(_with_identity(schema) if is_resource else schema, name)


def _bound(schema: Object, keyword: str, otherwise: int, scale: int = 1) -> int:
    limit = schema.get(keyword)
    return max(int(limit), 0) * scale if isinstance(limit, int | float) else otherwise


def _expecting(what: str, classes: tuple[type, ...], convert: Adapter | None = None) -> Adapter:
    def adapt(value: Json) -> Value:
        if type(value) in classes:
            return convert(value) if convert else value
        if value is None:
            return None
        raise CelError(f"invalid data, expected {what}, got {_GO_NAMES.get(type(value))}")

    return adapt


def _whole(number: float) -> int:
    if isinstance(number, float) and not number.is_integer():
        raise CelError("invalid data, expected int, got float64")
    return int(number)


def _int_or_string(value: Json) -> Value:
    if value is None or type(value) in (int, str):
        return value
    raise CelError("invalid data, expected XIntOrString value to be either a string or integer")


def _string(schema: Object) -> SchemaType:
    form = schema.get("format")
    if form == "byte":
        type_ = Type("bytes", max_size=_bound(schema, "maxLength", _LONGEST))
        return SchemaType(type_, _expecting("string", (str,), _bytes), 2)
    if isinstance(form, str) and form in _TIMES:
        return _TIMES[form]
    choices = [len(each.encode()) if type(each) is str else 0 for each in schema.get("enum") or ()]
    size = _bound(schema, "maxLength", max(choices, default=_LONGEST), scale=4)
    return SchemaType(Type("string", max_size=size), _STRING, 2)


def _bytes(text: str) -> bytes:
    if not formats.matches_format("byte", text) and text:
        raise CelError(f"Invalid byte formatted string {text}")
    return urlsafe_b64decode(text)


def _duration(text: str) -> Duration:
    nanos = formats.parse_spoken_duration(text)
    if nanos is None:
        raise CelError(f"Invalid duration {text}: unable to parse {text} as duration")
    return Duration(nanos)


def _date(text: str) -> Timestamp:
    parsed = formats.parse_timestamp(f"{text}T00:00:00Z")
    if parsed is None:
        raise CelError(f"Invalid date formatted string {text}")
    return Timestamp(*parsed)


def _date_time(text: str) -> Timestamp:
    parsed = formats.parse_timestamp(text) or formats.parse_timestamp(f"{text}Z")
    if parsed is None:
        raise CelError(f"Invalid date-time formatted string {text}")
    return Timestamp(*parsed)


def _array(schema: Object, name: str) -> SchemaType | None:
    items = _convert(schema.get("items"), f"{name}.@idx")
    if items is None:
        return None
    adapt_item, list_type = items.adapt, schema.get("x-kubernetes-list-type")
    map_keys = schema.get("x-kubernetes-list-map-keys") or ()

    def adapt(values: Json) -> Value:
        adapted = list(map(adapt_item, values))
        return KeyedList(adapted, map_keys) if list_type in ("set", "map") else adapted

    size = _bound(schema, "maxItems", _LONGEST // (items.smallest_json + 1))
    type_ = Type("list", items.type, max_size=size)
    return SchemaType(type_, _expecting("a slice", (list,), adapt), 2)


def _map(schema: Object, name: str) -> SchemaType | None:
    values = _convert(schema["additionalProperties"], f"{name}.@elem")
    if values is None:
        return None
    adapt_value = values.adapt

    def adapt(entries: Json) -> Value:
        return {key: adapt_value(value) for key, value in entries.items()}

    size = _bound(schema, "maxProperties", _LONGEST // (values.smallest_json + 6))
    type_ = Type("map", types.STRING, values.type, max_size=size)
    return SchemaType(type_, _expecting("a map", (dict,), adapt), 2)


def _object(schema: Object, name: str) -> SchemaType:
    required = schema.get("required") or ()
    field_types, fields, smallest = {}, Fields(), 2
    for key, child in (schema.get("properties") or {}).items():
        escaped = escape(key)
        field = _convert(child, f"{name}.{escaped or key}")
        if field is None:
            continue
        if key in required and child.get("default") is None:
            smallest += len(key) + field.smallest_json + 4
        fields.by_key[key] = field.adapt
        if escaped:
            field_types[escaped] = field.type
            fields.keys[escaped] = key
            if key in RESERVED:
                field_types[key] = field.type
                fields.keys[key] = key
    adapt = _expecting("a map", (dict,), lambda value: ObjectView(value, fields))
    return SchemaType(types.object_of(name, field_types), adapt, smallest)


def _with_identity(schema: Object) -> Object:
    """A resource shows its type and names, whether its schema lists them or not."""
    properties = schema.get("properties") or {}
    names = (properties.get("metadata") or {}).get("properties") or {}
    if {"apiVersion", "kind"} <= properties.keys() and {"name", "generateName"} <= names.keys():
        return schema
    metadata = {"type": "object", "properties": {"name": _TEXT, "generateName": _TEXT}}
    identity = {"apiVersion": _TEXT, "kind": _TEXT, "metadata": metadata}
    return {**schema, "properties": {**properties, **identity}}


def cost_refusal(subject: str, cost: int, limit: int) -> str:
    """The real server's words for an estimate, such as "estimated rule cost", over its limit."""
    factor = cost / limit
    if factor > 100:
        amount = "more than 100x"
    else:
        amount = f"{factor:f}x" if factor < 1.5 else f"{factor:.1f}x"
    return (
        f"{subject} exceeds budget by factor of {amount} (try simplifying the rule, or adding "
        "maxItems, maxProperties, and maxLength where arrays, maps, and strings are declared)"
    )


_GO_NAMES = {
    bool: "bool",
    int: "int64",
    float: "float64",
    str: "string",
    list: "[]interface {}",
    dict: "map[string]interface {}",
}
_STRING = _expecting("string", (str,))
_SCALARS = {
    "boolean": SchemaType(types.BOOL, _expecting("bool", (bool,)), 4),
    "integer": SchemaType(types.INT, _expecting("int", (int, float), _whole), 1),
    "number": SchemaType(types.DOUBLE, _expecting("float", (int, float), float), 1),
}
_TIMES = {
    form: SchemaType(Type(type_.name, max_size=most), _expecting("string", (str,), parse), least)
    for form, type_, parse, least, most in (
        ("duration", types.DURATION, _duration, 3, 32),
        ("date", types.TIMESTAMP, _date, 12, 12),
        ("date-time", types.TIMESTAMP, _date_time, 21, 32),
    )
}
