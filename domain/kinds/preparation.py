"""The steps of a write that are the same for every kind, around the kind's own `Rules`."""

from collections.abc import Iterable
from itertools import chain

from ..json_types import Object
from ..objects.field_errors import FieldError, first_errors
from ..objects.metadata import validate_metadata, validate_metadata_update
from ..objects.names import path_segment
from ..objects.paths import carry, same, with_metadata
from ..schema.erased import Erased
from .rules import Facet, Occasion, Rules

_SERVER_OWNED = ("uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds")
_STATUS = ("status",)


def without_server_fields(obj: Object) -> Object:
    """A new object, less what only the server may set."""
    return with_metadata(obj, selfLink=None, **dict.fromkeys(_SERVER_OWNED))


def told_apart(rules: Rules, erased: Iterable[Erased]) -> list[Erased]:
    """The details of a request that this kind still sees."""
    return [detail for detail in erased if detail.is_below(rules.as_sent)]


def prepare_create(rules: Rules, obj: Object, blank: Object | None, occasion: Occasion) -> Object:
    """`blank` is the empty object of a resource that keeps its status apart."""
    if blank is not None and not rules.status_on_create:
        obj = carry(obj, blank, _STATUS)
    if rules.generation:
        obj = with_metadata(obj, generation=1)
    return rules.prepare_create(obj, occasion)


def prepare_update(
    rules: Rules,
    facet: Facet | None,
    new: Object,
    old: Object,
    occasion: Occasion,
    *,
    has_status: bool,
) -> Object:
    before = old["metadata"]
    new = with_metadata(new, generation=before.get("generation"))
    if facet:
        taken = [(key,) for key in ("metadata", *facet.writes)]
        new = facet.prepare(carry(old, new, *taken), old, occasion)
    else:
        apart = has_status and not rules.status_on_update
        new = rules.prepare_update(carry(new, old, _STATUS) if apart else new, old, occasion)
    # The real server overrides some of these, and refuses a change to the others.
    metadata = {key: before[key] for key in _SERVER_OWNED if key in before} | new["metadata"]
    metadata |= {key: before[key] for key in _SERVER_OWNED[1:3] if key in before}
    counted = rules.generation if not facet or "spec" in facet.writes else None
    if counted and not same(counted(new), counted(old)):
        metadata["generation"] = before.get("generation", 0) + 1
    return {**new, "metadata": metadata}


def create_errors(rules: Rules, obj: Object, *, namespaced: bool) -> list[FieldError]:
    errors = validate_metadata(
        obj["metadata"],
        rules.name,
        namespaced=namespaced,
        strict_finalizers=rules.strict_finalizers,
    )
    if rules.metadata_last:
        return first_errors(rules.validate(obj)) or first_errors(errors)
    return first_errors(chain(errors, rules.validate(obj)))


def update_errors(
    rules: Rules, facet: Facet | None, new: Object, old: Object, *, namespaced: bool
) -> list[FieldError]:
    name_rule = rules.name if rules.name_on_update and not facet else path_segment
    metadata, strict = (
        new["metadata"],
        rules.strict_finalizers and (facet or rules).strict_finalizers,
    )
    check = facet.validate if facet else rules.validate_update
    errors = chain(
        validate_metadata(metadata, name_rule, namespaced=namespaced, strict_finalizers=strict),
        validate_metadata_update(metadata, old["metadata"]),
        check(new, old) if check else rules.validate(new),
    )
    return first_errors(errors)
