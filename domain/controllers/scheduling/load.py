"""What pods take up on a node, as counts that add and subtract.

Pods that look alike share an entry, so a decision costs no more for a node with many replicas.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...json_types import Object
from ...kinds.core.pods.resources import Amounts, added, amounts_of, containers_total, is_sidecar
from ...objects.labels import LabelSelector, selector_from_object
from ...objects.paths import dig
from ..owners import controller_of, is_deleting, labels_of
from ..placement import REQUIRED
from ..storage.claims import claim_names

ANY_ADDRESS = "0.0.0.0"
ONE_POD = 1000  # Every amount is in thousandths.


class Group(NamedTuple):
    """All that a rule about other pods can tell of one."""

    namespace: str
    labels: tuple[tuple[str, str], ...]
    leaving: bool


class Term(NamedTuple):
    """Some pods, and the node label whose value says where they are."""

    selector: LabelSelector
    namespaces: tuple[str, ...]
    namespace_selector: LabelSelector
    key: str


class Port(NamedTuple):
    number: int
    protocol: str
    address: str


class Load(NamedTuple):
    amounts: Mapping[str, int] = {}
    groups: Mapping[Group, int] = {}
    owners: Mapping[str, int] = {}
    priorities: Mapping[int, int] = {}
    ports: Mapping[Port, int] = {}
    claims: Mapping[tuple[str, str], int] = {}
    repelled: Mapping[Term, int] = {}

    def plus(self, other: "Load", times: int = 1) -> "Load":
        return Load(*(_summed(a, b, times) for a, b in zip(self, other, strict=True)))

    def minus(self, other: "Load") -> "Load":
        return self.plus(other, -1)


class Site(NamedTuple):
    """A node, what it offers and what is on it."""

    node: Object
    room: Mapping[str, int]
    load: Load


def _summed(left: Any, right: Any, times: int) -> Any:
    if not right:
        return left
    total = dict(left)
    tally(total, right, times)
    return total


def tally(total: Any, counts: Any, times: int) -> None:
    """Add to one part of a load in place, for one who owns it."""
    for key, count in counts.items():
        if count := total.pop(key, 0) + times * count:
            total[key] = count


def _thousandths(amounts: Amounts) -> dict[str, int]:
    return {name: amount.scaled(-3) for name, amount in amounts.items() if amount.value}


def room_of(node: Object) -> dict[str, int]:
    return _thousandths(amounts_of(node["status"].get("allocatable")))


def read_selector(selector: Object | None) -> LabelSelector:
    return selector_from_object(selector).value_or(LabelSelector(selects_nothing=True))


def read_term(term: Object, namespace: str) -> Term:
    """A term that says nothing of namespaces is about the pod's own."""
    named, selector = term.get("namespaces", ()), term.get("namespaceSelector")
    namespaces = tuple(named) if named or selector is not None else (namespace,)
    pods = read_selector(term.get("labelSelector"))
    return Term(pods, namespaces, read_selector(selector), term["topologyKey"])


def required_terms(pod: Object, kind: str) -> list[Term]:
    terms = dig(pod["spec"], "affinity", kind, REQUIRED) or ()
    return [read_term(term, pod["metadata"]["namespace"]) for term in terms]


def _requests(spec: Object) -> dict[str, int]:
    asked = containers_total(spec, "requests") | amounts_of(dig(spec, "resources", "requests"))
    return _thousandths(added(asked, amounts_of(spec.get("overhead")))) | {"pods": ONE_POD}


def _ports(spec: Object) -> dict[Port, int]:
    containers = (*filter(is_sidecar, spec.get("initContainers", ())), *spec["containers"])
    return {
        Port(port["hostPort"], port["protocol"], port.get("hostIP", ANY_ADDRESS)): 1
        for container in containers
        for port in container.get("ports", ())
        if "hostPort" in port
    }


def load_of(pod: Object) -> Load:
    spec, namespace, owner = pod["spec"], pod["metadata"]["namespace"], controller_of(pod)
    return Load(
        amounts=_requests(spec),
        groups={Group(namespace, tuple(labels_of(pod).items()), is_deleting(pod)): 1},
        owners={owner["uid"]: 1} if owner else {},
        priorities={spec.get("priority", 0): 1},
        ports=_ports(spec),
        claims={(namespace, name): 1 for name in claim_names(pod).values()},
        repelled=dict.fromkeys(required_terms(pod, "podAntiAffinity"), 1),
    )
