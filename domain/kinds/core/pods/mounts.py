"""How a container uses the pod's volumes: as mounts, or as block devices."""

from collections.abc import Mapping

from ....json_types import Json, Object
from ....objects.field_errors import Errors, forbidden, invalid, not_found, required
from ....objects.paths import dig
from ...checks import each, one_of, present, repeated
from ..volumes.file_paths import descending


def validate_mounts(container: Object, path: str, volumes: Mapping[str, Object]) -> Errors:
    yield from _mounts(container, f"{path}.volumeMounts", volumes)
    if "volumeDevices" in container:
        yield from _devices(container, f"{path}.volumeDevices", volumes)


def _mounts(container: Object, path: str, volumes: Mapping[str, Object]) -> Errors:
    devices = {each["name"]: each["devicePath"] for each in container.get("volumeDevices", ())}
    taken: set[Json] = set()
    for at, mount in each(path, container.get("volumeMounts")):
        name, place = mount["name"], mount["mountPath"]
        if name not in volumes:
            yield from present(f"{at}.name", name)
            yield not_found(f"{at}.name", name)
        if not place:
            yield required(f"{at}.mountPath")
        if repeated(taken, place):
            yield invalid(f"{at}.mountPath", place, "must be unique")
        if name in devices:
            yield invalid(f"{at}.name", name, "must not already exist in volumeDevices")
        if place in devices.values():
            detail = "must not already exist as a path in volumeDevices"
            yield invalid(f"{at}.mountPath", place, detail)
        if len(mount) > 2:
            yield from _sub_paths(mount, at, path)
            yield from _modes(mount, path, container)


def _sub_paths(mount: Object, at: str, path: str) -> Errors:
    if "subPath" in mount:
        yield from descending(f"{path}.subPath", mount["subPath"])
    if expression := mount.get("subPathExpr"):
        if "subPath" in mount:
            detail = "subPathExpr and subPath are mutually exclusive"
            yield invalid(f"{at}.subPathExpr", expression, detail)
        yield from descending(f"{path}.subPathExpr", expression)


def _modes(mount: Object, path: str, container: Object) -> Errors:
    propagation, at = mount.get("mountPropagation", "None"), f"{path}.mountPropagation"
    yield from one_of(at, propagation, ("Bidirectional", "HostToContainer", "None"))
    if propagation == "Bidirectional" and not dig(container, "securityContext", "privileged"):
        detail = "Bidirectional mount propagation is available only to privileged containers"
        yield forbidden(at, detail)
    recursive, at = mount.get("recursiveReadOnly"), f"{path}.recursiveReadOnly"
    yield from one_of(at, recursive, ("Disabled", "Enabled", "IfPossible"))
    if recursive in ("Enabled", "IfPossible"):
        if "readOnly" not in mount:
            yield forbidden(at, "may only be specified when readOnly is true")
        if propagation != "None":
            detail = "may only be specified when mountPropagation is None or not specified"
            yield forbidden(at, detail)


def _devices(container: Object, path: str, volumes: Mapping[str, Object]) -> Errors:
    mounts = {each["name"]: each["mountPath"] for each in container.get("volumeMounts", ())}
    taken_names: set[Json] = set()
    taken_places: set[Json] = set()
    for at, device in each(path, container["volumeDevices"]):
        name, place = device["name"], device["devicePath"]
        yield from present(f"{at}.name", name)
        if repeated(taken_names, name):
            yield invalid(f"{at}.name", name, "must be unique")
        if name not in volumes:
            yield not_found(f"{at}.name", name)
        elif volumes[name].keys().isdisjoint(("persistentVolumeClaim", "ephemeral")):
            sources = "PersistentVolumeClaim or Ephemeral"
            detail = f"can only use volume source type of {sources} for block mode"
            yield invalid(f"{at}.name", name, detail)
        yield from present(f"{at}.devicePath", place)
        if ".." in place.split("/"):
            yield invalid(f"{at}.devicePath", place, "can not contain backsteps ('..')")
        elif repeated(taken_places, place):
            yield invalid(f"{at}.devicePath", place, "must be unique")
        if name in mounts:
            yield invalid(f"{at}.name", name, "must not already exist in volumeMounts")
        if place in mounts.values():
            detail = "must not already exist as a path in volumeMounts"
            yield invalid(f"{at}.devicePath", place, detail)
