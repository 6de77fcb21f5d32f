"""Operations, written out as the steps of a conformance scenario."""

import re

from .changes import changed, compact
from .patches import json_patch, merge_patch, strategic_patch

MEDIA = {
    "merge": "application/merge-patch+json",
    "strategic": "application/strategic-merge-patch+json",
    "json": "application/json-patch+json",
    "apply": "application/apply-patch+yaml",
}
_TABLE = "application/json;as=Table;v=v1;g=meta.k8s.io"
_MAKES_A_DEFAULT = re.compile(r'is-default-class|globalDefault(":|","value":)true')


def object_path(case):
    return f"{case.kind.collection}/{case.base['metadata']['name']}"


def step_for(case, operation, live):
    """The request for `operation`. Only an update needs `live`, the object as it is stored."""
    path = object_path(case) + (f"/{operation.subresource}" if operation.subresource else "")
    verb, headers, query = operation.verb, dict(case.kind.headers), dict(operation.query)
    if verb in ("create", "ensure"):
        request = f"POST {path if operation.subresource else case.kind.collection}"
    elif verb in MEDIA:
        request, headers["Content-Type"] = f"PATCH {path}", MEDIA[verb]
    elif verb in ("update", "delete"):
        request = f"{'PUT' if verb == 'update' else 'DELETE'} {path}"
    else:
        request = f"GET {case.kind.collection if verb == 'list' else path}"
        headers |= {"Accept": _TABLE} if verb == "table" else {}
    step = {"request": request, "query": query, "headers": headers}
    if not request.startswith("GET"):
        step["body"] = _body(case, operation, live)
        is_guarded = case.kind.stores != "anything" and (operation.changes or operation.subresource)
        if is_guarded or _MAKES_A_DEFAULT.search(compact(step["body"])):
            query["dryRun"] = "All"
    return {key: value for key, value in step.items() if value or key == "body"}


def _body(case, operation, live):
    verb, changes = operation.verb, operation.changes
    old = case.base if operation.body is None else operation.body
    if verb == "update" and operation.body is None:
        return changed(live or old, changes)
    if verb == "json":
        return json_patch(old, changes, operation.style)
    new = changed(old, changes)
    if verb == "merge":
        return merge_patch(old, new)
    if verb == "strategic":
        return strategic_patch(old, new, case.kind.shape, operation.style)
    return new
