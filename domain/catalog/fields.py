"""OpenAPI definitions as schemas with typed fields.

A definition may be anything at all, and nothing here recurses, so conversion always ends. Every id
that a field's type names is that of a schema in the result.
"""

from collections import deque
from collections.abc import Container, Mapping
from itertools import count

from ..json_types import Json, Object
from ..schema.keywords import INT_OR_STRING

_ANYTHING = "json"
_SCALARS = {"string": "string", "boolean": "boolean", "integer": "int", "number": "float"}
_HOMES = ("#/definitions/", "#/components/schemas/")


def schemas_of(definitions: Mapping[str, Json]) -> dict[str, Object]:
    """By id: a schema for each definition with properties, and for each object inline in one."""
    schemas = {name: new_schema(name, d) for name, d in definitions.items() if _has_fields(d)}
    for name in list(schemas):
        _Conversion(definitions, schemas).fill(name)
    return schemas


def new_schema(id_: str, node: Json = None) -> Object:
    """One that has no fields yet."""
    return {
        "id": id_,
        "type": "schema",
        "dynamic": True,
        "description": _description(node),
        "resourceFields": {},
        "attributes": {},
    }


def free_id(wanted: str, taken: Container[str]) -> str:
    """Names may hold dots, so two things can want one id. The later one gets a number."""
    if wanted not in taken:
        return wanted
    return next(id_ for number in count(2) if (id_ := f"{wanted}~{number}") not in taken)


def _has_fields(node: Json) -> bool:
    return isinstance(node, dict) and isinstance(node.get("properties"), dict)


def _description(node: Json) -> str:
    text = node.get("description") if isinstance(node, dict) else None
    return text if isinstance(text, str) else ""


def _target(node: Object) -> str | None:
    """The name of the definition that `node` refers to."""
    parts = node.get("allOf") if "$ref" not in node else [node]
    if not isinstance(parts, list):
        return None
    references = [part["$ref"] for part in parts if isinstance(part, dict) and "$ref" in part]
    if len(references) != 1 or not isinstance(reference := references[0], str):
        return None
    home = next((home for home in _HOMES if reference.startswith(home)), "")
    return reference.removeprefix(home).replace("~1", "/").replace("~0", "~")


class _Conversion:
    """Of one definition, with all that is inline in it."""

    def __init__(self, definitions: Mapping[str, Json], schemas: dict[str, Object]) -> None:
        self._definitions, self._schemas = definitions, schemas
        self._unfilled: deque[tuple[str, Object]] = deque()
        # An object that is inline in an alias is named once, since it may lead back to the alias.
        self._in_alias: dict[str, str] = {}

    def fill(self, name: str) -> None:
        self._unfilled.append((name, self._definitions[name]))
        while self._unfilled:
            id_, node = self._unfilled.popleft()
            required = node["required"] if isinstance(node.get("required"), list) else ()
            self._schemas[id_]["resourceFields"] = {
                key: {
                    "type": self._type(child, f"{id_}.{key}"),
                    "description": _description(child),
                    "required": key in required,
                    "nullable": True,
                    "create": True,
                    "update": True,
                }
                for key, child in node["properties"].items()
            }

    def _type(self, node: Json, nested_id: str) -> str:
        """Follows arrays, maps and aliases, each of which has one way on, down to a name."""
        containers: list[str] = []
        aliases: dict[str, None] = {}
        name = None
        while name is None and isinstance(node, dict):
            declared = node.get("type")
            if node.get("format") == "int-or-string" or node.get(INT_OR_STRING) is True:
                name = "intOrString"
            elif declared in (None, "object") and _has_fields(node):
                name = self._nested(node, nested_id, next(reversed(aliases), None))
            elif declared in (None, "object") and (target := _target(node)) is not None:
                node = None if target in aliases else self._definitions.get(target)
                aliases[target] = None
                name = target if _has_fields(node) else None
            elif declared == "array":
                containers.append("array[")
                node = node.get("items")
            elif declared == "object":
                containers.append("map[")
                node = node.get("additionalProperties")
            else:
                name = _SCALARS.get(str(declared), _ANYTHING)
        return "".join(containers) + (_ANYTHING if name is None else name) + "]" * len(containers)

    def _nested(self, node: Object, wanted: str, alias: str | None) -> str:
        if alias in self._in_alias:
            return self._in_alias[alias]
        id_ = free_id(wanted, self._schemas)
        self._schemas[id_] = new_schema(id_, node)
        self._unfilled.append((id_, node))
        if alias is not None:
            self._in_alias[alias] = id_
        return id_
