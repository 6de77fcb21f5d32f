"""Short ways to write policies, and the shared cases."""

import json
from pathlib import Path

import kubeling

API_VERSION = "policy.kcloudlabs.io/v1alpha1"
CASES = json.loads((Path(__file__).parents[1] / "unit/vectors/policies.json").read_text())["cases"]


def outcome_of(case, **options):
    """In the form of a case's `expect`."""
    try:
        policies = kubeling.Policies(case["policies"], objects=case.get("cluster", ()), **options)
        review = policies.review(
            case["object"], operation=case["operation"], old=case.get("oldObject")
        )
    except kubeling.InvalidPolicy:
        return {"invalid": True}
    except kubeling.PolicyError:
        return {"error": True}
    return {"object": review.object} if review.allowed else {"denied": review.message}


def _policy(kind, metadata, select, **rules):
    spec = rules | ({"resourceSelectors": list(select)} if select else {})
    return {"apiVersion": API_VERSION, "kind": kind, "metadata": metadata, "spec": spec}


def override(*overriders, name="p", namespace=None, select=()):
    """One rule for each of `overriders`. With a namespace, it is an OverridePolicy."""
    kind = "OverridePolicy" if namespace else "ClusterOverridePolicy"
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return _policy(kind, metadata, select, overrideRules=[{"overriders": o} for o in overriders])


def validation(*rules, name="v", select=()):
    return _policy("ClusterValidatePolicy", {"name": name}, select, validateRules=list(rules))


def selector(kind, api_version="v1", **more):
    return {"apiVersion": api_version, "kind": kind, **more}


def patch(op, path, *value):
    return {"plaintext": [{"op": op, "path": path} | ({"value": value[0]} if value else {})]}


def labelling(key="hit", value="yes"):
    return patch("add", f"/metadata/labels/{key}", value)


def template(type_, operation="add", **fields):
    return {"template": {"type": type_, "operation": operation, **fields}}


def origin(type_, operation="replace", **fields):
    return {"origin": [{"type": type_, "operation": operation, **fields}]}


def reference(source, path="", **fields):
    return {"from": source, "path": path} | ({source: fields} if fields else {})


def noting(source, path="", **fields):
    """Copies a reference's value to the annotation `found`."""
    return template("annotations", path="found", valueRef=reference(source, path, **fields))


def condition(cond, path, message="no", **fields):
    given = {"cond": cond, "dataRef": reference("current", path), "message": message} | fields
    return {"template": {"type": "condition", "condition": given}}


def pod(name="web", namespace="shop", *, metadata=None, resources=None, **spec):
    container = {"name": "app", "image": "app:1"} | ({"resources": resources} if resources else {})
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": namespace} | (metadata or {}),
        "spec": {"containers": [container]} | spec,
    }


def changed(obj, *overriders, **options):
    return kubeling.Policies(override(*overriders), **options).review(obj).object


class Replying:
    """A `Fetcher` that keeps its requests and gives each the same reply."""

    def __init__(self, body=None, status=200, headers=()):
        self.requests = []
        data = body if isinstance(body, bytes) else json.dumps(body or {}).encode()
        self._reply = kubeling.Response(status, headers=headers, body=data)

    def fetch(self, request):
        self.requests.append(request)
        return self._reply
