"""OpenAPI documents, made from the routes that are served."""

import re
from hashlib import sha256
from weakref import WeakKeyDictionary

import orjson

from ....domain.json_types import Object
from ....domain.routing.negotiation import JSON, YAML
from ....domain.routing.target import prefix_of
from ..catalog.built_in import BuiltIns
from ..catalog.catalog import Catalog
from ..catalog.group_version import CONNECT, GroupVersion, Route, routes_of
from .openapi_pages import Page, in_operation_id, pages_of, resources_page
from .openapi_schemas import Schemas, older_schema

_WRITE = {"dryRun": "string", "fieldManager": "string", "fieldValidation": "string"}
_SELECT = {
    "allowWatchBookmarks": "boolean",
    "continue": "string",
    "fieldSelector": "string",
    "labelSelector": "string",
    "limit": "integer",
    "resourceVersion": "string",
    "resourceVersionMatch": "string",
    "sendInitialEvents": "boolean",
    "timeoutSeconds": "integer",
    "watch": "boolean",
}
_DELETE = {
    "dryRun": "string",
    "gracePeriodSeconds": "integer",
    "orphanDependents": "boolean",
    "propagationPolicy": "string",
}
# For each verb: its action, the word that its operation's id opens with, and its parameters.
_VERBS: dict[str, tuple[str, str, dict[str, str]]] = {
    "get": ("get", "read", {}),
    "list": ("list", "list", _SELECT),
    "watch": ("watch", "watch", _SELECT),
    "create": ("post", "create", _WRITE),
    "update": ("put", "replace", _WRITE),
    "patch": ("patch", "patch", _WRITE | {"force": "boolean"}),
    "delete": ("delete", "delete", _DELETE),
    "deletecollection": ("deletecollection", "deleteCollection", _SELECT | _DELETE),
}
_PATCHES = ("apply-patch+yaml", "json-patch+json", "merge-patch+json", "strategic-merge-patch+json")

_documents: WeakKeyDictionary[GroupVersion, bytes] = WeakKeyDictionary()


def _parameter(name: str, place: str, type_: str) -> Object:
    parameter = {"name": name, "in": place, "schema": {"type": type_, "uniqueItems": True}}
    return parameter | {"required": True} if place == "path" else parameter


def _content(schema: Object, *media: str) -> Object:
    return {"content": {each: {"schema": schema} for each in media or (JSON, YAML)}}


def _operation_id(opening: str, route: Route, template: str) -> str:
    type_ = route.type
    scoped = "{namespace}" in template
    parts = [
        in_operation_id(type_.group, type_.version),
        "Namespaced" * scoped + type_.kind + route.subresource.capitalize(),
        "List" * (route.verb == "watch" and "{name}" not in template),
        "ForAllNamespaces" * (type_.namespaced and not scoped) + "WithPath" * ("{path" in template),
    ]
    return opening + "".join(parts)


def _connection(route: Route, template: str, method: str) -> Object:
    """It names no kind, or kubectl would look in it for the options of the resource's own patch."""
    return {
        "operationId": _operation_id(CONNECT + method.capitalize(), route, template),
        "parameters": [],
        "responses": {
            "200": {"description": "OK"} | _content({"type": "string"}, "*/*"),
            "401": {"description": "Unauthorized"},
        },
        "x-kubernetes-action": CONNECT,
    }


def _operation(schemas: Schemas, route: Route, template: str) -> Object:
    type_, verb, subresource = route
    entry = type_.subresources[subresource] if subresource else type_.entries[0]
    action, opening, parameters = _VERBS[verb]
    answer = schemas.of_entry(type_, entry, listed=verb == "list")
    operation: Object = {}
    if verb in ("create", "update"):
        operation["requestBody"] = _content(answer) | {"required": True}
    elif verb == "patch":
        media = [f"application/{each}" for each in _PATCHES[: 3 if type_.definition else None]]
        operation["requestBody"] = _content(schemas.built_in("meta.v1.Patch"), *media)
    elif verb == "watch":
        answer = schemas.built_in("meta.v1.WatchEvent")
    elif verb.startswith("delete"):
        operation["requestBody"] = _content(schemas.built_in("meta.v1.DeleteOptions"))
        answer = schemas.built_in("meta.v1.Status")
    return operation | {
        "operationId": _operation_id(opening, route, template),
        "parameters": [_parameter(name, "query", kind) for name, kind in parameters.items()],
        "responses": {
            "201" if verb == "create" else "200": {"description": "OK"} | _content(answer),
            "401": {"description": "Unauthorized"},
        },
        "x-kubernetes-action": action,
        "x-kubernetes-group-version-kind": {
            "group": entry.get("group", type_.group),
            "version": entry.get("version", type_.version),
            "kind": entry["kind"],
        },
    }


