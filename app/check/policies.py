"""The policies among the manifests: when they start, what they read and what they change."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from ...domain.check.changes import Change, changes_in
from ...domain.json_types import Object
from ...domain.policy.kinds import is_policy
from ...domain.policy.lookups import first_match
from ...domain.policy.needs import Lookup
from ...ports.kube_api import KubeApi
from ..components.policy.objects import ClusterObjects, Discover
from ..components.policy.reports import Report
from ..components.policy.sources import ObjectReader

Enforce: TypeAlias = Callable[[KubeApi, ObjectReader, Callable[[Report], object]], object]


class _Reader:
    """Reads the cluster and, as they were written, the objects whose turn has yet to come."""

    def __init__(self, cluster: ObjectReader, objects: Sequence[Object], namespace: str) -> None:
        self._cluster, self._objects, self._namespace = cluster, objects, namespace
        self._waiting: dict[tuple[str, str], dict[int, Object]] = {}
        self._judging = ("", "")
        for index, obj in enumerate(objects):
            self._waiting.setdefault((obj["apiVersion"], obj["kind"]), {})[index] = obj

    def turn_to(self, index: int) -> None:
        self._judging = self._objects[index]["apiVersion"], self._objects[index]["kind"]
        del self._waiting[self._judging][index]

    def is_namespaced(self, api_version: str, kind: str, /) -> bool:
        return self._cluster.is_namespaced(api_version, kind)

    def find(self, lookup: Lookup, /) -> Object | None:
        stored, type_ = self._cluster.find(lookup), (lookup.api_version, lookup.kind)
        if lookup.name and stored:
            return stored
        # A search among the subject's peers looks for a rival, and of rivals the first must win.
        if not lookup.name and type_ == self._judging:
            return stored
        home = self._namespace if self.is_namespaced(*type_) else ""
        candidates = [*self._waiting.get(type_, {}).values(), *filter(None, [stored])]
        return first_match(lookup, candidates, home)


class GivenPolicies:
    def __init__(
        self, objects: Sequence[Object], namespace: str, discover: Discover, enforce: Enforce
    ) -> None:
        self._objects, self._namespace = objects, namespace
        self._discover, self._enforce = discover, enforce
        self._reader: _Reader | None = None
        self._reports: list[Report] = []
        self._is_enforced = False

    def before(self, index: int, api: KubeApi) -> None:
        """The engine starts with the first policy, so that the manifests may define its kinds."""
        if self._reader is None:
            cluster = ClusterObjects(api, self._discover)
            self._reader = _Reader(cluster, self._objects, self._namespace)
        if not self._is_enforced and is_policy(self._objects[index]):
            self._enforce(api, self._reader, self._reports.append)
            self._is_enforced = True
        self._reader.turn_to(index)
        self._reports.clear()

    def changes(self) -> list[Change]:
        """Of the object that has just been judged."""
        mutation = self._reports[0] if self._reports else None
        return changes_in(mutation.outcomes) if mutation and mutation.allowed else []
