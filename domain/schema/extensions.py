"""What list types and embedded resources demand of a value."""

from collections import Counter
from collections.abc import Hashable, Iterator

from ..json_types import Json, Object
from ..objects import names
from ..objects.field_errors import FieldError, duplicate, invalid, required
from ..objects.metadata import validate_metadata
from .correlation import fingerprint, in_order, key_fields
from .keywords import EMBEDDED, LIST_TYPE
from .sites import Site, child_path, sites, visits


def keyed_lists(schema: Object) -> Site | None:
    return sites(schema, lambda node: node.get(LIST_TYPE) in ("set", "map"))


def embedded_resources(schema: Object) -> Site | None:
    return sites(schema, lambda node: node.get(EMBEDDED))


def list_errors(lists: Site | None, value: Json) -> Iterator[FieldError]:
    for schema, path, items, *_ in visits(lists, value):
        if type(items) is list:
            yield from (_repeats if schema[LIST_TYPE] == "set" else _repeated_keys)(
                schema, path, items
            )


def _repeats(_: Object, path: str, items: list[Json]) -> Iterator[FieldError]:
    """A repeated item is reported once, where it first comes again."""
    seen: Counter[Hashable] = Counter()
    for index, item in enumerate(items if len(items) > 1 else ()):
        mark = fingerprint(item)
        seen[mark] += 1
        if seen[mark] == 2:
            yield duplicate(f"{path}[{index}]", in_order(item))


def _repeated_keys(schema: Object, path: str, items: list[Json]) -> Iterator[FieldError]:
    for index, item in enumerate(items):
        if item is not None and type(item) is not dict:
            detail = "must be an object for an array of list-type map"
            yield invalid(f"{path}[{index}]", item, detail)
            return
    yield from _repeats(schema, path, [key_fields(schema, item or {}) for item in items])


def embedded_errors(resources: Site | None, value: Json, path: str = "") -> Iterator[FieldError]:
    for visit in visits(resources, value, path=path):
        if type(visit.value) is dict:
            yield from resource_errors(visit.value, visit.path)


def kind_problems(kind: str) -> list[str]:
    problems = names.dns1035_label(kind.lower())
    prefix = "may have mixed case, but should otherwise match: "
    return [prefix + ",".join(problems)] if problems else []


def _api_version_problems(text: str) -> list[str]:
    return [f"unexpected GroupVersion string: {text}"] if text.count("/") > 1 else []


def resource_errors(resource: Object, path: str) -> Iterator[FieldError]:
    for key, rule in (("apiVersion", _api_version_problems), ("kind", kind_problems)):
        at, text = child_path(path, key), resource.get(key)
        if key not in resource:
            yield required(at)
        elif type(text) is not str:
            yield invalid(at, text, "must be a string")
        else:
            problems = rule(text) if text else ["must not be empty"]
            yield from (invalid(at, text, problem) for problem in problems)
    if type(metadata := resource.get("metadata")) is dict:
        yield from validate_metadata(
            {"name": "optional"} | metadata,
            names.path_segment,
            namespaced="namespace" in metadata,
            path=child_path(path, "metadata"),
        )
