"""What a pod gets from its ServiceAccount, and which secrets the account lets it name."""

from collections.abc import Callable, Iterator

from ...json_types import Object
from ...objects.paths import dig
from ..core.service_account import ENFORCE_MOUNTABLE

DEFAULT_ACCOUNT = "default"
ROOT_AUTHORITY = "kube-root-ca.crt"
TOKEN_VOLUME_PREFIX = "kube-api-access-"
_MOUNT_PATH = "/var/run/secrets/kubernetes.io/serviceaccount"
_NAMESPACE_FIELD = {"apiVersion": "v1", "fieldPath": "metadata.namespace"}
_PROJECTED = {
    "defaultMode": 0o644,
    "sources": [
        {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
        {"configMap": {"name": ROOT_AUTHORITY, "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
        {"downwardAPI": {"items": [{"path": "namespace", "fieldRef": _NAMESPACE_FIELD}]}},
    ],
}
_CONTAINERS = {
    "initContainers": "init container",
    "containers": "container",
    "ephemeralContainers": "ephemeral container",
}
_SECRET_FIELDS = ("secretName", "secretRef", "nodePublishSecretRef")
_TRUE = ("1", "t", "T", "true", "TRUE", "True")


def with_account(spec: Object, account: Object, new_volume_name: Callable[[], str]) -> Object:
    """A pod's spec with the account's name, token and pull secrets. A second time adds nothing."""
    name = account["metadata"]["name"]
    spec = spec | {"serviceAccountName": name, "serviceAccount": name}
    if not spec.get("imagePullSecrets") and account.get("imagePullSecrets"):
        spec["imagePullSecrets"] = account["imagePullSecrets"]
    key = "automountServiceAccountToken"
    return _with_token(spec, new_volume_name) if spec.get(key, account.get(key, True)) else spec


def _with_token(spec: Object, new_volume_name: Callable[[], str]) -> Object:
    groups = {key: spec[key] for key in ("initContainers", "containers") if spec.get(key)}
    if all(_has_token(container) for group in groups.values() for container in group):
        return spec
    volumes = spec.get("volumes", [])
    name = next((v["name"] for v in volumes if v["name"].startswith(TOKEN_VOLUME_PREFIX)), None)
    if name is None:
        name = new_volume_name()
        volumes = [*volumes, {"name": name, "projected": _PROJECTED}]
    mount = {"name": name, "readOnly": True, "mountPath": _MOUNT_PATH}

    def mounted(container: Object) -> Object:
        mounts = [*container.get("volumeMounts", ()), mount]
        return container if _has_token(container) else container | {"volumeMounts": mounts}

    return spec | {"volumes": volumes} | {k: list(map(mounted, v)) for k, v in groups.items()}


def _has_token(container: Object) -> bool:
    return any(mount["mountPath"] == _MOUNT_PATH for mount in container.get("volumeMounts", ()))


def mirror_refusal(spec: Object) -> str | None:
    """A mirror pod stands for one that a node runs from a file, without help from the API."""
    if spec.get("serviceAccountName"):
        return "a mirror pod may not reference service accounts"
    sources = [v for volume in spec.get("volumes", ()) for v in volume.values() if type(v) is dict]
    projected = [each for source in sources for each in source.get("sources") or ()]
    if (
        spec.get("imagePullSecrets")
        or any(name for _, name in _in_environments(spec))
        or any(source.get(field) for source in sources for field in _SECRET_FIELDS)
        or any(dig(each, "secret", "name") for each in projected)
    ):
        return "a mirror pod may not reference secrets"
    if any("serviceAccountToken" in each for each in projected):
        return "a mirror pod may not use ServiceAccountToken volume projections"
    return None


def secret_refusal(spec: Object, account: Object) -> str | None:
    """An account may keep its pods to the secrets that it lists."""
    if dig(account, "metadata", "annotations", ENFORCE_MOUNTABLE) not in _TRUE:
        return None
    because = f"is not allowed because service account {account['metadata']['name']} does not"
    mountable, pullable = (
        [each.get("name", "") for each in account.get(key, ())]
        for key in ("secrets", "imagePullSecrets")
    )
    volumes = [each["secret"] for each in spec.get("volumes", ()) if "secret" in each]
    mounted = [("volume with", secret.get("secretName", "")) for secret in volumes]
    for where, name in (*mounted, *_in_environments(spec)):
        if name not in mountable:
            return f'{where} secret.secretName="{name}" {because} reference that secret'
    for index, secret in enumerate(spec.get("imagePullSecrets", ())):
        if (name := secret.get("name", "")) not in pullable:
            what = f'imagePullSecrets[{index}].name="{name}"'
            return f"{what} {because} reference that imagePullSecret"
    return None


def _in_environments(spec: Object) -> Iterator[tuple[str, str]]:
    """Each secret that an environment draws on, after words for the place."""
    for key, label in _CONTAINERS.items():
        for container in spec.get(key) or ():
            holder = f"{label} {container['name']} with"
            for variable in container.get("env", ()):
                if (secret := dig(variable, "valueFrom", "secretKeyRef")) is not None:
                    yield f"{holder} envVar {variable['name']} referencing", secret.get("name", "")
            for source in container.get("envFrom", ()):
                if "secretRef" in source:
                    yield f"{holder} envFrom referencing", source["secretRef"].get("name", "")
