"""The pods of a StatefulSet: their ordinals, names, labels and volumes."""

from ...json_types import Object
from ...objects.paths import dig, put, with_metadata
from ..owners import labels_of, name_of
from ..pods import pod_from_template
from ..revisions import HASH_LABEL, template_of
from ..writes import Note, Write

_NAME_LABEL, _INDEX_LABEL = "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"


def ordinals(owner: Object) -> range:
    start = dig(owner, "spec", "ordinals", "start") or 0
    return range(start, start + owner["spec"]["replicas"])


def ordinal_of(pod: Object) -> int:
    return int(name_of(pod).rpartition("-")[2])


def is_member(owner: Object, pod: Object) -> bool:
    prefix, _, ordinal = name_of(pod).rpartition("-")
    return prefix == name_of(owner) and ordinal.isdigit() and str(int(ordinal)) == ordinal


def revision_name(pod: Object) -> str:
    return labels_of(pod).get(HASH_LABEL, "")


def claim_templates(owner: Object) -> list[Object]:
    return owner["spec"].get("volumeClaimTemplates") or []


def claim_name(template: Object, pod_name: str) -> str:
    return f"{name_of(template)}-{pod_name}"


def new_pod(owner: Object, revision: Object, ordinal: int) -> Object:
    pod, name = pod_from_template(owner, template_of(revision)), f"{name_of(owner)}-{ordinal}"
    claimed = {
        name_of(each): {"claimName": claim_name(each, name)} for each in claim_templates(owner)
    }
    volumes = [{"name": key, "persistentVolumeClaim": source} for key, source in claimed.items()]
    volumes += [each for each in pod["spec"].get("volumes", ()) if each["name"] not in claimed]
    spec = {"hostname": name, "subdomain": owner["spec"].get("serviceName", ""), "volumes": volumes}
    pod = put({**pod, "spec": pod["spec"] | spec}, ("metadata", "name"), name)
    return with_identity(put(pod, ("metadata", "labels", HASH_LABEL), name_of(revision)))


def with_identity(pod: Object) -> Object:
    identity = {_NAME_LABEL: name_of(pod), _INDEX_LABEL: str(ordinal_of(pod))}
    return with_metadata(pod, labels=labels_of(pod) | identity)


def has_identity(pod: Object) -> bool:
    return labels_of(pod).get(_NAME_LABEL) == name_of(pod)


def told(owner: Object, write: Write) -> Write:
    """The write of a pod, with its Events."""
    verb = write.verb
    deed = f"{verb} Pod {name_of(write.obj)} in StatefulSet {name_of(owner)}"
    return write._replace(
        done=(*write.done, Note(f"Successful{verb.title()}", f"{deed} successful")),
        failed=Note(f"Failed{verb.title()}", f"{deed} failed error: {{error}}", "Warning"),
    )
