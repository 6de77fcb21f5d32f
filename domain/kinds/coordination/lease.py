"""Lease."""

from ...json_types import Object
from ...objects.field_errors import Errors, invalid, non_negative
from ...objects.paths import without
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table


def _without_coordinated_election(lease: Object, *_: object) -> Object:
    """These fields belong to a feature that is off by default."""
    return {**lease, "spec": without(lease["spec"], "strategy", "preferredHolder")}


def _validate(lease: Object) -> Errors:
    spec = lease["spec"]
    if (seconds := spec.get("leaseDurationSeconds", 1)) <= 0:
        yield invalid("spec.leaseDurationSeconds", seconds, "must be greater than 0")
    yield from non_negative("spec.leaseTransitions", spec.get("leaseTransitions"))


V1 = Rules(
    prepare_create=_without_coordinated_election,
    prepare_update=_without_coordinated_election,
    name_on_update=False,
    strict_finalizers=False,
    validate=_validate,
    created_by_update=True,
    update_needs_version=True,
    table=Table(
        (NAME, Column("Holder", lambda lease, _: lease["spec"].get("holderIdentity", "")), AGE)
    ),
)
