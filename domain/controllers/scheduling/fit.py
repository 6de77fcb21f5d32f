"""How well each node suits one pod."""

from collections.abc import Mapping
from typing import NamedTuple

from ...json_types import Object
from ...objects.paths import dig
from ..owners import name_of
from ..placement import PREFERRED, is_tolerated, selects_node, term_selects, untolerated_taints
from ..storage.matching import Storage
from .load import ANY_ADDRESS, Load, Port, Site
from .neighbours import Misfit, NamespaceLabels, Neighbours
from .volumes import Claims, volume_misfit

_CORDON = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}
_IN_USE = (
    "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode "
    "already in-use by another pod"
)


class Surroundings(NamedTuple):
    """The cluster without the pod that is to be placed. `sites` go by the name of their node."""

    sites: Mapping[str, Site]
    namespaces: NamespaceLabels
    storage: Storage


def _clash(one: Port, other: Port) -> bool:
    return one[:2] == other[:2] and (one == other or ANY_ADDRESS in (one.address, other.address))


class Fit:
    def __init__(self, pod: Object, load: Load, claims: Claims, around: Surroundings) -> None:
        self._spec, self._load, self._claims = pod["spec"], load, claims
        self._storage = around.storage
        self._neighbours = Neighbours(pod, around.sites.values(), around.namespaces)
        self._claim_is_taken = any(
            (claim["metadata"]["namespace"], name_of(claim)) in site.load.claims
            for claim in (*claims.bound, *claims.late)
            if "ReadWriteOncePod" in claim["spec"]["accessModes"]
            for site in around.sites.values()
        )

    def misfit(self, site: Site) -> Misfit | None:
        """The first thing that is wrong, in the order in which kube-scheduler looks."""
        return (
            self._unwelcome(site.node)
            or self._taken_port(site)
            or self._lack_of_room(site)
            or (Misfit((_IN_USE,), crowded=True) if self._claim_is_taken else None)
            or volume_misfit(self._claims, site.node, self._storage)
            or self._neighbours.misfit(site.node)
        )

    def rank(self, site: Site) -> tuple[object, ...]:
        """The least is the best: what the pod prefers, and then what spreads pods evenly."""
        node, load = site.node, site.load
        preferences = dig(self._spec, "affinity", "nodeAffinity", PREFERRED) or ()
        liking = sum(p["weight"] for p in preferences if term_selects(p["preference"], node))
        return (
            len(untolerated_taints(self._spec, node, ("PreferNoSchedule",))),
            -liking - self._neighbours.liking(node),
            self._neighbours.crowding(node),
            sum(load.owners.get(owner, 0) for owner in self._load.owners),
            load.amounts.get("pods", 0),
            name_of(node),
        )

    def _unwelcome(self, node: Object) -> Misfit | None:
        tolerations = self._spec.get("tolerations", ())
        if node["spec"].get("unschedulable") and not is_tolerated(_CORDON, tolerations):
            return Misfit(("node(s) were unschedulable",))
        if untolerated_taints(self._spec, node):
            return Misfit(("node(s) had untolerated taint(s)",))
        if not selects_node(self._spec, node):
            return Misfit(("node(s) didn't match Pod's node affinity/selector",))
        return None

    def _taken_port(self, site: Site) -> Misfit | None:
        if any(_clash(port, taken) for port in self._load.ports for taken in site.load.ports):
            reason = "node(s) didn't have free ports for the requested pod ports"
            return Misfit((reason,), crowded=True)
        return None

    def _lack_of_room(self, site: Site) -> Misfit | None:
        asked, room, used = self._load.amounts, site.room, site.load.amounts
        short = [name for name, n in asked.items() if n + used.get(name, 0) > room.get(name, 0)]
        if not short:
            return None
        reasons = ("Too many pods" if name == "pods" else f"Insufficient {name}" for name in short)
        return Misfit(tuple(reasons), all(asked[name] <= room.get(name, 0) for name in short))
