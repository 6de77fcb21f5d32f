"""The pods of a DaemonSet: what they tolerate, and how each is tied to its node."""

from ...json_types import Object
from ...objects.paths import dig, put, with_metadata
from ..owners import annotations_of, labels_of
from ..placement import REQUIRED
from ..pods import pod_from_template
from ..revisions import HASH_LABEL

_GENERATION_NOTE = "deprecated.daemonset.template.generation"
_GENERATION_LABEL = "pod-template-generation"
_AFFINITY = ("spec", "affinity", "nodeAffinity", REQUIRED)
_TOLERATED = {
    "not-ready": "NoExecute",
    "unreachable": "NoExecute",
    "disk-pressure": "NoSchedule",
    "memory-pressure": "NoSchedule",
    "pid-pressure": "NoSchedule",
    "unschedulable": "NoSchedule",
}


def daemon_spec(owner: Object) -> Object:
    """The template's spec, tolerating the troubles of a node."""
    spec = owner["spec"]["template"]["spec"]
    network = {"network-unavailable": "NoSchedule"} if spec.get("hostNetwork") else {}
    tolerations = spec.get("tolerations", [])
    for trouble, effect in (_TOLERATED | network).items():
        added = {"key": f"node.kubernetes.io/{trouble}", "operator": "Exists", "effect": effect}
        tolerations = [added if added.items() <= each.items() else each for each in tolerations]
        if added not in tolerations:
            tolerations.append(added)
    return {**spec, "tolerations": tolerations}


def version_labels(owner: Object, revision: Object) -> dict[str, str]:
    """A pod that has either of these is up to date."""
    labels = {
        HASH_LABEL: labels_of(revision).get(HASH_LABEL),
        _GENERATION_LABEL: annotations_of(owner).get(_GENERATION_NOTE),
    }
    return {key: value for key, value in labels.items() if value}


def new_pod(owner: Object, version: dict[str, str], node: str) -> Object:
    """The scheduler places it, which is how it gets the same checks as other pods."""
    pod = pod_from_template(owner, {**owner["spec"]["template"], "spec": daemon_spec(owner)})
    term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
    pod = with_metadata(pod, labels=labels_of(pod) | version)
    return put(pod, _AFFINITY, {"nodeSelectorTerms": [term]})


def node_of(pod: Object) -> str | None:
    """The node that the pod is on, or is meant for."""
    named: list[str] = (
        [pod["spec"]["nodeName"]]
        if "nodeName" in pod["spec"]
        else [
            each["values"][0]
            for term in dig(pod, *_AFFINITY, "nodeSelectorTerms") or ()
            for each in term.get("matchFields", ())
            if each["operator"] == "In"
        ]
    )
    return named[0] if named else None
