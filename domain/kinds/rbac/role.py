"""Role."""

from functools import partial

from .common import role_rules, validate_rules

V1 = role_rules(partial(validate_rules, namespaced=True))
