"""Values for a field: ones that it might well hold, and ones that are slightly off."""

from functools import cache

from .kinds import HERE, read_yaml
from .shapes import ENTRY, ITEM

_NUMBERS = [0, 1, 1, 1, 2, 2, 3, 5, 10, 30, 100]
_EDGES = [-1, -1, -1, 0, 0, 0, 101, 256, 512, 1001, 65535, 65536, 86401, 10**6, 2**31 - 1, -(2**31)]
_OVERFLOWS = [2**31, 2**32, 2**63 - 1, 1.5]
_TEXTS = [
    *["", "", "", " ", "Bad_Name", "UPPER", "not valid!", "a.b", "a/b", "a/b/c", "-a", "a-", "*"],
    *["..", "../up", "/abs", "a:b", "a%b", "1", "1a", "é", "a=b", "a,b", "1.2.3.4", "Unknown"],
    *["kubernetes.io/x", "system:x", "a" * 16, "a" * 63, "a" * 64, "a" * 254, "a" * 1025],
]
_ANY = ["text", 7, True, 1.5, [], {}, ["a"], {"a": "b"}, {"a": {"b": [1, None]}}]


@cache
def _vocabulary():
    """Each table of `vocabulary.yaml`, with a row for each of the names that share one."""
    return {
        table: {name: values for names, values in rows.items() for name in names.split()}
        for table, rows in read_yaml(HERE / "vocabulary.yaml").items()
    }


def _look_up(table, shape):
    rows = _vocabulary()[table]
    names = (f"{shape.owner}.{shape.field}", shape.name, f"<{shape.schema.get('format')}>")
    return next((rows[name] for name in (*names, shape.field) if name in rows), [])


def _is_scalar(shape):
    return shape.type not in ("object", "array")


def plausible(shape, dice, depth=0):
    """A value of the right type that has a fair chance of being accepted."""
    if ITEM in shape.children:
        count = dice.choice([1, 1, 1, 2])
        items = [plausible(shape.children[ITEM], dice, depth + 1) for _ in range(count)]
        return items[:1] if items[0] == items[-1] else items
    if ENTRY in shape.children:
        keys = [map_key(shape, dice) for _ in range(dice.choice([1, 1, 2]))]
        return {key: plausible(shape.children[ENTRY], dice, depth + 1) for key in keys}
    if shape.children:
        return _plausible_object(shape, dice, depth)
    return _plausible_leaf(shape, dice)


def map_key(shape, dice):
    return dice.choice(_look_up("keys", shape) or ["app", "tier", "example.com/key"])


def skeleton(shape, dice, depth=0):
    """An object with just what it cannot do without."""
    starters = _vocabulary()["starters"].get(shape.name, [{}])
    value = dict(dice.choice(starters))
    for field in shape.schema.get("required", []):
        if field not in value:
            value[field] = plausible(shape.child(field), dice, depth + 1)
    return value


def _plausible_object(shape, dice, depth):
    value = skeleton(shape, dice, depth)
    has_starter = shape.name in _vocabulary()["starters"]
    chance = min(0.5, (0.3 if has_starter else 1.5) / len(shape.children))
    for field, child in shape.children.items():
        if field not in value and (depth < 3 or _is_scalar(child)) and dice.random() < chance:
            value[field] = plausible(child, dice, depth + 1)
    return value


def _fits(value, shape):
    wanted = {"string": str, "integer": int, "number": int | float, "object": dict}
    return isinstance(value, wanted.get(shape.type, object))


def _plausible_leaf(shape, dice):
    schema = shape.schema
    if "enum" in schema:
        return dice.choice(schema["enum"])
    if shape.type == "boolean":
        return dice.random() < 0.6
    if "example" in schema:
        return schema["example"]
    if known := [value for value in _look_up("values", shape) if _fits(value, shape)]:
        return dice.choice(known)
    if shape.type in ("integer", "number") or schema.get("x-kubernetes-int-or-string"):
        return schema.get("minimum", 0) + dice.choice(_NUMBERS)
    if shape.type == "string":
        quoted = shape.quoted_words if dice.random() < 0.7 else []
        return dice.choice(quoted or ["web", "data", "main", "extra", "alpha-1"])
    return dice.choice([value for value in _ANY if _fits(value, shape)] or [[]])


def suspect(shape, dice):
    """An empty, extreme, malformed, null or wrongly typed value."""
    roll = dice.random()
    if roll < 0.05:
        return None
    if roll < 0.09:
        return dice.choice(_ANY)
    if ITEM in shape.children:
        return [] if roll < 0.4 else [suspect(shape.children[ITEM], dice)]
    if ENTRY in shape.children and roll > 0.25:
        entry = shape.children[ENTRY]
        if roll < 0.6:
            return {map_key(shape, dice): suspect(entry, dice)}
        return {dice.choice(_TEXTS): plausible(entry, dice)}
    if shape.type == "object":
        return {}
    if roll < 0.7 and (known := _look_up("suspects", shape)):
        return dice.choice(known)
    return _suspect_leaf(shape, dice)


def _suspect_leaf(shape, dice):
    schema = shape.schema
    if shape.type == "boolean":
        return dice.random() < 0.5
    if shape.type in ("integer", "number"):
        limits = [schema[limit] for limit in ("minimum", "maximum") if limit in schema]
        near = [limit + step for limit in limits for step in (-1, 0, 1)] * 4
        return dice.choice(_OVERFLOWS if dice.random() < 0.06 else _EDGES + near)
    usual = _plausible_leaf(shape, dice)
    if isinstance(usual, str) and dice.random() < 0.3:
        near = [usual.lower(), usual.upper(), f"{usual} ", f"{usual}.", f"{usual}/", usual[:-1]]
        return dice.choice([text for text in near if "$" not in text] or [""])
    limits = [schema[limit] for limit in ("minLength", "maxLength") if limit in schema]
    return dice.choice(_TEXTS + ["a" * (n + step) for n in limits for step in (-1, 0, 1)] * 4)
