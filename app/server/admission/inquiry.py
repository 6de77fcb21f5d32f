"""An attempt as webhooks, policies and functions see it, in whichever version they ask for."""

from functools import cached_property, partial
from typing import Any

from returns.result import Failure, Result, Success

from ....domain.admission.matching import Criteria, Labels, Target
from ....domain.json_types import Json, Object
from ....domain.objects import status
from ....domain.objects.paths import dig, put
from ....domain.objects.status import Subject
from ....domain.objects.wording import quote
from ....domain.patch.managers import checked_entries
from ....domain.schema.reading import read
from ..access import gate
from ..catalog.resource_type import ResourceType
from ..refusal import Refused
from .attempt import CONNECT, CREATE, DELETE, UPDATE, Attempt

_BROKEN_OWNERS = (
    ".metadata.managedFields was in an invalid state after admission; this could be caused by an "
    "outdated mutating admission controller; please fix your requests"
)


def _converted(obj: Object, source: ResourceType, wanted: ResourceType) -> Object:
    return wanted.from_stored([obj if source.definition else source.to_stored(obj)])[0]


def _fault_in(entries: list[Object]) -> str:
    for index, entry in enumerate(entries):
        if entry.get("operation") not in ("Apply", "Update"):
            return "operation must be `Apply` or `Update`"
        if not entry.get("apiVersion"):
            return "apiVersion must not be empty"
        if (given := entry.get("fieldsType")) != "FieldsV1":
            what = f"invalid fieldsType {quote(given)}" if given else "missing fieldsType"
            return f"{what} in managed fields entry {index}"
    return "error decoding versioned set"


def _names(type_: ResourceType, **name: str) -> Object:
    return {"group": type_.group, "version": type_.version, **name}


class Inquiry:
    """It is for one state of the object, and works out each thing about it at most once."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.call = attempt, attempt.call
        call = attempt.call
        self.target = Target(
            attempt.operation,
            call.type.api_version,
            call.type.plural,
            call.subresource,
            call.namespace,
            "" if call.in_bulk else attempt.name,
        )
        self.object = None if attempt.operation == DELETE else attempt.object
        self._requests: dict[str, Object] = {}
        self._bindings: dict[str, dict[str, Any]] = {}

    @cached_property
    def versions(self) -> dict[str, ResourceType]:
        """Every version of the same objects, the request's own first."""
        own = self.call.type
        return {type_.api_version: type_ for type_ in (own, *own.equivalents())}

    @cached_property
    def _equivalents(self) -> list[str]:
        return list(self.versions)[1:]

    @cached_property
    def namespace(self) -> Object | None:
        if not self.call.namespace:
            return None
        if not self.call.plane.has_namespaces:
            name = self.call.namespace
            metadata = {"name": name, "labels": {"kubernetes.io/metadata.name": name}}
            state = {"spec": {"finalizers": ["kubernetes"]}, "status": {"phase": "Active"}}
            return {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata} | state
        found = self.call.plane.find("namespaces", self.call.namespace)
        if found is None:
            raise Refused(status.not_found(Subject("", "namespaces"), self.call.namespace))
        return found

    def _namespace_labels(self) -> Labels | None:
        holder = self.namespace
        if self.call.type.resource == "namespaces":
            is_written = self.attempt.operation in (CREATE, UPDATE) and not self.call.subresource
            holder = self.object if is_written else self.attempt.old
        return holder and holder["metadata"].get("labels", {})

    def version_for(self, criteria: Criteria) -> str | None:
        """The apiVersion in which `criteria` ask for this request, if they do."""
        version = criteria.version_for(self.target, self._equivalents)
        if version is None:
            return None
        objects = [obj for obj in (self.object, self.attempt.old) if obj and "metadata" in obj]
        labels = [obj["metadata"].get("labels", {}) for obj in objects]
        return version if criteria.selects(labels, self._namespace_labels) else None

    def _type_in(self, version: str) -> ResourceType:
        """A subresource's own kind, such as Scale, is the same in every version."""
        attempt = self.attempt
        is_own = attempt.type is not self.call.type or version == self.target.api_version
        return attempt.type if is_own else self.versions[version]

    def request(self, version: str) -> Object:
        """The AdmissionRequest, without its uid. It is shared: change nothing in it."""
        if version not in self._requests:
            self._requests[version] = self._request(version)
        return self._requests[version]

    def _request(self, version: str) -> Object:
        attempt, call, shown = self.attempt, self.call, self._type_in(version)
        new, old = (
            obj if obj is None or shown is attempt.type else _converted(obj, attempt.type, shown)
            for obj in (self.object, attempt.old)
        )
        options = {"kind": f"{attempt.operation.title()}Options", "apiVersion": "meta.k8s.io/v1"}
        request = {
            "kind": _names(shown, kind=shown.kind),
            "resource": _names(self.versions[version], resource=call.type.plural),
            "subResource": call.subresource,
            "requestKind": _names(attempt.type, kind=attempt.type.kind),
            "requestResource": _names(call.type, resource=call.type.plural),
            "requestSubResource": call.subresource,
            "name": self.target.name,
            "namespace": self.target.name if call.type.resource == "namespaces" else call.namespace,
            "operation": attempt.operation,
            "userInfo": call.user.as_object(),
            "object": new,
            "oldObject": old,
            "dryRun": attempt.dry_run,
            "options": None if attempt.operation == CONNECT else options | attempt.options,
        }
        return {key: value for key, value in request.items() if value != ""}

    def bindings(self, version: str) -> dict[str, Any]:
        """The variables that every expression may read."""
        from ....domain.cel import authorizer_bindings

        if version not in self._bindings:
            request = self.request(version)
            self._bindings[version] = {
                "object": request["object"],
                "oldObject": request["oldObject"],
                "request": request,
                "params": None,
                "namespaceObject": None,
                **authorizer_bindings(partial(gate.review, self.call.plane), request),
            }
        return self._bindings[version]

    def changed_to(self, changed: Json, version: str) -> Result["Inquiry", str]:
        """Take an object in `version` back, well typed and defaulted again."""
        attempt, shown = self.attempt, self._type_in(version)
        reading = read(shown.reader, changed)
        if isinstance(reading, Failure):
            return reading
        names = {"apiVersion": shown.api_version, "kind": shown.kind}
        obj = reading.unwrap().object
        if any(obj.get(key, name) != name for key, name in names.items()):
            return Failure(f"the object must remain a {shown.kind} of {shown.api_version}")
        obj = obj | names
        if "metadata" in attempt.object:
            obj = self._with_sound_owners({"metadata": {}} | obj)
        if shown is not attempt.type:
            obj = _converted(obj, shown, attempt.type)
        return Success(Inquiry(attempt._replace(object=obj)))

    def _with_sound_owners(self, obj: Object) -> Object:
        path = ("metadata", "managedFields")
        before, after = dig(self.object, *path), dig(obj, *path)
        if not after or after == before:
            return obj
        checked = checked_entries(after)
        if checked is None:
            self.call.warnings.append(f"{_BROKEN_OWNERS}: {_fault_in(after)}")
        return put(obj, path, checked or before)
