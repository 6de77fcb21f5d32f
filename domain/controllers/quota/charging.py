"""Whether a write fits the quotas of its namespace, and what it adds to them."""

from collections.abc import Iterable
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ...json_types import Object
from ...kinds.core.pods.resources import CPU_AND_MEMORY, Amounts, added, amounts_of
from ...objects.paths import dig
from ..owners import name_of
from ..protection import attributes_classes
from .scopes import in_scope
from .usage import CLAIMS, DEVICE_CLAIMS, PODS, SERVICES, resource_of, usage_of, whole

# What every container must state once a quota limits it: where, and under which name.
_MUST_STATE = {
    prefix + name: (side, name)
    for name in CPU_AND_MEMORY
    for prefix, side in (("", "requests"), ("requests.", "requests"), ("limits.", "limits"))
}


class Write(NamedTuple):
    resource: str
    subresource: str
    new: Object
    old: Object | None

    @property
    def may_use_more(self) -> bool:
        if self.old is None:
            return not self.subresource
        if self.resource == PODS:
            timed = ["activeDeadlineSeconds" in pod["spec"] for pod in (self.old, self.new)]
            return self.subresource == "resize" or timed[0] != timed[1]
        if self.resource == CLAIMS and self.subresource:
            return attributes_classes(self.old) != attributes_classes(self.new)
        return self.resource in (CLAIMS, SERVICES, DEVICE_CLAIMS) and not self.subresource


def charges(
    write: Write, quotas: Iterable[Object], now: float
) -> Result[dict[str, dict[str, str]], str]:
    """By quota, the entries of `status.used` that the write raises; or why it is refused."""
    limited = [(quota, names) for quota in quotas if (names := _limited(write, quota))]
    for quota, names in limited:
        if why := _unstated(write, quota, names) or _uncounted(quota, names):
            return Failure(why)
    raised = {}
    for quota, names in limited:
        asked = _increase(write, quota, names, now)
        used, hard = (amounts_of(quota["status"][key]) for key in ("used", "hard"))
        after = added(used, asked)
        if over := sorted(name for name in asked if after[name] > hard[name]):
            requested, before, limit = (_listed(each, over) for each in (asked, used, hard))
            amounts = f"requested: {requested}, used: {before}, limited: {limit}"
            return Failure(f"exceeded quota: {name_of(quota)}, {amounts}")
        if asked:
            raised[name_of(quota)] = {name: str(after[name]) for name in asked}
    return Success(raised)


def _limited(write: Write, quota: Object) -> list[str]:
    hard = dig(quota, "status", "hard") or ()
    names = sorted(name for name in hard if resource_of(name) == write.resource)
    return names if names and in_scope(quota, write.resource, write.new) else []


def _unstated(write: Write, quota: Object, names: list[str]) -> str | None:
    spec = write.new["spec"] if write.resource == PODS else {}
    if any(dig(spec, "resources", side) for side in ("requests", "limits")):
        return None
    containers = (*spec.get("containers", ()), *spec.get("initContainers", ()))
    gaps = []
    for name in names:
        path = _MUST_STATE.get(name)
        if path and (silent := [c["name"] for c in containers if not dig(c, "resources", *path)]):
            gaps.append(f"{name} for: {','.join(sorted(silent))}")
    return f"failed quota: {name_of(quota)}: must specify {'; '.join(gaps)}" if gaps else None


def _uncounted(quota: Object, names: list[str]) -> str | None:
    if all(name in quota["status"].get("used", ()) for name in names):
        return None
    return f"status unknown for quota: {name_of(quota)}, resources: {','.join(names)}"


def _increase(write: Write, quota: Object, names: list[str], now: float) -> Amounts:
    after, before = usage_of(write.resource, write.new, now), {}
    if write.old is not None and in_scope(quota, write.resource, write.old):
        before = usage_of(write.resource, write.old, now)
    change = {name: after[name] - before.get(name, whole(0)) for name in names if name in after}
    return {name: amount for name, amount in change.items() if amount.value > 0}


def _listed(amounts: Amounts, names: list[str]) -> str:
    return ",".join(f"{name}={amounts[name]}" for name in names)
