"""The requests that are timed: the life of one object of each kind."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple


class Step(NamedTuple):
    row: str
    method: str
    target: str
    body: bytes
    media: str
    status: int


def deployment(name: str, tag: str) -> dict[str, Any]:
    labels = {"app": name, "tier": "backend", "app.kubernetes.io/part-of": "shop"}
    probe = {"httpGet": {"path": "/healthz", "port": "http"}, "initialDelaySeconds": 5}
    container = {
        "name": "app",
        "image": f"shop.example/app:{tag}",
        "args": ["--listen=:8080", "--config=/etc/app/config.yaml"],
        "ports": [
            {"name": "http", "containerPort": 8080},
            {"name": "metrics", "containerPort": 9090},
        ],
        "env": [
            {"name": "MODE", "value": "production"},
            {"name": "POD_NAME", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
            {"name": "PASSWORD", "valueFrom": {"secretKeyRef": {"name": "db", "key": "password"}}},
        ],
        "resources": {
            "requests": {"cpu": "100m", "memory": "128Mi"},
            "limits": {"cpu": "1", "memory": "512Mi"},
        },
        "readinessProbe": probe,
        "livenessProbe": probe,
        "volumeMounts": [{"name": "config", "mountPath": "/etc/app", "readOnly": True}],
        "securityContext": {"runAsNonRoot": True, "allowPrivilegeEscalation": False},
    }
    pod = {"containers": [container], "volumes": [{"name": "config", "configMap": {"name": "app"}}]}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, "labels": labels},
        "spec": {
            "replicas": 3,
            "selector": {"matchLabels": {"app": name}},
            "template": {"metadata": {"labels": labels}, "spec": pod},
        },
    }


def config_map(name: str, tag: str) -> dict[str, Any]:
    data = {"mode": "production", "version": tag, "config.yaml": "listen: 8080\nworkers: 4\n"}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data}


_KINDS = (
    (
        "Deployment",
        "/apis/apps/v1/namespaces/default/deployments",
        deployment,
        {"spec": {"replicas": 4}},
    ),
    ("ConfigMap", "/api/v1/namespaces/default/configmaps", config_map, {"data": {"mode": "test"}}),
)


def steps(name: str) -> Iterator[Step]:
    """Every write changes the object."""
    plain = "application/json"
    for kind, collection, make, change in _KINDS:
        item = f"{collection}/{name}"
        first, patch, second = (
            json.dumps(v).encode() for v in (make(name, "1"), change, make(name, "2"))
        )
        applying = f"{item}?fieldManager=applier&force=true"
        yield Step(f"{kind} create", "POST", collection, first, plain, 201)
        yield Step(f"{kind} get", "GET", item, b"", plain, 200)
        yield Step(f"{kind} merge patch", "PATCH", item, patch, "application/merge-patch+json", 200)
        yield Step(
            f"{kind} server-side apply",
            "PATCH",
            applying,
            second,
            "application/apply-patch+yaml",
            200,
        )
        yield Step(f"{kind} delete", "DELETE", item, b"", plain, 200)
