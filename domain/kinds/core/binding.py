"""Binding: a scheduler's request that a pod run on a node. It is never stored."""

from returns.result import Failure, Result, Success

from ...json_types import Object
from ...objects.field_errors import Errors, not_supported
from ...objects.paths import put, with_metadata
from ...objects.wording import quote
from ..checks import present
from ..conditions import with_condition
from ..rules import Rules
from .pods.conditions import pod_condition


def _validate(binding: Object) -> Errors:
    target = binding["target"]
    if target.get("kind", "Node") != "Node":
        yield not_supported("target.kind", target["kind"], ("Node", "<empty>"))
    yield from present("target.name", target.get("name"))


def bind(pod: Object, binding: Object, now: str) -> Result[Object, str]:
    """The pod on its node, or why it cannot go there."""
    metadata, spec = pod["metadata"], pod["spec"]
    name = metadata["name"]
    if "deletionTimestamp" in metadata:
        return Failure(f"pod {name} is being deleted, cannot be assigned to a host")
    if "nodeName" in spec:
        return Failure(f"pod {name} is already assigned to node {quote(spec['nodeName'])}")
    if "schedulingGates" in spec:
        return Failure(f"pod {name} has non-empty .spec.schedulingGates")
    annotations = metadata.get("annotations", {}) | binding["metadata"].get("annotations", {})
    pod = with_metadata(pod, annotations=annotations or None)
    pod = put(pod, ("spec", "nodeName"), binding["target"]["name"])
    return Success(with_condition(pod, pod_condition("PodScheduled", "True"), now))


V1 = Rules(validate=_validate)
