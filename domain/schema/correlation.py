"""Which part of the old object a part of the new one continues, and whether it has changed.

Declared properties and a map's values are matched by key, and the items of a map list by their key
fields. Nothing else has a predecessor.
"""

from collections.abc import Hashable, Sequence

import orjson

from ..json_types import Json, Object
from ..objects.paths import same
from .keywords import LIST_TYPE, MAP_KEYS


def fingerprint(value: Json) -> Hashable:
    """Equal for equal JSON values, and for no others."""
    return value if type(value) is str else orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def in_order(value: Json) -> Json:
    """With every map's keys sorted, as the real server prints it."""
    return orjson.loads(orjson.dumps(value, option=orjson.OPT_SORT_KEYS))


def key_fields(schema: Object, item: Object) -> Object:
    return {key: item[key] for key in sorted(schema.get(MAP_KEYS, ())) if key in item}


def field_schema(schema: Object, key: str) -> Object | None:
    found = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
    return found if type(found) is dict else None


def old_items(schema: Object, items: Sequence[Json], old: Json) -> list[Json]:
    """For each item of a list its predecessor, or None."""
    if type(old) is not list or schema.get(LIST_TYPE) != "map":
        return [None] * len(items)

    def identity(item: Json) -> Hashable:
        return fingerprint(key_fields(schema, item)) if type(item) is dict else None

    known = {identity(item): item for item in reversed(old) if type(item) is dict}
    return [known.get(identity(item)) for item in items]


def unchanged(schema: Object, new: Json, old: Json) -> bool:
    """A map list may be reordered. An object with a field that has no schema counts as changed."""
    if type(new) is dict and type(old) is dict:
        return new.keys() == old.keys() and all(
            (below := field_schema(schema, key)) is not None and unchanged(below, value, old[key])
            for key, value in new.items()
        )
    if type(new) is list and type(old) is list and schema.get(LIST_TYPE) == "map":
        return len(new) == len(old) and all(
            before is not None and unchanged(schema.get("items", {}), item, before)
            for item, before in zip(new, old_items(schema, new, old), strict=True)
        )
    return same(new, old)
