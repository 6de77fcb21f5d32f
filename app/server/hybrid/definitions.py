"""CustomResourceDefinitions in a hybrid: one that names a local version is local.

A list holds those of both sides, at the upstream's revision. An upstream definition that names a
local version, or shares a local one's name, is out of sight and out of reach.
"""

from urllib.parse import quote, urlencode

import orjson

from ....domain.json_types import Json, Object
from ....domain.objects import status
from ....domain.objects.field_selectors import parse_field_selector
from ....domain.objects.paths import dig, without
from ....domain.routing.negotiation import JSON, METADATA_LIST, PROTOBUF, TABLE, YAML, negotiate
from ....domain.routing.sides import LocalVersions, api_versions_of
from ....domain.routing.target import Query, first, flag
from ....ports.kube_api import Request, Response
from ..replies import json_reply, status_reply, with_headers, with_warnings
from ..server import Server
from ..verbs.bodies import yaml_document
from .definition_watch import DefinitionWatch
from .upstream import Upstream, as_read, document_in, is_outage

_API_VERSION, _KIND = "apiextensions.k8s.io/v1", "CustomResourceDefinition"
_PREFIX, _PLURAL = f"/apis/{_API_VERSION}", "customresourcedefinitions"
_PATH, _COLLECTION = f"{_PREFIX}/{_PLURAL}", f"{_PLURAL}.apiextensions.k8s.io"
_SELECTING = ("labelSelector", "fieldSelector", "includeObject")
_NO_WATCH_LIST = status.bad_request(
    "a hybrid cannot send the definitions of both sides as initial events; list them instead"
)


def concerns_definitions(path: str) -> bool:
    return f"{path}/".startswith((f"{_PATH}/", f"{_PREFIX}/watch/{_PLURAL}/"))


