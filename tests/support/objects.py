"""Small, valid objects, and a short way to send raw requests."""

import json

import kubeling

CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"


def config_map(name="a", labels=None, namespace=None, **data):
    metadata = {"name": name, "labels": labels, "namespace": namespace}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}


def namespace(name):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


def deployment(name="a", *containers):
    containers = list(containers) or [{"name": "app", "image": "app:1"}]
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": containers}}
    spec = {"selector": {"matchLabels": {"app": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def widget_definition(scope="Namespaced"):
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "subresources": {"status": {}},
        "schema": {"openAPIV3Schema": anything},
    }
    names = {"plural": "widgets", "kind": "Widget", "shortNames": ["wd"]}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {"group": "example.com", "scope": scope, "names": names, "versions": [version]},
    }


def widget(name, **spec):
    return {
        "apiVersion": "example.com/v1",
        "kind": "Widget",
        "metadata": {"name": name},
        "spec": spec,
    }


def names(objects):
    return [each["metadata"]["name"] for each in objects]


def ask(api, method, target, body=None, media="application/json"):
    """The status and the parsed body."""
    data = body if isinstance(body, bytes | str | None) else json.dumps(body)
    response = api.send(kubeling.Request(method, target, data, {"Content-Type": media}))
    return response.status, json.loads(response.body)
