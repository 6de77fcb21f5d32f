"""Every object that a cluster holds."""

from collections.abc import Iterator, Sequence
from urllib.parse import urlencode

from ...domain.json_types import Object
from ...domain.kinds.apiextensions import DEFINITIONS
from ...domain.moving.choice import NAMESPACES, Item, resource_name
from ...ports.kube_api import KubeApi, Request
from ..client.errors import ApiError, answer
from ..client.resources import Resources, Served
from .outcome import Outcome

PAGE = 500
# The same objects as core's.
_SECOND_NAMES = ("events.events.k8s.io",)


def name_of(served: Served) -> str:
    name = resource_name(served.api_version, served.plural)
    return served.plural if name in _SECOND_NAMES else name


class Reader:
    """Raises `ApiError` if the cluster cannot even be asked what it serves."""

    def __init__(self, api: KubeApi, outcome: Outcome) -> None:
        self._api, self._outcome = api, outcome
        self.resources = Resources(api)
        self._types = self.resources.discover() + self.resources.recover()
        self.served = {name_of(each) for each in self._types}

    def read(self, namespaces: Sequence[str], wanted: Sequence[str]) -> list[Item]:
        """At least the objects that were asked for, and all that those could need."""
        if not wanted:
            unavailable = self.resources.unavailable.items()
            self._outcome.failures += [f"{name}: {error}" for name, error in unavailable]
        items: list[Item] = []
        for name in (DEFINITIONS, NAMESPACES):
            # Someone who may read one namespace only gets what is in it.
            is_optional = bool(namespaces or wanted) and name not in wanted
            items += self._of_resource(name, (), {}, is_optional)
        stored = {
            each.name: f"{each.object['spec']['group']}/{version['name']}"
            for each in items
            if each.resource == DEFINITIONS
            for version in each.object["spec"]["versions"]
            if version["storage"]
        }
        scoped = (name_of(each) for each in self._types if each.namespaced or not namespaces)
        for name in dict.fromkeys(wanted or scoped):
            if name not in (DEFINITIONS, NAMESPACES):
                items += self._of_resource(name, namespaces, stored)
        return items

    def _of_resource(
        self,
        name: str,
        namespaces: Sequence[str],
        stored: dict[str, str],
        is_optional: bool = False,
    ) -> Iterator[Item]:
        versions = [
            t for t in self._types if name_of(t) == name and {"list", "create"} <= {*t.verbs}
        ]
        # The stored version needs no conversion; discovery puts the preferred one first.
        for served in sorted(versions, key=lambda t: t.api_version != stored.get(name))[:1]:
            for space in dict.fromkeys(namespaces if served.namespaced and namespaces else [""]):
                try:
                    yield from (Item(name, obj) for obj in self._objects(served, space))
                except ApiError as error:
                    excused = is_optional and error.code == 403
                    (self._outcome.notes if excused else self._outcome.failures).append(
                        f"{name}: {error}"
                    )

    def _objects(self, served: Served, namespace: str) -> Iterator[Object]:
        query: dict[str, object] = {"limit": PAGE}
        while True:
            page = answer(
                self._api.send(Request("GET", f"{served.path(namespace)}?{urlencode(query)}"))
            )
            names = {"apiVersion": served.api_version, "kind": served.kind}
            yield from (names | each for each in page["items"] or ())
            if not (token := page["metadata"].get("continue")):
                return
            query["continue"] = token
