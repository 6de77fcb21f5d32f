"""The stored policies as one set that reviews can read, and the renewal of their tokens."""

import math
from collections.abc import Callable
from functools import partial

from ....domain.json_types import Object
from ....domain.policy.kinds import API_VERSION, KINDS
from ....domain.policy.policy_set import PolicySet
from ....domain.policy.reading import Identity, identity_of
from ...runtime.effects import Call
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from ..policy.tokens import Tokens

_ALL = "all"


class StoredPolicies:
    """`publish` is given the set once the caches are filled, and again after each change."""

    def __init__(
        self, runtime: Runtime, tokens: Tokens, publish: Callable[[PolicySet], object]
    ) -> None:
        self._tokens, self._publish = tokens, publish
        self._policies = PolicySet()
        self._unread: dict[Identity, Object | None] = {}
        self.caches = [
            runtime.cache(kind.resource, api_version=API_VERSION) for kind in KINDS.values()
        ]
        self._renewing = runtime.loop("tokens", self._renew)
        reading = runtime.loop("policies", self._read)
        for cache in self.caches:
            cache.on_change(self._note)
            reading.watch(cache, lambda _: [_ALL])
        reading.add(_ALL)

    def _note(self, old: Object | None, new: Object | None) -> None:
        self._unread[identity_of(new or old or {})] = new

    def _read(self, kube: Kube, _: str) -> Reconciling:
        changes = self._unread.copy()
        self._policies = yield Call(partial(self._policies.changed, changes))
        # Struck off only now, so that a failure loses none; some may have changed again.
        self._unread = {
            identity: obj
            for identity, obj in self._unread.items()
            if identity not in changes or obj is not changes[identity]
        }
        self._tokens.keep(self._policies.credentials)
        self._renewing.add(_ALL)
        self._publish(self._policies)
        return None

    def _renew(self, kube: Kube, _: str) -> Reconciling:
        wait = yield Call(self._tokens.renew)
        return wait if wait < math.inf else None
