"""The Pod Security Standards: what `baseline` and `restricted` forbid in each version.

Each control gives a `Violation`, whose detail is empty when the pod complies.
"""

import math
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from ...json_types import Json, Object
from ...objects.paths import dig
from ...objects.wording import quote

_DEFAULT_CAPABILITIES = """
    AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID
    SETPCAP SETUID SYS_CHROOT
"""
# These two give the minor version since which each is allowed.
_SELINUX_TYPES = {
    "container_t": 0,
    "container_init_t": 0,
    "container_kvm_t": 0,
    "container_engine_t": 31,
}
_SYSCTLS = {
    "kernel.shm_rmid_forced": 0,
    "net.ipv4.ip_local_port_range": 0,
    "net.ipv4.tcp_syncookies": 0,
    "net.ipv4.ping_group_range": 0,
    "net.ipv4.ip_unprivileged_port_start": 0,
    "net.ipv4.ip_local_reserved_ports": 27,
    "net.ipv4.tcp_keepalive_time": 29,
    "net.ipv4.tcp_fin_timeout": 29,
    "net.ipv4.tcp_keepalive_intvl": 29,
    "net.ipv4.tcp_keepalive_probes": 29,
    "net.ipv4.tcp_rmem": 32,
    "net.ipv4.tcp_wmem": 32,
}
_SAFE_VOLUMES = (
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
)
_HANDLERS = (
    ("livenessProbe",),
    ("readinessProbe",),
    ("startupProbe",),
    ("lifecycle", "postStart"),
    ("lifecycle", "preStop"),
)
_CONFINED = ("RuntimeDefault", "Localhost")
_APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/"
_SECCOMP_TYPE = ("seccompProfile", "type")
_WINDOWS_EXEMPT_SINCE = 25


class Violation(NamedTuple):
    reason: str
    detail: str


class _Pod(NamedTuple):
    spec: Object
    annotations: dict[str, str]
    containers: list[Object]
    minor: int

    def own(self, *path: str) -> Json:
        return dig(self.spec, "securityContext", *path)

    def where(self, bad: Callable[[Json], object], *path: str) -> list[tuple[str, Json]]:
        """The name of each container with a bad value in its security context, and the value."""
        values = ((each["name"], dig(each, "securityContext", *path)) for each in self.containers)
        return [(name, value) for name, value in values if bad(value)]

    def setters(self, bad: Callable[[Json], object], *path: str) -> tuple[list[str], list[Json]]:
        """Who sets a bad value, be it the pod or containers, and those values."""
        found, own = self.where(bad, *path), self.own(*path)
        who = [_containers(found)] if found else []
        values = [value for _, value in found]
        return (["pod", *who], [own, *values]) if bad(own) else (who, values)


def _plural(noun: str, items: Collection[object]) -> str:
    return noun if len(items) == 1 else f"{noun}s"


def _quoted(texts: Iterable[str]) -> str:
    return ", ".join(f'"{text}"' for text in texts)


def _distinct(texts: Iterable[str]) -> list[str]:
    return sorted(set(texts))


def _containers(found: list[tuple[str, Json]]) -> str:
    return f"{_plural('container', found)} {_quoted(name for name, _ in found)}"


def _uses(owner: str, used: dict[str, list[str]], noun: str, *, bare: bool = False) -> str:
    """Such as `containers "a", "b" use hostPort 80`; empty if nobody uses anything."""
    users = [name for name, items in used.items() if items]
    things = _distinct(item for items in used.values() for item in items)
    verb, listed = (
        "uses" if len(users) == 1 else "use",
        ", ".join(things) if bare else _quoted(things),
    )
    text = f"{_plural(owner, users)} {_quoted(users)} {verb} {_plural(noun, things)} {listed}"
    return text if users else ""


def _must_not_set(who: list[str], what: str) -> str:
    return f"{' and '.join(who)} must not set {what}" if who else ""


def _unconfined(profile: str | None) -> bool:
    return profile is not None and profile not in _CONFINED


def _app_armor(pod: _Pod) -> Violation:
    who, types = pod.setters(_unconfined, "appArmorProfile", "type")
    notes = sorted(
        f"{key}={quote(value)}"
        for key, value in pod.annotations.items()
        if key.startswith(_APP_ARMOR)
        and value not in ("", "runtime/default")
        and not value.startswith("localhost/")
    )
    who += [_plural("annotation", notes)] if notes else []
    profiles = _distinct(types) + notes
    detail = _must_not_set(who, f"AppArmor profile type to {_quoted(profiles)}")
    return Violation(_plural("forbidden AppArmor profile", profiles), detail)


