"""Each manifest is created on one cluster, strictly, and what the server says is kept."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import orjson

from ...domain.check.exported import as_written
from ...domain.check.ordering import order_of
from ...domain.codec.manifests import Manifest
from ...domain.json_types import Object
from ...domain.kinds.rules import Occasion
from ...domain.objects import status
from ...domain.objects.field_errors import FieldError, invalid
from ...domain.objects.paths import dig
from ...domain.objects.status import Status, Subject
from ...domain.objects.user import ADMINISTRATOR
from ...ports.kube_api import Request, Response
from ..client.errors import warning_text
from ..client.resources import path_of
from ..server.catalog.resource_type import ResourceType
from ..server.keepers.housekeeping import insert
from ..server.keepers.keeper import keeper_of
from ..server.plane import Plane
from ..server.server import Server
from ..server.verbs.bodies import yaml_errors

if TYPE_CHECKING:
    from ...domain.check.changes import Change
    from .policies import GivenPolicies

_QUERY = "?fieldValidation=Strict&fieldManager=kubeling"
_JSON, _APPLY = "application/json", "application/apply-patch+yaml"


class Verdict(NamedTuple):
    manifest: Manifest
    namespace: str | None
    name: str | None
    stored: Object | None
    refusal: Object | None  # a Status
    warnings: list[str]
    changes: Sequence["Change"] = ()


class _Aside:
    """For requests made while another is being judged, whose warnings they must not carry off."""

    def __init__(self, server: Server) -> None:
        self._server = server

    def send(self, request: Request, /) -> Response:
        outside = self._server.plane.outside
        skipped = outside.take_skipped()
        response = self._server.send(request)
        for warning in skipped:
            outside.note_skipped(warning)
        return response


class Judge:
    def __init__(
        self, plane: Plane, namespace: str, policies: "GivenPolicies | None" = None
    ) -> None:
        """`namespace` is for the objects that name none. Any policy needs `policies`."""
        self._policies = policies
        plane.outside.skips_webhooks = True
        self._server, self._plane, self._namespace = Server(plane), plane, namespace
        self._accepted: dict[tuple[str, str, str], Manifest] = {}

    def verdicts(self, manifests: Sequence[Manifest]) -> Iterator[tuple[int, Verdict]]:
        """Each verdict with the index of its manifest, in the order of judging."""
        for index in order_of([manifest.object for manifest in manifests]):
            if self._policies is None:
                yield index, self._judge(manifests[index])
                continue
            self._policies.before(index, _Aside(self._server))
            verdict = self._judge(manifests[index])
            yield index, verdict._replace(changes=self._policies.changes())

    def _judge(self, manifest: Manifest) -> Verdict:
        obj = as_written(manifest.object)
        type_ = self._type_of(manifest)
        name, given = (_text(obj, key) for key in ("name", "namespace"))
        namespace = given if type_ is None else (given or self._namespace) * type_.namespaced
        shown = name or _text(obj, "generateName")
        verdict = Verdict(manifest, namespace or None, shown or None, None, None, [])
        if type_ is None:
            return verdict._replace(refusal=self._unknown_kind(obj).as_object())
        if manifest.duplicates:
            why = f"strict decoding error: {yaml_errors(manifest.duplicates)}"
            return verdict._replace(refusal=status.bad_request(why).as_object())
        if errors := self._make_namespace(namespace):
            subject = Subject(type_.subject.group, type_.kind)
            return verdict._replace(refusal=status.invalid(subject, name, errors).as_object())
        response = self._write(type_, manifest, verdict)
        verdict.warnings.extend(map(warning_text, response.headers.get_all("Warning")))
        body = orjson.loads(response.body)
        return (
            verdict._replace(stored=body)
            if response.status < 300
            else verdict._replace(refusal=body)
        )

    def _send(self, method: str, target: str, obj: Object, media: str = _JSON) -> Response:
        return self._server.send(
            Request(method, target, orjson.dumps(obj), {"Content-Type": media})
        )

    def _create(self, type_: ResourceType, namespace: str, manifest: Manifest) -> Response:
        path = path_of(type_.api_version, type_.plural, namespace)
        return self._send("POST", path + _QUERY, as_written(manifest.object))

    def _make_namespace(self, name: str) -> list[FieldError]:
        """Make a namespace that is only mentioned, or say what is wrong with its name."""
        if not name or self._plane.store.get("namespaces", "", name):
            return []
        bare = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
        type_ = self._plane.catalog.type("v1", "namespaces")
        if problems := type_.rules.name(name):
            return [invalid("metadata.namespace", name, problem) for problem in problems]
        # It stands for one that exists already, so no policy among the manifests may refuse it.
        occasion = Occasion(self._plane.now(), ADMINISTRATOR)
        insert(self._plane, type_, type_.rules.prepare_create(type_.reader(bare, []), occasion))
        return []

    def _write(self, type_: ResourceType, manifest: Manifest, verdict: Verdict) -> Response:
        namespace, name = verdict.namespace or "", _text(manifest.object, "name")
        key = type_.collection, namespace, name
        earlier, record = self._accepted.get(key), self._plane.store.get(*key)
        if record and not earlier:
            # Every cluster has this object, so the manifest can only be a change to it.
            target = (
                f"{path_of(type_.api_version, type_.plural, namespace, name)}{_QUERY}&force=true"
            )
            return self._send("PATCH", target, as_written(manifest.object), _APPLY)
        if earlier:
            place = f"{earlier.source}:{earlier.line}"
            verdict.warnings.append(
                f"the object at {place} has the same name; each is judged as new"
            )
        if record:
            self._plane.store.remove(type_.collection, record)
            keeper_of(self._plane, type_).stored(record, None)
        response = self._create(type_, namespace, manifest)
        if response.status < 300 and name:
            self._accepted[key] = manifest
        elif earlier and (version := self._type_of(earlier)):
            self._create(version, namespace, earlier)  # others may depend on it
        return response

    def _type_of(self, manifest: Manifest) -> ResourceType | None:
        return self._plane.catalog.type_of_kind(
            manifest.object["apiVersion"], manifest.object["kind"]
        )

    def _unknown_kind(self, obj: Object) -> Status:
        api_version, kind = obj["apiVersion"], obj["kind"]
        served = [
            f"{type_.api_version} {type_.kind}"
            for each in self._plane.catalog.group_versions()
            for type_ in each.types.values()
            if type_.kind.lower() == kind.lower()
        ]
        advice = "pass its CustomResourceDefinition along with the manifests"
        if served:
            advice = f"use {' or '.join(served)}, or else {advice}"
        return Status(
            404, "NotFound", f'no matches for kind "{kind}" in version "{api_version}": {advice}'
        )


def _text(obj: Object, key: str) -> str:
    value = dig(obj, "metadata", key)
    return value if isinstance(value, str) else ""
