"""The options of a list or a watch, and the token that continues a list."""

import base64
from collections.abc import Iterator
from typing import NamedTuple

import orjson
from returns.result import Failure, Result, Success

from ..objects import status
from ..objects.field_errors import FieldError, forbidden, not_supported
from ..objects.field_selectors import FieldSelector, parse_field_selector
from ..objects.labels import LabelSelector, parse_label_selector
from ..objects.status import Status
from ..objects.wording import quote
from .options import integer, invalid_options
from .target import Query, first, flag

EXACT, NOT_OLDER = "Exact", "NotOlderThan"
_MATCH, _INITIAL = "resourceVersionMatch", "sendInitialEvents"


class ListOptions(NamedTuple):
    labels: LabelSelector
    fields: FieldSelector
    limit: int
    timeout: int
    version: str
    match: str
    token: str
    bookmarks: bool
    initial_events: bool | None


class Position(NamedTuple):
    """Where a page ended. A revision of -1 goes on in whatever state is current."""

    revision: int
    namespace: str
    name: str

    def token(self) -> str:
        start = f"{self.namespace}/{self.name}"
        text = orjson.dumps({"v": "meta.k8s.io/v1", "rv": self.revision, "start": start})
        return base64.urlsafe_b64encode(text).decode().rstrip("=")


def parse_token(token: str) -> Result[Position, Status]:
    try:
        content = orjson.loads(base64.urlsafe_b64decode(token + "=="))
        revision, (namespace, name) = content["rv"], str.split(content["start"], "/")
    except (ValueError, TypeError, KeyError):
        revision = None
    if type(revision) is not int or not revision:
        return Failure(status.bad_request("invalid continue token: continue key is not valid"))
    return Success(Position(revision, namespace, name))


def parse_revision(text: str) -> Result[int, str]:
    """A resourceVersion as a number; none is 0."""
    if not text or (text.isascii() and text.isdigit() and len(text) <= 20 and int(text) < 2**64):
        return Success(int(text or 0))
    return Failure(f"strconv.ParseUint: parsing {quote(text)}: invalid syntax")


def _watch_errors(query: Query) -> Iterator[FieldError]:
    match = first(query, _MATCH)
    if _INITIAL in query and match != NOT_OLDER:
        yield forbidden(_MATCH, f"{_INITIAL} requires setting {_MATCH} to {NOT_OLDER}")
    if not match:
        return
    if _INITIAL not in query:
        yield forbidden(_MATCH, f"{_MATCH} is forbidden for watch unless {_INITIAL} is provided")
    if match != NOT_OLDER:
        yield not_supported(_MATCH, match, [NOT_OLDER])
    if first(query, "continue"):
        yield forbidden(_MATCH, f"{_MATCH} is forbidden when continue is provided")


def _list_errors(query: Query) -> Iterator[FieldError]:
    match, version = first(query, _MATCH), first(query, "resourceVersion")
    if match and not version:
        yield forbidden(_MATCH, f"{_MATCH} is forbidden unless resourceVersion is provided")
    if match and first(query, "continue"):
        yield forbidden(_MATCH, f"{_MATCH} is forbidden when continue is provided")
    if match not in ("", EXACT, NOT_OLDER):
        yield not_supported(_MATCH, match, (EXACT, NOT_OLDER, ""))
    if match == EXACT and version == "0":
        yield forbidden(_MATCH, f'{_MATCH} "exact" is forbidden for resourceVersion "0"')
    if _INITIAL in query:
        yield forbidden(_INITIAL, f"{_INITIAL} is forbidden for list")


def list_options(query: Query, *, watching: bool) -> Result[ListOptions, Status]:
    labels = parse_label_selector(first(query, "labelSelector")).alt(status.bad_request)
    fields = parse_field_selector(first(query, "fieldSelector")).alt(status.bad_request)
    limit, timeout = integer(query, "limit"), integer(query, "timeoutSeconds")
    for part in (labels, fields, limit, timeout):
        if isinstance(part, Failure):
            return Failure(part.failure())
    if errors := list(_watch_errors(query) if watching else _list_errors(query)):
        return invalid_options("ListOptions", errors)
    return Success(
        ListOptions(
            labels=labels.unwrap(),
            fields=fields.unwrap(),
            limit=max(limit.unwrap() or 0, 0),
            timeout=max(timeout.unwrap() or 0, 0),
            version=first(query, "resourceVersion"),
            match=first(query, _MATCH),
            token=first(query, "continue"),
            bookmarks=flag(query, "allowWatchBookmarks"),
            initial_events=flag(query, _INITIAL) if _INITIAL in query else None,
        )
    )
