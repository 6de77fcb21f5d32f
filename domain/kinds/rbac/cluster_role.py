"""ClusterRole."""

from ...json_types import Object
from ...objects.field_errors import Errors, invalid, required
from ...objects.metadata import validate_label_selector
from ..checks import each
from .common import role_rules, validate_rules

_SELECTORS = "aggregationRule.clusterRoleSelectors"


def _validate(role: Object) -> Errors:
    yield from validate_rules(role, namespaced=False)
    if "aggregationRule" not in role:
        return
    selectors = role["aggregationRule"].get("clusterRoleSelectors")
    if not selectors:
        detail = "at least one clusterRoleSelector required if aggregationRule is non-nil"
        yield required(_SELECTORS, detail)
    for path, selector in each(_SELECTORS, selectors):
        if errors := list(validate_label_selector(selector, path)):
            yield from errors
            yield invalid(path, None, "invalid label selector.")


V1 = role_rules(_validate)