class Definitions:
    def __init__(self, here: Server, upstream: Upstream, local: LocalVersions) -> None:
        self._here, self._upstream, self._local = here, upstream, local
        self._listed_at: int | None = None

    def serve(self, request: Request, path: str, query: Query) -> Response:
        sent = self._sent(request)
        name = path.partition(_PLURAL)[2].strip("/").partition("/")[0]
        name = name or (_name_in(sent) if request.method == "POST" else _name_selected(query))
        if self._local.hold_definition(sent):
            return self._write_here(request, sent)
        if name:
            return self._by_name(request, name, bool(api_versions_of(sent)))
        if request.method != "GET":
            return self._upstream.send(request)
        if flag(query, "watch") or "/watch/" in path:
            return self._watch(request, query)
        return self._list(request, query)

    def _sent(self, request: Request) -> Json:
        """The definition in the body. A patch that only amends one says nothing of its side."""
        media = request.headers.text("Content-Type")
        if not request.body or (request.method == "PATCH" and "apply-patch" not in media):
            return None
        if PROTOBUF not in media:
            return yaml_document(request.body).map(lambda read: read.value).value_or(None)
        from ....domain.codec.protobuf import decode_protobuf, open_envelope
        from ....domain.schema.library import type_name

        library, layout = self._here.plane.catalog.built_ins.library, type_name(_API_VERSION, _KIND)
        opened = open_envelope(request.body)
        return opened.bind(lambda parts: decode_protobuf(library, layout, parts[2])).value_or(None)

    def _write_here(self, request: Request, sent: Object) -> Response:
        idle = [each for each in api_versions_of(sent) if each not in self._local]
        warnings = [
            f"{each} is not local, so this local definition does not serve it" for each in idle
        ]
        return with_warnings(self._here.send(request), warnings)

    def _is_here(self, name: str) -> bool:
        found = self._local.may_hold_definition(name) and self._here.plane.find(_COLLECTION, name)
        return self._local.hold_definition(found)

    def _look_up(self, request: Request, name: str) -> Response:
        return self._upstream.ask(as_read(request, f"{_PATH}/{quote(name, safe='')}"))

    def _by_name(self, request: Request, name: str, names_versions: bool) -> Response:
        if self._is_here(name):
            return self._here.send(request)
        if not self._local.may_hold_definition(name):
            return self._upstream.send(request)
        found = self._look_up(request, name)
        if found.status == 200:
            if not self._local.hold_definition(document_in(found)):
                return self._upstream.send(request)
            if names_versions:
                why = f"the upstream's definition {name} has a local version, so it is out of reach"
                return status_reply(status.Status(409, "Conflict", why))
        elif names_versions and not is_outage(found):
            return self._upstream.send(request)
        elif found.status != 404 and request.method != "GET":
            return found
        # Also while the upstream is down: `kubectl apply` needs a 404 before it will create.
        return self._here.send(request)

    def _is_hidden(self, request: Request, entry: Object) -> bool:
        name = _name_in(entry)
        if not self._local.may_hold_definition(name):
            return False
        whole = entry if "spec" in entry else document_in(self._look_up(request, name))
        return self._is_here(name) or self._local.hold_definition(whole)

    def _list(self, request: Request, query: Query) -> Response:
        accept = request.headers.text("Accept") or JSON
        in_json = accept.replace(PROTOBUF, JSON).replace(YAML, JSON)
        theirs = self._upstream.send(as_read(request, accept=in_json))
        page = document_in(theirs)
        if theirs.status != 200 or "metadata" not in page:
            return theirs
        key = "rows" if page.get("kind") == TABLE else "items"
        given = page.get(key) or []
        entries = [each for each in given if not self._is_hidden(request, each)]
        if not page["metadata"].get("continue"):
            entries += self._own_entries(request, query, in_json, key)
        if entries != given:
            page = page | {key: sorted(entries, key=_name_in)}
        if entries != given or self._here.plane.store.has_any(_COLLECTION):
            page = page | {"metadata": without(page["metadata"], "remainingItemCount")}
        media = negotiate(accept, (TABLE, METADATA_LIST)).map(lambda f: f.media).value_or(JSON)
        warnings = [("Warning", each) for each in theirs.headers.get_all("Warning")]
        return with_headers(json_reply(orjson.dumps(page), media=media), warnings)

    def _own_entries(self, request: Request, query: Query, accept: str, key: str) -> list[Object]:
        """None for a user who may not list them. No revision or token of the upstream gets here."""
        self._listed_at = self._last_change()
        selecting = urlencode({name: first(query, name) for name in _SELECTING if name in query})
        page = document_in(self._here.send(as_read(request, f"{_PATH}?{selecting}", accept)))
        return [each for each in page.get(key) or () if self._is_here(_name_in(each))]

    def _last_change(self) -> int:
        return self._here.plane.store.last_change(_COLLECTION)

    def _watch(self, request: Request, query: Query) -> Response:
        if flag(query, "sendInitialEvents") and self._here.plane.store.has_any(_COLLECTION):
            return status_reply(_NO_WATCH_LIST)
        resumes = first(query, "resourceVersion") not in ("", "0")
        known = self._listed_at if resumes and self._listed_at is not None else self._last_change()
        accept = (request.headers.text("Accept") or JSON).replace(PROTOBUF, JSON)
        theirs = self._upstream.send(as_read(request, accept=accept))
        if theirs.stream is None:
            return theirs
        events = DefinitionWatch(
            theirs.stream,
            lambda obj: self._local.hold_definition(obj) or self._is_here(_name_in(obj)),
            lambda: self._last_change() != known,
        )
        return Response(theirs.status, theirs.headers, stream=events)


def _name_in(entry: Json) -> str:
    """That of an object, or of a table's row."""
    name = dig(entry, "metadata", "name") or next(iter(_cells(entry)), "")
    return name if isinstance(name, str) else ""


def _cells(entry: Json) -> list[Json]:
    cells = dig(entry, "cells")
    return cells if isinstance(cells, list) else []


def _name_selected(query: Query) -> str:
    selector = parse_field_selector(first(query, "fieldSelector")).value_or(None)
    return (selector.required("metadata.name") or "") if selector else ""
