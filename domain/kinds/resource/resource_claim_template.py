"""ResourceClaimTemplate."""

from ...json_types import Object
from ...objects.field_errors import Errors, invalid
from ...objects.paths import put
from ..core.volumes.claims import validate_template_metadata
from ..layouts import laid_out
from ..rules import Rules
from ..tables import AGE, NAME, Table
from .layouts import CLAIM_SPEC
from .requests import REQUEST_DEFAULTS, validate_device_claim, without_disabled_fields


def _prepare(template: Object, *_: object) -> Object:
    return put(template, ("spec", "spec"), without_disabled_fields(template["spec"]["spec"]))


def _validate(template: Object) -> Errors:
    yield from validate_template_metadata(template["spec"]["metadata"], "spec.metadata")
    yield from validate_device_claim(template["spec"]["spec"], "spec.spec")


def _validate_update(new: Object, old: Object) -> Errors:
    yield from _validate(new)
    filled = {key: value for key, value in new["spec"]["metadata"].items() if value not in ([], {})}
    if (spec := new["spec"] | {"metadata": filled}) != old["spec"]:
        shown = {**spec["metadata"], "Spec": laid_out(spec["spec"], CLAIM_SPEC)}
        yield invalid("spec", shown, "field is immutable")


V1 = Rules(
    defaults=REQUEST_DEFAULTS,
    prepare_create=_prepare,
    prepare_update=_prepare,
    as_sent=(("spec", "metadata"),),
    validate=_validate,
    validate_update=_validate_update,
    returns_deleted=True,
    table=Table((NAME, AGE)),
)