def _page_path(schemas: Schemas, path: str, page: Page) -> Object:
    answer = {"description": "OK"} | _content(schemas.of_page(page.answer), JSON)
    responses = {"200": answer, "401": {"description": "Unauthorized"}}
    operation = {"operationId": page.operation, "parameters": [], "responses": responses}
    return {f"{path}/": {"get": operation}}


def _paths(schemas: Schemas, served: GroupVersion) -> Object:
    paths: Object = {}
    if not any(type_.definition for type_ in served.types.values()):
        paths |= _page_path(
            schemas, prefix_of(served.api_version), resources_page(served.api_version)
        )
    for type_ in served.types.values():
        for template, method, route in routes_of(type_):
            variables = [
                _parameter(name, "path", "string") for name in re.findall(r"{(\w+)", template)
            ]
            path = paths.setdefault(template.replace(":*", ""), {"parameters": variables})
            if route.verb == CONNECT:
                path[method.lower()] = _connection(route, template, method)
            else:
                path[method.lower()] = _operation(schemas, route, template)
    return paths


def _info(built_ins: BuiltIns) -> Object:
    version = built_ins.schemas.digest("version")
    return {"title": "Kubernetes", "version": f"{version['major']}.{version['minor']}"}


def index(catalog: Catalog) -> bytes:
    def entry(served: GroupVersion) -> Object:
        layouts = " ".join(f"{type_.plural} {type_.layout}" for type_ in served.types.values())
        digest = sha256(layouts.encode()).hexdigest().upper()
        return {"serverRelativeURL": f"/openapi/v3{prefix_of(served.api_version)}?hash={digest}"}

    paths = {prefix_of(each.api_version)[1:]: entry(each) for each in catalog.group_versions()}
    pages = {path[1:]: {"serverRelativeURL": f"/openapi/v3{path}"} for path in pages_of(catalog)}
    return orjson.dumps({"paths": dict(sorted((paths | pages).items()))})


def _document(built_ins: BuiltIns, schemas: Schemas, paths: Object) -> bytes:
    document = {"openapi": "3.0.0", "info": _info(built_ins), "paths": paths}
    return orjson.dumps(
        document | {"components": {"schemas": dict(sorted(schemas.by_name.items()))}}
    )


def of_page(catalog: Catalog, path: str) -> bytes | None:
    """The version 3 document of a path that is no group version."""
    if (page := pages_of(catalog).get(path)) is None:
        return None
    schemas = Schemas(catalog.built_ins)
    return _document(catalog.built_ins, schemas, _page_path(schemas, path, page))


def version_3(built_ins: BuiltIns, served: GroupVersion) -> bytes:
    if served not in _documents:
        schemas = Schemas(built_ins)
        _documents[served] = _document(built_ins, schemas, _paths(schemas, served))
    return _documents[served]


def _older_parameter(parameter: Object) -> Object:
    return {key: value for key, value in parameter.items() if key != "schema"} | parameter["schema"]


def _older_operation(operation: Object) -> Object:
    def schema_in(holder: Object) -> Object:
        return {"schema": older_schema(next(iter(holder["content"].values()))["schema"])}

    older = dict(operation, parameters=list(map(_older_parameter, operation["parameters"])))
    if body := older.pop("requestBody", None):
        older["consumes"] = list(body["content"])
        older["parameters"].append({"name": "body", "in": "body"} | schema_in(body))
    older["responses"] = {
        code: {"description": reply["description"]}
        | (schema_in(reply) if "content" in reply else {})
        for code, reply in operation["responses"].items()
    }
    return older


def version_2(catalog: Catalog) -> bytes:
    schemas = Schemas(catalog.built_ins)
    groups = [_paths(schemas, served) for served in catalog.group_versions()]
    groups += [_page_path(schemas, path, page) for path, page in pages_of(catalog).items()]
    paths = {
        template: {
            key: list(map(_older_parameter, part))
            if key == "parameters"
            else _older_operation(part)
            for key, part in path.items()
        }
        for group in groups
        for template, path in group.items()
    }
    definitions = {name: older_schema(schemas.by_name[name]) for name in sorted(schemas.by_name)}
    document = {"swagger": "2.0", "info": _info(catalog.built_ins), "paths": paths}
    return orjson.dumps(document | {"definitions": definitions})
