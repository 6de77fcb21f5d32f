"""A work queue, the watches that fill it and the workers that reconcile its names."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

from ...domain.json_types import Object
from ..client.errors import ApiError
from ..log import logger
from .cache import Cache, Name, name_of
from .effects import Steps, Wait
from .kube import Kube
from .own_writes import OwnWrites
from .queue import WorkQueue

if TYPE_CHECKING:
    from .runtime import Runtime

K = TypeVar("K", bound=Hashable)
# It returns the seconds until it wants to run again, if it does.
Reconciling: TypeAlias = Steps[float | None]

# A name whose round has read many cached objects rests in proportion. Changes to them then gather
# into few rounds, or else a thousand pods would each cause a round over a thousand pods.
_LIGHT_ROUND, _REST_PER_OBJECT = 40, 0.0001


class GaveUp(RuntimeError):
    """Ends a component for a reason that is no bug, so its message says all."""


class Retry(Exception):
    """A round has failed in a way that is no bug, and is to be repeated after the backoff."""


def controllers_of_kind(kind: str) -> Callable[[Object], list[Name]]:
    """For `Loop.watch`: the name of an object's controlling owner, if that is of `kind`."""

    def names(obj: Object) -> list[Name]:
        return [
            Name(obj["metadata"].get("namespace", ""), owner["name"])
            for owner in obj["metadata"].get("ownerReferences") or ()
            if owner.get("controller") and owner["kind"] == kind
        ]

    return names


class Loop(Generic[K]):
    def __init__(
        self,
        runtime: "Runtime",
        name: str,
        reconcile: Callable[[Kube, K], Reconciling],
        make_kube: Callable[["Runtime", str, OwnWrites], Kube],
    ) -> None:
        self._runtime, self.name = runtime, name
        self._reconcile, self._make_kube = reconcile, make_kube
        self.queue: WorkQueue[K] = WorkQueue(runtime.uptime)
        self.add = self.queue.add
        self._own: list[Cache] = []

    def watch(self, cache: Cache, names_for: Callable[[Object], Iterable[K]] | None = None) -> None:
        """At each change, queue the names for the object as it was and as it is.

        By default that is its own `Name`, which a resync then queues too.
        """
        if names_for is None:
            self._own.append(cache)
        find = names_for or (lambda obj: [name_of(obj)])  # type: ignore[list-item]

        def changed(old: Object | None, new: Object | None) -> None:
            for obj in filter(None, (old, new)):
                for name in find(obj):
                    self.add(name)

        cache.on_change(changed)

    def resync(self, seconds: float) -> Steps[None]:
        while True:
            yield Wait(until=self._runtime.uptime() + seconds)
            for cache in self._own:
                for obj in cache.objects():
                    self.add(name_of(obj))  # type: ignore[arg-type]

    def work(self, gate: Callable[[], Steps[None]] | None) -> Steps[None]:
        runtime = self._runtime
        writes = OwnWrites(runtime.caches_of, runtime.uptime)
        kube = self._make_kube(runtime, self.name, writes)
        yield from runtime.await_caches()
        if gate:
            yield from gate()
        while True:
            name = yield from self.queue.take()
            tally, error = [0], None
            try:
                again = yield from self._metered(self._reconcile(kube, name), tally)
                if again is not None:
                    self.add(name, after=again)
            except Exception as failure:
                error = failure
                self._report(name, failure)
            yield from writes.await_caches()
            rest = tally[0] * _REST_PER_OBJECT if tally[0] > _LIGHT_ROUND else 0
            self.queue.done(name, error, rest=rest)

    def _metered(self, steps: Reconciling, tally: list[int]) -> Reconciling:
        """As `yield from steps`, adding up what these steps alone read."""
        meter, answer = self._runtime.meter, None
        error: Exception | None = None
        with closing(steps):
            while True:
                before = meter.count
                try:
                    effect = steps.throw(error) if error else steps.send(answer)
                except StopIteration as end:
                    return end.value
                finally:
                    tally[0] += meter.count - before
                try:
                    answer, error = (yield effect), None
                except Exception as raised:
                    error = raised

    def _report(self, name: K, error: Exception) -> None:
        if not isinstance(error, ApiError | Retry):
            error.add_note(f"while {self.name} reconciled {name}")
            self._runtime.blame(error)
        elif isinstance(error, ApiError) and error.code in (404, 409):  # a cache was behind
            logger().debug("%s: %s: %s", self.name, name, error)
        else:
            logger().warning("%s: %s: %s", self.name, name, error)
