"""The resources under one prefix, and their routes."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ....domain.routing.router import Match, NoRoute, Router, WrongMethod
from ....domain.routing.target import prefix_of
from .resource_type import ResourceType

CONNECT = "connect"  # the verb of a route that a function answers
_ON_COLLECTION = {"list": "GET", "create": "POST", "deletecollection": "DELETE"}
_ON_ITEM = {"get": "GET", "create": "POST", "update": "PUT", "patch": "PATCH", "delete": "DELETE"}


class Route(NamedTuple):
    type: ResourceType
    verb: str
    subresource: str = ""


def routes_of(type_: ResourceType) -> Iterator[tuple[str, str, Route]]:
    """Each template, method and route. A route exists only if the resource has its verb."""
    prefix = prefix_of(type_.api_version)
    scoped = f"namespaces/{{namespace}}/{type_.plural}" if type_.namespaced else type_.plural
    collections = dict.fromkeys((scoped, type_.plural))
    item = f"{scoped}/{{name}}"
    verbs = type_.entries[0]["verbs"]
    for verb in verbs:
        route = Route(type_, verb)
        if verb == "watch":
            if "list" not in verbs:
                yield from (
                    (f"{prefix}/{path}", "GET", Route(type_, "list")) for path in collections
                )
            yield from ((f"{prefix}/watch/{path}", "GET", route) for path in (*collections, item))
        elif verb in _ON_COLLECTION:
            paths = collections if verb == "list" else (scoped,)
            yield from ((f"{prefix}/{path}", _ON_COLLECTION[verb], route) for path in paths)
        else:
            yield f"{prefix}/{item}", _ON_ITEM[verb], route
    for subresource, entry in type_.subresources.items():
        connections = type_.connections(subresource)
        for end, method in connections:
            yield f"{prefix}/{item}/{subresource}{end}", method, Route(type_, CONNECT, subresource)
        for verb in () if connections else entry["verbs"]:
            route = Route(type_, verb, subresource)
            yield f"{prefix}/{item}/{subresource}", _ON_ITEM[verb], route
            if subresource == "proxy":
                yield f"{prefix}/{item}/{subresource}/{{path:*}}", _ON_ITEM[verb], route


class GroupVersion:
    def __init__(self, api_version: str, types: Iterable[ResourceType]) -> None:
        self.api_version = api_version
        self.types = {type_.plural: type_ for type_ in types}

    def dispatch(self, method: str, path: str) -> Match[Route] | WrongMethod | NoRoute | None:
        return self._router.dispatch(method, path)

    @cached_property
    def _router(self) -> Router[Route]:
        routes = (route for type_ in self.types.values() for route in routes_of(type_))
        return Router.build(routes).unwrap()
