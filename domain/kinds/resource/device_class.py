"""DeviceClass."""

from ...json_types import Object
from ...objects.field_errors import Errors
from ..rules import Rules, spec
from ..tables import AGE, NAME, Table
from .parts import bounded, keeping, validate_configuration, validate_selectors


def _without_disabled_fields(device_class: Object, *_: object) -> Object:
    return {**device_class, "spec": keeping(device_class["spec"], "selectors", "config")}


def _validate(device_class: Object) -> Errors:
    yield from validate_selectors(device_class["spec"], "spec")
    yield from bounded("spec.config", device_class["spec"].get("config"), validate_configuration)


V1 = Rules(
    prepare_create=_without_disabled_fields,
    prepare_update=_without_disabled_fields,
    generation=spec,
    validate=_validate,
    returns_deleted=True,
    table=Table((NAME, AGE)),
)
