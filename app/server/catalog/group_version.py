"""The resources under one prefix, and their routes."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ....domain.routing.router import Router
from ....domain.routing.target import prefix_of
from .resource_type import ResourceType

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
    for verb in type_.entries[0]["verbs"]:
        route = Route(type_, verb)
        if verb == "watch":
            yield from ((f"{prefix}/watch/{path}", "GET", route) for path in (*collections, item))
        elif verb in _ON_COLLECTION:
            paths = collections if verb == "list" else (scoped,)
            yield from ((f"{prefix}/{path}", _ON_COLLECTION[verb], route) for path in paths)
        else:
            yield f"{prefix}/{item}", _ON_ITEM[verb], route
    for subresource, entry in type_.subresources.items():
        for verb in entry["verbs"]:
            route = Route(type_, verb, subresource)
            yield f"{prefix}/{item}/{subresource}", _ON_ITEM[verb], route
            if subresource == "proxy":
                yield f"{prefix}/{item}/{subresource}/{{path:*}}", _ON_ITEM[verb], route


class GroupVersion:
    def __init__(self, api_version: str, types: Iterable[ResourceType]) -> None:
        self.api_version = api_version
        self.types = {type_.plural: type_ for type_ in types}

    @cached_property
    def router(self) -> Router[Route]:
        routes = (route for type_ in self.types.values() for route in routes_of(type_))
        return Router.build(routes).unwrap()
