"""Role."""

from functools import partial

from ...objects.names import path_segment
from ..rules import Rules
from .common import validate_rules

V1 = Rules(
    name=path_segment, validate=partial(validate_rules, namespaced=True), created_by_update=True
)
