"""Compute resources: their names, their amounts, and what a whole pod adds up to."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, TypeAlias

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import (
    Errors,
    FieldError,
    duplicate,
    forbidden,
    invalid,
    invalid_each,
    not_found,
    not_supported,
    required,
)
from ....objects.quantity import Quantity, parse_quantity

Amounts: TypeAlias = dict[str, Quantity]
Side: TypeAlias = Literal["requests", "limits"]

HUGE_PAGES = "hugepages-"
CPU_AND_MEMORY = ("cpu", "memory")
_OF_CONTAINERS = (*CPU_AND_MEMORY, "ephemeral-storage")
COUNTED_RESOURCES = frozenset(
    {
        "pods",
        "resourcequotas",
        "services",
        "replicationcontrollers",
        "secrets",
        "configmaps",
        "persistentvolumeclaims",
        "services.nodeports",
        "services.loadbalancers",
    }
)
_STANDARD = COUNTED_RESOURCES | {
    "storage",
    "requests.storage",
    *(side + name for side in ("", "requests.", "limits.") for name in _OF_CONTAINERS),
}


@lru_cache(maxsize=1024)
def amount(text: str) -> Quantity:
    """The value of a quantity that has already been read as one."""
    quantity = parse_quantity(text)
    if quantity is None:
        raise ValueError(f"not a quantity: {text!r}")
    return quantity


@lru_cache(maxsize=1024)  # Fractions are slow to compare.
def _exceeds(request: str, limit: str) -> bool:
    return amount(request) > amount(limit)


def is_native(name: str) -> bool:
    return "/" not in name or "kubernetes.io/" in name


def is_extended(name: str) -> bool:
    if is_native(name) or name.startswith("requests."):
        return False
    return not names.qualified_name(f"requests.{name}")


def is_standard(name: str) -> bool:
    return name in _STANDARD or name.startswith((HUGE_PAGES, f"requests.{HUGE_PAGES}"))


def is_pod_level(name: str) -> bool:
    return name in CPU_AND_MEMORY or name.startswith(HUGE_PAGES)


def may_overcommit(name: str) -> bool:
    return is_native(name) and not name.startswith(HUGE_PAGES)


def validate_resource_name(name: str, path: str) -> list[FieldError]:
    if problems := names.qualified_name(name):
        return invalid_each(path, name, problems)
    if "/" in name or is_standard(name):
        return []
    return [invalid(path, name, "must be a standard resource type or fully qualified")]


def validate_container_resource_name(name: str, path: str) -> list[FieldError]:
    if name in _OF_CONTAINERS:
        return []
    errors = validate_resource_name(name, path)
    if "/" not in name and not name.startswith(HUGE_PAGES):
        errors.append(invalid(path, name, "must be a standard resource for containers"))
    elif not is_native(name) and not is_extended(name):
        errors.append(invalid(path, name, "doesn't follow extended resource name standard"))
    return errors


def validate_pod_resource_name(name: str, path: str) -> list[FieldError]:
    errors = validate_resource_name(name, path)
    if errors or is_pod_level(name):
        return errors
    return [not_supported(path, name, ("cpu", HUGE_PAGES, "memory"))]


def validate_resource_quantity(name: str, text: str, path: str) -> list[FieldError]:
    errors = []
    if text[0] == "-" and amount(text).value < 0:
        errors.append(invalid(path, text, "must be greater than or equal to 0"))
    if (name in COUNTED_RESOURCES or is_extended(name)) and amount(text).scaled(-3) % 1000:
        errors.append(invalid(path, text, "must be an integer"))
    return errors


def validate_requirements(
    requirements: Object,
    path: str,
    claims: Collection[str] = (),
    name_rule: Callable[[str, str], Errors] = validate_container_resource_name,
) -> Errors:
    """Check limits, requests and claims. `claims` names those that the pod declares."""
    limits, requests = requirements.get("limits", {}), requirements.get("requests", {})
    paged = False
    for side, amounts in (("limits", limits), ("requests", requests)):
        for name, text in amounts.items():
            at = f"{path}.{side}[{name}]"
            if name not in CPU_AND_MEMORY or text[0] == "-":
                yield from name_rule(name, at)
                yield from validate_resource_quantity(name, text, at)
            if side == "requests" and text != limits.get(name):
                yield from _against_limit(name, text, limits.get(name), path)
            if name.startswith(HUGE_PAGES):
                paged = True
                yield from _whole_pages(name, text, at)
    if paged and not any(name in limits or name in requests for name in CPU_AND_MEMORY):
        yield forbidden(path, "HugePages require cpu or memory")
    if "claims" in requirements:
        yield from _claims(requirements["claims"], f"{path}.claims", claims)


def _against_limit(name: str, request: str, limit: str | None, path: str) -> Errors:
    if limit is None:
        if not may_overcommit(name):
            yield required(f"{path}.limits", "Limit must be set for non overcommitable resources")
    elif not may_overcommit(name) and amount(request) != amount(limit):
        yield invalid(f"{path}.requests", request, f"must be equal to {name} limit of {limit}")
    elif _exceeds(request, limit):
        detail = f"must be less than or equal to {name} limit of {limit}"
        yield invalid(f"{path}.requests", request, detail)


def _whole_pages(name: str, text: str, path: str) -> Errors:
    page = parse_quantity(name.removeprefix(HUGE_PAGES))
    whole = page is not None and page.value > 0 and page.scaled(-3) % 1000 == 0
    if not page or not whole or amount(text).scaled() % page.scaled():
        yield invalid(path, text, f"{text} is not positive integer multiple of {name}")


def _claims(claims: Sequence[Object], path: str, declared: Collection[str]) -> Errors:
    taken: set[str] = set()
    partly_taken: set[str] = set()
    for index, claim in enumerate(claims):
        at, name, request = f"{path}[{index}]", claim["name"], claim.get("request")
        if not name:
            yield required(at)
            continue
        key = f"{name}/{request}" if request else name
        if name in taken:
            yield duplicate(at, name)
        else:
            if request:
                yield from invalid_each(f"{at}.request", request, names.dns_label(request))
            if key in taken or key in partly_taken:
                yield duplicate(at, key)
            taken.add(key)
            partly_taken.add(key.partition("/")[0])
        if name not in declared:
            choices = f": {', '.join(sorted(declared))}" if declared else " which is empty"
            missing = not_found(at, name)
            detail = f"must be one of the names in pod.spec.resourceClaims{choices}"
            yield FieldError(missing.reason, at, f"{missing.message}: {detail}")


def amounts_of(resources: Mapping[str, str] | None) -> Amounts:
    return {name: amount(text) for name, text in (resources or {}).items()}


def _sums(left: Amounts, right: Amounts) -> Amounts:
    return {name: left[name] + q if name in left else q for name, q in right.items()}


def _maxima(left: Amounts, right: Amounts) -> Amounts:
    return {name: max(left.get(name, q), q) for name, q in right.items()}


def added(left: Amounts, right: Amounts) -> Amounts:
    return left | _sums(left, right)


def larger(left: Amounts, right: Amounts) -> Amounts:
    return left | _maxima(left, right)


def containers_total(spec: Object, side: Side) -> Amounts:
    """The most that the containers need at once, while starting or while running."""
    running: Amounts = {}
    sidecars: Amounts = {}
    starting: Amounts = {}
    for container in spec.get("containers") or ():
        running |= _sums(running, amounts_of(container["resources"].get(side)))
    for container in spec.get("initContainers", ()):
        own = amounts_of(container["resources"].get(side))
        if is_sidecar(container):
            needed = _sums(sidecars, own)
            running |= _sums(running, own)
            sidecars |= needed
        else:
            needed = added(own, {name: sidecars[name] for name in own if name in sidecars})
        starting |= _maxima(starting, needed)
    return larger(running, starting)


def is_sidecar(init_container: Object) -> bool:
    return init_container.get("restartPolicy") == "Always"


def qos_class(spec: Object) -> str:
    if "resources" in spec:
        parts = [spec["resources"]]
    else:
        containers = (*(spec.get("containers") or ()), *spec.get("initContainers", ()))
        parts = [container["resources"] for container in containers]
    requests = [_positive(part.get("requests", {})) for part in parts]
    limits = [_positive(part.get("limits", {})) for part in parts]
    if not any(requests) and not any(limits):
        return "BestEffort"
    bounded = all(len(each) == len(CPU_AND_MEMORY) for each in limits)
    return "Guaranteed" if bounded and _sum(requests) == _sum(limits) else "Burstable"


def _positive(resources: Mapping[str, str]) -> Amounts:
    given = ((name, amount(resources[name])) for name in CPU_AND_MEMORY if name in resources)
    return {name: quantity for name, quantity in given if quantity.value.numerator > 0}


def _sum(parts: Iterable[Amounts]) -> Amounts:
    total: Amounts = {}
    for part in parts:
        total = added(total, part)
    return total
