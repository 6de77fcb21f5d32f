"""What the catalog takes from OpenAPI documents, which may be malformed in any way."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from ..json_types import Json, Object
from ..objects.paths import dig

V2, V3 = "/openapi/v2", "/openapi/v3"

Gvk: TypeAlias = tuple[str, str, str]
"""A group, a version and a kind."""


def definitions_in(document: Json) -> Object:
    """Of a document of either version."""
    found = dig(document, "components", "schemas") or dig(document, "definitions")
    return found if isinstance(found, dict) else {}


def kinds_of(definition: Json) -> Iterator[Gvk]:
    entries = dig(definition, "x-kubernetes-group-version-kind")
    for entry in entries if isinstance(entries, list) else ():
        gvk = dig(entry, "group") or "", dig(entry, "version"), dig(entry, "kind")
        if all(isinstance(part, str) for part in gvk):
            yield gvk


def merged(documents: Iterable[Mapping[str, Json]]) -> tuple[Object, dict[Gvk, str]]:
    """All definitions, and the name of the one that each GVK is tied to. The first of each wins."""
    definitions: Object = {}
    ties: dict[Gvk, str] = {}
    for document in documents:
        for name, definition in document.items():
            definitions.setdefault(name, definition)
            for gvk in kinds_of(definition):
                ties.setdefault(gvk, name)
    return definitions, ties
