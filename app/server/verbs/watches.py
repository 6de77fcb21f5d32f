"""GET with `watch`: the store's changes as one client's events."""

from collections import deque
from collections.abc import Callable
from math import inf
from typing import Literal

import orjson

from ....domain.objects import status
from ....domain.objects.paths import with_metadata
from ....domain.objects.record import Record, encode_object
from ....domain.objects.status import Status
from ....domain.routing.list_options import ListOptions, list_options
from ....domain.routing.negotiation import JSON, PROTOBUF, TABLE, only_accepted
from ....ports.kube_api import Headers, Response
from ..call import Call
from ..refusal import Refused, or_refuse
from ..replies import check_view, viewed, viewed_list
from ..store.history import Change
from ..store.store import Forgotten
from ..streams import PolledStream
from .reads import require_reached, revision_in
from .selection import Selection

_HEADERS = Headers({"Content-Type": JSON})
_BOOKMARK_EVERY, _LAST_BOOKMARK_LEAD = 60.0, 2.0
_INITIAL_EVENTS_END = {"k8s.io/initial-events-end": "true"}


def watch(call: Call) -> Response:
    options = or_refuse(list_options(call.query, watching=True))
    if call.format.media != JSON:
        raise Refused(only_accepted(f"{JSON};stream=watch, {PROTOBUF};stream=watch"))
    check_view(call.format, listing=False)
    pace = call.plane.pace
    wakeup = pace.wakeup()
    selection = Selection(call, options)
    events = _Events(call, options, selection, wakeup.set)
    may_block = (call.type.converts_by_webhook or selection.computes_fields) and not pace.simulated
    stream = PolledStream(events, wakeup, may_block=may_block)
    return Response(200, _HEADERS, stream=stream)


def _line(type_: bytes, body: bytes) -> bytes:
    return b'{"type":"%b","object":%b}\n' % (type_, body)


class _Events:
    def __init__(
        self, call: Call, options: ListOptions, selection: Selection, wake: Callable[[], None]
    ) -> None:
        self._call, self._store = call, call.plane.store
        self._selection = selection
        self._now = call.plane.pace.monotonic
        self._first = True
        self._ended = self._is_fresh = False
        self._deadline = self._now() + options.timeout if options.timeout else None
        self._bookmark_at = self._next_bookmark() if options.bookmarks else None
        self._held_until: float | None = None
        self._backlog: deque[Change | bytes] = deque()

        revision, interest = revision_in(options.version), selection.interest()
        if options.initial_events or (options.initial_events is None and not revision):
            require_reached(call, revision)
            records, revision, _ = self._store.page(
                call.type.collection, selection.namespace, name=selection.name
            )
            self._backlog += (new for r in records if interest.covers(new := Change(r, None)))
            if options.initial_events and options.bookmarks:
                self._backlog.append(self._bookmark(revision, _INITIAL_EVENTS_END))
        self._cursor = self._store.follow(
            call.type.collection, interest, revision or self._store.revision, wake
        )
        self._fetch()

    def _next_bookmark(self) -> float | None:
        """Every minute, and shortly before the end, so that the client can resume from there."""
        if self._call.plane.pace.simulated:  # where they would only keep idle time from passing
            return None
        now = self._now()
        last = self._deadline - _LAST_BOOKMARK_LEAD if self._deadline else now + _BOOKMARK_EVERY
        return min(now + _BOOKMARK_EVERY, last) if last > now else None

    def due(self) -> float | None:
        return min(
            filter(None, (self._held_until or self._bookmark_at, self._deadline)), default=None
        )

    def close(self) -> None:
        self._store.release(self._cursor)

    def poll(self) -> bytes | None:
        while self._backlog or self._fetch():
            if self._deadline and self._now() >= self._deadline + _LAST_BOOKMARK_LEAD:
                return b""  # a busy resource must not keep a watch open for ever
            if (self._call.plane.faults or self._held_until) and (held := self._struck()):
                return b"" if held == "dropped" else None
            item = self._backlog.popleft()
            try:
                line = item if isinstance(item, bytes) else self._event(item)
            except Refused as refusal:
                self._fail(refusal.status)
                continue
            if line:
                return line
        now = self._now()
        if self._ended or (self._deadline and now >= self._deadline):
            return b""
        if self._bookmark_at and now >= self._bookmark_at:
            self._bookmark_at = self._next_bookmark()
            return self._bookmark(self._cursor.revision, None)
        return None

    def _struck(self) -> Literal["dropped", "late", None]:
        """What a fault does to the events at hand."""
        if self._held_until is None:
            if not self._is_fresh:
                return None
            self._is_fresh = False
            for fault in self._call.plane.faults:
                if (delay := fault.delays_events(self._call)) == inf:
                    return "dropped"
                if delay:
                    self._held_until = self._now() + delay
        if self._held_until and self._now() < self._held_until:
            return "late"
        self._held_until = None
        return None

    def _fetch(self) -> bool:
        if not self._ended:
            try:
                changes = self._store.advance(self._cursor)
            except Forgotten as forgotten:
                changes = []
                if not self._backlog:
                    self._fail(status.expired(str(forgotten)))
            self._ended |= changes is None
            self._backlog += changes or ()
            self._is_fresh = True
        return bool(self._backlog)

    def _fail(self, refusal: Status) -> None:
        self._ended = True
        self._backlog = deque([_line(b"ERROR", orjson.dumps(refusal.as_object()))])

    def _event(self, change: Change) -> bytes | None:
        """An object that enters or leaves the selection is added or deleted, for this client."""
        present, selection = self._call.type.present, self._selection
        record = present(change.record)
        if selection.is_everything:
            was_in, is_in = change.before is not None, not change.removed
        else:
            before = change.before and present(change.before)
            was_in = before is not None and selection.matches(before)
            is_in = not change.removed and selection.matches(record)
            if before and was_in and not is_in:
                record = before.at(record.revision)
        if not (was_in or is_in):
            return None
        type_ = b"ADDED" if not was_in else b"MODIFIED" if is_in else b"DELETED"
        return _line(type_, self._viewed(record) if self._call.format.view else record.body)

    def _viewed(self, record: Record) -> bytes:
        first, self._first = self._first, False
        return viewed(self._call, record.body, columns=first)

    def _bookmark(self, revision: int, annotations: dict[str, str] | None) -> bytes:
        call = self._call
        obj = with_metadata(call.type.blank, resourceVersion=str(revision), annotations=annotations)
        if call.format.view == TABLE:
            return _line(b"BOOKMARK", viewed_list(call, [], {"resourceVersion": str(revision)}))
        body = encode_object(obj)
        return _line(b"BOOKMARK", viewed(call, body) if call.format.view else body)
