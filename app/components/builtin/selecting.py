"""Matching pods with the objects that select them, in either direction, without a scan."""

from collections.abc import Callable

from ....domain.controllers.owners import labels_of
from ....domain.json_types import Object
from ....domain.objects.labels import LabelSelector
from ...runtime.cache import Cache, Name, name_of

_Key = tuple[str, ...]  # a namespace, alone or with a label and its value


def _label_keys(pod: Object) -> list[_Key]:
    namespace = pod["metadata"]["namespace"]
    return [(namespace,), *((namespace, *label) for label in labels_of(pod).items())]


def _required_keys(namespace: str, selector: LabelSelector) -> list[_Key]:
    """Keys that every selected pod has, the least telling last."""
    labels = [
        (namespace, key, *values)
        for key, operator, values in selector.requirements
        if operator in ("=", "in") and len(values) == 1
    ]
    return [*labels, (namespace,)]


class Selecting:
    def __init__(
        self, selectors: Cache, pods: Cache, selector_of: Callable[[Object], LabelSelector]
    ) -> None:
        self._pods, self._selector_of = pods, selector_of
        self._by_key = selectors.index(self._first_key)

    def _first_key(self, obj: Object) -> list[_Key]:
        selector, namespace = self._selector_of(obj), obj["metadata"]["namespace"]
        return [] if selector.selects_nothing else _required_keys(namespace, selector)[:1]

    def pods_of(self, obj: Object) -> list[Object]:
        """In the order of their names."""
        selector, index = self._selector_of(obj), self._pods.index(_label_keys)
        if selector.selects_nothing:
            return []
        key = min(_required_keys(obj["metadata"]["namespace"], selector), key=index.count)
        return sorted((p for p in index.get(key) if selector.matches(labels_of(p))), key=name_of)

    def selectors_of(self, pod: Object) -> list[Name]:
        return [
            name_of(obj)
            for key in _label_keys(pod)
            for obj in self._by_key.get(key)
            if self._selector_of(obj).matches(labels_of(pod))
        ]
