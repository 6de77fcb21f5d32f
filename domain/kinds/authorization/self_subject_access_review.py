"""SelfSubjectAccessReview."""

from ...json_types import Object
from ...objects.field_errors import Errors
from ..rules import Rules
from .access_reviews import validate_no_metadata, validate_question, validate_selectors


def _validate(review: Object) -> Errors:
    for check in (validate_question, validate_selectors):
        yield from check(review["spec"])
    yield from validate_no_metadata(review)


V1 = Rules(validate=_validate)
