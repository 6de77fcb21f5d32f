"""The StatefulSet controller."""

from functools import partial

from ....domain.controllers.stateful_set.members import claim_name, claim_templates, is_member
from ....domain.controllers.stateful_set.rollout import Rollout, by_ordinal, plan, report
from ....domain.json_types import Object
from ...runtime.cache import Name, name_of
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.runtime import Runtime
from .history import History
from .owned import Owned, carry_out, finder


def _without_ordinal(obj: Object) -> Name:
    namespace, name = name_of(obj)
    return Name(namespace, name.rpartition("-")[0])


def _claim_prefixes(owner: Object) -> list[Name]:
    namespace, name = name_of(owner)
    return [Name(namespace, claim_name(template, name)) for template in claim_templates(owner)]


def set_up(runtime: Runtime) -> None:
    sets, claims = runtime.cache("statefulsets.apps"), runtime.cache("persistentvolumeclaims")
    pods, revisions = runtime.cache("pods"), History(runtime)
    members, claiming = Owned(pods), sets.index(_claim_prefixes)

    def reconcile(kube: Kube, name: Name) -> Steps[None]:
        owner = sets.get(name)
        if not owner or not (history := (yield from revisions.up_to_date(kube, owner))):
            return
        own = by_ordinal((yield from members.claim(kube, owner, fits=partial(is_member, owner))))
        find_claim, find_pod = finder(claims, owner), finder(pods, owner)
        rollout = Rollout(owner, own, history, find_claim, find_pod, kube.now())
        yield from carry_out(loop, kube, owner, plan(rollout), lambda _: report(rollout))

    def wake_for_name(old: Object | None, new: Object | None) -> None:
        """A pod that is not the set's may have held the name of one of its members."""
        if old and not new and sets.get(name := _without_ordinal(old)):
            loop.add(name)

    loop = runtime.loop("statefulset-controller", reconcile)
    loop.watch(sets)
    loop.watch(claims, lambda claim: map(name_of, claiming.get(_without_ordinal(claim))))
    members.wake(loop, sets, "StatefulSet")
    revisions.wake(loop, sets, "StatefulSet")
    pods.on_change(wake_for_name)
