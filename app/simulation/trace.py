"""The calls that a cluster has answered, and what each changed, for people to read."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

import orjson

from ...domain.controllers.differences import differences
from ...domain.objects.times import format_time
from ...ports.kube_api import Request, Response
from ..runtime.wire import AGENT_MARK
from ..server.plane import Plane
from ..server.store.history import Change

FAULT = "Kubeling-Fault"
_KEPT = 20_000
_DISCOVERY = re.compile(r"/api(/\w+)?|/apis(/[^/]+){0,2}").fullmatch
_FIELDS_SHOWN, _LONGEST_MESSAGE = 6, 200


def caller_of(request: Request) -> str:
    """A controller's name, or the program in the User-Agent."""
    agent = request.headers.text("User-Agent")
    program, _, rest = agent.partition(" ")[0].partition("/")
    return rest if AGENT_MARK in agent else program or "unknown"


class Entry:
    __slots__ = (
        "after",
        "before",
        "caller",
        "fault",
        "method",
        "refusal",
        "status",
        "target",
        "time",
    )

    def __init__(self, request: Request, time: float, revision: int) -> None:
        self.caller, self.method, self.target = caller_of(request), request.method, request.target
        self.time, self.before, self.after = time, revision, revision
        self.status, self.fault, self.refusal = 0, "", b""

    @property
    def is_routine(self) -> bool:
        """Discovery, or the upkeep of a cache, when that went well."""
        return self.status == 200 and bool(self.caller == "informer" or _DISCOVERY(self.target))

    def __str__(self) -> str:
        outcome = [str(self.status or ""), self.fault and f"[fault: {self.fault}]"]
        with suppress(orjson.JSONDecodeError, KeyError, TypeError):
            outcome.append(orjson.loads(self.refusal)["message"][:_LONGEST_MESSAGE])
        time = format_time(self.time, micro=True)[:-4]
        call = f"{self.caller}: {self.method} {unquote(self.target)}"
        return f"{time} {call} -> {' '.join(filter(None, outcome))}"


class Trace:
    def __init__(self, plane: Plane) -> None:
        self._plane = plane
        self.entries: deque[Entry] = deque(maxlen=_KEPT)

    def begin(self, request: Request) -> Entry:
        return Entry(request, self._plane.clock.now(), self._plane.store.revision)

    def end(self, entry: Entry, response: Response) -> None:
        entry.status, entry.after = response.status, self._plane.store.revision
        if response.status >= 400:
            entry.fault, entry.refusal = response.headers.text(FAULT), response.body
        if not entry.is_routine:
            self.entries.append(entry)

    def note(self, request: Request, fault: str) -> None:
        """A fault has struck a watch that was open already."""
        entry = self.begin(request)
        entry.fault = fault
        self.entries.append(entry)

    def changes(self, last: int | None = None) -> Iterator[tuple[Entry, list[tuple[str, Change]]]]:
        """The last calls, each with the resources and changes that are still in the history."""
        entries = list(self.entries)
        entries = entries if last is None else entries[max(len(entries) - last, 0) :]
        known = self._plane.store.changes_after(min((e.before for e in entries), default=0))
        for entry in entries:
            # Of calls that overlap, the first to end is shown with the change.
            revisions = range(entry.before + 1, entry.after + 1)
            yield entry, [known.pop(each) for each in revisions if each in known]

    def text(self, last: int | None = None, about: str = "") -> str:
        blocks = (
            "\n".join([str(entry), *(f"    {_described(*each)}" for each in changes)])
            for entry, changes in self.changes(last)
        )
        return "\n".join(block for block in blocks if about in block)


def subject_of(resource: str, change: Change) -> str:
    return f"{resource} {f'{change.record.namespace}/{change.record.name}'.lstrip('/')}"


def _described(resource: str, change: Change) -> str:
    subject, obj = subject_of(resource, change), orjson.loads(change.record.body)
    if change.removed:
        return f"- {subject}"
    if change.before is None:
        said = f": {obj.get('reason')}: {obj.get('message')}" if resource == "events" else ""
        return f"+ {subject} (uid {obj['metadata'].get('uid')}){said}"
    found = list(differences(orjson.loads(change.before.body), obj))
    more = [f"and {len(found) - _FIELDS_SHOWN} more"] if len(found) > _FIELDS_SHOWN else []
    return f"~ {subject}: {', '.join(found[:_FIELDS_SHOWN] + more)}"
