"""Annotations that mean something on a pod. Most were how a field was said before it existed."""

import re
from collections.abc import Mapping

from returns.result import Failure, Result, Success

from ....codec.json import decode_json
from ....json_types import Json, Object
from ....objects.field_errors import Errors, forbidden, invalid
from ....objects.paths import dig, put
from ....objects.wording import quote
from ..volumes.file_paths import descending
from .containers import CONTAINER_LISTS, all_containers
from .tolerations import validate_tolerations

MIRROR = "kubernetes.io/config.mirror"
POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod"
SECCOMP = "container.seccomp.security.alpha.kubernetes.io/"
APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/"
_TOLERATIONS = "scheduler.alpha.kubernetes.io/tolerations"
_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
_LOCALHOST = "localhost/"
_APP_ARMOR_TYPES = {"runtime/default": "RuntimeDefault", "unconfined": "Unconfined"}
_SECCOMP_TYPES = _APP_ARMOR_TYPES | {"docker/default": "RuntimeDefault"}
_TOLERATION_TYPES = dict.fromkeys(("key", "operator", "value", "effect"), str) | {
    "tolerationSeconds": int
}


def validate_pod_annotations(annotations: Mapping[str, str], spec: Object, path: str) -> Errors:
    if MIRROR in annotations and "nodeName" not in spec:
        detail = "must set spec.nodeName if mirror pod annotation is set"
        yield invalid(f"{path}[{MIRROR}]", annotations[MIRROR], detail)
    if text := annotations.get(_TOLERATIONS):
        yield from _tolerations(text, path)
    if (cost := annotations.get(_DELETION_COST)) is not None and not _is_cost(cost):
        yield invalid(f"{path}[{_DELETION_COST}]", cost, "must be a 32bit integer")
    for key, value in annotations.items():
        if key == POD_SECCOMP or key.startswith(SECCOMP):
            yield from _seccomp(value, f"{path}.{key}")
    for key, value in annotations.items():
        if key.startswith(APP_ARMOR):
            yield from _app_armor(key.removeprefix(APP_ARMOR), value, spec, f"{path}[{key}]")


def _is_cost(text: str) -> bool:
    written_plainly = re.fullmatch("0|-0*[0-9]{1,10}|[1-9][0-9]{0,9}", text)
    return bool(written_plainly) and len(text) < 100 and -(2**31) <= int(text) < 2**31


def _tolerations(text: str, path: str) -> Errors:
    read = decode_json(text.encode()).bind(lambda document: _as_tolerations(document.value))
    if isinstance(read, Failure):
        return [invalid(path, _TOLERATIONS, read.failure())]
    return validate_tolerations(read.unwrap(), f"{path}.{_TOLERATIONS}")


def _as_tolerations(value: Json) -> Result[list[Object], str]:
    items = [] if value is None else value
    if type(items) is not list or not all(isinstance(item, dict | None) for item in items):
        return Failure("must be a JSON list of tolerations")
    tolerations = [
        {key: item[key] for key in _TOLERATION_TYPES if item and item.get(key) is not None}
        for item in items
    ]
    for toleration in tolerations:
        for key, field in toleration.items():
            if type(field) is not _TOLERATION_TYPES[key]:
                return Failure(f"a toleration's {key} has the wrong type")
    return Success(tolerations)


def _seccomp(value: str, path: str) -> Errors:
    if value.startswith(_LOCALHOST):
        yield from descending(path, value.removeprefix(_LOCALHOST))
    elif value not in _SECCOMP_TYPES:
        yield invalid(path, value, "must be a valid seccomp profile")


def _app_armor(name: str, value: str, spec: Object, path: str) -> Errors:
    if all(container["name"] != name for _, container in all_containers(spec, "")):
        yield invalid(path, name, "container not found")
    if value and _profile(value, _APP_ARMOR_TYPES) is None:
        yield invalid(path, value, f"invalid AppArmor profile name: {quote(value)}")


