"""The three lists of containers, and what a container may say in each."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from ....json_types import Json, Object
from ....objects import names
from ....objects.field_errors import (
    Errors,
    duplicate,
    forbidden,
    invalid,
    not_found,
    not_supported,
    required,
)
from ...addresses import PROTOCOLS, port_name, validate_port
from ...checks import each, named, one_of, repeated, required_name
from .environment import validate_environment
from .mounts import validate_mounts
from .probes import validate_hooks
from .resources import CPU_AND_MEMORY, is_sidecar, validate_requirements
from .security import validate_container_context

CONTAINER_LISTS = ("initContainers", "containers", "ephemeralContainers")
_HOOKS = ("lifecycle", "livenessProbe", "readinessProbe", "startupProbe")
_NOT_EPHEMERAL = (
    "ports",
    "resources",
    "resizePolicy",
    "livenessProbe",
    "readinessProbe",
    "startupProbe",
    "lifecycle",
)
_MESSAGE_POLICIES = ("File", "FallbackToLogsOnError")
_PULL_POLICIES = ("Always", "IfNotPresent", "Never")


class Surroundings(NamedTuple):
    """What a container may refer to."""

    spec: Object
    volumes: Mapping[str, Object]  # by name, and only those that are valid
    claims: Collection[str]


def all_containers(spec: Object, path: str) -> Iterator[tuple[str, Object]]:
    """Each container of any sort, after its path."""
    for key in CONTAINER_LISTS:
        for index, container in enumerate(spec.get(key) or ()):
            yield f"{path}.{key}[{index}]", container


def validate_containers(pod: Surroundings, path: str) -> Errors:
    spec = pod.spec
    taken: set[Json] = set()
    yield from _regular(pod, f"{path}.containers", taken)
    if "initContainers" in spec:
        yield from _init(pod, f"{path}.initContainers", taken)
    if "ephemeralContainers" in spec:
        yield from _ephemeral(pod, f"{path}.ephemeralContainers", taken)


def validate_image_spacing(container: Object, path: str) -> Errors:
    """Templates are spared this, since some tools put a blank where an image will be."""
    image = container.get("image", "")
    if image != image.strip():
        yield invalid(f"{path}.image", image, "must not have leading or trailing whitespace")


def _regular(pod: Surroundings, path: str, taken: set[Json]) -> Errors:
    containers = pod.spec["containers"] or ()
    if not containers:
        yield required(path)
    for at, container in each(path, containers):
        yield from _common(container, at, pod)
        if repeated(taken, container["name"]):
            yield duplicate(f"{at}.name", container["name"])
        yield from _hooks(container, at, pod.spec)
    yield from _host_port_conflicts(containers, path)


def _init(pod: Surroundings, path: str, taken: set[Json]) -> Errors:
    for at, container in each(path, pod.spec["initContainers"]):
        yield from _common(container, at, pod)
        if container["name"] in taken:
            yield duplicate(f"{at}.name", container["name"])
        elif container["name"]:
            taken.add(container["name"])
        yield from _host_port_conflicts([container], path)
        if is_sidecar(container):
            yield from _hooks(container, at, pod.spec)
        else:
            detail = "may not be set for init containers without restartPolicy=Always"
            yield from (forbidden(f"{at}.{key}", detail) for key in _HOOKS if key in container)


def _ephemeral(pod: Surroundings, path: str, taken: set[Json]) -> Errors:
    targets = {each["name"] for key in CONTAINER_LISTS[:2] for each in pod.spec.get(key) or ()}
    taken |= targets
    detail = "cannot be set for an Ephemeral Container"
    for at, container in each(path, pod.spec["ephemeralContainers"]):
        yield from _common(container, at, pod)
        yield from validate_image_spacing(container, at)
        if repeated(taken, container["name"]):
            yield duplicate(f"{at}.name", container["name"])
        if (target := container.get("targetContainerName")) and target not in targets:
            yield not_found(f"{at}.targetContainerName", target)
        for key in _NOT_EPHEMERAL:
            if key in container and (key != "resources" or container[key]):
                yield forbidden(f"{at}.{key}", detail)
        for place, mount in each(f"{at}.volumeMounts", container.get("volumeMounts")):
            for key in ("subPath", "subPathExpr"):
                if key in mount:
                    yield forbidden(f"{place}.{key}", detail)


def _common(container: Object, path: str, pod: Surroundings) -> Errors:
    yield from required_name(f"{path}.name", container["name"], names.dns_label)
    if "image" not in container:
        yield required(f"{path}.image")
    if (policy := container["terminationMessagePolicy"]) not in _MESSAGE_POLICIES:
        yield not_supported(f"{path}.terminationMessagePolicy", policy, _MESSAGE_POLICIES)
    if "ports" in container:
        yield from _ports(container["ports"], f"{path}.ports")
    if "env" in container or "envFrom" in container:
        yield from validate_environment(container, path)
    if "volumeMounts" in container or "volumeDevices" in container:
        yield from validate_mounts(container, path, pod.volumes)
    if (policy := container["imagePullPolicy"]) not in _PULL_POLICIES:
        yield not_supported(f"{path}.imagePullPolicy", policy, _PULL_POLICIES)
    if resources := container["resources"]:
        yield from validate_requirements(resources, f"{path}.resources", pod.claims)
    if "resizePolicy" in container:
        yield from _resize_policy(container["resizePolicy"], f"{path}.resizePolicy", pod.spec)
    if context := container.get("securityContext"):
        yield from validate_container_context(context, f"{path}.securityContext", pod.spec)


def _hooks(container: Object, path: str, spec: Object) -> Errors:
    if container.keys().isdisjoint(_HOOKS):
        return ()
    return validate_hooks(container, path, spec["terminationGracePeriodSeconds"])


def _ports(ports: Sequence[Object], path: str) -> Errors:
    taken: set[Json] = set()
    for at, port in each(path, ports):
        if name := port.get("name"):
            problems = named(f"{at}.name", name, port_name)
            yield from problems
            if not problems and repeated(taken, name):
                yield duplicate(f"{at}.name", name)
        if number := port["containerPort"]:
            yield from validate_port(f"{at}.containerPort", number)
        else:
            yield required(f"{at}.containerPort")
        if "hostPort" in port:
            yield from validate_port(f"{at}.hostPort", port["hostPort"])
        if port["protocol"] not in PROTOCOLS:
            yield not_supported(f"{at}.protocol", port["protocol"], PROTOCOLS)


def _host_port_conflicts(containers: Sequence[Object], path: str) -> Errors:
    taken: set[Json] = set()
    for index, container in enumerate(containers):
        for place, port in enumerate(container.get("ports", ())):
            if "hostPort" in port:
                binding = f"{port['protocol']}/{port.get('hostIP', '')}/{port['hostPort']}"
                if repeated(taken, binding):
                    yield duplicate(f"{path}[{index}].ports[{place}].hostPort", binding)


def _resize_policy(policies: Sequence[Object], path: str, spec: Object) -> Errors:
    taken: set[Json] = set()
    for at, policy in each(path, policies):
        resource, restart = policy["resourceName"], policy["restartPolicy"]
        if repeated(taken, resource):
            yield duplicate(at, resource)
        for value, choices in (
            (resource, CPU_AND_MEMORY),
            (restart, ("NotRequired", "RestartContainer")),
        ):
            yield from one_of(path, value, choices) if value else [required(path)]
        if spec["restartPolicy"] == "Never" and restart != "NotRequired":
            yield invalid(path, restart, "must be 'NotRequired' when `restartPolicy` is 'Never'")
