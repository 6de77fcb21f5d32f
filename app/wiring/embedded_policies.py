"""A `Reviewer` as two steps of an embedded cluster's admission chain."""

from collections.abc import Callable, Iterable
from time import monotonic
from typing import NamedTuple

import orjson
from returns.result import Failure

from ...domain.admission.reviews import denial
from ...domain.codec.json import copy_json
from ...domain.objects import status
from ...domain.objects.labels import LabelSelector, parse_label_selector
from ...domain.objects.paths import same
from ...domain.policy import registration, reviews
from ...domain.policy.definitions import definitions
from ...domain.policy.hosts import Hosts
from ...domain.policy.kinds import API_VERSION, GROUP, KINDS
from ...domain.policy.policy_set import PolicySet
from ...domain.policy.reading import identity_of
from ...domain.policy.reviews import Judgement
from ...ports.cue import CueEvaluator
from ...ports.kube_api import KubeApi
from ..client.resources import Resources
from ..client.verbs import Verbs
from ..components.policy.calls import Caller
from ..components.policy.logs import log_report
from ..components.policy.objects import ClusterObjects, Served
from ..components.policy.reports import Report
from ..components.policy.reviewer import Phase, Reviewer
from ..components.policy.sources import ObjectReader
from ..server.admission.inquiry import Inquiry
from ..server.plane import Plane
from ..server.refusal import Refused

_COLLECTIONS = [kind.resource for kind in KINDS.values()]


class Settings(NamedTuple):
    hosts: Hosts
    selector: LabelSelector
    cue: CueEvaluator


def settings_of(
    allowed_hosts: Iterable[str], object_selector: str | None, cue: CueEvaluator
) -> Settings:
    if not isinstance(object_selector, str | None):
        raise TypeError(f"a selector is text such as 'team=blue', not {object_selector!r}")
    selector = parse_label_selector(object_selector or "")
    if isinstance(selector, Failure):
        raise ValueError(f"the object selector is unreadable: {selector.failure()}")
    return Settings(Hosts.parse(allowed_hosts), selector.unwrap(), cue)


def _define_policies(api: KubeApi, plane: Plane) -> None:
    """Create those of the three definitions that are missing."""
    if not plane.is_local(API_VERSION):
        raise ValueError(
            f"policies would be stored upstream: add {API_VERSION!r} to the hybrid's `local`, "
            "or run `kubeling webhook` for the real cluster"
        )
    for definition in definitions():
        if not plane.catalog.defined(definition["metadata"]["name"]):
            Verbs(api).create(definition)


def objects_of(api: KubeApi, plane: Plane) -> ClusterObjects:
    upstream = Resources(api)

    def discover(api_version: str, kind: str) -> Served | None:
        if plane.is_local(api_version):
            return plane.catalog.type_of_kind(api_version, kind)
        return upstream.of_kind(api_version, kind)

    return ClusterObjects(api, discover)


class StoredPolicies:
    """The policies in the store at this very moment. Only those that changed are read."""

    def __init__(self, plane: Plane, on_change: Callable[[PolicySet], object]) -> None:
        self._plane, self._on_change = plane, on_change
        # One value, since two requests may read at once: the stored bytes, and the set of them.
        self._latest: tuple[set[bytes], PolicySet] = set(), PolicySet()

    def __call__(self) -> PolicySet:
        return self._plane.derived(self._read, *_COLLECTIONS)

    def _read(self, plane: Plane) -> PolicySet:
        known, earlier = self._latest
        stored = {r.body for each in _COLLECTIONS for r in plane.store.page(each, None).records}
        gone = dict.fromkeys(identity_of(orjson.loads(body)) for body in known - stored)
        written = {identity_of(obj): obj for obj in map(orjson.loads, stored - known)}
        policies = earlier.changed(gone | written)
        self._latest = stored, policies
        self._on_change(policies)
        return policies


class _Gate:
    """`for_policies` judges the writes of policies, and `reviewer` all others."""

    def __init__(
        self,
        stored: StoredPolicies,
        selector: LabelSelector,
        reviewer: Reviewer,
        for_policies: Reviewer,
    ) -> None:
        self._stored, self._selector = stored, selector
        self._reviewer, self._for_policies = reviewer, for_policies

    def mutate(self, inquiry: Inquiry) -> Inquiry:
        judgement = self._judged("mutate", inquiry)
        if judgement is None:
            return inquiry
        taken = inquiry.changed_to(copy_json(judgement.object), inquiry.target.api_version)
        if isinstance(taken, Failure):
            names = dict.fromkeys(each.policy for each in judgement.outcomes if each.change)
            why = f"the result of policy {', '.join(names)} is unfit: {taken.failure()}"
            raise Refused(status.internal_error(why))
        return taken.unwrap()

    def validate(self, inquiry: Inquiry) -> Inquiry:
        self._judged("validate", inquiry)
        return inquiry

    def _judged(self, phase: Phase, inquiry: Inquiry) -> Judgement | None:
        """None if the request is not for policies, or if they allow it as it is."""
        is_policy = inquiry.call.type.group == GROUP
        if not is_policy and self._stored().is_empty:
            return None
        asked = inquiry.request(inquiry.target.api_version)
        if not registration.is_sent(asked, self._selector):
            return None
        request = reviews.request_of(asked).unwrap()
        judgement = (self._for_policies if is_policy else self._reviewer).judge(phase, request)
        if judgement.refusal:
            webhook = registration.webhook_name(phase, request.namespace)
            raise Refused(denial(webhook, reviews.status_of(judgement.refusal)))
        return None if same(judgement.object, request.subject) else judgement


def _installed(plane: Plane) -> dict[str, _Gate]:
    return {}


def enforce(
    api: KubeApi,
    plane: Plane,
    settings: Settings,
    *,
    objects: ObjectReader,
    observe: Callable[[Report], object] = log_report,
    judges_policies: bool = True,
) -> Callable[[], None]:
    """Returns what ends it. Unless it `judges_policies`, a policy needs only to be valid."""
    _define_policies(api, plane)
    caller = Caller(lambda: plane.outside.fetcher(), plane.clock, settings.hosts)
    stored = StoredPolicies(plane, lambda policies: caller.tokens.keep(policies.credentials))
    reviewer = Reviewer(stored, objects, caller, settings.cue, observe=observe, timer=monotonic)
    bare = Reviewer(PolicySet, objects, caller, settings.cue)
    gate = _Gate(stored, settings.selector, reviewer, reviewer if judges_policies else bare)
    installed = plane.part(_installed)
    if installed.setdefault("gate", gate) is not gate:
        raise ValueError("this cluster has a PolicyEngine already, and would run each policy twice")
    undoings: list[Callable[[], None]] = [
        plane.outside.add_function(gate.mutate, mutating=True, at_end=lambda: None),
        plane.outside.add_function(gate.validate, mutating=False, at_end=lambda: None),
        installed.clear,
    ]

    def stop() -> None:
        for undo in undoings:
            undo()

    return stop