def _profile(annotation: str, types: Mapping[str, str]) -> Object | None:
    """The field that says what an annotation does."""
    if annotation.startswith(_LOCALHOST):
        return {"type": "Localhost", "localhostProfile": annotation.removeprefix(_LOCALHOST)}
    return {"type": types[annotation]} if annotation in types else None


def validate_profiles_agree(annotations: Mapping[str, str], spec: Object, path: str) -> Errors:
    """Where a profile is given both by annotation and by field."""
    containers = list(all_containers(spec, path))
    holders = [(POD_SECCOMP, path, spec), *((SECCOMP + c["name"], at, c) for at, c in containers)]
    for key, at, holder in holders:
        field = dig(holder, "securityContext", "seccompProfile")
        if field and key in annotations:
            said = _profile(annotations[key], _SECCOMP_TYPES)
            yield from _agreement("seccomp", said, field, f"{at}.securityContext.seccompProfile")
    if dig(spec, "os", "name") == "windows":
        return
    of_pod = spec["securityContext"].get("appArmorProfile")
    for at, container in containers:
        field = dig(container, "securityContext", "appArmorProfile") or of_pod
        if field and (key := APP_ARMOR + container["name"]) in annotations:
            said = _profile(annotations[key], _APP_ARMOR_TYPES)
            yield from _agreement("apparmor", said, field, f"{at}.securityContext.appArmorProfile")


def _agreement(what: str, said: Object | None, field: Object, path: str) -> Errors:
    if field["type"] not in ("Localhost", *_APP_ARMOR_TYPES.values()):
        return
    if said is None or said["type"] != field["type"]:
        yield forbidden(f"{path}.type", f"{what} type in annotation and field must match")
    elif said["type"] == "Localhost" and said != field:
        detail = f"{what} profile in annotation and field must match"
        yield forbidden(f"{path}.localhostProfile", detail)


def _annotated(container: Object, annotations: Mapping[str, str]) -> Object | None:
    """The sound profile that an annotation gives to a container."""
    from .security import validate_app_armor

    profile = _profile(annotations.get(APP_ARMOR + container["name"], ""), _APP_ARMOR_TYPES)
    return None if profile is None or any(validate_app_armor(profile, "")) else profile


def relying_on_app_armor(spec: Object, annotations: Mapping[str, str]) -> list[Object]:
    """The containers of a pod whose AppArmor annotation says what no field does."""
    of_pod = spec["securityContext"].get("appArmorProfile")
    return [
        container
        for _, container in all_containers(spec, "")
        if APP_ARMOR + container["name"] in annotations
        and dig(spec, "os", "name") != "windows"
        and dig(container, "securityContext", "appArmorProfile") is None
        and (of_pod is None or of_pod != _annotated(container, annotations))
    ]


def with_app_armor_fields(spec: Object, annotations: Mapping[str, str]) -> Object:
    """The spec of a new pod, in whose containers the annotated profiles are now fields."""
    relying = relying_on_app_armor(spec, annotations)
    if not relying:
        return spec

    def with_field(container: Object) -> Object:
        profile = _annotated(container, annotations) if container in relying else None
        path = ("securityContext", "appArmorProfile")
        return put(container, path, profile) if profile else container

    lists = {key: list(map(with_field, spec[key])) for key in CONTAINER_LISTS if spec.get(key)}
    return spec | lists


def validate_annotations_update(new: Mapping[str, str], old: Mapping[str, str]) -> Errors:
    changes = [("remove or update", key) for key in old if new.get(key) != old[key]]
    for verb, key in changes + [("add", key) for key in new if key not in old]:
        at = f"metadata.annotations[{key}]"
        if key.startswith(APP_ARMOR):
            yield forbidden(at, f"may not {verb} AppArmor annotations")
        elif key == MIRROR:
            yield forbidden(at, f"may not {verb} mirror pod annotation")