def _adding(pod: _Pod, allowed: Collection[str]) -> str:
    found = pod.where(lambda added: set(added or ()) - set(allowed), "capabilities", "add")
    extra = _distinct(each for _, added in found for each in added if each not in allowed)
    detail = f"must not include {_quoted(extra)} in securityContext.capabilities.add"
    return f"{_containers(found)} {detail}" if found else ""


def _default_capabilities(pod: _Pod) -> Violation:
    return Violation("non-default capabilities", _adding(pod, _DEFAULT_CAPABILITIES.split()))


def _host_namespaces(pod: _Pod) -> Violation:
    shared = (f"{key}=true" for key in ("hostNetwork", "hostPID", "hostIPC") if pod.spec.get(key))
    return Violation("host namespaces", ", ".join(shared))


def _host_paths(pod: _Pod) -> Violation:
    names = [volume["name"] for volume in pod.spec.get("volumes", ()) if "hostPath" in volume]
    detail = f"{_plural('volume', names)} {_quoted(names)}"
    return Violation("hostPath volumes", detail if names else "")


def _host_ports(pod: _Pod) -> Violation:
    used = {
        each["name"]: [
            str(port["hostPort"]) for port in each.get("ports", ()) if "hostPort" in port
        ]
        for each in pod.containers
    }
    return Violation("hostPort", _uses("container", used, "hostPort", bare=True))


def _handler_hosts(pod: _Pod) -> Violation:
    places = [(*handler, way, "host") for handler in _HANDLERS for way in ("httpGet", "tcpSocket")]
    used = {
        each["name"]: [host for place in places if (host := dig(each, *place))]
        for each in sorted(pod.containers, key=lambda container: container["name"])
    }
    return Violation("probe or lifecycle host", _uses("container", used, "probe or lifecycle host"))


def _privileged(pod: _Pod) -> Violation:
    who, _ = pod.setters(bool, "privileged")
    return Violation("privileged", _must_not_set(who, "securityContext.privileged=true"))


def _proc_mount(pod: _Pod) -> Violation:
    who, mounts = pod.setters(lambda mount: mount not in (None, "Default"), "procMount")
    what = f"securityContext.procMount to {_quoted(_distinct(mounts))}"
    return Violation("procMount", _must_not_set(who, what))


def _selinux(pod: _Pod) -> Violation:
    def has_bad_type(options: Object) -> bool:
        return "type" in options and _SELINUX_TYPES.get(options["type"], math.inf) > pod.minor

    def is_bad(options: Object | None) -> bool:
        return bool(options and (has_bad_type(options) or options.keys() & {"user", "role"}))

    who, given = pod.setters(is_bad, "seLinuxOptions")
    types = _distinct(options["type"] for options in given if has_bad_type(options))
    faults = [f"{_plural('type', types)} {_quoted(types)}"] if types else []
    faults += [f"{key} may not be set" for key in ("user", "role") if any(key in o for o in given)]
    detail = (
        f"{' and '.join(who)} set forbidden securityContext.seLinuxOptions: {'; '.join(faults)}"
    )
    return Violation("seLinuxOptions", detail if who else "")


def _seccomp_annotations(pod: _Pod) -> Violation:
    keys = (
        "seccomp.security.alpha.kubernetes.io/pod",
        *(f"container.seccomp.security.alpha.kubernetes.io/{c['name']}" for c in pod.containers),
    )
    notes = _distinct(
        f"{key}={quote(value)}"
        for key in keys
        if (value := pod.annotations.get(key)) not in (None, "runtime/default", "docker/default")
        and not str(value).startswith("localhost/")
    )
    detail = f"forbidden {_plural('annotation', notes)} {', '.join(notes)}"
    return Violation("seccompProfile", detail if notes else "")


def _no_unconfined_seccomp(pod: _Pod) -> Violation:
    who, types = pod.setters(_unconfined, *_SECCOMP_TYPE)
    what = f"securityContext.seccompProfile.type to {_quoted(_distinct(types))}"
    return Violation("seccompProfile", _must_not_set(who, what))


def _sysctls(pod: _Pod) -> Violation:
    names = (sysctl["name"] for sysctl in pod.own("sysctls") or ())
    unsafe = (name for name in names if _SYSCTLS.get(name, math.inf) > pod.minor)
    return Violation("forbidden sysctls", ", ".join(unsafe))


