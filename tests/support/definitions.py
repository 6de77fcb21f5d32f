"""Small CustomResourceDefinitions, and objects of them."""

GROUP = "example.com"
ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def version(name="v1", schema=ANYTHING, **more):
    schema = {"openAPIV3Schema": schema}
    return {"name": name, "served": True, "storage": name == "v1", "schema": schema} | more


def definition(*versions, plural="widgets", kind="Widget", group=GROUP, **more):
    spec = {"group": group, "scope": "Cluster", "names": {"plural": plural, "kind": kind}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{plural}.{group}",
            "annotations": {"api-approved.kubernetes.io": "unapproved"},
        },
        "spec": spec | {"versions": list(versions) or [version()]} | more,
    }


def with_spec(**properties):
    return {"type": "object", "properties": {"spec": {"type": "object", "properties": properties}}}


def widget(name="a", version="v1", **spec):
    identity = {"apiVersion": f"{GROUP}/{version}", "kind": "Widget"}
    return identity | {"metadata": {"name": name}, "spec": spec}
