"""The `Rules` of one version of a custom resource."""

from collections.abc import Callable, Iterator

from ...json_types import Object
from ...objects.metadata import STANDARD_FINALIZERS
from ...objects.paths import carry, dig, without
from ...objects.wording import go_value, quote
from ..apiextensions.serving import deprecation_of, schema_of
from ..rules import Facet, Occasion, Rules
from .columns import table_of
from .scale import keys_of, scaling_of
from .validation import Validator


def _only_status(new: Object, old: Object, _: Occasion) -> Object:
    return carry(old, new, ("status",), ("metadata", "managedFields"))


def _finalizer_warnings(new: Object, old: Object | None) -> Iterator[str]:
    known = (*STANDARD_FINALIZERS, *(dig(old, "metadata", "finalizers") or ()))
    for name in sorted(set(new["metadata"].get("finalizers", ()))):
        if "/" not in name and name not in known:
            hint = "including a path (/) " if "." in name else ""
            yield (
                f"metadata.finalizers: {quote(name)}: prefer a domain-qualified finalizer name "
                f"{hint}to avoid accidental conflicts with other finalizer writers"
            )


def _selectable(json_path: str) -> Callable[[Object], str]:
    keys = keys_of(json_path)
    return lambda obj: "" if (value := dig(obj, *keys)) is None else go_value(value)


def custom_rules(definition: Object, version: Object) -> Rules:
    subresources = version.get("subresources", {})
    apart = ("metadata", "status") if "status" in subresources else ("metadata",)
    scale = subresources.get("scale")
    validator = Validator(
        f"{definition['spec']['group']}/{version['name']}",
        definition["status"]["acceptedNames"]["kind"],
        schema_of(version),
        scale,
    )
    status = Facet(prepare=_only_status, validate=validator.validate_status)
    paths = [field["jsonPath"] for field in version.get("selectableFields", ())]
    return Rules(
        strict_finalizers=False,
        name_on_update=False,
        generation=lambda obj: without(obj, *apart),
        validate=validator.validate,
        validate_update=validator.validate,
        warnings=_finalizer_warnings,
        facets={"status": status},
        scaling=scaling_of(scale) if scale else None,
        update_needs_version=True,
        selectable={path.removeprefix("."): _selectable(path) for path in paths},
        table=table_of(version.get("additionalPrinterColumns", ())),
        deprecation=deprecation_of(definition, version),
    )
