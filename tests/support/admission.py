"""Short ways to write admission's configuration, and objects for it to judge."""

GROUP = "admissionregistration.k8s.io/v1"


def rule(resources="configmaps", operations="*", groups="*", versions="*", **more):
    """Each argument is one entry or several, separated by commas."""
    given = {
        "resources": resources,
        "operations": operations,
        "apiGroups": groups,
        "apiVersions": versions,
    }
    return {key: text.split(",") for key, text in given.items()} | more


def webhook(name, client_config, **more):
    return {
        "name": f"{name}.example.com",
        "clientConfig": client_config,
        "rules": [rule()],
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    } | more


def configuration(phase, *webhooks, name="hooks"):
    """`phase` is `Mutating` or `Validating`."""
    return _named(f"{phase}WebhookConfiguration", name, webhooks=list(webhooks))


def policy(*expressions, name="policy", rules=None, **spec):
    validations = [{"expression": e} if isinstance(e, str) else e for e in expressions]
    match = {"resourceRules": rules or [rule()]}
    spec = {"matchConstraints": match, "validations": validations} | spec
    return _named("ValidatingAdmissionPolicy", name, spec=spec)


def binding(*actions, name="binding", **spec):
    spec = {"policyName": "policy", "validationActions": list(actions or ["Deny"])} | spec
    return _named("ValidatingAdmissionPolicyBinding", name, spec=spec)


def _named(kind, name, **content):
    return {"apiVersion": GROUP, "kind": kind, "metadata": {"name": name}, **content}


def pod(name="a"):
    spec = {"containers": [{"name": "app", "image": "app:1"}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}


def widget_definition():
    """Widgets, in versions that hold the same fields: v1 is stored, and v0 is not served."""
    fields = {"size": {"type": "integer", "default": 1}, "color": {"type": "string"}}
    root = {"type": "object", "properties": {"spec": {"type": "object", "properties": fields}}}
    scale = {"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.size"}
    common = {"schema": {"openAPIV3Schema": root}, "subresources": {"status": {}, "scale": scale}}
    versions = [
        {"name": name, "served": name != "v0", "storage": name == "v1", **common}
        for name in ("v0", "v1", "v2")
    ]
    names = {"plural": "widgets", "kind": "Widget", "shortNames": ["wd"]}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": names,
            "versions": versions,
        },
    }


def widget(version="v1", name="a", **spec):
    names = {"apiVersion": f"example.com/{version}", "kind": "Widget"}
    return names | {"metadata": {"name": name}, "spec": spec}
