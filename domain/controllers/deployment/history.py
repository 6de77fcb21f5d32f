"""Making the ReplicaSet of a new template, numbering revisions, and forgetting old ones."""

from ...json_types import Object
from ...objects.paths import put, with_metadata, without
from ..hashing import template_hash
from ..owners import annotations_of, controller_reference, is_deleting, labels_of, name_of
from ..writes import Note, Write
from .family import (
    DESIRED_REPLICAS,
    EARLIER_REVISIONS,
    HASH_LABEL,
    MAX_REPLICAS,
    REVISION,
    ROLLBACK_TO,
    Family,
    counted,
    noted_number,
    revision_of,
    size,
    unhashed_template,
)
from .sizing import first_size, with_size

_NOT_SHARED = (
    "kubectl.kubernetes.io/last-applied-configuration",
    REVISION,
    EARLIER_REVISIONS,
    DESIRED_REPLICAS,
    MAX_REPLICAS,
    ROLLBACK_TO,
)
_LONGEST_NAME, _LONGEST_HISTORY = 253, 2000


def new_set(family: Family) -> Object:
    deployment = family.deployment
    spec = deployment["spec"]
    digest = template_hash(spec["template"], deployment["status"].get("collisionCount"))
    labels = {**labels_of(spec["template"]), HASH_LABEL: digest}
    made = {
        "apiVersion": "apps/v1",
        "kind": "ReplicaSet",
        "metadata": {
            "name": f"{name_of(deployment)[: _LONGEST_NAME - 1 - len(digest)]}-{digest}",
            "namespace": deployment["metadata"]["namespace"],
            "labels": labels,
            "ownerReferences": [controller_reference(deployment)],
        },
        "spec": {
            "selector": put(spec["selector"], ("matchLabels", HASH_LABEL), digest),
            "template": put(spec["template"], ("metadata", "labels"), labels),
        },
    }
    return with_size(family, as_latest(family, made), first_size(family))


def as_latest(family: Family, replica_set: Object) -> Object:
    """The set with the highest revision, and with what the Deployment passes on to it."""
    deployment = family.deployment
    notes = annotations_of(replica_set) | without(annotations_of(deployment), *_NOT_SHARED)
    latest = max(map(revision_of, family.old), default=0) + 1
    if revision_of(replica_set) < latest:
        if REVISION in notes:
            notes[EARLIER_REVISIONS] = _appended(notes.get(EARLIER_REVISIONS, ""), notes[REVISION])
        notes[REVISION] = str(latest)
    noted = with_metadata(replica_set, annotations=notes)
    return put(noted, ("spec", "minReadySeconds"), deployment["spec"].get("minReadySeconds"))


def _appended(history: str, revision: str) -> str:
    history = f"{history},{revision}".removeprefix(",")
    while len(history) > _LONGEST_HISTORY:
        history = history.partition(",")[2]
    return history


def forget(family: Family) -> list[Write]:
    """Delete the sets beyond the limit, once they are known to have no pods."""
    kept = sorted((each for each in family.old if not is_deleting(each)), key=revision_of)
    excess = max(len(kept) - family.deployment["spec"]["revisionHistoryLimit"], 0)
    return [
        Write("delete", each)
        for each in kept[:excess]
        if not size(each)
        and not counted(each, "replicas")
        and counted(each, "observedGeneration") >= each["metadata"]["generation"]
    ]


def roll_back(family: Family) -> list[Write]:
    """Obey the annotation by which old clients ask for a revision. 0 is the one before the last."""
    deployment, revision = family.deployment, noted_number(family.deployment, ROLLBACK_TO)
    if revision is None:
        return []
    notes = without(annotations_of(deployment), ROLLBACK_TO)
    by_revision = {revision_of(each): each for each in family.sets if revision_of(each)}
    revision = revision or sorted([0, 0, *by_revision])[-2]
    target, quoted = by_revision.get(revision), f'"{name_of(deployment)}"'
    if target is None:
        sought = "the revision to rollback to" if revision else "last revision"
        told = Note("DeploymentRollbackRevisionNotFound", f"Unable to find {sought}.", "Warning")
    elif target is family.new:
        message = f"The rollback revision contains the same template as current deployment {quoted}"
        told = Note("DeploymentRollbackTemplateUnchanged", message, "Warning")
    else:
        told = Note("DeploymentRollback", f"Rolled back deployment {quoted} to revision {revision}")
        deployment = put(deployment, ("spec", "template"), unhashed_template(target))
        notes = {key: value for key, value in notes.items() if key in _NOT_SHARED}
        notes |= without(annotations_of(target), *_NOT_SHARED)
    return [Write("update", with_metadata(deployment, annotations=notes), (told,))]
