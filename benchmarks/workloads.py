"""The objects of the benchmarks, and the requests in the life of one."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

KINDS_IN_A_GROUP = 5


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
    spec = {
        "containers": [container],
        "volumes": [{"name": "config", "configMap": {"name": "app"}}],
    }
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, "labels": labels},
        "spec": {
            "replicas": 3,
            "selector": {"matchLabels": {"app": name}},
            "template": {"metadata": {"labels": labels}, "spec": spec},
        },
    }


def pod(number: int) -> dict[str, Any]:
    """4.5 kB as stored. Of 10,000, a hundred have each value of the label `app`."""
    template = deployment(f"web-{number % 100}", "1")["spec"]["template"]
    notes = {f"shop.example/checksum-{part}": f"{number:064x}" for part in range(4)}
    metadata = template["metadata"] | {"name": f"web-{number}", "annotations": notes}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


def config_map(name: str, tag: str) -> dict[str, Any]:
    data = {"mode": "production", "version": tag, "config.yaml": "listen: 8080\nworkers: 4\n"}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data}


def service(number: int) -> dict[str, Any]:
    spec = {"selector": {"app": f"service-{number}"}, "ports": [{"port": 80, "targetPort": "http"}]}
    return {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": f"web-{number}"},
        "spec": spec,
    }


def definition(number: int) -> dict[str, Any]:
    """With 11 nested schemas and about 130 fields."""
    texts = {f"field{n}": {"type": "string", "description": "Some words. " * 8} for n in range(12)}
    parts = {f"part{n}": {"type": "object", "properties": texts} for n in range(10)}
    schema = {"type": "object", "properties": {"spec": {"type": "object", "properties": parts}}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    group, plural = f"group{number // KINDS_IN_A_GROUP}.example.com", f"kind{number}s"
    names = {"plural": plural, "kind": f"Kind{number}"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {"group": group, "scope": "Namespaced", "names": names, "versions": [version]},
    }


def widget(number: int) -> dict[str, Any]:
    """An object of the first definition."""
    kind = {"apiVersion": "group0.example.com/v1", "kind": "Kind0"}
    return kind | {"metadata": {"name": f"web-{number}"}, "spec": {"part0": {"field0": "text"}}}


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
