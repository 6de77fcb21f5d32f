"""The ConfigMaps, Secrets and claims without which a pod or a container cannot start."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from ...json_types import Object
from ...objects.paths import dig
from ..storage.claims import claim_names

CONFIG_MAP, SECRET, CLAIM = "ConfigMap", "Secret", "PersistentVolumeClaim"
# Gives the object of a kind and name in the pod's namespace.
Find: TypeAlias = Callable[[str, str], Object | None]
# Every namespace gets it a moment after it is made. Waiting would only cost writes.
_ROOT_CA = "kube-root-ca.crt"
_NO_KEY = {
    CONFIG_MAP: "configmap references non-existent config key",
    SECRET: "references non-existent secret key",
}


class _Need(NamedTuple):
    kind: str
    name: str
    keys: tuple[str, ...]


def _needs_in(holder: Object, config_map: str, secret: str) -> Iterator[_Need]:
    """From the references that `holder` may have under these two keys."""
    for key, kind in ((config_map, CONFIG_MAP), (secret, SECRET)):
        reference = holder.get(key)
        if reference and not reference.get("optional"):
            name = reference.get("name") or reference.get("secretName", "")
            parts = (reference, *reference.get("items", ()))
            if (kind, name) != (CONFIG_MAP, _ROOT_CA):
                yield _Need(kind, name, tuple(part["key"] for part in parts if "key" in part))


def _of_volume(volume: Object) -> Iterator[_Need]:
    for source in (volume, *(dig(volume, "projected", "sources") or ())):
        yield from _needs_in(source, "configMap", "secret")


def _of_container(container: Object) -> Iterator[_Need]:
    for source in container.get("envFrom", ()):
        yield from _needs_in(source, "configMapRef", "secretRef")
    for variable in container.get("env", ()):
        yield from _needs_in(variable.get("valueFrom", {}), "configMapKeyRef", "secretKeyRef")


def _first_lack(needs: Iterator[_Need], find: Find, no_key: Callable[[Object, str], str]) -> str:
    for kind, name, keys in needs:
        found = find(kind, name)
        if found is None:
            return f'{kind.lower()} "{name}" not found'
        for key in keys:
            if key not in found.get("data", ()) and key not in found.get("binaryData", ()):
                return no_key(found, key)
    return ""


def _no_item(found: Object, key: str) -> str:
    return f"{_NO_KEY[found['kind']]}: {key}"


def _no_variable(found: Object, key: str) -> str:
    metadata = found["metadata"]
    return f"couldn't find key {key} in {found['kind']} {metadata['namespace']}/{metadata['name']}"


def environment_problem(container: Object, find: Find) -> str:
    return _first_lack(_of_container(container), find, _no_variable)


def mount_problems(pod: Object, find: Find) -> Iterator[str]:
    """A volume that no container uses is never mounted."""
    spec, claims = pod["spec"], claim_names(pod)
    used = {
        use["name"]
        for container in (*spec.get("initContainers", ()), *spec["containers"])
        for use in (*container.get("volumeMounts", ()), *container.get("volumeDevices", ()))
    }
    for volume in spec.get("volumes", ()):
        name = volume["name"]
        if name not in used:
            continue
        if name in claims and (why := _claim_problem(claims[name], find)):
            yield (
                f"Unable to attach or mount volumes: unmounted volumes=[{name}], "
                f"unattached volumes=[], failed to process volumes=[{name}]: "
                f"error processing PVC {pod['metadata']['namespace']}/{claims[name]}: {why}"
            )
        elif why := _first_lack(_of_volume(volume), find, _no_item):
            yield f'MountVolume.SetUp failed for volume "{name}" : {why}'


def _claim_problem(name: str, find: Find) -> str:
    claim = find(CLAIM, name)
    if claim is None:
        return f'failed to fetch PVC from API server: persistentvolumeclaims "{name}" not found'
    return "" if claim["status"].get("phase") == "Bound" else "PVC is not bound"
