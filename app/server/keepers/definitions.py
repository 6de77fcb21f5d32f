"""A CustomResourceDefinition is served before its create is answered, and cleared up on delete.

The lock covers the catalog and the server's own writes to definitions. Custom objects are deleted
outside it, because that may call a conversion webhook.
"""

from contextlib import AbstractContextManager, suppress
from threading import Lock

from ....domain.json_types import Object
from ....domain.kinds.apiextensions import lifecycle
from ....domain.kinds.apiextensions.serving import local_api_service
from ....domain.kinds.conditions import holds
from ....domain.objects.field_errors import FieldError
from ....domain.objects.record import Record
from ....domain.objects.user import API_SERVER
from ....domain.routing.options import delete_options
from ..admission.attempt import Attempt
from ..call import Call
from ..catalog.custom import CustomType, custom_types, relabelled
from ..coded.registry import Registry
from ..plane import Plane, load_part
from ..refusal import Refused
from ..store.store import NotStored, Stale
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
        # By definition, all of its versions, served or not.
        self._versions: dict[str, list[CustomType]] = {}
        self._revisions: dict[str, int] = {}  # at which each was last served
        self.converting: set[str] = set()  # those that have a conversion webhook

    def reserve(self, attempt: Attempt) -> AbstractContextManager[Object]:
        return self.plane.part(Registry).arriving(attempt.object)

    def errors(self, new: Object, old: Object | None) -> list[FieldError]:
        return self.plane.part(Registry).definition_errors(new)

    def stored(self, before: Record | None, after: Record | None) -> None:
        record = after or before
        assert record is not None
        if self._settle(record.name):
            self._clear(record.name)

    def mend(self) -> None:
        plane = self.plane
        records = plane.store.page(self._type.collection).records
        with self._lock:  # names stay with those that hold them, in whatever order they are served
            for record in records:
                names = self._type.load(record)["status"]["acceptedNames"]
                self._accepted.setdefault(record.name.partition(".")[2], {})[record.name] = names
        for record in records:
            self.stored(None, record)
        listed = [each["spec"] for each in plane.objects("apiservices.apiregistration.k8s.io")]
        wanted = [f"{spec['group']}/{spec['version']}" for spec in listed if spec.get("group")]
        with self._lock:
            wanted += [type_.api_version for types in self._versions.values() for type_ in types]
            for api_version in dict.fromkeys(wanted):
                if api_version not in plane.catalog.built_ins.api_versions:
                    self._register(api_version)

    def inherit(self, parent: "Definitions") -> None:
        """Serve a forked store's definitions, with the types that `parent` has compiled."""
        catalog, store = self.plane.catalog, self.plane.store
        with parent._lock:
            self._accepted = {group: peers.copy() for group, peers in parent._accepted.items()}
            self._waiting, self._terminating = parent._waiting.copy(), parent._terminating.copy()
            self._versions, self._revisions = parent._versions.copy(), parent._revisions.copy()
            catalog.inherit(parent.plane.catalog)
        for name, types in list(self._versions.items()):
            if types[0].converts_by_webhook:  # through the cluster that made them
                del self._versions[name], self._revisions[name]
        stored = {each.name: each.revision for each in store.page(self._type.collection).records}
        for name in self._revisions | stored:
            if self._revisions.get(name) != stored.get(name) and self._settle(name):
                self._clear(name)

    def admits(self, type_: CustomType) -> bool:
        """Whether the definition that brought `type_` is still there, and is to stay."""
        current = self._versions.get(type_.resource)
        is_same = bool(current and _uid(current) == _uid([type_]))
        return is_same and type_.resource not in self._terminating

    def sweep(self, name: str) -> None:
        """For an object that was stored while its definition went."""
        with self._lock:
            if name not in self._versions:
                self._drop_leftovers(name)
        if self._settle(name):
            self._clear(name)

    def finish_cleared(self) -> None:
        """Let each deleted definition go that has no object left."""
        plane = self.plane
        for name in sorted(self._terminating):
            if name not in self._versions or not plane.store.has_any(name):
                amend(plane, self._type, name, lambda crd: lifecycle.cleared(crd, plane.now()))
                self._settle(name)

    def _settle(self, name: str) -> bool:
        """Bring status and catalog up to date; say whether objects wait to be deleted."""
        with self._lock:
            definition, group = self._serve(name), name.partition(".")[2]
            for other in list(self._waiting):
                if other != name and other.partition(".")[2] == group:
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
        if definition is not None:
            peers[name] = definition["status"]["acceptedNames"]
            if not holds(definition, lifecycle.NAMES_ACCEPTED):
                self._waiting[name] = None
        self._publish(name, definition)
        self._revisions.pop(name, None)
        if definition is not None:
            self._revisions[name] = int(definition["metadata"]["resourceVersion"])
        if definition is not None and "deletionTimestamp" in definition["metadata"]:
            self._terminating.add(name)
        else:
            self._terminating.discard(name)
        return definition

    def _types_of(self, definition: Object | None) -> list[CustomType]:
        """A definition that is named like a built-in resource brings none."""
        built_ins = self.plane.catalog.built_ins
        if definition is None or not lifecycle.is_servable(definition):
            return []
        if built_ins.has_resource(definition["metadata"]["name"]):
            return []
        convert = relabelled
        if definition["spec"]["conversion"]["strategy"] == "Webhook":
            convert = load_part("conversion_webhooks").webhook_converter(self.plane, definition)
        return custom_types(built_ins, definition, convert)

    def _publish(self, name: str, definition: Object | None) -> None:
        catalog = self.plane.catalog
        before, after = self._versions.get(name, []), self._types_of(definition)
        is_reshaped = _outline(before) != _outline(after)
        if not is_reshaped and [t.entries for t in before] == [t.entries for t in after]:
            return
        if after and after[0].converts_by_webhook:
            self.converting.add(name)
        else:
            self.converting.discard(name)
        if before and _uid(before) != _uid(after):
            del self._versions[name]
            self._drop_leftovers(name)
        if after:
            self._versions[name] = after
        taken = catalog.built_ins.api_versions
        catalog.define(
            name, [t for t in after if t.declared["served"] and t.api_version not in taken]
        )
        if is_reshaped:
            self.plane.store.end_watches(name)
        for api_version in dict.fromkeys(type_.api_version for type_ in (*before, *after)):
            if api_version not in taken:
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

    def _clear(self, name: str) -> None:
        """Delete the objects of a deleted definition. Those that finalizers hold, hold it too."""
        plane, problems = self.plane, self._delete_objects(name)
        if name in self._versions and plane.store.has_any(name):
            amend(
                plane,
                self._type,
                name,
                lambda crd: lifecycle.clearing(crd, problems, plane.now()),
                subresource="status",
            )
        self.finish_cleared()

    def _delete_objects(self, name: str) -> list[str]:
        from ..verbs.deletes import delete_object

        types, options, problems = self._versions.get(name), delete_options({}).unwrap(), []
        if not types:
            return []
        for record in self.plane.store.page(name).records:
            call = Call(self.plane, API_SERVER, types[0].stored_type, record.namespace, record.name)
            try:
                delete_object(call, options, admit=False)
            except Refused as refusal:
                if refusal.status.code != 404:
                    problems.append(refusal.status.message)
        return problems

    def _drop_leftovers(self, name: str) -> None:
        """Objects that nobody can reach any more must not come back with a new definition."""
        store = self.plane.store
        for record in store.page(name).records:
            with suppress(Stale, NotStored):
                store.remove(name, record)


def _uid(types: list[CustomType]) -> str:
    return types[0].definition["metadata"]["uid"] if types else ""


def _outline(types: list[CustomType]) -> list[object]:
    return [(t.layout, t.definition["status"]["acceptedNames"]) for t in types]


KEEPER = Definitions
