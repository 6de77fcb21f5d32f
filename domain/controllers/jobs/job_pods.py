"""The pods of a Job: how they are made, and what their marks and states mean."""

from ...json_types import Object
from ...kinds.conditions import condition_of
from ...objects.paths import dig, with_metadata
from ...objects.times import parse_time
from ..owners import annotations_of, controller_of, is_deleting, labels_of, name_of
from ..pods import is_finished, is_terminating, phase_of, pod_from_template
from .states import final_condition, is_managed_elsewhere

TRACKING = "batch.kubernetes.io/job-tracking"
INDEX = "batch.kubernetes.io/job-completion-index"
FAILURES = "batch.kubernetes.io/job-index-failure-count"
IGNORED_FAILURES = "batch.kubernetes.io/job-index-ignored-failure-count"
_INDEX_VARIABLE = {
    "name": "JOB_COMPLETION_INDEX",
    "valueFrom": {"fieldRef": {"fieldPath": f"metadata.labels['{INDEX}']"}},
}
_LONGEST_PREFIX = 58


def is_tracked(pod: Object) -> bool:
    return TRACKING in pod["metadata"].get("finalizers", ())


def is_settled(pod: Object) -> bool:
    """It has ended and been counted, so it no longer bears on its Job."""
    return is_finished(pod) and not is_tracked(pod)


def is_abandoned(pod: Object, job: Object | None) -> bool:
    """Whether nobody will count a tracked pod. `job` is the one that its owner reference names."""
    owner = controller_of(pod)
    if owner is None:
        return True
    if (owner["apiVersion"], owner["kind"]) != ("batch/v1", "Job"):
        return False
    if job is None or job["metadata"]["uid"] != owner["uid"]:
        return True
    return not is_managed_elsewhere(job) and final_condition(job) is not None


def untracking(pod: Object) -> Object:
    """A strategic merge patch. The UID keeps it from landing on a namesake."""
    uid = pod["metadata"]["uid"]
    return {"metadata": {"uid": uid, "$deleteFromPrimitiveList/finalizers": [TRACKING]}}


def awaits_termination(job: Object) -> bool:
    """Whether a pod that is being deleted keeps its place until it has ended."""
    return bool(job["spec"].get("podReplacementPolicy") == "Failed")


def has_failed(pod: Object, job: Object) -> bool:
    return phase_of(pod) == "Failed" or (is_terminating(pod) and not awaits_termination(job))


def noted_number(pod: Object, annotation: str) -> int | None:
    text = annotations_of(pod).get(annotation, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) <= 10 else None


def index_of(pod: Object, job: Object) -> int | None:
    """None unless the pod has an index that the Job has too."""
    index = noted_number(pod, INDEX)
    return index if index is not None and index < job["spec"].get("completions", 0) else None


def finish_time(pod: Object) -> float:
    """When the pod ended, by the best evidence that it holds."""
    containers = pod["status"].get("containerStatuses", ())
    ends = [dig(each, "state", "terminated", "finishedAt") for each in containers]
    readiness, metadata = condition_of(pod, "Ready") or {}, pod["metadata"]
    if ends and all(ends):
        return _seconds(max(ends))
    if readiness.get("status") == "False" and readiness.get("lastTransitionTime"):
        return _seconds(readiness["lastTransitionTime"])
    if is_deleting(pod):
        grace: int = metadata.get("deletionGracePeriodSeconds", 0)
        return _seconds(metadata["deletionTimestamp"]) - grace
    return _seconds(metadata["creationTimestamp"])


def _seconds(time: str) -> float:
    return parse_time(time) or 0.0


def new_pod(job: Object) -> Object:
    pod = pod_from_template(job, job["spec"]["template"])
    others = [each for each in pod["metadata"].get("finalizers", ()) if each != TRACKING]
    return with_metadata(pod, finalizers=[*others, TRACKING])


def new_indexed_pod(job: Object, index: int, notes: dict[str, str]) -> Object:
    pod, suffix, mark = new_pod(job), f"-{index}-", {INDEX: str(index)}
    spec = {**pod["spec"], "hostname": f"{name_of(job)}-{index}"}
    for key in ("initContainers", "containers"):
        if key in spec:
            spec[key] = [_knowing_its_index(container) for container in spec[key]]
    return with_metadata(
        {**pod, "spec": spec},
        generateName=name_of(job)[: _LONGEST_PREFIX - len(suffix)] + suffix,
        labels=labels_of(pod) | mark,
        annotations=annotations_of(pod) | mark | notes,
    )


def _knowing_its_index(container: Object) -> Object:
    variables = container.get("env", ())
    if any(each["name"] == _INDEX_VARIABLE["name"] for each in variables):
        return container
    return {**container, "env": [*variables, _INDEX_VARIABLE]}
