"""The stored policies, and which of them select an object."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

from ..json_types import Object
from ..objects.paths import same
from .kinds import Kind
from .needs import Credentials
from .reading import Identity, Policy, identity_of, read_policy
from .selectors import SelectorIndex

_Type: TypeAlias = tuple[str, str] | None  # an apiVersion and a kind; None for all
_Label: TypeAlias = tuple[str, str, _Type]  # a policy's kind and namespace, and what it selects


class _Shelf:
    """The policies that have one label. Their index is built when an object first needs it."""

    def __init__(self, type_: _Type, by_name: dict[str, Policy]) -> None:
        self._type, self.by_name = type_, by_name

    @cached_property
    def index(self) -> SelectorIndex[Policy]:
        policies = self.by_name.values()
        return SelectorIndex(
            [(each, p) for p in policies for each in p.selectors if each.type == self._type]
        )


class PolicySet:
    """Immutable. A changed set shares with this one all that the change leaves alone."""

    def __init__(self, objects: Iterable[Object] = ()) -> None:
        self._by_identity: dict[Identity, Policy] = {}
        self._logins: dict[Identity, Policy] = {}  # those that need a token
        self._shelves: dict[_Label, _Shelf] = {}
        self._take({identity_of(obj): obj for obj in objects})

    def changed(self, changes: Mapping[Identity, Object | None]) -> "PolicySet":
        """None stands for a policy that has been deleted."""
        result = PolicySet()
        result._by_identity, result._logins = self._by_identity.copy(), self._logins.copy()
        result._shelves = self._shelves.copy()
        result._take(changes)
        return result

    def _take(self, changes: Mapping[Identity, Object | None]) -> None:
        touched: dict[_Label, dict[str, Policy]] = {}

        def shelves_of(policy: Policy) -> Iterable[dict[str, Policy]]:
            for type_ in dict.fromkeys(selector.type for selector in policy.selectors):
                label = policy.kind, policy.namespace, type_
                if label not in touched:
                    shared = self._shelves.pop(label, None)
                    touched[label] = shared.by_name.copy() if shared else {}
                yield touched[label]

        for identity, obj in changes.items():
            if old := self._by_identity.get(identity):
                if obj is not None and same(old.spec, obj.get("spec")):
                    continue
                del self._by_identity[identity]
                self._logins.pop(identity, None)
                for shelf in shelves_of(old):
                    del shelf[old.name]
            if obj is not None:
                new = self._by_identity[identity] = read_policy(obj)
                if new.credentials:
                    self._logins[identity] = new
                for shelf in shelves_of(new):
                    shelf[new.name] = new
        self._shelves |= {label: _Shelf(label[2], some) for label, some in touched.items() if some}

    @property
    def is_empty(self) -> bool:
        return not self._by_identity

    @cached_property
    def policies(self) -> list[Policy]:
        """By kind, namespace and name."""
        return [self._by_identity[identity] for identity in sorted(self._by_identity)]

    @cached_property
    def credentials(self) -> list[Credentials]:
        policies = (self._logins[identity] for identity in sorted(self._logins))
        return list(dict.fromkeys(each for policy in policies for each in policy.credentials))

    def selecting(self, subject: Object, kind: Kind, namespace: str = "") -> list[Policy]:
        """By name: the policies of one kind and namespace that apply to `subject`."""
        found: dict[str, Policy] = {}
        for type_ in (None, (str(subject.get("apiVersion")), str(subject.get("kind")))):
            if shelf := self._shelves.get((kind.name, namespace, type_)):
                for policy in shelf.index.owners(subject):
                    found[policy.name] = policy
        return [found[name] for name in sorted(found)]
