"""Fields of a pod spec that belong to features which are off by default. They are dropped."""

from ....json_types import Object
from ....objects.paths import put, without
from .containers import CONTAINER_LISTS
from .resources import is_sidecar

_PROJECTIONS = ("clusterTrustBundle", "podCertificate")


def without_disabled_fields(spec: Object) -> Object:
    """No stored spec holds such a field, so an update earns no exception."""
    spec = without(spec, "hostnameOverride") if "hostnameOverride" in spec else dict(spec)
    images: list[str] = []
    if volumes := spec.get("volumes"):
        images = [volume["name"] for volume in volumes if "image" in volume]
        kept = [_volume(volume) for volume in volumes if "image" not in volume]
        spec = put(spec, ("volumes",), kept or None)
    for key in CONTAINER_LISTS:
        if containers := spec.get(key):
            spec[key] = [_container(container, key, images) for container in containers]
    return spec


def _volume(volume: Object) -> Object:
    if "sources" not in volume.get("projected", ()) or not volume["projected"]["sources"]:
        return volume
    sources = [without(source, *_PROJECTIONS) for source in volume["projected"]["sources"]]
    return put(volume, ("projected", "sources"), sources)


def _container(container: Object, listed_in: str, images: list[str]) -> Object:
    if "restartPolicyRules" in container:
        container = without(container, "restartPolicyRules")
    if "restartPolicy" in container and not (
        listed_in == "initContainers" and is_sidecar(container)
    ):
        container = without(container, "restartPolicy")
    if "stopSignal" in container.get("lifecycle", ()):
        hooks = without(container["lifecycle"], "stopSignal")
        container = put(container, ("lifecycle",), hooks or None)
    if any("fileKeyRef" in each.get("valueFrom", ()) for each in container.get("env", ())):
        env = [put(each, ("valueFrom", "fileKeyRef"), None) for each in container["env"]]
        container = {**container, "env": env}
    if images:
        mounts = [each for each in container.get("volumeMounts", ()) if each["name"] not in images]
        container = put(container, ("volumeMounts",), mounts or None)
    return container
