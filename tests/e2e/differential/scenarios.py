"""A case as an entry for a file in tests/conformance/cases, ready to be recorded."""

import json

import yaml

from .changes import DROP, Change, changed, compact, find, paths
from .steps import MEDIA, object_path

_CAPTURED = {
    "rv": ("metadata", "resourceVersion"),
    "uid": ("metadata", "uid"),
    "address": ("spec", "clusterIP"),
}
_TIMED = ("creationTimestamp", "deletionTimestamp", "managedFields")
_MASKS = [r"^\d+s$", "0xc[0-9a-f]{9}", r'"\{.*\\"resourceVersion\\".*\}"']


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True


def scenario(case, steps):
    written = list(_preparation(case.kind))
    for step in steps:
        written += _rereading(step, case) if step["request"].startswith("PUT") else [step]
    name = f"{case.kind.label.lower()}-{case.mode}-{case.seed}"
    entry = {"name": name, "mask": _MASKS, "steps": written}
    text = yaml.dump([entry], Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=100)
    return text.replace("$ip", "2001:db8::1")


def _preparation(kind):
    namespace, quiet = "/api/v1/namespaces/$ns", {"only": ["kind"]}
    setting = kind.entry.get("namespace", {})
    if "labels" in setting:
        body, headers = (
            {"metadata": {"labels": setting["labels"]}},
            {"Content-Type": MEDIA["merge"]},
        )
        yield {"request": f"PATCH {namespace}", "headers": headers, "body": body} | quiet
    for plural, body in setting.get("holds", {}).items():
        yield {"request": f"POST {namespace}/{plural}", "body": body} | quiet
    if kind.definition:
        path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
        yield {"request": f"POST {path}", "body": kind.definition} | quiet
        until = {"body.status.conditions[type=Established].status": "True"}
        yield {
            "request": f"GET {path}/{kind.definition['metadata']['name']}",
            "until": until,
        } | quiet


def _rereading(step, case):
    """An update holds values that one server chose, so the scenario must read its own."""
    body, capture, asked_for = step["body"], {}, repr(case.operations)
    ports = [
        path
        for path in paths(body)
        if path[-1] in ("nodePort", "healthCheckNodePort")
        and str(find(body, path)) not in asked_for
    ]  # An update that leaves out an allocated port keeps it.
    body = changed(body, [Change(p, DROP) for p in ports + [("metadata", f) for f in _TIMED]])
    for name, path in _CAPTURED.items():
        value = find(body, path)
        if isinstance(value, str) and value != "None" and repr(value) not in asked_for:
            capture[name] = ".".join(path)
            body = json.loads(compact(body).replace(compact(value), f'"${name}"'))
    if not capture:
        return [step]
    request = f"GET {object_path(case)}"
    return [{"request": request, "capture": capture, "only": ["kind"]}, step | {"body": body}]
