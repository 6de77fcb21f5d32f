"""The rules that tie a pod's place to the places of others: affinity and topology spread."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from ...json_types import Object
from ...objects.labels import LabelSelector
from ...objects.paths import dig
from ..owners import labels_of
from ..placement import PREFERRED, selects_node, untolerated_taints
from .load import Group, Site, Term, read_term, required_terms

NamespaceLabels: TypeAlias = Callable[[str], Mapping[str, str]]
_SPREAD = "node(s) didn't match pod topology spread constraints"


class Misfit(NamedTuple):
    """Why a node will not do, and whether it might if it held fewer pods."""

    reasons: tuple[str, ...]
    crowded: bool = False


class _Census(NamedTuple):
    """How many of some pods there are for each value of a node label."""

    key: str
    counts: Mapping[str, int]

    def at(self, labels: Mapping[str, str]) -> int:
        return self.counts.get(labels[self.key], 0) if self.key in labels else 0


def _census(key: str, sites: Iterable[Site], counted: Callable[[Group], bool]) -> _Census:
    counts: Counter[str] = Counter()
    for site in sites:
        if (domain := labels_of(site.node).get(key)) is not None:
            counts[domain] += sum(n for group, n in site.load.groups.items() if counted(group))
    return _Census(key, counts)


def depends_on_others(pod: Object) -> bool:
    """Whether the arrival of another pod can make a place for this one."""
    spec = pod["spec"]
    return "topologySpreadConstraints" in spec or "podAffinity" in spec.get("affinity", ())


class Neighbours:
    """One pod's view of the others, counted once for all nodes."""

    def __init__(self, pod: Object, sites: Collection[Site], namespaces: NamespaceLabels) -> None:
        self._pod, self._sites, self._namespaces = pod, sites, namespaces
        self._namespace = pod["metadata"]["namespace"]
        self._self = Group(self._namespace, tuple(labels_of(pod).items()), leaving=False)
        wanted = required_terms(pod, "podAffinity")
        self._wanted = [self._count(term.key, wanted) for term in wanted]
        # The first of some pods that want each other may go anywhere.
        self._is_first = self._in_all(wanted, self._self) and not any(
            any(census.counts.values()) for census in self._wanted
        )
        self._shunned = [self._count(t.key, [t]) for t in required_terms(pod, "podAntiAffinity")]
        self._barred = {
            (term.key, labels_of(site.node).get(term.key))
            for site in sites
            for term in site.load.repelled
            if self._in_all([term], self._self)
        }
        self._liked = list(self._preferences())
        self._limits = list(self._spreads("DoNotSchedule"))
        self._soft_limits = list(self._spreads("ScheduleAnyway"))

    def misfit(self, node: Object) -> Misfit | None:
        labels = labels_of(node)
        for census, most in self._limits:
            if census.key not in labels:
                return Misfit((f"{_SPREAD} (missing required label)",))
            if census.at(labels) > most:
                return Misfit((_SPREAD,), crowded=True)
        for census in self._wanted:
            if census.key not in labels or not (census.at(labels) or self._is_first):
                return Misfit(("node(s) didn't match pod affinity rules",))
        if any(census.at(labels) for census in self._shunned):
            return Misfit(("node(s) didn't match pod anti-affinity rules",), crowded=True)
        if self._barred and not self._barred.isdisjoint(labels.items()):
            reason = "node(s) didn't satisfy existing pods anti-affinity rules"
            return Misfit((reason,), crowded=True)
        return None

    def liking(self, node: Object) -> int:
        return sum(weight * census.at(labels_of(node)) for weight, census in self._liked)

    def crowding(self, node: Object) -> tuple[int, int]:
        """How many soft spreads the node is outside of, and how many of their pods are near it."""
        labels, spreads = labels_of(node), [census for census, _ in self._soft_limits]
        return sum(c.key not in labels for c in spreads), sum(c.at(labels) for c in spreads)

    def _in_all(self, terms: Iterable[Term], group: Group) -> bool:
        return all(
            term.selector.matches(dict(group.labels))
            and (
                group.namespace in term.namespaces
                or term.namespace_selector.matches(self._namespaces(group.namespace))
            )
            for term in terms
        )

    def _count(self, key: str, terms: list[Term]) -> _Census:
        return _census(key, self._sites, lambda group: self._in_all(terms, group))

    def _preferences(self) -> Iterator[tuple[int, _Census]]:
        for kind, sign in (("podAffinity", 1), ("podAntiAffinity", -1)):
            for each in dig(self._pod["spec"], "affinity", kind, PREFERRED) or ():
                term = read_term(each["podAffinityTerm"], self._namespace)
                yield sign * each["weight"], self._count(term.key, [term])

    def _spreads(self, when: str) -> Iterator[tuple[_Census, int]]:
        """For each constraint, the most pods that a domain may hold if it is to take this one."""
        given = self._pod["spec"].get("topologySpreadConstraints", ())
        constraints = [each for each in given if each["whenUnsatisfiable"] == when]
        keys = {each["topologyKey"] for each in constraints}
        for constraint in constraints:
            sites = (site for site in self._sites if self._takes_part(site.node, constraint, keys))
            yield self._spread(constraint, sites)

    def _spread(self, constraint: Object, sites: Iterable[Site]) -> tuple[_Census, int]:
        selector: LabelSelector = read_term(constraint, self._namespace).selector

        def counted(group: Group) -> bool:
            stays_here = group.namespace == self._namespace and not group.leaving
            return stays_here and selector.matches(dict(group.labels))

        census = _census(constraint["topologyKey"], sites, counted)
        enough = len(census.counts) >= constraint.get("minDomains", 1)
        fewest = min(census.counts.values()) if enough else 0
        return census, fewest + constraint["maxSkew"] - counted(self._self)

    def _takes_part(self, node: Object, constraint: Object, keys: set[str]) -> bool:
        spec = self._pod["spec"]
        return (
            keys <= labels_of(node).keys()
            and (constraint.get("nodeAffinityPolicy") == "Ignore" or selects_node(spec, node))
            and not (
                constraint.get("nodeTaintsPolicy") == "Honor" and untolerated_taints(spec, node)
            )
        )
