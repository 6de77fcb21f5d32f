"""The caches, loops and tasks of a component, from one start or election to its end."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

from ...ports.kube_api import KubeApi
from ..client.resources import Resources, Served
from .cache import Cache, Meter, Subject
from .effects import Signal, Steps, Task, Wait
from .informer import Informer
from .kube import Kube
from .loop import Loop, Reconciling
from .own_writes import OwnWrites
from .recorder import Recorder

if TYPE_CHECKING:
    from .running import Running

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class Runtime:
    def __init__(self, running: "Running") -> None:
        self._running, pace = running, running.pace
        self.manager = running.name  # of the fields that its controllers write
        self.now = pace.now  # for timestamps
        self.uptime = pace.uptime  # for `Wait`
        self.take = pace.take  # random bytes
        self.blame = running.blame  # reports a bug, and goes on
        self.turn = running.turn  # held inside a `Call` to touch what the tasks share
        self.ended = False
        self.types_changed = Signal()  # when a type in code comes or goes, which no watch shows
        self.resources = Resources(self.api_for("discovery"))
        self.recorder, self.meter = Recorder(pace.now, pace.take), Meter()
        self.loops: list[Loop[Any]] = []
        self._discovering = Lock()
        self._caches: dict[Subject, tuple[Cache, Task]] = {}
        self._by_plural: dict[str, list[Cache]] = {}
        self._declared: list[Cache] = []
        self._tasks: list[Task] = []
        self._shared: dict[object, Any] = {}

    def set_up(self, declare: Callable[["Runtime"], object]) -> None:
        declare(self)
        self._declared = [cache for cache, _ in self._caches.values()]

    def api_for(self, name: str) -> KubeApi:
        """For use inside a `Call`. Its requests name their sender, and stop with the runtime."""
        return self._running.api_for(name, self)

    def kube(self, name: str) -> Kube:
        """For a task that is no loop. `name` is the source of its Events."""
        return Kube(self, name)

    def spawn(self, name: str, steps: Steps[object]) -> Task:
        """Start a task. An exception that ends it stops the whole component."""
        task = self._running.spawn(name, steps)
        self._tasks = [*(each for each in self._tasks if not each.ended), task]
        if self.ended:
            task.cancel()
        return task

    def sleep(self, seconds: float, *, owed: bool = False) -> Wait:
        return Wait(until=self.uptime() + seconds, owed=owed)

    def shared(self, make: Callable[["Runtime"], T]) -> T:
        """This runtime's one instance of `make`, for what several controllers have in common."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return self._shared[make]

    def cache(
        self,
        resource: str | Served,
        *,
        api_version: str | None = None,
        namespace: str | None = None,
        labels: str | None = None,
        fields: str | None = None,
        metadata_only: bool = False,
    ) -> Cache:
        """The one cache of these objects. One that has them whole serves for metadata too."""
        known = resource if isinstance(resource, Served) else None
        if isinstance(resource, Served):
            resource = f"{resource.plural}.{resource.api_version.rpartition('/')[0]}".rstrip(".")
        whole = Subject(resource, api_version, namespace, labels, fields)
        subject = whole if whole in self._caches else whole._replace(metadata_only=metadata_only)
        if subject not in self._caches:
            cache = Cache(subject, self.meter, self.blame)
            find = partial(self._find, cache, known)
            informer = Informer(cache, self.api_for("informer"), find, self.uptime)
            self._caches[subject] = cache, self.spawn(f"watch-{resource}", informer.run())
        return self._caches[subject][0]

    def drop(self, cache: Cache) -> None:
        """End the watch of a cache that was made after `set_up`. It is left empty."""
        if cache not in self._declared and (entry := self._caches.pop(cache.subject, None)):
            entry[1].cancel()
            for plural, caches in list(self._by_plural.items()):
                self._by_plural[plural] = [each for each in caches if each is not cache]
            cache.served = None
            cache.replace(())
            cache.changed.notify()

    def _find(self, cache: Cache, known: Served | None) -> Served:
        with self._discovering:  # or all informers would read discovery at once
            if cache.error and cache.error.code == 404:
                known = None
                self.resources.forget()
            served = known or self.resources.named(*cache.subject[:2])
        with self.turn():
            if cache not in self.caches_of(served.plural):
                self._by_plural.setdefault(served.plural, []).append(cache)
        return served

    def caches_of(self, plural: str) -> list[Cache]:
        return self._by_plural.get(plural, [])

    @property
    def synced(self) -> bool:
        return all(cache.synced for cache in self._declared)

    def await_caches(self) -> Steps[None]:
        """Until the caches that `set_up` declared are filled."""
        for cache in self._declared:
            while not cache.synced:
                yield Wait(cache.changed)

    def loop(
        self,
        name: str,
        reconcile: Callable[[Kube, K], Reconciling],
        *,
        workers: int = 1,
        resync: float | None = None,
        gate: Callable[[], Steps[None]] | None = None,
        make_kube: Callable[["Runtime", str, OwnWrites], Kube] = Kube,
    ) -> Loop[K]:
        """`name` is the source of its Events. A worker passes `gate` before its first round."""
        loop = Loop(self, name, reconcile, make_kube)
        self.loops.append(loop)
        for _ in range(workers):
            self.spawn(name, loop.work(gate))
        if resync:
            self.spawn(f"{name}-resync", loop.resync(resync))
        return loop

    def failures(self) -> Iterator[tuple[str, Exception]]:
        """What failed when it was last tried, and why."""
        for cache, _ in self._caches.values():
            if cache.error:
                yield f"the watch of {cache.subject.resource}", cache.error
        for loop in self.loops:
            for name, (times, error) in loop.queue.failures.items():
                yield f"{loop.name}, {times} times on {name}", error

    def hurry(self) -> None:
        for cache, _ in self._caches.values():
            cache.hurried.notify()
        for loop in self.loops:
            loop.queue.hurry()

    def end(self) -> None:
        self.ended = True
        for task in self._tasks:
            task.cancel()
