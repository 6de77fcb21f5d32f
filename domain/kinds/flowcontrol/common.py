"""What flow schemas and priority levels share."""

from ...json_types import Json, Object
from ...objects.field_errors import Errors, duplicate, invalid
from ...objects.paths import carry
from ..checks import each, present, repeated
from ..rules import Facet


def _validate_conditions(new: Object, _: Object) -> Errors:
    seen: set[Json] = set()
    for at, condition in each("status.conditions", new["status"].get("conditions")):
        type_ = condition.get("type", "")
        if repeated(seen, type_):
            yield duplicate(f"{at}.type", type_)
        yield from present(f"{at}.type", type_)


def _prepare_status(new: Object, old: Object, _: object) -> Object:
    return carry({**new, "metadata": old["metadata"]}, new, ("metadata", "managedFields"))


STATUS = Facet(
    prepare=_prepare_status, validate=_validate_conditions, unowned=(("metadata",), ("spec",))
)


def altered(name: str, spec: Object) -> Errors:
    """The refusal to change one of the objects that the server cannot do without."""
    return [invalid("spec", spec, f"spec of '{name}' must equal the fixed value")]