def _host_process(pod: _Pod) -> Violation:
    who, _ = pod.setters(bool, "windowsOptions", "hostProcess")
    what = "securityContext.windowsOptions.hostProcess=true"
    return Violation("hostProcess", _must_not_set(who, what))


def _escalation(pod: _Pod) -> Violation:
    found = pod.where(lambda allowed: allowed is not False, "allowPrivilegeEscalation")
    detail = f"{_containers(found)} must set securityContext.allowPrivilegeEscalation=false"
    return Violation("allowPrivilegeEscalation != false", detail if found else "")


def _no_capabilities(pod: _Pod) -> Violation:
    found = pod.where(lambda dropped: "ALL" not in (dropped or ()), "capabilities", "drop")
    keeping = f'{_containers(found)} must set securityContext.capabilities.drop=["ALL"]'
    parts = (keeping if found else "", _adding(pod, ("NET_BIND_SERVICE",)))
    return Violation("unrestricted capabilities", "; ".join(filter(None, parts)))


def _volume_types(pod: _Pod) -> Violation:
    used = {
        volume["name"]: [next((key for key in volume if key != "name"), "unknown")]
        for volume in pod.spec.get("volumes", ())
        if volume.keys().isdisjoint(_SAFE_VOLUMES)
    }
    return Violation("restricted volume types", _uses("volume", used, "restricted volume type"))


def _unset(pod: _Pod, path: tuple[str, ...], what: str) -> str:
    found = pod.where(lambda value: value is None, *path) if pod.own(*path) is None else []
    return f"pod or {_containers(found)} must set securityContext.{what}" if found else ""


def _non_root(pod: _Pod) -> Violation:
    who, _ = pod.setters(lambda value: value is False, "runAsNonRoot")
    detail = _must_not_set(who, "securityContext.runAsNonRoot=false")
    return Violation(
        "runAsNonRoot != true", detail or _unset(pod, ("runAsNonRoot",), "runAsNonRoot=true")
    )


def _root_user(pod: _Pod) -> Violation:
    who, _ = pod.setters(lambda user: user == 0, "runAsUser")
    return Violation("runAsUser=0", _must_not_set(who, "runAsUser=0"))


def _confining_seccomp(pod: _Pod) -> Violation:
    wanted = 'seccompProfile.type to "RuntimeDefault" or "Localhost"'
    detail = _no_unconfined_seccomp(pod).detail or _unset(pod, _SECCOMP_TYPE, wanted)
    return Violation("seccompProfile", detail)


class _Control(NamedTuple):
    check: Callable[[_Pod], Violation]
    since: int = 0
    replaces: Callable[[_Pod], Violation] | None = None
    linux_only: bool = False


_BASELINE = (
    _Control(_app_armor),
    _Control(_default_capabilities),
    _Control(_host_namespaces),
    _Control(_host_paths),
    _Control(_host_ports),
    _Control(_handler_hosts, since=34),
    _Control(_privileged),
    _Control(_proc_mount),
    _Control(_selinux),
    _Control(_seccomp_annotations),
    _Control(_no_unconfined_seccomp, since=19, replaces=_seccomp_annotations),
    _Control(_sysctls),
    _Control(_host_process),
)
_RESTRICTED = (
    *_BASELINE,
    _Control(_escalation, since=8, linux_only=True),
    _Control(_no_capabilities, since=22, replaces=_default_capabilities, linux_only=True),
    _Control(_volume_types, replaces=_host_paths),
    _Control(_non_root),
    _Control(_root_user, since=23),
    _Control(_confining_seccomp, since=19, replaces=_no_unconfined_seccomp, linux_only=True),
)
_CONTROLS = {"privileged": (), "baseline": _BASELINE, "restricted": _RESTRICTED}


def violations(template: Object, level: str, minor: int) -> list[Violation]:
    """What a pod, or a template of one, does that `level` forbids in Kubernetes 1.`minor`."""
    spec = template["spec"]
    lists = ("initContainers", "containers", "ephemeralContainers")
    containers = [container for key in lists for container in spec.get(key) or ()]
    pod = _Pod(spec, template["metadata"].get("annotations", {}), containers, minor)
    current = [control for control in _CONTROLS[level] if control.since <= minor]
    replaced = [control.replaces for control in current]
    windows = minor >= _WINDOWS_EXEMPT_SINCE and dig(spec, "os", "name") == "windows"
    found = (
        control.check(pod)
        for control in current
        if control.check not in replaced and not (windows and control.linux_only)
    )
    return [violation for violation in found if violation.detail]
