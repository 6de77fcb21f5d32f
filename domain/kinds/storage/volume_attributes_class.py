"""VolumeAttributesClass."""

from ...json_types import Object
from ...objects.field_errors import Errors, forbidden
from ..checks import present
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table
from .parameters import validate_parameters, validate_provisioner


def _validate(attributes: Object) -> Errors:
    parameters = attributes.get("parameters", {})
    yield from validate_provisioner(attributes["driverName"], "driverName")
    yield from validate_parameters(parameters)
    yield from present("parameters", parameters, "must contain at least one key/value pair")


def _validate_update(new: Object, old: Object) -> Errors:
    for key in ("driverName", "parameters"):
        if new.get(key) != old.get(key):
            yield forbidden(key, f"updates to {key} are forbidden.")
    yield from _validate(new)


V1 = Rules(
    validate=_validate,
    validate_update=_validate_update,
    returns_deleted=True,
    table=Table((NAME, Column("DriverName", lambda obj, _: obj["driverName"]), AGE)),
)
