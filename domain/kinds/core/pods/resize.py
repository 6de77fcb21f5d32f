"""The `resize` subresource, through which a running pod's CPU and memory change."""

from collections.abc import Iterator

from ....json_types import Object
from ....objects.field_errors import Errors, forbidden, invalid
from ....objects.paths import carry, dig, without
from ...rules import Occasion, with_old_metadata
from .changes import equivalent
from .creation import is_static, validate_pod
from .features import without_disabled_fields
from .resources import CPU_AND_MEMORY, is_sidecar, qos_class

_LISTS = ("containers", "initContainers")
_SIDES = ("requests", "limits")


def _names(spec: Object, key: str) -> list[str]:
    return [container["name"] for container in spec.get(key) or ()]


def _pairs(spec: Object, before: Object, key: str) -> Iterator[tuple[Object, Object]]:
    return zip(spec.get(key) or (), before.get(key, ()), strict=True)


def prepare_resize(new: Object, old: Object, _: Occasion) -> Object:
    """Keep only the new sizes. Containers that do not line up stay, to be refused."""
    given, before = without_disabled_fields(new["spec"]), old["spec"]
    if any(len(_names(given, key)) != len(_names(before, key)) for key in _LISTS):
        return {**new, "spec": given}
    spec = dict(before)
    for key in _LISTS:
        if _names(given, key) != _names(before, key):
            spec[key] = given[key]
        elif key in before:
            spec[key] = [
                carry(container, sized, ("resources",), ("resizePolicy",))
                for sized, container in _pairs(given, before, key)
            ]
    return with_old_metadata({**new, "spec": spec}, old)


def _obstacle(new: Object, old: Object) -> str:
    if any(dig(pod, "spec", "resources", side) for pod in (old, new) for side in _SIDES):
        return "pods with pod-level resources"
    if is_static(old):
        return "static pods"
    return "windows pods" if dig(old, "spec", "os", "name") == "windows" else ""


def validate_resize(new: Object, old: Object) -> Errors:
    if obstacle := _obstacle(new, old):
        yield forbidden("[]", f"{obstacle} cannot be resized")
        return
    spec, before, status = new["spec"], old["spec"], old["status"]
    yield from validate_pod(new)
    if (old_class := status.get("qosClass") or qos_class(before)) != qos_class(spec):
        yield invalid("spec", old_class, "Pod QOS Class may not change as a result of resizing")
    running = [s for s in status.get("containerStatuses", ()) if "running" in s["state"]]
    if running and "resources" not in running[0]:
        yield forbidden("spec", "Pod running on node without support for resize")
    if misfits := list(_misfits(spec, before)):
        yield from misfits
        return
    yield from _removals(spec, before)
    yield from _fixed_resources(spec, before)


def _misfits(spec: Object, before: Object) -> Errors:
    for key in _LISTS:
        if len(_names(spec, key)) != len(_names(before, key)):
            yield forbidden(f"spec.{key}", f"{key} may not be added or removed on resize")
            continue
        for index, (container, old) in enumerate(_pairs(spec, before, key)):
            if container["name"] != old["name"]:
                detail = f"{key} may not be renamed or reordered on resize"
                yield forbidden(f"spec.{key}[{index}].name", detail)


def _removals(spec: Object, before: Object) -> Errors:
    for key in reversed(_LISTS):
        for index, (container, old) in enumerate(_pairs(spec, before, key)):
            for side in _SIDES if key == "containers" or is_sidecar(old) else ():
                kept = container["resources"].get(side, {})
                if any(name not in kept for name in old["resources"].get(side, ())):
                    at = f"spec.{key}[{index}].resources.{side}"
                    yield forbidden(at, f"resource {side} cannot be removed")


def _changes_more_than_size(container: Object, old: Object) -> bool:
    """The server takes any claim for a change, and overlooks a side that was absent before."""

    def rest(of: Object) -> Object:
        sides = (side for side in _SIDES if side in old["resources"])
        others = {side: without(of["resources"].get(side, {}), *CPU_AND_MEMORY) for side in sides}
        return {**of, "resources": others}

    return "claims" in old["resources"] or not equivalent(rest(container), rest(old))


def _fixed_resources(spec: Object, before: Object) -> Errors:
    for key in _LISTS:
        for container, old in _pairs(spec, before, key):
            if key == "initContainers" and not is_sidecar(container):
                if not equivalent(container, old):
                    detail = "resources for non-sidecar init containers are immutable"
                    yield forbidden("spec", detail)
            elif _changes_more_than_size(container, old):
                whose = "" if key == "containers" else " for sidecar containers"
                yield forbidden("spec", f"only cpu and memory resources{whose} are mutable")
