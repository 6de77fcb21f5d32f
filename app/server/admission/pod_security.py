"""Pods meet the standard that their namespace's labels name; workloads are warned of it."""

from collections.abc import Mapping

from ....domain.objects import status
from ..refusal import Refused
from .attempt import DELETE, Attempt

_PREFIX = "pod-security.kubernetes.io/"


def validate(attempt: Attempt) -> None:
    if attempt.operation == DELETE:
        return
    call, is_namespace = attempt.call, attempt.type.kind == "Namespace"
    if is_namespace:
        labels = attempt.object["metadata"].get("labels", {})
    else:
        record = call.plane.store.get("namespaces", "", call.namespace)
        labels = record.labels if record else {}
    # Most namespaces ask for nothing, and then the rules are never imported.
    if any(key.startswith(_PREFIX) for key in labels):
        (_judge_namespace if is_namespace else _judge_pods)(attempt, labels)


def _judge_namespace(attempt: Attempt, labels: Mapping[str, str]) -> None:
    from ....domain.kinds.admission import pod_security

    before = attempt.old["metadata"].get("labels", {}) if attempt.old else {}
    if (errors := pod_security.label_errors(labels)) and errors != pod_security.label_errors(
        before
    ):
        raise Refused(status.invalid(attempt.type.kind_subject, attempt.name, errors))
    if attempt.old and pod_security.is_tightened(labels, before):
        pods = attempt.call.plane.objects("pods", attempt.name)
        attempt.call.warnings.extend(pod_security.existing_pod_warnings(attempt.name, labels, pods))


def _judge_pods(attempt: Attempt, labels: Mapping[str, str]) -> None:
    from ....domain.kinds.admission import pod_security

    if attempt.type.kind == "Pod":
        if attempt.old and not pod_security.is_judged_again(attempt.object, attempt.old):
            return
        if why := pod_security.refusal(attempt.object, labels):
            raise attempt.forbidden(why)
    if warning := pod_security.warning(pod_security.template_of(attempt.object), labels):
        attempt.call.warnings.append(warning)
