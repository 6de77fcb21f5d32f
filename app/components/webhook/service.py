"""The webhook's parts on one runtime: their start, their readiness and their end."""

from collections.abc import Callable, Sequence
from functools import partial

from attrs import frozen

from ....domain.policy.kinds import GROUP
from ....domain.policy.policy_set import PolicySet
from ....ports.cue import CueEvaluator
from ....ports.kube_api import KubeApi
from ...client.errors import ApiError
from ...log import logger
from ...runtime.cache import Cache
from ...runtime.effects import Call, Signal, Steps, Wait
from ...runtime.running import Running
from ...runtime.runtime import Runtime
from ..policy.calls import Caller
from ..policy.reviewer import Reviewer
from .objects import CachedObjects
from .rotation import Certification, Rotation
from .routes import Routes
from .stored import StoredPolicies
from .telemetry import Telemetry

_NAME = "kubeling-webhook"


class _CannotStart(Exception):
    pass


@frozen(kw_only=True)
class Equipment:
    api: KubeApi
    hurried_api: KubeApi  # for the reads that a review waits for
    caller: Caller
    cue: CueEvaluator
    pre_cached: Sequence[tuple[str, str]] = ()  # the apiVersion and kind of each


class Service:
    """`routes` and `telemetry` answer from the moment it is built.

    `on_failure` is told why, if it cannot become ready or its tasks end by themselves.
    """

    def __init__(self, equipment: Equipment, on_failure: Callable[[str], object]) -> None:
        self._equipment, self._on_failure = equipment, on_failure
        self._policies: PolicySet | None = None
        self._certified: bool | str = False  # or why not
        self._progress = Signal()
        self._certification: Certification | None = None
        self._running = Running(equipment.api, _NAME, self._set_up, None, self._ended)
        self.routes, self.telemetry = Routes(), Telemetry(self._current_policies)

    def start(self, certification: Certification | None) -> None:
        """Without a `certification`, somebody else sees to the certificates."""
        self._certification = certification
        self._running.begin()

    def stop(self) -> None:
        self._running.stop()

    def _current_policies(self) -> PolicySet:
        return self._policies or PolicySet()

    def _ended(self) -> None:
        if error := self._running.error:
            self._on_failure(f"the webhook stopped: {error}")

    def _set_up(self, runtime: Runtime) -> None:
        self._policies, self._certified = None, self._certification is None
        caches = StoredPolicies(runtime, self._equipment.caller.tokens, self._publish).caches
        if self._certification:
            caches = caches + Rotation(runtime, self._certification, self._note_round).caches
        runtime.spawn("start", self._reporting(self._become_ready(runtime, caches)))

    def _publish(self, policies: PolicySet) -> None:
        self._policies = policies
        self._progress.notify()

    def _note_round(self, failure: str | None) -> None:
        self._certified = failure or True
        self._progress.notify()

    def _reporting(self, steps: Steps[None]) -> Steps[None]:
        try:
            yield from steps
        except _CannotStart as error:
            self._on_failure(str(error))

    def _become_ready(self, runtime: Runtime, caches: list[Cache]) -> Steps[None]:
        equipment = self._equipment
        objects = CachedObjects(
            runtime,
            self._running.turn,
            equipment.hurried_api,
            self.telemetry.sync_errors.inc,
        )
        for cache in caches:
            yield from _filled(cache)
        for api_version, kind in equipment.pre_cached:
            try:
                served = yield Call(partial(runtime.resources.of_kind, api_version, kind))
            except ApiError as error:
                raise _CannotStart(f"cannot pre-cache {kind}: {error}") from None
            yield from _filled(objects.cache(served))
        while self._policies is None or not self._certified:
            yield Wait(self._progress)
        if isinstance(self._certified, str):
            raise _CannotStart(self._certified)
        self.routes.open(
            Reviewer(
                self._current_policies,
                objects,
                equipment.caller,
                equipment.cue,
                observe=self.telemetry.observe,
                timer=runtime.uptime,
            )
        )
        logger().info("ready, with %d policies", len(self._policies.policies))


def _filled(cache: Cache) -> Steps[None]:
    while not (cache.synced or cache.error):
        yield Wait(cache.changed)
    if error := cache.error:
        resource = cache.subject.resource
        lacks_definitions = error.code == 404 and resource.endswith(GROUP)
        hint = "; apply deploy/policies/crds.yaml first" if lacks_definitions else ""
        raise _CannotStart(f"cannot watch {resource}: {error}{hint}")
