"""Clients that list and watch as an informer does, and note all that they see."""

from functools import lru_cache
from itertools import cycle
from sys import intern
from urllib.parse import urlencode

import orjson

from .ledger import Event, Scope, Sighting, State
from .writers import COLOURS, CONTENDED, COUNTERS, NAMESPACES, ask, owned, path


@lru_cache(maxsize=16_384)
def _parsed(line):
    """Watchers share one copy of an event, or ten minutes of them would fill the memory."""
    event = orjson.loads(line)
    if event["type"] in ("ERROR", "BOOKMARK"):
        return event
    return Event(intern(event["type"]), State.of(event["object"]))


def scopes(count, owners):
    """Of every 50: one of everything, two by label, 15 of a namespace, and the rest by name."""
    keys = cycle([*map(owned, range(owners)), *COUNTERS, CONTENDED])
    namespaces, colours = cycle(NAMESPACES), cycle((*COLOURS, None))
    for number in range(count):
        if number % 50 < 3:
            yield Scope(colour=next(colours))
        elif number % 50 < 18:
            yield Scope(next(namespaces), colour=next(colours))
        else:
            namespace, name = next(keys)
            yield Scope(namespace if number % 8 else None, name, next(colours))


class Watcher:
    def __init__(self, scope, timeout=None):
        self.scope, self.timeout = scope, timeout
        self.sightings = []
        self.revision = self.resumptions = 0

    def _target(self, **query):
        namespace, name, colour = self.scope
        query["labelSelector"] = colour and f"colour={colour}"
        query["fieldSelector"] = name and f"metadata.name={name}"
        return f"{path(namespace)}?{urlencode({k: v for k, v in query.items() if v})}"

    async def list(self, line):
        found = await ask(line, "GET", self._target())
        self.revision = int(found["metadata"]["resourceVersion"])
        self.sightings.append(Sighting(self.revision, [*map(State.of, found["items"])], []))

    async def follow(self, line):
        """Goes on until the server ends."""
        while True:
            target = self._target(
                watch=True,
                resourceVersion=self.revision,
                timeoutSeconds=self.timeout,
                allowWatchBookmarks=True,
            )
            status, chunks = await line.watch(target)
            if status == 503:
                raise ConnectionError
            assert status == 200
            if await self._read(chunks) == "expired":
                await self.list(line)
            else:
                self.resumptions += 1

    async def _read(self, chunks):
        rest, outcome = b"", "ended"
        async for chunk in chunks:
            *lines, rest = (rest + chunk).split(b"\n")
            for event in map(_parsed, lines):
                if isinstance(event, Event):
                    self.sightings[-1].events.append(event)
                    self.revision = event.state.revision
                elif event["type"] == "BOOKMARK":
                    self.revision = int(event["object"]["metadata"]["resourceVersion"])
                else:
                    assert event["object"]["code"] == 410, event
                    outcome = "expired"
        assert not rest
        return outcome

    def has_caught_up(self, ledger):
        events = ledger.events(self.scope)
        return not events or self.revision >= events[-1].state.revision
