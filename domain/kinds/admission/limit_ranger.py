"""LimitRanges applied to pods and claims: defaults first, then bounds."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction

from ...json_types import Object
from ...objects.paths import put
from ...objects.wording import join_problems
from ..core.pods.resources import (
    CPU_AND_MEMORY,
    Amounts,
    Side,
    amounts_of,
    containers_total,
)

_ANNOTATION = ("metadata", "annotations", "kubernetes.io/limit-ranger")
_CONTAINER_LISTS = {"containers": "container", "initContainers": "init container"}
_DEFAULT_OF = {"requests": "defaultRequest", "limits": "default"}


def with_default_resources(pod: Object, limit_ranges: Iterable[Object]) -> Object:
    """Fill in what containers leave out. The annotation tells of the last range that did so."""
    for limit_range in limit_ranges:
        for item in limit_range["spec"]["limits"] or ():
            if item["type"] == "Container":
                pod = _with_defaults(pod, item)
    return pod


def _with_defaults(pod: Object, item: Object) -> Object:
    notes = []
    for key, noun in _CONTAINER_LISTS.items():
        containers = []
        for container in pod["spec"].get(key) or ():
            resources = dict(container["resources"])
            for side, source in _DEFAULT_OF.items():
                given = resources.get(side, {})
                if missing := sorted(item.get(source, {}).keys() - given.keys()):
                    resources[side] = item[source] | given
                    notes.append(f"{', '.join(missing)} {side[:-1]} for {noun} {container['name']}")
            containers.append({**container, "resources": resources})
        if containers:
            pod = put(pod, ("spec", key), containers)
    return put(pod, _ANNOTATION, f"LimitRanger plugin set: {'; '.join(notes)}") if notes else pod


def pod_refusal(pod: Object, limit_ranges: Iterable[Object]) -> str | None:
    """What the first range that the pod does not fit has against it."""
    return _first(_pod_problems(pod["spec"], each) for each in limit_ranges)


def claim_refusal(claim: Object, limit_ranges: Iterable[Object]) -> str | None:
    """What the first range that the claim does not fit has against it."""
    return _first(_claim_problems(claim["spec"], each) for each in limit_ranges)


def _first(findings: Iterable[Iterable[str]]) -> str | None:
    return next(map(join_problems, filter(None, map(list, findings))), None)


def _pod_problems(spec: Object, limit_range: Object) -> Iterator[str]:
    for item in limit_range["spec"]["limits"] or ():
        if item["type"] == "Pod":
            yield from _problems(item, _total(spec, "requests"), _total(spec, "limits"))
        elif item["type"] == "Container":
            for container in (each for key in _CONTAINER_LISTS for each in spec.get(key) or ()):
                requests, limits = (amounts_of(container["resources"].get(s)) for s in _DEFAULT_OF)
                yield from _problems(item, requests, limits)


def _total(spec: Object, side: Side) -> Amounts:
    own = amounts_of(spec.get("resources", {}).get(side))
    return containers_total(spec, side) | {n: own[n] for n in CPU_AND_MEMORY if n in own}


def _claim_problems(spec: Object, limit_range: Object) -> Iterator[str]:
    requests = amounts_of(spec["resources"].get("requests"))
    for item in limit_range["spec"]["limits"] or ():
        if item["type"] == "PersistentVolumeClaim":
            yield from _beyond(item, "min", {"request": requests})
            yield from _beyond(item, "max", {"request": requests})


def _problems(item: Object, requests: Amounts, limits: Amounts) -> Iterator[str]:
    yield from _beyond(item, "min", {"request": requests, "limit": limits})
    yield from _beyond(item, "max", {"limit": limits, "request": requests})
    for name, most in amounts_of(item.get("maxLimitRequestRatio")).items():
        rule = f"{name} max limit to request ratio per {item['type']} is {most}"
        request, limit = (
            side[name].scaled(-3) if name in side else 0 for side in (requests, limits)
        )
        if not request or not limit:
            side = "limit" if request else "request"
            yield f"{rule}, but no {side} is specified or {side} is 0"
        elif Fraction(limit, request) > most.value:
            yield f"{rule}, but provided ratio is {Decimal(limit) / request:.6f}"


def _beyond(item: Object, bound: str, sides: dict[str, Amounts]) -> Iterator[str]:
    """The first of `sides` must name each bounded resource; the other is judged if it does."""
    needed = next(iter(sides))
    for name, edge in amounts_of(item.get(bound)).items():
        rule = f"{bound}imum {name} usage per {item['type']} is {edge}"
        if name not in sides[needed]:
            yield f"{rule}.  No {needed} is specified"
            continue
        for side, amounts in sides.items():
            given = amounts.get(name, edge)
            if given < edge if bound == "min" else given > edge:
                yield f"{rule}, but {side} is {given}"
                break
