"""Which representation an `Accept` header asks for."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ..objects import status
from ..objects.status import Status

JSON, YAML, PROTOBUF = "application/json", "application/yaml", "application/vnd.kubernetes.protobuf"
TABLE, METADATA, METADATA_LIST = "Table", "PartialObjectMetadata", "PartialObjectMetadataList"
DISCOVERY = "APIGroupDiscoveryList"
_ALL_MEDIA = f"{JSON}, {YAML}, {PROTOBUF}"
# Clients that prefer protobuf go by the reply's Content-Type, so JSON serves them too.
_ANSWERED_WITH = {JSON: JSON, YAML: YAML, PROTOBUF: JSON, "*/*": JSON, "application/*": JSON}
_VIEWS = {
    **dict.fromkeys((TABLE, METADATA, METADATA_LIST), ("meta.k8s.io", ("v1", "v1beta1"))),
    DISCOVERY: ("apidiscovery.k8s.io", ("v2",)),
}


class Format(NamedTuple):
    media: str = JSON
    view: str = ""  # a kind to show the object as, such as Table
    view_version: str = ""  # that kind's apiVersion


def _ranges(accept: str) -> Iterator[tuple[str, dict[str, str]]]:
    for clause in accept.split(","):
        media, *rest = (part.strip() for part in clause.split(";"))
        yield media.lower(), {key: value for key, _, value in (p.partition("=") for p in rest)}


def _preference(offer: tuple[str, dict[str, str]]) -> tuple[float, int]:
    media, parameters = offer
    try:
        return -float(parameters.get("q", 1)), media.count("*")
    except ValueError:
        return 0, 0


@lru_cache(maxsize=256)
def negotiate(accept: str, views: tuple[str, ...]) -> Result[Format, Status]:
    known = [offer for offer in _ranges(accept or JSON) if offer[0] in _ANSWERED_WITH]
    if not known:
        message = f"406: Not Acceptable\n\nAvailable representations: {_ALL_MEDIA}"
        return Failure(Status(406, "NotAcceptable", message, {}))
    for media, parameters in sorted(known, key=_preference):
        view, group, version = (parameters.get(key, "") for key in ("as", "g", "v"))
        if not (view or group or version):
            return Success(Format(_ANSWERED_WITH[media]))
        if view in views and group == _VIEWS[view][0] and version in _VIEWS[view][1]:
            return Success(Format(_ANSWERED_WITH[media], view, f"{group}/{version}"))
    return Failure(only_accepted(_ALL_MEDIA))


def only_accepted(media: str) -> Status:
    return status.not_acceptable(f"only the following media types are accepted: {media}")


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()
