"""Objects from elsewhere, put into a cluster one by one. A refusal stops only its own object."""

from collections.abc import Sequence
from contextlib import suppress

from ...domain.json_types import Json, Object
from ...domain.kinds.apiextensions import DEFINITIONS
from ...domain.moving import arrival
from ...domain.moving.arrival import Reference
from ...domain.moving.choice import NAMESPACES, Item
from ...domain.objects.paths import dig, same, with_metadata, without
from ...ports.kube_api import KubeApi
from ..client.errors import ApiError
from ..client.establishing import await_served
from ..client.resources import Resources, Served
from ..client.verbs import Verbs
from .outcome import Outcome


class Writer:
    """Raises `ApiError` if the cluster cannot even be asked what it serves."""

    def __init__(self, api: KubeApi, outcome: Outcome, *, overwrite: bool) -> None:
        self._client, self._outcome, self._overwrite = Verbs(api), outcome, overwrite
        self.resources = Resources(api)
        self.resources.discover()
        self._uids: dict[Reference, str] = {}
        # Those that were written before something that they refer to.
        self._early: list[tuple[Item, Object]] = []

    def write(self, items: Sequence[Item]) -> None:
        definitions = [self._try(each) for each in items if each.resource == DEFINITIONS]
        others = [each for each in items if each.resource != DEFINITIONS]
        await_served(self._client.api, list(filter(None, definitions)), ())
        self.resources.forget()
        self._make_namespaces(others)
        for item in arrival.in_order(list(map(self._with_kind, others))):
            self._try(item)
        for item, stored in self._early:
            try:
                self._link(item, stored)
            except ApiError as error:
                self._outcome.failures.append(f"{item}: its owners were not set: {error}")

    def _served(self, item: Item) -> Served:
        return self.resources.named(item.resource.partition(".")[0], item.object["apiVersion"])

    def _with_kind(self, item: Item) -> Item:
        """A file may leave its kind to its path."""
        with suppress(ApiError):
            if not item.object.get("kind"):
                return item._replace(object=item.object | {"kind": self._served(item).kind})
        return item

    def _make_namespaces(self, items: Sequence[Item]) -> None:
        """The store of a hybrid has objects in namespaces that it does not hold."""
        given = {each.name for each in items if each.resource == NAMESPACES}
        for name in dict.fromkeys(each.namespace for each in items):
            if name and name not in given:
                with suppress(ApiError):  # If it is really missing, its objects say so.
                    self._client.create(
                        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
                    )
                    self._outcome.notes.append(
                        f"{NAMESPACES} {name}: created, as objects lie in it"
                    )

    def _try(self, item: Item) -> Object | None:
        try:
            return self._put(self._with_kind(item))
        except (ApiError, ValueError) as error:
            self._outcome.failures.append(f"{item}: {error}")
            return None

    def _put(self, item: Item) -> Object:
        served = self._served(item)
        if served.namespaced != bool(item.namespace):
            raise ValueError(
                f"its file must {'' if served.namespaced else 'not '}lie in a namespace's folder"
            )
        wanted = arrival.fit_to_create(item, self._uid_of)
        existing = self._find(served, item.namespace, item.name)
        if existing is None:
            stored = self._create(item, wanted)
        else:
            wanted = arrival.fit_to_replace(item, wanted, existing)
            if self._is_there(item, wanted, existing):
                self._outcome.unchanged += 1
                return existing
            if not self._overwrite:
                raise ValueError("it exists and differs; --overwrite replaces it")
            version = existing["metadata"]["resourceVersion"]
            stored = self._client.update(
                with_metadata(wanted, resourceVersion=version), validation="Strict"
            )
        self._outcome.moved += 1
        if not all(map(self._uid_of, arrival.references(item))):
            self._early.append((item, stored))
        self._restore(item, wanted.get("status"), stored)
        return stored

    def _is_there(self, item: Item, wanted: Object, existing: Object) -> bool:
        if not self._overwrite:
            return arrival.says_no_more(without(wanted, "status"), existing)
        held = arrival.fit_to_create(item._replace(object=existing), self._uid_of)
        return same(wanted, arrival.fit_to_replace(item, held, existing))

    def _create(self, item: Item, wanted: Object) -> Object:
        try:
            return self._client.create(wanted, validation="Strict")
        except ApiError as error:
            causes = dig(error.status, "details", "causes") or ()
            fields = [str(each.get("field")) for each in causes]
            if item.resource != "services" or not any("clusterIP" in each for each in fields):
                raise
        stored = self._client.create(arrival.without_addresses(wanted), validation="Strict")
        self._outcome.notes.append(f"{item}: its address was not free, so it has a new one")
        return stored

    def _restore(self, item: Item, status: Json, stored: Object) -> None:
        """What a create does not take: the status, and who owns which field."""
        subresources = self._served(item).subresources
        try:
            for name in ("approval", "status"):
                if status and name in subresources and status != stored.get("status"):
                    stored = self._set(item, "/status", status, name)
            managers = dig(item.object, "metadata", "managedFields")
            if managers and managers != dig(stored, "metadata", "managedFields"):
                self._set(item, "/metadata/managedFields", managers)
        except ApiError as error:
            self._outcome.failures.append(f"{item}: written, but not with all its state: {error}")

    def _link(self, item: Item, stored: Object) -> None:
        wanted = arrival.fit_to_create(item, self._uid_of)
        owners = dig(wanted, "metadata", "ownerReferences")
        if owners and owners != dig(stored, "metadata", "ownerReferences"):
            self._set(item, "/metadata/ownerReferences", owners)
        self._outcome.notes += [
            f"{item}: there is no {each.kind} {each.name} here, so the link to it was dropped"
            for each in arrival.references(item)
            if not self._uid_of(each)
        ]

    def _set(self, item: Item, path: str, value: Json, subresource: str | None = None) -> Object:
        served = self._served(item)
        return self._client.patch(
            served.plural,
            item.name,
            [{"op": "add", "path": path, "value": value}],
            type="json",
            namespace=item.namespace,
            subresource=subresource,
            api_version=served.api_version,
        )

    def _find(self, served: Served, namespace: str, name: str) -> Object | None:
        try:
            return self._client.get(
                served.plural, name, namespace=namespace, api_version=served.api_version
            )
        except ApiError as error:
            if error.code != 404:
                raise
            return None

    def _uid_of(self, reference: Reference) -> str | None:
        if reference not in self._uids:
            group = reference.api_version.rpartition("/")[0]
            try:  # The version in a reference may no longer be served.
                served = self.resources.named(f"{reference.kind}.{group or 'v1'}", None)
            except ApiError as error:
                if error.code != 404:
                    raise
                return None
            if found := self._find(served, reference.namespace, reference.name):
                self._uids[reference] = found["metadata"]["uid"]
        return self._uids.get(reference)
