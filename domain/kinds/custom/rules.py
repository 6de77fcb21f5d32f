"""The `Rules` of one version of a custom resource."""

from ...json_types import Object
from ...objects.paths import carry, without
from ..rules import Facet, Occasion, Rules


def _only_status(new: Object, old: Object, _: Occasion) -> Object:
    return carry(old, new, ("status",), ("metadata", "managedFields"))


def custom_rules(definition: Object, version: Object) -> Rules:
    apart = ("metadata", "status") if "status" in version.get("subresources", ()) else ("metadata",)
    return Rules(
        strict_finalizers=False,
        generation=lambda obj: without(obj, *apart),
        facets={"status": Facet(prepare=_only_status, unowned=(("spec",), ("metadata",)))},
        update_needs_version=True,
    )
