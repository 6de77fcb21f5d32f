"""What writers were told, and from that alone what every reader must have seen."""

from bisect import bisect_right
from collections import defaultdict
from itertools import zip_longest
from sys import intern
from typing import NamedTuple


class State(NamedTuple):
    """An object at one revision. Each write adds one to its `count`."""

    revision: int
    namespace: str
    name: str
    colour: str
    count: int

    @classmethod
    def of(cls, obj):
        metadata = obj["metadata"]
        names = metadata["namespace"], metadata["name"], metadata["labels"]["colour"]
        count = sum(map(int, metadata["annotations"].values()))
        return cls(int(metadata["resourceVersion"]), *map(intern, names), count)

    @property
    def key(self):
        return self.namespace, self.name


class Event(NamedTuple):
    type: str
    state: State


class Scope(NamedTuple):
    namespace: str | None = None
    name: str | None = None
    colour: str | None = None

    def covers(self, key):
        return self.namespace in (None, key[0]) and self.name in (None, key[1])


class Sighting(NamedTuple):
    """A list, and all that was watched from there on, over however many requests."""

    revision: int
    listed: list[State]
    events: list[Event]


class Ledger:
    """`writes` are all that were acknowledged, each a state and whether that was removed."""

    def __init__(self, writes):
        self.writes = sorted(writes)
        self.histories = defaultdict(list)
        for write in self.writes:
            self.histories[write[0].key].append(write)
        self._expected = {}

    def events(self, scope):
        if scope not in self._expected:
            histories = (each for key, each in self.histories.items() if scope.covers(key))
            events = [event for each in histories for event in _events(each, scope.colour)]
            self._expected[scope] = sorted(events, key=_revision)
        return self._expected[scope]

    def objects(self, scope, revision):
        found = []
        for key, history in sorted(self.histories.items()):
            end = bisect_right(history, revision, key=lambda write: write[0].revision)
            if end and scope.covers(key):
                state, removed = history[end - 1]
                if not removed and scope.colour in (None, state.colour):
                    found.append(state)
        return found

    def check_writes(self):
        """No two share a revision, and each built on the one before it."""
        revisions = {state.revision for state, _ in self.writes}
        assert len(revisions) == len(self.writes), "two writes were given one revision"
        for history in self.histories.values():
            counts = [state for state, removed in history if not removed]
            for wanted, state in enumerate(counts, 1):
                assert state.count == wanted, f"write {wanted} does not add up: {state}"

    def check_watcher(self, scope, sightings):
        """Each sighting but the last was cut short by a 410."""
        events = self.events(scope)
        for sighting in sightings:
            listed = self.objects(scope, sighting.revision)
            assert sighting.listed == listed, f"{scope} listed {sighting.listed}, not {listed}"
            start = bisect_right(events, sighting.revision, key=_revision)
            end = None if sighting is sightings[-1] else start + len(sighting.events)
            for wanted, seen in zip_longest(events[start:end], sighting.events):
                assert seen == wanted, f"{scope} saw {seen} in place of {wanted}"

    def check_store(self, stored, unanswered):
        """`unanswered` counts, by object, the writes that may or may not have been carried out."""
        by_key = {state.key: state for state in stored}
        for key in by_key.keys() - self.histories.keys():
            assert unanswered[key], f"the store has {by_key[key]}, which nobody wrote"
        for key, history in self.histories.items():
            (last, removed), found = history[-1], by_key.get(key)
            if found != (None if removed else last):
                problem = f"the store has {found} after {history[-1]}"
                assert unanswered[key], problem
                if found is None:
                    assert unanswered[key, "DELETE"], problem
                else:
                    assert found.revision > last.revision and found.count > last.count, problem


def _revision(event):
    return event.state.revision


def _events(history, colour):
    inside = None
    for state, removed in history:
        if not removed and colour in (None, state.colour):
            yield Event("MODIFIED" if inside else "ADDED", state)
            inside = state
        elif inside:
            yield Event("DELETED", inside._replace(revision=state.revision))
            inside = None
