"""Job."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, immutable, invalid, required
from ...objects.metadata import validate_label_selector
from ...objects.paths import carry, dig, put
from ...objects.times import parse_time
from .. import workloads
from ..layouts import selector_in_order
from ..rules import Facet, Occasion, Rules, spec
from ..tables import AGE, NAME, Column, Table, since
from . import job_status
from .job_policies import shown_failure_policy, shown_success_policy
from .job_spec import JOB_SPEC_DEFAULTS, job_warnings, validate_job_spec

_UID_LABEL, _NAME_LABEL = "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"
_TEMPLATE_LABELS = ("spec", "template", "metadata", "labels")
_SPEC = {
    "parallelism": 1,
    "completionMode": "NonIndexed",
    "suspend": False,
    "manualSelector": False,
}
# What may change in the template of a Job that is suspended and has never started.
_PLACEMENT = (
    ("metadata", "labels"),
    ("metadata", "annotations"),
    ("spec", "nodeSelector"),
    ("spec", "tolerations"),
    ("spec", "schedulingGates"),
    ("spec", "affinity", "nodeAffinity"),
)
# The fields that never change after the template, each with the way in which messages show it.
_FIXED = {
    "completionMode": None,
    "podFailurePolicy": shown_failure_policy,
    "backoffLimitPerIndex": None,
    "managedBy": None,
    "successPolicy": shown_success_policy,
}


def _default(job: Object) -> Object:
    spec = job["spec"]
    implied: Object = {
        "backoffLimit": 2**31 - 1 if "backoffLimitPerIndex" in spec else 6,
        "podReplacementPolicy": "Failed" if "podFailurePolicy" in spec else "TerminatingOrFailed",
    }
    if "parallelism" not in spec:
        implied["completions"] = 1
    return workloads.with_template_labels({**job, "spec": _SPEC | implied | spec})


def _generated_labels(job: Object) -> dict[str, str]:
    uid, name = job["metadata"].get("uid", ""), job["metadata"].get("name", "")
    return {"controller-uid": uid, "job-name": name, _UID_LABEL: uid, _NAME_LABEL: name}


def _prepare_create(job: Object, _: Occasion) -> Object:
    job = workloads.with_enabled_pod_fields(job)
    if job["spec"]["manualSelector"]:
        return job
    given = dig(job, *_TEMPLATE_LABELS)
    labels = _generated_labels(job) | (given or {})
    # Labels that the Job has only by default go on following its template's.
    if given and job["metadata"].get("labels") is given:
        job = put(job, ("metadata", "labels"), labels)
    at = ("spec", "selector", "matchLabels")
    matched = {_UID_LABEL: job["metadata"]["uid"], **(dig(job, *at) or {})}
    return put(put(job, _TEMPLATE_LABELS, labels), at, matched)


def _validate_generated_selector(job: Object, old: Object | None) -> Errors:
    selector, labels = job["spec"].get("selector"), workloads.template_labels(job["spec"])
    if job["spec"]["manualSelector"] or selector is None:
        return
    expected = _generated_labels(job)
    if old and not {_UID_LABEL, _NAME_LABEL} <= workloads.template_labels(old["spec"]).keys():
        del expected[_UID_LABEL], expected[_NAME_LABEL]
    for key, value in expected.items():
        path, detail = f"spec.template.metadata.labels[{key}]", f"must be '{value}'"
        if key not in labels:
            yield required(path, detail)
        elif labels[key] != value:
            yield invalid(path, workloads.shown_labels(labels), detail)
    if workloads.selects(selector, expected) is False:
        shown = selector_in_order(selector)
        yield invalid("spec.selector", shown, "`selector` not auto-generated")


def _validate_spec(spec: Object) -> Errors:
    yield from validate_job_spec(spec, "spec")
    selector = spec.get("selector")
    if selector is None:
        yield required("spec.selector")
    yield from validate_label_selector(selector, "spec.selector")
    if workloads.selects(selector, workloads.template_labels(spec)) is False:
        yield from workloads.unselected(spec)


def _validate_host_names(job: Object) -> Errors:
    spec, name = job["spec"], job["metadata"].get("name", "")
    if spec["completionMode"] == "Indexed" and spec.get("completions", 0) > 0:
        last = f"{name}-{spec['completions'] - 1}"
        if names.dns_label(last):
            detail = f"will not able to create pod with invalid DNS label: {last}"
            yield invalid("metadata.name", name, detail)


def _validate(job: Object, old: Object | None = None) -> Errors:
    faults = list(_validate_spec(job["spec"]))
    yield from _validate_generated_selector(job, old)
    yield from faults
    yield from _validate_host_names(job)
    if old:
        # The server judges the spec of an update twice.
        yield from faults
        yield from _validate_changes(job["spec"], old)


def _validate_changes(spec: Object, old: Object) -> Errors:
    before = old["spec"]
    completions = spec.get("completions")
    if spec["completionMode"] != "Indexed":
        yield from immutable("spec.completions", completions, before.get("completions"))
    elif completions not in (None, before.get("completions"), spec["parallelism"]):
        detail = "can only be modified in tandem with spec.parallelism"
        yield invalid("spec.completions", completions, detail)
    yield from workloads.validate_fixed_selector({"spec": spec}, old)
    if not _is_allowed_template(spec["template"], old):
        yield invalid("spec.template", spec["template"], "field is immutable")
    for key, shown in _FIXED.items():
        if (value := spec.get(key)) != before.get(key):
            yield invalid(f"spec.{key}", shown(value) if shown else value, "field is immutable")


def _is_allowed_template(template: Object, old: Object) -> bool:
    before: Object = old["spec"]["template"]
    if old["spec"]["suspend"] and not old["status"].get("startTime"):
        before = carry(before, template, *_PLACEMENT)
        if not dig(before, "spec", "affinity"):
            before = put(
                before,
                ("spec", "affinity"),
                None if dig(template, "spec", "affinity") is None else {},
            )
    return template == before


def _phase(job: Object, _: float) -> str:
    holds = job_status.true_conditions(job) - {"Terminating"}
    if "deletionTimestamp" in job["metadata"]:
        holds.add("Terminating")
    phases = (
        "Complete",
        "Failed",
        "Terminating",
        "Suspended",
        "FailureTarget",
        "SuccessCriteriaMet",
    )
    return next((phase for phase in phases if phase in holds), "Running")


def _completions(job: Object, _: float) -> str:
    spec, succeeded = job["spec"], job["status"].get("succeeded", 0)
    if "completions" not in spec and spec["parallelism"] > 1:
        return f"{succeeded}/1 of {spec['parallelism']}"
    return f"{succeeded}/{spec.get('completions', 1)}"


def _duration(job: Object, now: float) -> str:
    start, end = (
        job["status"].get("startTime"),
        parse_time(job["status"].get("completionTime") or ""),
    )
    return since(start, now if end is None else end) if start else ""


V1 = Rules(
    defaults={**JOB_SPEC_DEFAULTS, "batch.v1.Job": _default},
    prepare_create=_prepare_create,
    prepare_update=workloads.prepare_update,
    generation=spec,
    read_back=workloads.with_template_labels,
    validate=_validate,
    as_sent=(("status", "completionTime"), ("status", "startTime")),
    validate_update=_validate,
    warnings=lambda job, old: job_warnings(job, old, ("spec",)),
    facets={"status": Facet(validate=job_status.validate_status)},
    orphans_by_default=(
        "child pods are preserved by default when jobs are deleted; set "
        "propagationPolicy=Background to remove them or set propagationPolicy=Orphan "
        "to suppress this warning"
    ),
    selectable={"status.successful": lambda job: str(job["status"].get("succeeded", 0))},
    unselectable='field label "{}" not supported for Job',
    table=Table(
        (
            NAME,
            Column("Status", _phase),
            Column("Completions", _completions),
            Column("Duration", _duration),
            AGE,
            *workloads.container_columns(),
            workloads.SELECTOR_COLUMN,
        )
    ),
)
