"""The cluster's bindings by subject. The index catches up with the store when it is asked."""

from threading import Lock

import orjson

from ....domain.objects.record import Record
from ....domain.objects.user import User
from ....domain.rbac.grants import GROUP, Identity, Link, identities, in_order, links_of
from ..plane import Plane
from ..store.interest import Interest
from ..store.store import Forgotten, Store


class _Index:
    """The links of one collection, by namespace and subject and then by binding."""

    def __init__(self, store: Store, collection: str) -> None:
        self._store, self._collection = store, collection
        self._lock = Lock()
        self._read_all()

    def links(self, namespace: str, subjects: list[Identity]) -> list[Link]:
        with self._lock:
            self._catch_up()
            found = (self._links.get((namespace, subject), {}) for subject in subjects)
            return [link for links in found for link in links.values()]

    def _read_all(self) -> None:
        self._links: dict[tuple[str, Identity], dict[str, Link]] = {}
        page = self._store.page(self._collection)
        for record in page.records:
            self._add(record)
        self._cursor = self._store.follow(self._collection, Interest(), page.revision, lambda: None)

    def _catch_up(self) -> None:
        try:
            while changes := self._store.advance(self._cursor):
                for record, before, removed in changes:
                    if before:
                        self._remove(before)
                    if not removed:
                        self._add(record)
        except Forgotten:
            self._read_all()

    def _add(self, record: Record) -> None:
        for subject, link in links_of(orjson.loads(record.body)).items():
            self._links.setdefault((record.namespace, subject), {})[record.name] = link

    def _remove(self, record: Record) -> None:
        for subject in links_of(orjson.loads(record.body)):
            key = record.namespace, subject
            del self._links[key][record.name]
            if not self._links[key]:
                del self._links[key]


class Bindings:
    def __init__(self, plane: Plane) -> None:
        self._everywhere = _Index(plane.store, f"clusterrolebindings.{GROUP}")
        self._namespaced = _Index(plane.store, f"rolebindings.{GROUP}")

    def links(self, user: User, namespace: str) -> list[Link]:
        """What ties `user` to roles that count in `namespace`."""
        subjects = identities(user)
        links = self._everywhere.links("", subjects)
        return in_order(links + self._namespaced.links(namespace, subjects) if namespace else links)
