"""LocalSubjectAccessReview."""

from ...json_types import Object
from ...objects.field_errors import Errors, invalid
from ..rules import Rules
from .access_reviews import (
    validate_no_metadata,
    validate_question,
    validate_selectors,
    validate_user,
    without_path,
)


def _validate(review: Object) -> Errors:
    spec = review["spec"]
    for check in (validate_question, validate_user, validate_selectors):
        yield from check(spec)
    yield from validate_no_metadata(review, namespaced=True)
    if "resourceAttributes" in spec:
        namespace = spec["resourceAttributes"].get("namespace", "")
        if namespace != review["metadata"].get("namespace"):
            path = "spec.resourceAttributes.namespace"
            yield invalid(path, namespace, "must match metadata.namespace")
    yield from without_path(spec, "disallowed on this kind of request")


V1 = Rules(validate=_validate)
