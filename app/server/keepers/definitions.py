"""A CustomResourceDefinition is served before its create is answered, and cleared up on delete."""

from contextlib import suppress
from threading import Lock

from ....domain.json_types import Object
from ....domain.kinds.apiextensions import lifecycle
from ....domain.kinds.apiextensions.serving import local_api_service
from ....domain.objects.record import Record
from ....domain.objects.user import API_SERVER
from ....domain.routing.options import delete_options
from ..call import Call
from ..catalog.custom import custom_types
from ..plane import Plane
from ..refusal import Refused
from ..store.store import Stale
from ..verbs.deletes import delete_object
from .housekeeping import amend, insert
from .keeper import Keeper


class Definitions(Keeper):
    def __init__(self, plane: Plane) -> None:
        super().__init__(plane)
        self._type = plane.catalog.type("apiextensions.k8s.io/v1", "customresourcedefinitions")
        self._lock = Lock()
        # By group and definition, the names that it holds; and those that wait for a name.
        self._accepted: dict[str, dict[str, Object]] = {}
        self._waiting: dict[str, None] = {}
        self._terminating: set[str] = set()

    def stored(self, before: Record | None, after: Record | None) -> None:
        record = after or before
        assert record is not None
        if self._settle(record.name):
            self._delete_objects(record.name)
            self.finish_cleared()

    def is_terminating(self, name: str) -> bool:
        return name in self._terminating

    def finish_cleared(self) -> None:
        """Let each deleted definition go that has no object left."""
        plane = self.plane
        for name in sorted(self._terminating):
            if not plane.store.has_any(name):
                amend(plane, self._type, name, lambda crd: lifecycle.cleared(crd, plane.now()))
                self._settle(name)

    def _settle(self, name: str) -> bool:
        """Bring status and catalog up to date; say whether objects wait to be deleted."""
        with self._lock:
            definition = self._serve(name)
            for other in [each for each in self._waiting if each != name]:
                self._serve(other)
        return definition is not None and lifecycle.awaits_cleanup(definition)

    def _serve(self, name: str) -> Object | None:
        plane, group = self.plane, name.partition(".")[2]
        peers = self._accepted.setdefault(group, {})
        peers.pop(name, None)
        self._waiting.pop(name, None)
        definition = amend(
            plane,
            self._type,
            name,
            lambda crd: lifecycle.settled(crd, list(peers.values()), plane.now()),
            subresource="status",
        )
        if definition is None:
            self._terminating.discard(name)
            self._drop_leftovers(name)
        else:
            peers[name] = definition["status"]["acceptedNames"]
            if not lifecycle.holds(definition, lifecycle.NAMES_ACCEPTED):
                self._waiting[name] = None
            if "deletionTimestamp" in definition["metadata"]:
                self._terminating.add(name)
        self._publish(name, definition)
        return definition

    def _publish(self, name: str, definition: Object | None) -> None:
        catalog = self.plane.catalog
        before = catalog.defined(name)
        established = definition is not None and lifecycle.holds(definition, lifecycle.ESTABLISHED)
        after = custom_types(catalog.built_ins, definition) if definition and established else []
        if [(t.layout, t.entries) for t in before] == [(t.layout, t.entries) for t in after]:
            return
        catalog.define(name, after)
        self.plane.store.end_watches(name)
        for api_version in dict.fromkeys(type_.api_version for type_ in (*before, *after)):
            self._register(api_version)

    def _register(self, api_version: str) -> None:
        """Each served group version has an APIService."""
        plane = self.plane
        type_ = plane.catalog.type("apiregistration.k8s.io/v1", "apiservices")
        service = local_api_service(api_version, plane.now())
        if plane.catalog.group_version(api_version):
            insert(plane, type_, service)
        else:
            labels = service["metadata"]["labels"]
            amend(
                plane,
                type_,
                service["metadata"]["name"],
                lambda found: None if found["metadata"].get("labels") == labels else found,
            )

    def _delete_objects(self, name: str) -> None:
        types, options = self.plane.catalog.defined(name), delete_options({}).unwrap()
        if not types:
            self._drop_leftovers(name)
        for record in self.plane.store.page(name).records:
            call = Call(self.plane, API_SERVER, types[0].stored_type, record.namespace, record.name)
            with suppress(Refused):
                delete_object(call, options)

    def _drop_leftovers(self, name: str) -> None:
        """Objects that nobody can reach any more must not come back with a new definition."""
        store = self.plane.store
        if self.plane.catalog.built_ins.has_resource(name):
            return
        for record in store.page(name).records:
            with suppress(Stale):
                store.remove(name, record)


KEEPER = Definitions
