"""OpenAPI schemas, with references followed on demand."""

import re
from functools import cached_property

ITEM = "[]"
ENTRY = "{}"
_QUOTED = re.compile(r"""["'`]([A-Za-z][\w./-]{1,40})["'`]""")
_HOLDS_A_SCHEMA = ("JSONSchemaPropsOrArray", "JSONSchemaPropsOrBool")


class Shape:
    """The schema of one field. `owner` and `name` are the names of the types around and in it."""

    def __init__(self, schema, definitions, field="", owner=""):
        reference = schema.get("$ref") or schema.get("allOf", [{}])[0].get("$ref", "")
        reference = reference.rpartition("/")[2]
        if reference.endswith(_HOLDS_A_SCHEMA):
            reference = reference.rpartition("Or")[0]
        self.schema = definitions.get(reference, {}) | schema
        self.name = reference.rpartition(".")[2]
        self.type = self.schema.get("type", "")
        self.field, self.owner = field, owner
        self._definitions = definitions

    @cached_property
    def children(self):
        """Shapes by field name; `ITEM` for a list's items and `ENTRY` for a map's values."""
        children = {
            field: Shape(schema, self._definitions, field, self.name)
            for field, schema in sorted(self.schema.get("properties", {}).items())
        }
        for key, keyword in ((ITEM, "items"), (ENTRY, "additionalProperties")):
            if isinstance(schema := self.schema.get(keyword), dict):
                described = {"description": self.schema.get("description", "")} | schema
                children[key] = Shape(described, self._definitions, self.field, self.owner)
        return children

    @cached_property
    def quoted_words(self):
        """What the description quotes, which is often the values that the field takes."""
        return _QUOTED.findall(self.schema.get("description", ""))

    def child(self, key):
        if isinstance(key, int):
            return self.children.get(ITEM, ANYTHING)
        return self.children.get(key) or self.children.get(ENTRY, ANYTHING)

    def routes(self, around=()):
        """The way to every field below, entering a type that contains itself only once."""
        if self.name and self.name in around:
            return
        for key, child in self.children.items():
            yield (key,)
            for route in child.routes((*around, self.name)):
                yield (key, *route)


ANYTHING = Shape({}, {})
