"""GET, of one object or of a list."""

from collections.abc import Callable

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.field_errors import invalid
from ....domain.objects.record import Record, listing_order
from ....domain.objects.status import Status
from ....domain.routing.list_options import (
    EXACT,
    ListOptions,
    Position,
    list_options,
    parse_revision,
    parse_token,
)
from ....domain.routing.target import first
from ....ports.kube_api import Response
from ..call import Call
from ..refusal import Refused, or_refuse
from ..replies import body_reply, check_view, list_reply, object_reply
from ..store.store import Forgotten, Page
from .selection import Selection

_SMALLEST_FILTERED_SCAN = 500
_TOKEN_EXPIRED = (
    "The provided continue parameter is too old to display a consistent list result. You can start "
    "a new list without the continue parameter, or use the continue token in this response to "
    "retrieve the remainder of the results. Continuing with the provided token results in an "
    "inconsistent list - objects that were created, modified, or deleted between the time the "
    "first chunk was returned and now may show up in the list."
)


def revision_in(text: str, refusal: Callable[[str], Status] = status.failure) -> int:
    return or_refuse(
        parse_revision(text).alt(lambda why: refusal(str(invalid("resourceVersion", text, why))))
    )


def require_reached(call: Call, revision: int) -> None:
    if revision > (current := call.plane.store.revision):
        raise Refused(status.future_revision(revision, current))


def get(call: Call) -> Response:
    if "resourceVersion" in call.query:
        require_reached(call, revision_in(first(call.query, "resourceVersion")))
    type_ = call.type
    record = call.plane.store.get(type_.collection, call.namespace, call.name)
    if record is None:
        raise Refused(status.not_found(type_.subject, call.name))
    if call.subresource == "scale":
        from ....domain.kinds.autoscaling.scaling import readable
        from .views import view_of

        assert type_.rules.scaling
        scale = view_of(call).for_client(type_.load(record))
        return object_reply(call, or_refuse(readable(scale, type_.rules.scaling)))
    return body_reply(call, type_.present(record).body)


def list_objects(call: Call) -> Response:
    check_view(call.format, listing=True)
    return list_reply(call, *select(call))


def select(call: Call) -> tuple[list[Record], Object]:
    """The records that the query asks for, and the metadata of their list."""
    options = or_refuse(list_options(call.query, watching=False))
    selection, start = Selection(call, options), _start(call, options)
    cached = options.version == "0" and not options.token
    single = selection.name and (call.namespace or not call.type.namespaced)
    limit = 0 if cached or single else options.limit
    try:
        records, revision, remaining = _scan(call, selection, start, limit)
    except Forgotten:
        if not options.token:
            message = "The resourceVersion for the provided list is too old."
            raise Refused(status.expired(message)) from None
        token = start._replace(revision=-1).token()
        raise Refused(Status(410, "Expired", _TOKEN_EXPIRED, continue_token=token)) from None
    metadata: Object = {"resourceVersion": str(revision)}
    if remaining:
        metadata["continue"] = Position(revision, records[-1].namespace, records[-1].name).token()
        if selection.is_everything:
            metadata["remainingItemCount"] = remaining
    return records, metadata


def _start(call: Call, options: ListOptions) -> Position:
    if options.token:
        if options.version not in ("", "0"):
            message = "specifying resource version is not allowed when using continue"
            raise Refused(status.bad_request(message))
        position = or_refuse(parse_token(options.token))
        require_reached(call, position.revision)
        return position
    revision = revision_in(
        options.version, lambda why: status.bad_request(f"invalid resource version: {why}")
    )
    require_reached(call, revision)
    exact = options.match == EXACT or (revision and options.limit and not options.match)
    return Position(revision if exact else -1, "", "")


def _scan(call: Call, selection: Selection, start: Position, limit: int) -> Page:
    """Read chunks of one snapshot until `limit` records have matched."""
    type_, store = call.type, call.plane.store
    revision = None if start.revision < 0 else start.revision
    after = listing_order(start.namespace, start.name) if start.name else ("", "")
    if selection.trait and revision is None and not (start.name or selection.name):
        # A full page must say whether anything follows it, so it takes the long way.
        most = limit - 1 if limit else None
        if few := store.shortlist(type_.collection, selection.namespace, selection.trait, most):
            return few._replace(records=selection.among(type_.present_all(few.records)))
    chunk = limit if selection.is_everything else limit and max(limit, _SMALLEST_FILTERED_SCAN)
    found: list[Record] = []
    while True:
        records, revision, remaining = store.page(
            type_.collection,
            selection.namespace,
            name=None if limit else selection.name,
            revision=revision,
            after=after,
            most=chunk or None,
        )
        found += selection.among(type_.present_all(records))
        if limit and len(found) >= limit:
            last = found[limit - 1].order
            return Page(found[:limit], revision, remaining + sum(r.order > last for r in records))
        if not remaining:
            return Page(found, revision, 0)
        after = records[-1].order
