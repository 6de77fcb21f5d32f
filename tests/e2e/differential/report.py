"""Findings and scores as text."""

import yaml

from .changes import DROP, Change, changed, find
from .compare import cut
from .shrink import shrink

_ALLOCATED = {"clusterIP": ("spec", "clusterIP"), "rv": ("metadata", "resourceVersion")}
_SERVER_SET = ("uid", "creationTimestamp", "deletionTimestamp", "managedFields")


def findings(arena, survey, limit, as_scenarios=False, should_stop=lambda: False):
    """Yield the lines for the first `limit` findings, each shrunk."""
    ranked = survey.ranked()
    for finding in ranked[:limit]:
        case, outcome = shrink(arena, finding.case, finding.outcome, should_stop)
        aspect, signature, lines = outcome.difference
        kinds = ",".join(label for label, _ in finding.kinds.most_common(4))
        yield f"{finding.kinds.total()}x {aspect}: {cut(signature)} ({kinds})"
        yield f"  {case.kind.label} base={case.variant} {case.mode} seed={case.seed}"
        for operation in case.operations:
            changes = "; ".join(cut(str(change), 400) for change in operation.changes)
            yield f"  > {operation} {changes}".rstrip()
        yield from (f"  {line}" for line in lines)
        if as_scenarios:
            yield scenario(case, outcome.steps)
    if rest := ranked[limit:]:
        wording = sum(finding.outcome.difference.is_wording for finding in rest)
        yield f"not shown: {len(rest) - wording} of substance, {wording} of wording"


def table(survey, everything=False):
    """Yield a row for each kind that differs, or for `everything`, and the total."""
    yield f"{'kind':34}cases refused agreement wording"
    scores = survey.scores.items()
    shown = {k: s for k, s in scores if everything or s.worded_alike < s.cases}
    for label, score in (shown | {f"all {len(scores)} kinds": survey.total}).items():
        row = "{cases:5} {refused:6.0f}% {agreement:8.1f}% {wording:6.1f}%"
        yield f"{label:34}" + row.format(**score.percentages())


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True


def scenario(case, steps):
    """The steps as an entry for a file in tests/conformance/cases, ready to be recorded."""
    written = list(_definition_steps(case.kind))
    for step in steps:
        written += _rereading(step) if step["request"].startswith("PUT") else [step]
    entry = {"name": f"{case.kind.label.lower()}-{case.mode}-{case.seed}", "steps": written}
    text = yaml.dump([entry], Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=100)
    return text.replace("$ip", "2001:db8::1")


def _definition_steps(kind):
    if kind.definition:
        path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
        established = "body.status.conditions[type=Established].status"
        yield {"request": f"POST {path}", "body": kind.definition, "only": ["kind"]}
        request = f"GET {path}/{kind.definition['metadata']['name']}"
        yield {"request": request, "until": {established: "True"}, "only": ["kind"]}


def _rereading(step):
    """An update holds values that one server chose, so the scenario must read its own."""
    body, capture = step["body"], {}
    for name, path in _ALLOCATED.items():
        if isinstance(value := find(body, path), str) and value[:1].isdigit():
            capture[name] = ".".join(path)
            body = changed(body, [Change(path, f"${name}")])
            if find(body, ("spec", "clusterIPs")) == [value]:
                body = changed(body, [Change(("spec", "clusterIPs"), [f"${name}"])])
    body = changed(body, [Change(("metadata", field), DROP) for field in _SERVER_SET])
    if not capture:
        return [step]
    path = step["request"].split()[1]
    parent = path.rpartition("/")[0]
    path = parent if path.rpartition("/")[2] != find(body, ("metadata", "name")) else path
    return [{"request": f"GET {path}", "capture": capture, "only": ["kind"]}, step | {"body": body}]
