"""CustomResourceDefinition."""

from ...json_types import Object
from ...objects.paths import put, without
from ..rules import Facet, Rules, spec
from . import validation
from .lifecycle import terminating
from .subschemas import EMPTY_AT_ROOT

_ROOT = ("spec", "versions", "schema", "openAPIV3Schema")


def _default_spec(given: Object) -> Object:
    names = given["names"]
    derived = {"singular": names["kind"].lower(), "listKind": f"{names['kind']}List"}
    names = derived | names if names["kind"] else names
    return {"conversion": {"strategy": "None"}} | given | {"names": names}


def _with_stored_version(definition: Object, *_: object) -> Object:
    stored = definition["status"]["storedVersions"] or []
    current = [each["name"] for each in definition["spec"]["versions"] or () if each["storage"]]
    versions = list(dict.fromkeys([*stored, *current[:1]]))
    return put(definition, ("status", "storedVersions"), versions) if versions else definition


def _default_status(definition: Object, *_: object) -> Object:
    return (
        definition if definition["status"]["storedVersions"] else _with_stored_version(definition)
    )


def _without_empty_webhook(conversion: Object) -> Object:
    is_empty = all(part is None for part in conversion.get("webhook", {}).values())
    return without(conversion, "webhook") if is_empty else conversion


V1 = Rules(
    defaults={
        "apiextensions.v1.CustomResourceDefinitionSpec": _default_spec,
        "apiextensions.v1.CustomResourceDefinition": _default_status,
        "apiextensions.v1.CustomResourceConversion": _without_empty_webhook,
        "apiextensions.v1.ServiceReference": {"port": 443},
    },
    strict_finalizers=False,
    name_on_update=False,
    prepare_create=_with_stored_version,
    prepare_update=_with_stored_version,
    generation=spec,
    validate=validation.validate,
    validate_update=validation.validate_update,
    as_sent=tuple((*_ROOT, key) for key in EMPTY_AT_ROOT),
    warnings=validation.warnings,
    facets={
        "status": Facet(
            prepare=_default_status,
            validate=validation.validate_status,
            unowned=(("spec",), ("metadata",)),
        )
    },
    update_needs_version=True,
    propagates=False,
    terminate=terminating,
)
