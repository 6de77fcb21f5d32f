"""Fills the ClusterRoles that aggregate others, as a real cluster's controller-manager does."""

from collections.abc import Mapping
from threading import Lock

import orjson

from ....domain.json_types import Object
from ....domain.objects.labels import LabelSelector
from ....domain.objects.record import Record
from ....domain.objects.user import API_SERVER
from ....domain.patch.apply import apply
from ....domain.rbac.aggregation import MANAGER, gathered_rules, selectors_of, selects
from ..call import Call
from ..plane import Plane
from ..verbs.views import view_of
from .housekeeping import amend
from .keeper import Keeper


class ClusterRoles(Keeper):
    def __init__(self, plane: Plane) -> None:
        super().__init__(plane)
        self._type = plane.catalog.type("rbac.authorization.k8s.io/v1", "clusterroles")
        self._lock = Lock()
        self._gatherers: dict[str, list[LabelSelector]] = {}
        for record in self._records():
            self._note(record.name)

    def stored(self, before: Record | None, after: Record | None) -> None:
        states = [record for record in (before, after) if record]
        name = states[0].name
        with self._lock:
            self._note(name)
            stale = [name, *(each for state in states for each in self._selecting(state.labels))]
            # Roles may gather each other in a circle, where the order of rules need not settle.
            for _ in self._gatherers:
                stale = [other for each in dict.fromkeys(stale) for other in self._fill(each)]

    def mend(self) -> None:
        for record in self._records():
            if record.name in self._gatherers:
                self.stored(None, record)

    def _records(self) -> list[Record]:
        return self.plane.store.page(self._type.collection).records

    def _note(self, name: str) -> None:
        record = self.plane.store.get(self._type.collection, "", name)
        self._gatherers.pop(name, None)
        may_gather = record and b'"aggregationRule"' in record.body
        if record and may_gather and (selectors := selectors_of(orjson.loads(record.body))):
            self._gatherers[name] = selectors

    def _selecting(self, labels: Mapping[str, str]) -> list[str]:
        return [name for name, selectors in self._gatherers.items() if selects(selectors, labels)]

    def _fill(self, name: str) -> list[str]:
        """Bring one role up to date, and name those that are stale because of it."""
        if name not in self._gatherers:
            return []
        store, collection = self.plane.store, self._type.collection
        before = store.get(collection, "", name)
        amend(self.plane, self._type, name, self._filled, tracked=True)
        after = store.get(collection, "", name)
        return self._selecting(after.labels) if after and after is not before else []

    def _filled(self, role: Object) -> Object:
        selectors, type_ = selectors_of(role), self._type
        parts = [type_.load(each) for each in self._records() if selects(selectors, each.labels)]
        rules = gathered_rules(role, parts)
        if not selectors or rules == (role["rules"] or []):
            return role
        config: Object = {"apiVersion": type_.api_version, "kind": type_.kind}
        config |= {"rules": rules} if rules else {}
        writer = view_of(Call(self.plane, API_SERVER, type_)).writer(MANAGER)
        return {"rules": None} | apply(writer, type_.blank, role, config, force=True).unwrap()


KEEPER = ClusterRoles
