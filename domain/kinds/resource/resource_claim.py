"""ResourceClaim."""

from ...json_types import Object
from ...objects.field_errors import Errors
from ..rules import Facet, Rules
from ..tables import AGE, NAME, Column, Table
from .allocations import prepare_status, validate_status
from .layouts import CLAIM_SPEC, unchanged
from .requests import REQUEST_DEFAULTS, validate_device_claim, without_disabled_fields


def _prepare(claim: Object, *_: object) -> Object:
    return {**claim, "spec": without_disabled_fields(claim["spec"])}


def _validate(claim: Object) -> Errors:
    return validate_device_claim(claim["spec"], "spec")


def _validate_update(new: Object, old: Object) -> Errors:
    yield from unchanged("spec", new["spec"], old["spec"], CLAIM_SPEC)
    yield from _validate(new)


def _state(claim: Object, _: float) -> str:
    status = claim["status"]
    states = {
        "deleted": "deletionTimestamp" in claim["metadata"],
        "allocated": "allocation" in status,
        "reserved": "reservedFor" in status,
    }
    return ",".join(state for state, holds in states.items() if holds) or "pending"


V1 = Rules(
    defaults=REQUEST_DEFAULTS,
    prepare_create=_prepare,
    prepare_update=_prepare,
    validate=_validate,
    validate_update=_validate_update,
    facets={"status": Facet(prepare=prepare_status, validate=validate_status)},
    returns_deleted=True,
    table=Table((NAME, Column("State", _state), AGE)),
)
