"""What is legal in a pod spec and probably a mistake."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from ....json_types import Json, Object
from ....objects import names
from ....objects.paths import dig
from ....objects.wording import quote
from ...addresses import ip_warnings
from ...checks import each, repeated
from ..volumes.pod_volumes import volume_warnings
from .containers import all_containers
from .resources import amount


def _renamed(version: str, label: str) -> str:
    return f'deprecated since {version}; use "{label}" instead'


def _replaced(version: str, field: str) -> str:
    return f'non-functional in {version}+; use the "{field}" field instead'


DEPRECATED_NODE_LABELS = {
    "beta.kubernetes.io/arch": _renamed("v1.14", "kubernetes.io/arch"),
    "beta.kubernetes.io/os": _renamed("v1.14", "kubernetes.io/os"),
    "beta.kubernetes.io/instance-type": _renamed("v1.17", "node.kubernetes.io/instance-type"),
    "failure-domain.beta.kubernetes.io/region": _renamed("v1.17", "topology.kubernetes.io/region"),
    "failure-domain.beta.kubernetes.io/zone": _renamed("v1.17", "topology.kubernetes.io/zone"),
    "node-role.kubernetes.io/master": 'use "node-role.kubernetes.io/control-plane" instead',
}
_DEPRECATED_ANNOTATIONS = {
    "scheduler.alpha.kubernetes.io/critical-pod": _replaced("v1.16", "priorityClassName"),
    "security.alpha.kubernetes.io/sysctls": _replaced("v1.11", "sysctls"),
    "security.alpha.kubernetes.io/unsafe-sysctls": _replaced("v1.11", "sysctls"),
}
_USE_APP_ARMOR_FIELD = 'deprecated since v1.30; use the "appArmorProfile" field instead'
_PLACING = ("nodeSelector", "affinity", "topologySpreadConstraints")
_SIDES = ("limits", "requests")
_Shelf: TypeAlias = tuple[int | str | None, ...]  # a port and protocol, then host port and address
_MATCHES_NO_POD = "a null labelSelector results in matching no pod"


def pod_warnings(holder: Object, prefix: str) -> Iterator[str]:
    """For a pod, or for a template whose path and a dot are `prefix`."""
    spec, path = holder["spec"], f"{prefix}spec"
    annotations = holder["metadata"].get("annotations", {})
    if not spec.keys().isdisjoint(_PLACING):
        yield from _node_labels(spec, path)
    if annotations:
        for key, advice in _DEPRECATED_ANNOTATIONS.items():
            if key in annotations:
                yield f"{prefix}metadata.annotations[{key}]: {advice}"
    if "volumes" in spec:
        yield from volume_warnings(spec["volumes"], f"{path}.volumes")
    if "hostAliases" in spec or "imagePullSecrets" in spec:
        yield from _repeats(spec, path)
    if "overhead" in spec:
        yield from _fractional_bytes(spec, path, ("overhead",))
    containers = list(all_containers(spec, path))
    if annotations:
        yield from _profile_annotations(annotations, prefix, spec, None)
    for at, container in containers:
        if annotations:
            yield from _profile_annotations(annotations, prefix, spec, container)
        if container["resources"]:
            yield from _fractional_bytes(container["resources"], f"{at}.resources", _SIDES)
        if "env" in container:
            yield from _hidden_variables(container["env"], f"{at}.env")
    yield from _ports(containers)
    yield from _late(spec, path)


def node_term_warnings(term: Object, path: str, *, check_values: bool = False) -> Iterator[str]:
    for at, expression in each(f"{path}.matchExpressions", term.get("matchExpressions")):
        if advice := DEPRECATED_NODE_LABELS.get(expression["key"]):
            yield f"{at}.key: {expression['key']} is {advice}"
        for place, value in each(f"{at}.values", expression.get("values") if check_values else ()):
            for problem in names.label_value(value):
                yield f"{place}: {value} is invalid, {problem}"


def _node_labels(spec: Object, path: str) -> Iterator[str]:
    for key in spec.get("nodeSelector", ()):
        if advice := DEPRECATED_NODE_LABELS.get(key):
            yield f"{path}.nodeSelector[{key}]: {advice}"
    if "affinity" in spec:
        yield from _node_affinity(spec["affinity"].get("nodeAffinity", {}), f"{path}.affinity")
    for index, constraint in enumerate(spec.get("topologySpreadConstraints", ())):
        at, key = f"{path}.topologySpreadConstraints[{index}]", constraint["topologyKey"]
        if advice := DEPRECATED_NODE_LABELS.get(key):
            yield f"{at}.topologyKey: {key} is {advice}"
        if "labelSelector" not in constraint:
            yield f"{at}.labelSelector: {_MATCHES_NO_POD}"


def _node_affinity(affinity: Object, path: str) -> Iterator[str]:
    from .placement import PREFERRED, REQUIRED

    terms = dig(affinity, REQUIRED, "nodeSelectorTerms")
    for at, term in each(f"{path}.nodeAffinity.{REQUIRED}.nodeSelectorTerms", terms):
        yield from node_term_warnings(term, at)
    for at, wish in each(f"{path}.nodeAffinity.{PREFERRED}", affinity.get(PREFERRED)):
        yield from node_term_warnings(wish["preference"], f"{at}.preference", check_values=True)


def _repeats(spec: Object, path: str) -> Iterator[str]:
    for field, key in (("hostAliases", "ip"), ("imagePullSecrets", "name")):
        seen: set[Json] = set()
        for index, item in enumerate(spec.get(field, ())):
            at, value = f"{path}.{field}[{index}].{key}", item.get(key, "")
            if repeated(seen, value):
                yield f"{at}: duplicate {key} {quote(value)}"
            if not value and key == "name":
                yield f'{at}: invalid empty name ""'


def _profile_annotations(
    annotations: Mapping[str, str], prefix: str, spec: Object, container: Object | None
) -> Iterator[str]:
    from .annotations import APP_ARMOR, POD_SECCOMP, SECCOMP

    context = (container or spec).get("securityContext", {})
    key = SECCOMP + container["name"] if container else POD_SECCOMP
    if key in annotations and "seccompProfile" not in context:
        yield f"{prefix}metadata.annotations[{key}]: {_replaced('v1.27', 'seccompProfile')}"
    # A pod hears of its AppArmor annotations earlier, before they become fields.
    in_template = prefix and container and (key := APP_ARMOR + container["name"]) in annotations
    if in_template and "appArmorProfile" not in context | spec["securityContext"]:
        yield f"{prefix}metadata.annotations[{key}]: {_USE_APP_ARMOR_FIELD}"


def app_armor_warnings(pod: Object) -> Iterator[str]:
    if annotations := pod["metadata"].get("annotations"):
        from .annotations import APP_ARMOR, relying_on_app_armor

        for container in relying_on_app_armor(pod["spec"], annotations):
            yield f"metadata.annotations[{APP_ARMOR}{container['name']}]: {_USE_APP_ARMOR_FIELD}"


def _fractional_bytes(holder: Object, path: str, keys: tuple[str, ...]) -> Iterator[str]:
    for name in ("memory", "ephemeral-storage"):
        for key in keys:
            text = holder.get(key, {}).get(name)
            if text and amount(text).value.denominator != 1:
                problem = f"fractional byte value {quote(text)} is invalid, must be an integer"
                yield f"{path}.{key}[{name}]: {problem}"


def _hidden_variables(env: list[Object], path: str) -> Iterator[str]:
    seen: set[Json] = set()
    for index, variable in enumerate(env):
        name = variable["name"]
        if repeated(seen, name):
            value, earlier = variable.get("value", ""), f"$({name})"
            if "valueFrom" in variable or value == earlier or earlier not in value:
                hides = f"hides previous definition of {quote(name)}"
                yield f"{path}[{index}]: {hides}, which may be dropped when using apply"


def _ports(containers: list[tuple[str, Object]]) -> Iterator[str]:
    ports = [
        (f"{at}.ports[{index}]", port)
        for at, container in containers
        for index, port in enumerate(container.get("ports", ()))
    ]
    shelves: dict[_Shelf, list[int]] = {}
    by_name: dict[str, str] = {}
    for position, (at, port) in enumerate(ports):
        if "hostIP" in port and "hostPort" not in port:
            shown = (
                f"Name:{port.get('name', '')} HostPort:0 ContainerPort:{port['containerPort']} "
                f"Protocol:{port['protocol']} HostIP:{port['hostIP']}"
            )
            yield f"{at}: hostIP set without hostPort: {{{shown}}}"
        for earlier in _clashing(shelves, port, position) if len(ports) > 1 else ():
            place, other = ports[earlier]
            yield f"{at}: {_clash(port, other)} port definition with {place}"
        if "name" in port and (first := by_name.setdefault(port["name"], at)) != at:
            yield (
                f"{at}: duplicate port name {quote(port['name'])} with {first}, "
                f"services and probes that select ports by name will use {first}"
            )


def _clashing(shelves: dict[_Shelf, list[int]], port: Object, position: int) -> list[int]:
    """Shelves `port`, and gives the positions of the earlier ones that it clashes with."""
    number: _Shelf = (port["containerPort"], port["protocol"])
    host, address = port.get("hostPort"), port.get("hostIP")
    if host is None:
        rivals = [number]
    elif address is None:
        rivals = [(*number, None), (*number, host)]
    else:
        rivals = [(*number, None), (*number, host, None), (*number, host, address)]
    found = sorted(earlier for shelf in rivals for earlier in shelves.get(shelf, ()))
    for shelf in (number, (*number, host), (*number, host, address)):
        shelves.setdefault(shelf, []).append(position)
    return found


def _clash(port: Object, other: Object) -> str:
    if all(port.get(key) == other.get(key) for key in ("hostPort", "hostIP")):
        return "duplicate"
    return "dangerously ambiguous" if "hostPort" in port and "hostPort" in other else "overlapping"


def _late(spec: Object, path: str) -> Iterator[str]:
    if spec["terminationGracePeriodSeconds"] < 0:
        advice = "must be >= 0; negative values are invalid and will be treated as 1"
        yield f"{path}.terminationGracePeriodSeconds: {advice}"
    if "affinity" in spec:
        from .placement import pod_terms

        for at, term in pod_terms(spec["affinity"], f"{path}.affinity"):
            if "labelSelector" not in term:
                yield f"{at}.labelSelector: {_MATCHES_NO_POD}"
    for index, server in enumerate(spec.get("dnsConfig", {}).get("nameservers", ())):
        yield from ip_warnings(f"{path}.dnsConfig.nameservers[{index}]", server)
    for index, alias in enumerate(spec.get("hostAliases", ())):
        yield from ip_warnings(f"{path}.hostAliases[{index}].ip", alias["ip"])
