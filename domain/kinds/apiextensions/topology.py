"""The rules for declaring how lists and maps are merged."""

from ...json_types import Json, Object
from ...objects.field_errors import Errors, forbidden, invalid, required
from ...schema.keywords import LIST_TYPE, MAP_KEYS, MAP_TYPE
from ..checks import one_of, repeated
from .subschemas import must_be, single


def topology_errors(schema: Object, path: str) -> Errors:
    list_type, items = schema.get(LIST_TYPE), single(schema, "items")
    if MAP_TYPE in schema:
        yield from must_be(schema, "type", "object", path, f"if {MAP_TYPE} is specified")
        yield from one_of(f"{path}.{MAP_TYPE}", schema[MAP_TYPE], ("atomic", "granular"))
    if list_type is not None:
        yield from must_be(schema, "type", "array", path, f"if {LIST_TYPE} is specified")
        if list_type == "set" and items and schema.get("type") == "array":
            yield from _set_item_errors(items, f"{path}.items")
        yield from one_of(f"{path}.{LIST_TYPE}", list_type, ("atomic", "set", "map"))
    if MAP_KEYS in schema:
        yield from must_be(schema, LIST_TYPE, "map", path, f"if {MAP_KEYS} is non-empty")
    if list_type == "map":
        yield from _map_list_errors(schema, path)
    if items and list_type in ("set", "map") and "nullable" in items:
        detail = f"cannot be nullable when {LIST_TYPE} is {list_type}"
        yield forbidden(f"{path}.items.nullable", detail)
    if items and list_type == "map":
        yield from _absent_key_errors(schema.get(MAP_KEYS, ()), items, f"{path}.items")


def _set_item_errors(items: Object, path: str) -> Errors:
    keyword, otherwise = {"array": (LIST_TYPE, "atomic"), "object": (MAP_TYPE, "granular")}.get(
        items.get("type", ""), ("", "atomic")
    )
    if items.get(keyword, otherwise) != "atomic":
        detail = f"must be atomic as item of a list with {LIST_TYPE}=set"
        yield invalid(f"{path}.{keyword}", items.get(LIST_TYPE), detail)


def _map_list_errors(schema: Object, path: str) -> Errors:
    when, items = f"if {LIST_TYPE} is map", schema.get("items")
    if MAP_KEYS not in schema:
        yield required(f"{path}.{MAP_KEYS}", f"must not be empty {when}")
    if items is None:
        yield required(f"{path}.items", f"must have a schema {when}")
    elif type(items) is not dict:
        yield invalid(f"{path}.items", items, f"must only have a single schema {when}")
    elif items.get("type") != "object":
        detail = f"must be object if parent array's {LIST_TYPE} is map"
        yield invalid(f"{path}.items.type", items.get("type", ""), detail)
    else:
        yield from _key_errors(schema.get(MAP_KEYS, []), items.get("properties", {}), path)


def _key_errors(keys: list[str], properties: Object, path: str) -> Errors:
    seen: set[Json] = set()
    for key in keys:
        if key not in properties:
            detail = "entries must all be names of item properties"
            yield invalid(f"{path}.{MAP_KEYS}", keys, detail)
        elif properties[key].get("type") in ("array", "object"):
            detail = f"must be a scalar type if parent array's {LIST_TYPE} is map"
            yield invalid(f"{path}.items.properties[{key}].type", "object", detail)
        if repeated(seen, key):
            yield invalid(f"{path}.{MAP_KEYS}", keys, "must not contain duplicate entries")


def _absent_key_errors(keys: list[str], items: Object, path: str) -> Errors:
    because = f"this property is in {MAP_KEYS}, so it"
    needed = set(items.get("required", ()))
    for key in keys:
        declared, at = items.get("properties", {}).get(key), f"{path}.properties[{key}]"
        if declared is None:
            continue
        if "default" not in declared and key not in needed:
            yield required(
                f"{at}.default", f"{because} must have a default or be a required property"
            )
        if "nullable" in declared:
            yield forbidden(f"{at}.nullable", f"{because} cannot be nullable")
