"""The stored policies, and which of them select an object."""

from collections.abc import Iterable
from functools import cached_property
from typing import TypeAlias

from ..json_types import Object
from ..objects.paths import same
from .kinds import Kind
from .needs import Credentials
from .reading import Policy, identity_of, read_policy
from .selectors import Selector, SelectorIndex

# A policy's kind and namespace, and the apiVersion and kind that it selects, or None for all.
_Shelf: TypeAlias = tuple[str, str, tuple[str, str] | None]


class PolicySet:
    """Immutable. Each index is built when an object first needs it."""

    def __init__(self, objects: Iterable[Object] = (), earlier: "PolicySet | None" = None) -> None:
        """What has not changed since `earlier` is not read again."""
        known = earlier._by_identity if earlier else {}
        self._by_identity: dict[tuple[str, str, str], Policy] = {}
        for obj in objects:
            identity = identity_of(obj)
            policy = known.get(identity)
            if policy is None or not same(policy.spec, obj.get("spec")):
                policy = read_policy(obj)
            self._by_identity[identity] = policy
        self._indexes: dict[_Shelf, SelectorIndex[Policy]] = {}

    @cached_property
    def policies(self) -> list[Policy]:
        """By kind, namespace and name."""
        return [self._by_identity[identity] for identity in sorted(self._by_identity)]

    @cached_property
    def credentials(self) -> list[Credentials]:
        return list(dict.fromkeys(each for policy in self.policies for each in policy.credentials))

    @cached_property
    def _shelves(self) -> dict[_Shelf, list[tuple[Selector, Policy]]]:
        shelves: dict[_Shelf, list[tuple[Selector, Policy]]] = {}
        for policy in self.policies:
            for selector in policy.selectors:
                shelf = policy.kind, policy.namespace, selector.type
                shelves.setdefault(shelf, []).append((selector, policy))
        return shelves

    def selecting(self, subject: Object, kind: Kind, namespace: str = "") -> list[Policy]:
        """By name: the policies of one kind and namespace that apply to `subject`."""
        found: dict[str, Policy] = {}
        for type_ in (None, (str(subject.get("apiVersion")), str(subject.get("kind")))):
            shelf = kind.name, namespace, type_
            if shelf in self._shelves:
                if shelf not in self._indexes:
                    self._indexes[shelf] = SelectorIndex(self._shelves[shelf])
                found |= {policy.name: policy for policy in self._indexes[shelf].owners(subject)}
        return [found[name] for name in sorted(found)]
