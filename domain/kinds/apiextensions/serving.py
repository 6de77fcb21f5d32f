"""What a definition tells clients about the resource that it brings."""

import re
from base64 import b64encode
from hashlib import sha256

from ...json_types import Object
from ...objects.paths import dig

VERBS = ["delete", "deletecollection", "get", "list", "patch", "create", "update", "watch"]
_TERMINATING_VERBS = ["delete", "deletecollection", "get", "list", "watch"]
_SUBRESOURCES = {"status": {}, "scale": {"group": "autoscaling", "version": "v1", "kind": "Scale"}}


def schema_of(version: Object) -> Object:
    """The schema of one entry of `spec.versions`."""
    return dig(version, "schema", "openAPIV3Schema") or {}


def version_rank(name: str) -> tuple[int, int, int, str]:
    """Stable before beta before alpha, the highest first; then other names."""
    parts = re.fullmatch(r"v(\d+)(?:(alpha|beta)(\d+))?", name)
    if not parts:
        return 3, 0, 0, name
    return (None, "beta", "alpha").index(parts[2]), -int(parts[1]), -int(parts[3] or 0), ""


def deprecation_of(definition: Object, version: Object) -> str:
    if not version.get("deprecated"):
        return ""
    if "deprecationWarning" in version:
        return version["deprecationWarning"]
    spec = definition["spec"]
    group, kind = spec["group"], spec["names"]["kind"]
    current = [v["name"] for v in spec["versions"] if v["served"] and not v.get("deprecated")]
    best = min([version["name"], *current], key=version_rank)
    advice = "" if best == version["name"] else f"; use {group}/{best} {kind}"
    return f"{group}/{version['name']} {kind} is deprecated{advice}"


def discovery_entries(definition: Object, version: Object) -> list[Object]:
    spec, names = definition["spec"], definition["status"]["acceptedNames"]
    stored = next(each["name"] for each in spec["versions"] if each["storage"])
    digest = sha256(f"{spec['group']}/{stored}/{spec['names']['kind']}".encode()).digest()
    common = {"namespaced": spec["scope"] == "Namespaced", "kind": names["kind"]}
    resource = {
        "name": names["plural"],
        "singularName": names.get("singular", ""),
        **common,
        "verbs": _TERMINATING_VERBS if "deletionTimestamp" in definition["metadata"] else VERBS,
        **{key: names[key] for key in ("shortNames", "categories") if key in names},
        "storageVersionHash": b64encode(digest[:8]).decode(),
    }
    subresources = [
        {
            "name": f"{names['plural']}/{name}",
            "singularName": "",
            "verbs": ["get", "patch", "update"],
        }
        | common
        | own
        for name, own in _SUBRESOURCES.items()
        if name in version.get("subresources", ())
    ]
    return [resource, *subresources]


def local_api_service(api_version: str, now: str) -> Object:
    group, _, version = api_version.partition("/")
    available = {
        "type": "Available",
        "status": "True",
        "lastTransitionTime": now,
        "reason": "Local",
        "message": "Local APIServices are always available",
    }
    return {
        "apiVersion": "apiregistration.k8s.io/v1",
        "kind": "APIService",
        "metadata": {
            "name": f"{version}.{group}",
            "labels": {"kube-aggregator.kubernetes.io/automanaged": "true"},
        },
        "spec": {
            "group": group,
            "version": version,
            "groupPriorityMinimum": 1000,
            "versionPriority": 100,
        },
        "status": {"conditions": [available]},
    }
