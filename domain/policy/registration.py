"""Which requests are sent to the engine: what `deploy/` registers on a real cluster."""

from ..json_types import Object
from ..objects.labels import LabelSelector
from ..objects.paths import dig
from .kinds import GROUP

_EXEMPT_NAMESPACES = ("kube-system", "kubeling-system")
# A real server calls no webhook for these, so that a broken webhook can always be removed.
_EXEMPT_GROUP = "admissionregistration.k8s.io"


def webhook_name(phase: str, namespace: str) -> str:
    """The second of each pair takes the policies in the namespaces that the first leaves out."""
    return f"{phase}-policies.{GROUP}" if namespace in _EXEMPT_NAMESPACES else f"{phase}.{GROUP}"


def is_sent(request: Object, object_selector: LabelSelector) -> bool:
    """Of an AdmissionRequest."""
    group = request["resource"]["group"]
    if group == _EXEMPT_GROUP or (request.get("subResource") and request["operation"] != "CONNECT"):
        return False
    if group == GROUP:
        return True
    if request.get("namespace") in _EXEMPT_NAMESPACES:
        return False
    return object_selector.is_empty or any(
        object_selector.matches(metadata.get("labels", {}))
        for state in ("object", "oldObject")
        if (metadata := dig(request, state, "metadata")) is not None
    )
