"""ControllerRevision."""

from ...json_types import Object
from ...objects.field_errors import Errors, invalid, non_negative, required
from ...objects.paths import same
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table


def _validate(revision: Object) -> Errors:
    yield from non_negative("revision", revision["revision"])
    if revision.get("data") is None:
        yield required("data", "data is mandatory")
    elif not isinstance(revision["data"], dict):
        yield required("data", "data must be a valid JSON object")


def _validate_update(new: Object, old: Object) -> Errors:
    yield from non_negative("revision", new["revision"])
    if not same(new.get("data"), old.get("data")):
        yield invalid("data", new.get("data"), "field is immutable")


def _controller(revision: Object, _: float) -> str:
    for owner in revision["metadata"].get("ownerReferences", ()):
        if owner.get("controller"):
            group = owner["apiVersion"].rpartition("/")[0]
            kind = f"{owner['kind']}.{group}" if group else owner["kind"]
            return f"{kind.lower()}/{owner['name']}"
    return "<none>"


V1 = Rules(
    validate=_validate,
    validate_update=_validate_update,
    table=Table(
        (
            NAME,
            Column("Controller", _controller),
            Column("Revision", lambda revision, _: revision["revision"]),
            AGE,
        )
    ),
)
