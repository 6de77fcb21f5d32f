"""CSIStorageCapacity."""

from collections.abc import Iterator

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, immutable, invalid
from ...objects.metadata import validate_label_selector
from ..checks import named
from ..core.pods.resources import validate_resource_quantity
from ..core.pods.warnings import DEPRECATED_NODE_LABELS, node_term_warnings
from ..layouts import selector_in_order
from ..rules import Rules


def _validate(capacity: Object) -> Errors:
    yield from validate_label_selector(capacity.get("nodeTopology"), "nodeTopology")
    yield from named("storageClassName", capacity["storageClassName"], names.dns_subdomain)
    if "capacity" in capacity:
        yield from validate_resource_quantity("storage", capacity["capacity"], "capacity")


def _validate_update(new: Object, old: Object) -> Errors:
    yield from _validate(new)
    yield from immutable("storageClassName", new["storageClassName"], old["storageClassName"])
    if (topology := new.get("nodeTopology")) != old.get("nodeTopology"):
        yield invalid("nodeTopology", selector_in_order(topology), "field is immutable")


def _warnings(capacity: Object, _: Object | None) -> Iterator[str]:
    topology = capacity.get("nodeTopology", {})
    yield from node_term_warnings(topology, "nodeTopology")
    for key in topology.get("matchLabels", ()):
        if advice := DEPRECATED_NODE_LABELS.get(key):
            yield f"nodeTopology.matchLabels.{key}: {advice}"


V1 = Rules(
    validate=_validate,
    validate_update=_validate_update,
    warnings=_warnings,
    update_needs_version=True,
)
