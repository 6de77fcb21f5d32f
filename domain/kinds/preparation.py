"""The steps of a write that are the same for every kind, around the kind's own `Rules`."""

from ..json_types import Object
from ..objects.field_errors import FieldError
from ..objects.metadata import validate_metadata, validate_metadata_update
from ..objects.paths import carry, same, with_metadata
from .rules import Facet, Occasion, Rules

_SERVER_OWNED = ("uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds")
_STATUS = ("status",)


def without_server_fields(obj: Object) -> Object:
    """A new object, less what only the server may set."""
    return with_metadata(obj, selfLink=None, **dict.fromkeys(_SERVER_OWNED))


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
    metadata.pop("selfLink", None)
    if rules.generation and not same(rules.generation(new), rules.generation(old)):
        metadata["generation"] = before.get("generation", 0) + 1
    return {**new, "metadata": metadata}


def _metadata_errors(rules: Rules, obj: Object, namespaced: bool) -> list[FieldError]:
    return list(
        validate_metadata(
            obj["metadata"],
            rules.name,
            namespaced=namespaced,
            strict_finalizers=rules.strict_finalizers,
        )
    )


def create_errors(rules: Rules, obj: Object, *, namespaced: bool) -> list[FieldError]:
    if rules.metadata_last:
        return list(rules.validate(obj)) or _metadata_errors(rules, obj, namespaced)
    return [*_metadata_errors(rules, obj, namespaced), *rules.validate(obj)]


def update_errors(
    rules: Rules, facet: Facet | None, new: Object, old: Object, *, namespaced: bool
) -> list[FieldError]:
    errors = _metadata_errors(rules, new, namespaced)
    errors += validate_metadata_update(new["metadata"], old["metadata"])
    check = facet.validate if facet else rules.validate_update
    errors += check(new, old) if check else rules.validate(new)
    return errors
