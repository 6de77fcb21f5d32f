"""The security contexts of a pod and of its containers."""

import re
from collections.abc import Callable, Iterable

from ....json_types import Json, Object
from ....objects.field_errors import Errors, duplicate, invalid, required, too_long
from ...checks import each, in_range, one_of, repeated
from ...layouts import Layout, laid_out
from ..volumes.file_paths import descending

LARGEST_ID = 2**31 - 1
_PROFILE_TYPES = ("Localhost", "RuntimeDefault", "Unconfined")
_LONGEST_PROFILE = 4095
_PROFILE: Layout = {"type": "", "localhostProfile": None}
_CONTAINER_CONTEXT: Layout = {
    "capabilities": {"add": None, "drop": None},
    "privileged": None,
    "seLinuxOptions=SELinuxOptions": {"user": "", "role": "", "type": "", "level": ""},
    "windowsOptions": {
        "gmsaCredentialSpecName=GMSACredentialSpecName": None,
        "gmsaCredentialSpec=GMSACredentialSpec": None,
        "runAsUserName": None,
        "hostProcess": None,
    },
    "runAsUser": None,
    "runAsGroup": None,
    "runAsNonRoot": None,
    "readOnlyRootFilesystem": None,
    "allowPrivilegeEscalation": None,
    "procMount": None,
    "seccompProfile": _PROFILE,
    "appArmorProfile": _PROFILE,
}
_SYSCTL_PART = "[a-z0-9]([-_a-z0-9]*[a-z0-9])?"
_SYSCTL = rf"^({_SYSCTL_PART}[\./])*{_SYSCTL_PART}$"
_IPC_SYSCTLS = r"kernel\.(sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)|fs\.mqueue\..*"
# By the field that shares a namespace with the host, the sysctls of that namespace.
_NAMESPACED_SYSCTLS = {"hostNetwork": r"net\..*", "hostIPC": _IPC_SYSCTLS}


def _identity(number: int, path: str) -> Errors:
    return in_range(path, number, 0, LARGEST_ID)


def _identities(numbers: list[int], path: str) -> Errors:
    return (error for at, number in each(path, numbers) for error in _identity(number, at))


def _choice(*choices: str) -> Callable[[str, str], Errors]:
    return lambda value, path: one_of(path, value, choices)


def _profile_type(profile: Object, path: str, field: str) -> Errors:
    if not profile["type"]:
        return [required(f"{path}.type", f"type is required when {field} is set")]
    return one_of(f"{path}.type", profile["type"], _PROFILE_TYPES)


def _seccomp(profile: Object, path: str) -> Errors:
    yield from _profile_type(profile, path, "seccompProfile")
    file, at = profile.get("localhostProfile"), f"{path}.localhostProfile"
    if profile["type"] != "Localhost":
        if file is not None:
            shown = laid_out(profile, _PROFILE)
            yield invalid(at, shown, "can only be set when seccomp type is Localhost")
    elif file is None:
        yield required(at, "must be set when seccomp type is Localhost")
    else:
        yield from descending(at, file)


def validate_app_armor(profile: Object, path: str) -> Errors:
    yield from _profile_type(profile, path, "appArmorProfile")
    name, at = profile.get("localhostProfile"), f"{path}.localhostProfile"
    if profile["type"] == "Localhost":
        if not name:
            yield required(at, "must be set when AppArmor type is Localhost")
        elif name != name.strip():
            yield invalid(at, name, "must not be padded with whitespace")
        if name and len(name.encode()) > _LONGEST_PROFILE:
            yield too_long(at, _LONGEST_PROFILE)
    elif profile["type"] in _PROFILE_TYPES and name is not None:
        yield invalid(at, name, "can only be set when AppArmor type is Localhost")


def _windows_options(options: Object, path: str) -> Errors:
    from .operating_systems import validate_windows_options

    return validate_windows_options(options, path)


_CHECKS: dict[str, Callable[[Json, str], Errors]] = {
    "fsGroup": _identity,
    "runAsUser": _identity,
    "runAsGroup": _identity,
    "supplementalGroups": _identities,
    "procMount": _choice("Default", "Unmasked"),
    "fsGroupChangePolicy": _choice("Always", "OnRootMismatch"),
    "seccompProfile": _seccomp,
    "windowsOptions": _windows_options,
    "appArmorProfile": validate_app_armor,
    "supplementalGroupsPolicy": _choice("Merge", "Strict"),
    "seLinuxChangePolicy": _choice("Recursive"),
}
_KEYS = tuple(_CHECKS)
_IDENTITY_KEYS, _OTHER_KEYS = _KEYS[:4], _KEYS[4:]


def _fields(context: Object, path: str, keys: Iterable[str]) -> Errors:
    for key in keys:
        if key in context:
            yield from _CHECKS[key](context[key], f"{path}.{key}")


def validate_container_context(context: Object, path: str, spec: Object) -> Errors:
    yield from _fields(context, path, ("runAsUser", "runAsGroup", "procMount"))
    if context.get("procMount") == "Unmasked" and spec.get("hostUsers", True):
        detail = "`hostUsers` must be false to use `Unmasked`"
        yield invalid(f"{path}.procMount", "Unmasked", detail)
    yield from _fields(context, path, ("seccompProfile",))
    if context.get("allowPrivilegeEscalation") is False:
        added = context.get("capabilities", {}).get("add", ())
        conflicts = ["`privileged` to true"] if context.get("privileged") else []
        conflicts += ["`capabilities.Add` CAP_SYS_ADMIN"] * added.count("CAP_SYS_ADMIN")
        for conflict in conflicts:
            detail = f"cannot set `allowPrivilegeEscalation` to false and {conflict}"
            yield invalid(path, laid_out(context, _CONTAINER_CONTEXT), detail)
    yield from _fields(context, path, ("windowsOptions", "appArmorProfile"))


def validate_pod_context(spec: Object, path: str) -> Errors:
    context, at = spec["securityContext"], f"{path}.securityContext"
    yield from _fields(context, at, _IDENTITY_KEYS)
    if spec.get("shareProcessNamespace") and "hostPID" in spec:
        detail = "ShareProcessNamespace and HostPID cannot both be enabled"
        yield invalid(f"{at}.shareProcessNamespace", True, detail)
    if "sysctls" in context:
        yield from _sysctls(context["sysctls"], f"{at}.sysctls", spec)
    yield from _fields(context, at, _OTHER_KEYS)


def _sysctls(sysctls: list[Object], path: str, spec: Object) -> Errors:
    taken: set[Json] = set()
    for index, sysctl in enumerate(sysctls):
        name, at = sysctl["name"], f"{path}[{index}].name"
        if not name:
            yield required(at)
        elif len(name) > 253 or not re.fullmatch(_SYSCTL, name):
            yield invalid(at, name, f"must have at most 253 characters and match regex {_SYSCTL}")
        elif repeated(taken, name):
            yield duplicate(at, name)
        for key, pattern in _NAMESPACED_SYSCTLS.items():
            if key in spec and re.fullmatch(pattern, _dotted(name)):
                yield invalid(at, name, f"may not be specified when '{key}' is true")


def _dotted(sysctl: str) -> str:
    """A name whose first separator is a slash has the two separators swapped."""
    slashed = "/" in sysctl.partition(".")[0]
    return sysctl.translate(str.maketrans("./", "/.")) if slashed else sysctl
