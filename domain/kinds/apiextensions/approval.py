"""The annotation that a definition needs in a group that belongs to the Kubernetes project."""

from typing import Literal

from ...json_types import Object
from ...objects.field_errors import Errors, invalid, required
from ...objects.paths import dig
from ...objects.wording import quote

ANNOTATION = "api-approved.kubernetes.io"
_NEEDED = f'protected groups must have approval annotation "{ANNOTATION}"'
_SEE = "see https://github.com/kubernetes/enhancements/pull/1111"


def _annotation(definition: Object) -> str:
    return dig(definition, "metadata", "annotations", ANNOTATION) or ""


def _state(definition: Object) -> Literal["free", "missing", "unapproved", "approved", "invalid"]:
    if not f".{definition['spec']['group']}".endswith((".k8s.io", ".kubernetes.io")):
        return "free"
    text = _annotation(definition)
    if not text or text.startswith("unapproved"):
        return "unapproved" if text else "missing"
    from ...schema.formats import Uri, parse_request_uri

    uri = parse_request_uri(text)
    return "approved" if isinstance(uri, Uri) and uri.scheme and uri.host else "invalid"


def approval_errors(definition: Object, old: Object | None) -> Errors:
    if old and _annotation(old) == _annotation(definition):
        return
    path, state = f"metadata.annotations[{ANNOTATION}]", _state(definition)
    if state == "missing":
        yield required(path, f"{_NEEDED}, {_SEE}")
    elif state == "invalid":
        detail = f'{_NEEDED} with either a URL or a reason starting with "unapproved", {_SEE}'
        yield invalid(path, _annotation(definition), detail)


def approval_verdict(definition: Object) -> tuple[bool, str, str] | None:
    """The truth, reason and message of the condition, for a valid definition that gets one."""
    state, text = _state(definition), _annotation(definition)
    if state == "approved":
        return True, "ApprovedAnnotation", f"approved in {text}"
    if state == "unapproved":
        return False, "UnapprovedAnnotation", f"not approved: {quote(text)}"
    return None
