"""The defaults of a pod spec, wherever it occurs."""

import re
from functools import lru_cache

from ....json_types import Object
from ....objects.paths import with_metadata, without
from ....schema.typed import Default
from ..volumes.defaults import VOLUME_DEFAULTS

_HOST_PART = "[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?"
_REGISTRY = rf"(?:{_HOST_PART}(?:\.{_HOST_PART})*|\[[a-fA-F0-9:]+\])(?::[0-9]+)?"
_PATH_PART = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_DIGEST = "sha256:[a-f0-9]{64}|sha384:[a-f0-9]{96}|sha512:[a-f0-9]{128}"
_LONGEST_REPOSITORY = 255

_CONTAINER = {
    "terminationMessagePath": "/dev/termination-log",
    "terminationMessagePolicy": "File",
}
_SPEC = {
    "restartPolicy": "Always",
    "terminationGracePeriodSeconds": 30,
    "dnsPolicy": "ClusterFirst",
    "schedulerName": "default-scheduler",
}
_RETIRED_ANNOTATIONS = tuple(
    f"pod.{stage}.kubernetes.io/{name}"
    for stage in ("alpha", "beta")
    for name in ("init-containers", "init-container-statuses")
)


@lru_cache(maxsize=1024)
def pull_policy(image: str) -> str:
    """`Always` for a well-formed reference whose tag is `latest`, written or implied."""
    name, at, digest = image.partition("@")
    if name.endswith(":latest"):
        floats = not at or re.fullmatch(_DIGEST, digest) is not None
    else:
        floats = not at and ":" not in name.rpartition("/")[2]
        floats = floats and not re.fullmatch("[a-f0-9]{64}", name)
    return "Always" if floats and _is_repository(name.removesuffix(":latest")) else "IfNotPresent"


def _is_repository(name: str) -> bool:
    first, slash, path = name.partition("/")
    if not slash:
        path = f"library/{name}"
    elif not re.fullmatch(_REGISTRY, first) or (first.isalnum() and first.islower()):
        path = name
    return len(path) <= _LONGEST_REPOSITORY and all(
        re.fullmatch(_PATH_PART, part) for part in path.split("/")
    )


def _container(container: Object) -> Object:
    return {"imagePullPolicy": pull_policy(container.get("image", "")), **_CONTAINER, **container}


def _spec(spec: Object) -> Object:
    spec = {**_SPEC, "securityContext": {}, **spec}
    if account := spec.get("serviceAccountName") or spec.get("serviceAccount"):
        spec["serviceAccountName"] = spec["serviceAccount"] = account
    return spec


def without_retired_annotations(holder: Object) -> Object:
    """A pod or a template, less the annotations in which init containers were once written."""
    annotations = holder["metadata"].get("annotations")
    if not annotations or annotations.keys().isdisjoint(_RETIRED_ANNOTATIONS):
        return holder
    return with_metadata(holder, annotations=without(annotations, *_RETIRED_ANNOTATIONS) or None)


POD_SPEC_DEFAULTS: dict[str, Default] = {
    **VOLUME_DEFAULTS,
    "core.v1.PodTemplateSpec": without_retired_annotations,
    "core.v1.PodSpec": _spec,
    "core.v1.Container": _container,
    "core.v1.EphemeralContainer": _container,
    "core.v1.ContainerPort": {"protocol": "TCP"},
    "core.v1.Probe": {
        "timeoutSeconds": 1,
        "periodSeconds": 10,
        "successThreshold": 1,
        "failureThreshold": 3,
    },
    "core.v1.HTTPGetAction": {"path": "/", "scheme": "HTTP"},
    "core.v1.GRPCAction": lambda action: {**action, "service": action.get("service") or ""},
    "core.v1.ObjectFieldSelector": {"apiVersion": "v1"},
    "core.v1.FileKeySelector": {"optional": False},
}
