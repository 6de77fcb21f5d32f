"""Policies for Python programs: `Policies` with no cluster, and `PolicyEngine` inside one."""

import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

import orjson
from attrs import frozen
from returns.result import Failure

from ...adapters.file.schemas import PACKAGED
from ...adapters.system.cue import CueProgram
from ...adapters.system.sources import SystemClock
from ...domain.codec.json import copy_json
from ...domain.json_types import Object
from ...domain.objects.wording import join_problems, quote
from ...domain.policy import reviews
from ...domain.policy.definitions import definitions
from ...domain.policy.hosts import Hosts
from ...domain.policy.kinds import API_VERSION, KINDS, is_policy
from ...domain.policy.policy_set import PolicySet
from ...domain.policy.reading import Policy
from ...ports.cue import CueEvaluator
from ...ports.fetcher import Fetcher
from ...ports.kube_api import KubeApi
from ..arguments import require_method
from ..cluster import LazyHttp, Source, objects_in
from ..components.policy.calls import Caller
from ..components.policy.errors import InvalidPolicy, PolicyError
from ..components.policy.objects import GivenObjects
from ..components.policy.reviewer import Reviewer
from ..server.catalog.built_in import built_ins_of
from ..server.catalog.catalog import Catalog
from .embedded_policies import enforce, objects_of, settings_of

if TYPE_CHECKING:
    from ..server.plane import Plane


@frozen
class Review:
    """What policies make of one request."""

    allowed: bool
    object: Object  # a copy, as the overrides left it, even if validation then refused it
    message: str  # why it is refused; empty otherwise


def _evaluator(given: CueEvaluator | None) -> CueEvaluator:
    if given is None:
        return CueProgram()
    for method in ("check", "evaluate"):
        require_method(given, method, "a CUE evaluator")
    return given


def _plain(obj: object, what: str) -> Object:
    """A copy, so that neither side sees what the other does with it later."""
    if not isinstance(obj, dict):
        raise TypeError(f"{what} is a dict, not a {type(obj).__name__}")
    try:
        copy = copy_json(obj)
    except orjson.JSONEncodeError as error:
        raise TypeError(f"{what} must hold only JSON values: {error}") from None
    if not all(copy.get(key) and type(copy[key]) is str for key in ("apiVersion", "kind")):
        raise ValueError(f"{what} needs an apiVersion and a kind")
    return copy


def _policies_in(source: object) -> Iterator[Object]:
    for obj in objects_in(source):
        if not is_policy(obj):
            kinds = f"{', '.join(KINDS)} of {API_VERSION}"
            found = f"{obj.get('kind')} of {obj.get('apiVersion')}"
            raise InvalidPolicy(f"a {found} is none of {kinds}; other objects go in `objects`")
        metadata = obj.get("metadata")
        if not isinstance(metadata, dict) or not metadata.get("name"):
            raise InvalidPolicy(f"a {obj['kind']} is invalid: metadata.name: Required value")
        yield _plain(obj, "a policy")


class Policies:
    """Policies that judge objects as they are given: with no cluster, and no defaults.

    `policies` and `objects`, which are those that references can read, are each what
    `Cluster.apply` takes. Raises `InvalidPolicy`. Safe from any thread.
    """

    def __init__(
        self,
        policies: Source | Iterable[Source],
        *,
        objects: Source | Iterable[Source] = (),
        fetcher: Fetcher | None = None,
        allowed_hosts: Iterable[str] = (),
        cue: CueEvaluator | None = None,
    ) -> None:
        if fetcher is not None:
            require_method(fetcher, "fetch", "a fetcher")
        given = list(_policies_in(policies))
        stored = PolicySet(given)
        others = [_plain(obj, "each of `objects`") for obj in objects_in(objects)]
        reader = GivenObjects(
            [*definitions(), *given, *others], Catalog(built_ins_of(PACKAGED)).type_of_kind
        )
        http = LazyHttp()
        weakref.finalize(self, http.close)
        caller = Caller(lambda: fetcher or http.open(), SystemClock(), Hosts.parse(allowed_hosts))
        caller.tokens.keep(stored.credentials)
        self._reviewer = Reviewer(lambda: stored, reader, caller, _evaluator(cue))
        if problems := [text for each in stored.policies if (text := self._why_invalid(each))]:
            raise InvalidPolicy("\n".join(problems))

    def _why_invalid(self, policy: Policy) -> str | None:
        unknown = [f"unknown field {quote(path)}" for path in policy.unknown_fields]
        faults = [*self._reviewer.faults_of(policy), *unknown]
        subject = f"{policy.kind} {quote(policy.name)}"
        return f"{subject} is invalid: {join_problems(faults)}" if faults else None

    def review(
        self, obj: Object, *, operation: str = "CREATE", old: Object | None = None
    ) -> Review:
        """Run the overrides, and then validate their result. Raises `PolicyError`.

        On a DELETE, `obj` is the object that is being deleted. `old` counts on an UPDATE only.
        """
        subject = _plain(obj, "the object")
        earlier = subject if operation == "DELETE" else old and _plain(old, "the old object")
        read = reviews.request_of({"operation": operation, "object": subject, "oldObject": earlier})
        if isinstance(read, Failure):
            raise ValueError(read.failure().removeprefix("request."))
        request = read.unwrap()
        judgement = self._reviewer.judge("mutate", request)
        if not judgement.refusal:
            judgement = self._reviewer.judge("validate", request._replace(subject=judgement.object))
        refusal = judgement.refusal
        if refusal and refusal.code == 500:
            raise PolicyError(refusal.message, judgement.outcomes[-1].policy)
        return Review(not refusal, copy_json(judgement.object), refusal.message if refusal else "")


class PolicyEngine:
    """Enforces the policies that a `Cluster` stores, from the next request on, once installed.

    `allowed_hosts` are those that an OverridePolicy may call, as HOST or HOST:PORT. With an
    `object_selector`, such as `team=blue`, only policies and the objects that it matches are sent.
    """

    def __init__(
        self,
        *,
        allowed_hosts: Iterable[str] = (),
        object_selector: str | None = None,
        cue: CueEvaluator | None = None,
    ) -> None:
        self._settings = settings_of(allowed_hosts, object_selector, _evaluator(cue))

    def _install(self, api: KubeApi, plane: "Plane | None") -> Callable[[], object]:
        if plane is None:
            raise TypeError(
                "a PolicyEngine runs inside the API server, so it can be installed only on a "
                "kubeling.Cluster itself; for a real cluster, run `kubeling webhook`"
            )
        return enforce(api, plane, self._settings, objects=objects_of(api, plane))
