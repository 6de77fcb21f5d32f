"""The types that a cluster serves, as the controllers that deal with all of them need them."""

from collections.abc import Iterable

from ..catalog.discovery import Served
from ..json_types import Object

# Many, short-lived, and never collected by Kubernetes either.
EVENTS = ("events", "events.events.k8s.io")


def resource_name(served: Served) -> str:
    """Such as `pods` or `deployments.apps`."""
    return f"{served.plural}.{served.group}".rstrip(".")


class ResourceTypes:
    def __init__(self, discovered: Iterable[Served] = ()) -> None:
        """Of each resource's versions, the preferred one comes first."""
        self.by_kind: dict[tuple[str, str], Served] = {}
        self.stored: dict[str, Served] = {}  # by resource, if it can be listed and deleted
        for served in discovered:
            self.by_kind[served.api_version, served.kind] = served
            if "list" in served.verbs and "delete" in served.verbs:
                self.stored.setdefault(resource_name(served), served)

    def of(self, typed: Object) -> Served | None:
        """The type of an object, or the one that an owner reference names."""
        return self.by_kind.get((typed["apiVersion"], typed["kind"]))

    def within(self, namespace: str) -> list[Served]:
        """Those that a namespace can hold; all, for no namespace."""
        return [each for each in self.stored.values() if each.namespaced or not namespace]
