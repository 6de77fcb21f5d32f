"""What only Windows pods may say, and what only Linux pods may."""

import re
from collections.abc import Iterator

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import Errors, forbidden, invalid, not_supported, required
from ....objects.paths import dig
from ...checks import named
from .containers import all_containers

_CONTEXT = "securityContext"
_NOT_IN_WINDOWS_PODS = (
    (_CONTEXT, "appArmorProfile"),
    (_CONTEXT, "seLinuxOptions"),
    ("hostUsers",),
    ("hostPID",),
    ("hostIPC",),
    (_CONTEXT, "seccompProfile"),
    (_CONTEXT, "fsGroup"),
    (_CONTEXT, "fsGroupChangePolicy"),
    (_CONTEXT, "sysctls"),
    ("shareProcessNamespace",),
    (_CONTEXT, "runAsUser"),
    (_CONTEXT, "runAsGroup"),
    (_CONTEXT, "supplementalGroups"),
    (_CONTEXT, "supplementalGroupsPolicy"),
    (_CONTEXT, "seLinuxChangePolicy"),
)
_NOT_IN_WINDOWS_CONTAINERS = (
    "appArmorProfile",
    "seLinuxOptions",
    "seccompProfile",
    "capabilities",
    "readOnlyRootFilesystem",
    "privileged",
    "allowPrivilegeEscalation",
    "procMount",
    "runAsUser",
    "runAsGroup",
)
# By system: the reason given, and what the pod and its containers' contexts may not hold.
_EXCLUDED: dict[str, tuple[str, tuple[tuple[str, ...], ...], tuple[str, ...]]] = {
    "linux": (
        "windows options cannot be set for a linux pod",
        ((_CONTEXT, "windowsOptions"),),
        ("windowsOptions",),
    ),
    "windows": (
        "cannot be set for a windows pod",
        _NOT_IN_WINDOWS_PODS,
        _NOT_IN_WINDOWS_CONTAINERS,
    ),
}
_HOST_PROCESS = (_CONTEXT, "windowsOptions", "hostProcess")
_DNS_PART = "[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?"
_DOMAIN = rf'[^\\/:*?"<>|.][^\\/:*?"<>|]{{0,14}}|{_DNS_PART}(\.{_DNS_PART})*'
_NOT_IN_USERS = '"/\\:;|=,+*?<>@[]'


def validate_os(spec: Object, path: str) -> Errors:
    name = spec["os"]["name"]
    if not name:
        yield required(f"{path}.os.name")
    elif name not in _EXCLUDED:
        yield not_supported(f"{path}.os", name, _EXCLUDED)
    else:
        detail, of_pod, of_containers = _EXCLUDED[name]
        for keys in of_pod:
            if dig(spec, *keys) is not None:
                yield forbidden(".".join((path, *keys)), detail)
        for at, container in all_containers(spec, path):
            for key in of_containers:
                if key in container.get(_CONTEXT, ()):
                    yield forbidden(f"{at}.{_CONTEXT}.{key}", detail)


def validate_host_processes(spec: Object, path: str) -> Errors:
    of_pod = dig(spec, *_HOST_PROCESS)
    effective = []
    for at, container in all_containers(spec, path):
        own = dig(container, *_HOST_PROCESS)
        effective.append(of_pod if own is None else own)
        if of_pod is not None and effective[-1] != of_pod:
            was = str(of_pod).lower()
            detail = f"pod hostProcess value must be identical if both are specified, was {was}"
            yield invalid(".".join((at, *_HOST_PROCESS)), own, detail)
    if not any(effective):
        return
    some = "pod contains any hostProcess containers"
    if not all(effective):
        yield invalid(path, "", f"If {some} then all containers must be HostProcess containers")
    if "hostNetwork" not in spec:
        yield invalid(f"{path}.hostNetwork", False, f"hostNetwork must be true if {some}")


def validate_windows_options(options: Object, path: str) -> Errors:
    for key, rule in (
        ("gmsaCredentialSpecName", names.dns_subdomain),
        ("gmsaCredentialSpec", _credential_spec),
        ("runAsUserName", _user_name),
    ):
        yield from named(f"{path}.{key}", options.get(key), rule)


def _credential_spec(text: str) -> list[str]:
    if not text:
        return ["gmsaCredentialSpec cannot be an empty string"]
    too_big = len(text.encode()) > 64 * 1024
    return ["gmsaCredentialSpec size must be under 64 KiB"] if too_big else []


def _user_name(text: str) -> list[str]:
    if not text:
        return ["runAsUserName cannot be an empty string"]
    if re.search(r"[\x00-\x1f\x7f]", text):
        return ["runAsUserName cannot contain control characters"]
    if text.count("\\") > 1:
        return ["runAsUserName cannot contain more than one backslash"]
    return [f"runAsUserName's {problem}" for problem in _account_problems(text)]


def _account_problems(text: str) -> Iterator[str]:
    domain, backslash, user = text.rpartition("\\")
    if len(domain.encode()) >= 256:
        yield "Domain length must be under 256 characters"
    if backslash and not re.fullmatch(_DOMAIN, domain):
        yield "Domain doesn't match the NetBios nor the DNS format"
    if not user:
        yield "User cannot be empty"
    elif len(user.encode()) > 104:
        yield "User length must not be longer than 104 characters"
    if user and not user.strip(". "):
        yield "User cannot contain only periods or spaces"
    if any(character in user for character in _NOT_IN_USERS):
        yield f"User cannot contain the following characters: {_NOT_IN_USERS}"
