"""Where a reading is behind the cluster's definitions and APIServices.

A server publishes a definition in discovery and in OpenAPI a while after it has stored it.
"""

from collections.abc import Iterable, Iterator

from ..json_types import Json, Object
from ..objects.paths import dig
from ..schema.keywords import INT_OR_STRING
from .findings import Findings
from .openapi import V2, Gvk, kinds_of

# A server adds these to the schema of each resource, embedded ones too.
_ENVELOPE = frozenset({"apiVersion", "kind", "metadata"})


def kinds_defined_by(definition: Object) -> Iterator[tuple[Gvk, Object]]:
    """Each kind that an established CRD serves, with the entry of its version."""
    if _condition(definition, "Established").get("status") == "True":
        spec, kind = definition["spec"], definition["status"]["acceptedNames"]["kind"]
        for version in spec["versions"]:
            if version.get("served"):
                yield (spec["group"], version["name"], kind), version


def awaited_definitions(found: Findings, definitions: Iterable[Object]) -> dict[str, str]:
    """By name, the established CRDs that discovery or OpenAPI does not show as they are yet."""
    discovered = {(each.group, each.version, each.plural) for each in found.resources}
    described, awaited = _described(found), {}
    for definition in definitions:
        name = definition["metadata"]["name"]
        for gvk, entry in kinds_defined_by(definition):
            group, version, _ = gvk
            schema = dig(entry, "schema", "openAPIV3Schema")
            if (group, version, definition["status"]["acceptedNames"]["plural"]) not in discovered:
                awaited[name] = f"{version} is not in discovery yet"
            elif gvk not in described:
                awaited[name] = f"{version} is not in OpenAPI yet"
            elif _is_published_whole(definition, found) and _differ(schema, described[gvk]):
                awaited[name] = f"OpenAPI has other fields for {version}"
    return awaited


def still_shown(found: Findings, kinds: Iterable[Gvk]) -> list[Gvk]:
    """Those of `kinds` that discovery or OpenAPI has."""
    discovered = {(each.group, each.version, each.kind) for each in found.resources}
    described = _described(found)
    return [gvk for gvk in kinds if gvk in discovered or gvk in described]


def awaited_services(found: Findings, api_services: Iterable[Object]) -> dict[str, str]:
    """By group version, the aggregated APIs that gave no resources, and what their status says."""
    awaited = {}
    for api_service in api_services:
        spec = api_service["spec"]
        api_version = f"{spec.get('group', '')}/{spec['version']}".lstrip("/")
        if spec.get("service") and (
            api_version in found.failures or api_version not in found.served
        ):
            available = _condition(api_service, "Available")
            if available.get("status") == "False":
                awaited[api_version] = f"{available.get('reason')}: {available.get('message')}"
            else:
                awaited[api_version] = found.failures.get(api_version, "it is not in discovery yet")
    return awaited


def _described(found: Findings) -> dict[Gvk, Json]:
    return {
        gvk: definition
        for document in found.documents.values()
        for definition in document.definitions.values()
        for gvk in kinds_of(definition)
    }


def _is_published_whole(definition: Object, found: Findings) -> bool:
    """OpenAPI v2 drops what it cannot express, and neither has a schema that is not structural."""
    return not (
        V2 in found.documents
        or definition["spec"].get("preserveUnknownFields")
        or _condition(definition, "NonStructuralSchema").get("status") == "True"
    )


def _differ(defined: Json, published: Json) -> bool:
    """In anything that the catalog shows."""
    pairs = [(defined, published)]
    while pairs:
        ours, theirs = (node if type(node) is dict else {} for node in pairs.pop())
        is_resource = ours is defined or ours.get("x-kubernetes-embedded-resource")
        added = _ENVELOPE if is_resource else frozenset()
        if _outline(ours, added) != _outline(theirs, added):
            return True
        fields = ours.get("properties") or {}
        pairs += [(fields[k], theirs["properties"][k]) for k in fields if k not in added]
        below = (key for key in ("items", "additionalProperties") if key in ours or key in theirs)
        pairs += [(ours.get(key), theirs.get(key)) for key in below]
    return False


def _outline(node: Object, ignored: frozenset[str]) -> tuple[object, ...]:
    fields, required = node.get("properties"), node.get("required")
    names = fields.keys() - ignored if type(fields) is dict else set()
    needed = {name for name in names if name in required} if type(required) is list else set()
    own = (node.get(key) or None for key in ("type", "description", INT_OR_STRING))
    return *own, names, needed


def _condition(obj: Object, type_: str) -> Object:
    return next((c for c in dig(obj, "status", "conditions") or () if c["type"] == type_), {})
