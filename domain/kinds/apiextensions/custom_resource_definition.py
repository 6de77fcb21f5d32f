"""CustomResourceDefinition."""

from ...json_types import Object
from ...objects.paths import put
from ..rules import Facet, Rules, spec, with_old_metadata
from . import validation
from .lifecycle import terminating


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


V1 = Rules(
    defaults={
        "apiextensions.v1.CustomResourceDefinitionSpec": _default_spec,
        "apiextensions.v1.ServiceReference": {"port": 443},
    },
    strict_finalizers=False,
    prepare_create=_with_stored_version,
    prepare_update=_with_stored_version,
    generation=spec,
    validate=validation.validate,
    validate_update=validation.validate_update,
    warnings=validation.warnings,
    facets={
        "status": Facet(
            prepare=with_old_metadata,
            validate=validation.validate_status,
            unowned=(("spec",), ("metadata",)),
        )
    },
    update_needs_version=True,
    terminate=terminating,
)
