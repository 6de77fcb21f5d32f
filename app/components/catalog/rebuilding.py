"""When the catalog is built again: soon after a change, after a failure, and on request."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from ....domain.catalog.catalog import Catalog, build
from ....domain.catalog.discovery import Served
from ....domain.catalog.findings import Findings
from ....domain.catalog.lag import (
    awaited_definitions,
    awaited_services,
    kinds_defined_by,
    still_shown,
)
from ....domain.catalog.openapi import Gvk
from ....domain.controllers.retries import Backoff
from ....domain.json_types import Object
from ...client.errors import ApiError
from ...log import logger
from ...runtime.cache import Cache
from ...runtime.effects import Call, Signal, Steps, Wait
from ...runtime.runtime import Runtime
from .reading import Reading

_DEBOUNCE = 0.5
_RETRIES = Backoff(first=1, longest=60)
_HEAD_START = 5.0  # for the watches, whose first lists would otherwise cause a second build
# A kind that outlasts its definition by more than this is served by something else.
_LONGEST_FAREWELL = 60.0
UNWATCHED = "changes cannot be watched"


def cache_of(runtime: Runtime, api_version: str, kind: str, *, namespaced: bool = False) -> Cache:
    """Of a built-in kind, which is found even if discovery is broken."""
    return runtime.cache(Served(api_version, f"{kind.lower()}s", kind, namespaced, (), {}, ()))


def is_silent(cache: Cache) -> bool:
    return not (cache.synced or cache.error)


class Rebuilder:
    """One task does all rebuilds, so they never overlap."""

    def __init__(
        self, runtime: Runtime, found: Findings, publish: Callable[[Catalog, Findings], object]
    ) -> None:
        self._runtime, self._found, self._publish = runtime, found, publish
        self._api = runtime.api_for("rebuild")
        self._definitions = cache_of(runtime, "apiextensions.k8s.io/v1", "CustomResourceDefinition")
        self._services = cache_of(runtime, "apiregistration.k8s.io/v1", "APIService")
        self._due: float | None = None  # for a change or a request, which come before any retry
        self._failures = 0
        self._begun = self._ended = 0
        self._error: ApiError | None = None
        # The kinds that a definition has stopped serving: its name, and when.
        self._withdrawn: dict[Gvk, tuple[str, float]] = {}
        self._scheduled, self._rebuilt = Signal(), Signal()
        for cache in (self._definitions, self._services):
            cache.on_change(self._mark_stale)
        self._definitions.on_change(self._note_withdrawals)
        runtime.spawn("catalog", self._run())
        runtime.spawn("catalog-installs", self._follow_installs())

    def first_build(self) -> Steps[None]:
        return self._await_rebuild(1)

    def rebuild_now(self) -> Steps[None]:
        """Until a rebuild that begins after this call has ended."""
        self._schedule(0)
        return self._await_rebuild(self._begun + 1)

    def _await_rebuild(self, number: int) -> Steps[None]:
        while self._ended < number:
            yield Wait(self._rebuilt)
        if self._error:
            raise self._error

    def _mark_stale(self, *_: object) -> None:
        self._failures = 0  # A new CRD must not wait out the backoff of an API that is long dead.
        self._schedule(_DEBOUNCE)

    def _note_withdrawals(self, old: Object | None, new: Object | None) -> None:
        if old:
            since = old["metadata"]["name"], self._runtime.uptime()
            self._withdrawn |= {gvk: since for gvk, _ in kinds_defined_by(old)}
        for gvk, _ in kinds_defined_by(new) if new else ():
            self._withdrawn.pop(gvk, None)

    def _lingering(self, found: Findings) -> dict[str, str]:
        """By name, the definitions that are still shown with a kind that they have dropped."""
        earliest = self._runtime.uptime() - _LONGEST_FAREWELL
        recent = [gvk for gvk, (_, since) in self._withdrawn.items() if since > earliest]
        shown = still_shown(found, recent) if recent else ()
        self._withdrawn = {gvk: self._withdrawn[gvk] for gvk in shown}
        return {name: f"{gvk[1]} is still published" for gvk, (name, _) in self._withdrawn.items()}

    def _follow_installs(self) -> Steps[None]:
        while True:
            yield Wait(self._runtime.types_changed)
            self._mark_stale()

    def _schedule(self, delay: float) -> None:
        due = self._runtime.uptime() + delay
        self._due = due if self._due is None else min(self._due, due)
        self._scheduled.notify()

    def _run(self) -> Steps[None]:
        latest = self._runtime.uptime() + _HEAD_START
        for cache in (self._definitions, self._services):
            while is_silent(cache) and self._runtime.uptime() < latest:
                yield Wait(cache.changed, latest)
        self._schedule(0)
        while True:
            yield from self._await_turn()
            self._due, self._begun = None, self._begun + 1
            is_whole = yield from self._rebuild()
            self._failures = 0 if is_whole else self._failures + 1
            self._ended += 1
            self._rebuilt.notify()

    def _await_turn(self) -> Steps[None]:
        now = self._runtime.uptime
        delay = _RETRIES.after(self._failures) if self._failures else None
        retry = None if delay is None else now() + delay
        # A simulation that settles does not wait for ever on an API that stays dead.
        is_hopeful = delay is not None and delay < _RETRIES.longest
        while (due := retry if self._due is None else self._due) is None or now() < due:
            yield Wait(self._scheduled, due, owed=is_hopeful or self._due is not None)

    def _rebuild(self) -> Steps[bool]:
        try:
            found = yield from Reading(self._api, self._found).run()
        except ApiError as error:
            self._error = error
            found = evolve(self._found, failures={"/apis": str(error)})
        else:
            self._error = None
        documents = [document.definitions for document in found.documents.values()]
        catalog = yield Call(partial(build, documents, found.resources))
        failures = {
            **found.failures,
            **awaited_services(found, self._services.objects()),
            **self._lingering(found),
            **awaited_definitions(found, self._definitions.objects()),
        }
        for cache in (self._definitions, self._services):
            if cache.error and cache.error.code != 404:
                failures[cache.subject.resource] = f"{UNWATCHED}: {cache.error}"
        for name, why in failures.items():
            if name not in self._found.failures:
                logger().warning("the schema catalog may be behind on %s: %s", name, why)
        logger().debug("the schema catalog was rebuilt, with %d schemas", len(catalog.schemas))
        self._found = evolve(found, failures=failures)
        self._publish(catalog, self._found)
        return not failures
