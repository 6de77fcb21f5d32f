"""Choosing a node, if need be at the cost of pods of a lower priority."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple, TypeAlias

from ...json_types import Object
from ...kinds.conditions import with_condition
from ...kinds.core.pods.conditions import pod_condition
from ...objects.paths import dig, put
from ..owners import by_age, is_deleting, name_of
from ..placement import REQUIRED
from ..pods import is_finished
from .fit import Fit, Surroundings
from .load import Load, Site, load_of
from .neighbours import Misfit
from .volumes import Claims

SCHEDULER = "default-scheduler"
PodsOn: TypeAlias = Callable[[str], Iterable[Object]]
_UNNAMED = Misfit(("node(s) didn't satisfy plugin(s) [NodeAffinity]",))
_NO_HELP = Misfit(("Preemption is not helpful for scheduling",))
_NO_VICTIMS = Misfit(("No preemption victims found for incoming pod",))


class Decision(NamedTuple):
    """With a `problem`, the pod cannot start now; it can on `node` once `victims` are gone."""

    node: str = ""
    problem: str = ""
    victims: Sequence[Object] = ()


def awaits_node(pod: Object) -> bool:
    spec = pod["spec"]
    return (
        "nodeName" not in spec
        and "schedulingGates" not in spec
        and spec["schedulerName"] == SCHEDULER
        and not is_deleting(pod)
        and not is_finished(pod)
    )


def decide(
    pod: Object, load: Load, claims: Claims | str, around: Surroundings, pods_on: PodsOn
) -> Decision:
    sites = around.sites
    if not sites:
        return Decision(problem="no nodes available to schedule pods")
    if isinstance(claims, str):
        # The odd ending is kube-scheduler's.
        return Decision(problem=f"0/{len(sites)} nodes are available: {claims}. not found")
    fit = Fit(pod, load, claims, around)
    misfits = {name: fit.misfit(sites[name]) for name in _named(pod) or sites if name in sites}
    if fitting := [sites[name] for name, misfit in misfits.items() if misfit is None]:
        return Decision(name_of(min(fitting, key=fit.rank).node))
    every = {name: misfits.get(name) or _UNNAMED for name in sorted(sites)}
    problem = f"{_summary(every.values())} no new claims to deallocate, preemption:"
    if pod["spec"].get("preemptionPolicy") == "Never":
        return Decision(problem=f"{problem} not eligible due to preemptionPolicy=Never.")
    trials = {
        name: _Trial(pod, load, claims, around).victims(sites[name], pods_on)
        if misfit.crowded
        else _NO_HELP
        for name, misfit in every.items()
    }
    if options := {name: each for name, each in trials.items() if isinstance(each, list)}:
        node = min(options, key=lambda name: _harm(options[name]))
        return Decision(node, _summary(every.values()), options[node])
    refusals = [each for each in trials.values() if isinstance(each, Misfit)]
    return Decision(problem=f"{problem} {_summary(refusals)}")


def _named(pod: Object) -> list[str]:
    """The nodes to which the pod is tied by name, as a DaemonSet's is; none if it is not."""
    names = []
    for term in dig(pod["spec"], "affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms") or ():
        given = [each["values"] for each in term.get("matchFields", ()) if each["operator"] == "In"]
        if not given:
            return []
        names += given[0]
    return names


def _summary(misfits: Iterable[Misfit]) -> str:
    reasons = [misfit.reasons for misfit in misfits]
    counts = Counter(reason for each in reasons for reason in each)
    listed = ", ".join(sorted(f"{count} {reason}" for reason, count in counts.items()))
    return f"0/{len(reasons)} nodes are available: {listed}."


def _priority(pod: Object) -> int:
    return pod["spec"].get("priority", 0)


def _harm(victims: list[Object]) -> tuple[int, ...]:
    """Pods that are leaving anyway cost nothing, so that a pod does not preempt twice."""
    priorities = [_priority(victim) for victim in victims if not is_deleting(victim)]
    return (max(priorities), len(priorities)) if priorities else ()


class _Trial(NamedTuple):
    pod: Object
    load: Load
    claims: Claims
    around: Surroundings

    def victims(self, site: Site, pods_on: PodsOn) -> list[Object] | Misfit:
        """Take every lesser pod off the node, and put back as many as can be, the best first."""
        priority = _priority(self.pod)
        if min(site.load.priorities, default=priority) >= priority:
            return _NO_VICTIMS
        lesser = [pod for pod in pods_on(name_of(site.node)) if _priority(pod) < priority]
        left = reduce(Load.minus, map(load_of, lesser), site.load)
        if misfit := self._misfit(site, left):
            return misfit
        victims = []
        for pod in sorted(lesser, key=lambda p: (is_deleting(p), -_priority(p), by_age(p))):
            if self._misfit(site, more := left.plus(load_of(pod))):
                victims.append(pod)
            else:
                left = more
        return victims

    def _misfit(self, site: Site, load: Load) -> Misfit | None:
        site = site._replace(load=load)
        around = self.around._replace(sites={**self.around.sites, name_of(site.node): site})
        return Fit(self.pod, self.load, self.claims, around).misfit(site)


def marked_unschedulable(pod: Object, decision: Decision, now: str) -> Object:
    why = {"reason": "Unschedulable", "message": decision.problem}
    condition = pod_condition("PodScheduled", "False", **why)
    condition["observedGeneration"] = pod["metadata"]["generation"]
    marked = with_condition(pod, condition, now)
    return put(marked, ("status", "nominatedNodeName"), decision.node or None)


def binding(pod: Object, node: str) -> Object:
    metadata = {key: pod["metadata"][key] for key in ("name", "namespace", "uid")}
    target = {"kind": "Node", "name": node}
    return {"apiVersion": "v1", "kind": "Binding", "metadata": metadata, "target": target}
