"""What a reading of a cluster found."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from attrs import field, frozen
from returns.result import Failure, Result, Success

from ..json_types import Json, Object
from ..objects.status import Status, failure, unavailable
from .discovery import Served, in_aggregated, in_resource_list, versions_in

_MALFORMED = failure("the answer is no discovery document")
# An aggregated API may send any JSON, and one test of each member would hide the parsers' work.
_OF_ODD_JSON = (AttributeError, LookupError, TypeError)


class Document(NamedTuple):
    definitions: Object
    etag: str = ""


@frozen
class Findings:
    served: Mapping[str, Sequence[Served]] = field(factory=dict)  # by group version, in order
    documents: Mapping[str, Document] = field(factory=dict)  # of OpenAPI, by path
    failures: Mapping[str, str] = field(factory=dict)  # why, by group version or path

    @property
    def resources(self) -> list[Served]:
        return [served for group_version in self.served.values() for served in group_version]


def group_versions(root: Json) -> Result[dict[str, Object | None], Status]:
    """Those that `/api` or `/apis` lists, each with its aggregated entry if there is one."""
    try:
        found = dict(versions_in(root))
        is_known = bool(root.keys() & {"items", "versions", "groups", "kind"})
    except _OF_ODD_JSON:
        return Failure(_MALFORMED)
    return Success(found) if is_known and _are_text(found) else Failure(_MALFORMED)


def in_entry(api_version: str, entry: Object) -> Result[list[Served], Status]:
    if entry.get("freshness") == "Stale":
        return Failure(unavailable("its server does not answer the cluster"))
    return _checked(in_aggregated(api_version, entry))


def in_page(api_version: str, page: Json) -> Result[list[Served], Status]:
    if not isinstance(page, dict) or "resources" not in page:
        return Failure(_MALFORMED)
    return _checked(in_resource_list(page | {"groupVersion": api_version}))


def _checked(parsing: Iterator[Served]) -> Result[list[Served], Status]:
    try:
        found = list(parsing)
    except _OF_ODD_JSON:
        return Failure(_MALFORMED)
    is_sound = all(_are_text((served.plural, *served.verbs)) for served in found)
    return Success(found) if is_sound else Failure(_MALFORMED)


def _are_text(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)
