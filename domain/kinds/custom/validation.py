"""Everything that one version of a definition demands of its objects."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from attrs import evolve

from ...json_types import Object
from ...objects.field_errors import FieldError, first_errors, invalid
from ...objects.metadata import ANNOTATIONS_LIMIT, annotations_size
from ...objects.paths import dig
from ...schema import extensions
from ...schema.bounds import NO_PATH
from ...schema.constraints import Constraints
from ...schema.keywords import VALIDATIONS
from ...schema.sites import Site, sites
from .scale import scale_errors

if TYPE_CHECKING:
    from .expressions import Expressions

# After one of these, a value may not be what the rules were compiled and costed for.
_BLOCKING = frozenset(
    f"FieldValue{name}"
    for name in ("NotSupported", "Required", "TooLong", "TooMany", "TypeInvalid")
)
_RULES_SKIPPED = invalid(
    NO_PATH,
    None,
    "some validation rules were not checked because the object was invalid; "
    "correct the existing errors to complete validation",
)


def nested_under(path: str, errors: list[FieldError]) -> list[FieldError]:
    """The errors of a value that was judged on its own, once it is known where it lies."""
    return [evolve(e, field=path if e.field == NO_PATH else f"{path}.{e.field}") for e in errors]


class Validator:
    def __init__(self, api_version: str, kind: str, schema: Object, scale: Object | None) -> None:
        self._identity = {"kind": kind, "apiVersion": api_version}
        self._schema, self._scale = schema, scale
        self._whole = Constraints(schema)
        self._status = Constraints(dig(schema, "properties", "status") or {})

    @cached_property
    def _lists(self) -> Site | None:
        return extensions.keyed_lists(self._schema)

    @cached_property
    def _embedded(self) -> Site | None:
        site = extensions.embedded_resources(self._schema)
        return site and site._replace(wanted=False)

    @cached_property
    def _expressions(self) -> "Expressions | None":
        site = sites(self._schema, lambda node: node.get(VALIDATIONS))
        if site is None:
            return None
        from .expressions import Expressions

        return Expressions(site)

    def validate(self, new: Object, old: Object | None = None) -> list[FieldError]:
        errors = list(self._identity_errors(new))
        if not errors:
            errors += self._whole.errors(new, old)
            errors += scale_errors(self._scale, new, with_spec=True) if self._scale else ()
        errors += first_errors(extensions.embedded_errors(self._embedded, new))
        return self._finished(errors, new, old)

    def validate_status(self, new: Object, old: Object) -> list[FieldError]:
        errors = []
        if "status" in new:
            errors += nested_under("status", self._status.errors(new["status"], old.get("status")))
        errors += scale_errors(self._scale, new, with_spec=False) if self._scale else ()
        return self._finished(errors, new, old)

    def _identity_errors(self, obj: Object) -> Iterator[FieldError]:
        for key, expected in self._identity.items():
            if obj.get(key) != expected:
                yield invalid(key, obj.get(key, ""), f"must be {expected}")

    def _finished(
        self, errors: list[FieldError], new: Object, old: Object | None
    ) -> list[FieldError]:
        repeats = first_errors(extensions.list_errors(self._lists, new))
        if repeats and not any(extensions.list_errors(self._lists, old)):
            errors = errors + repeats
        if self._expressions is None:
            return errors
        if _has_blocking_metadata(new) or any(error.reason in _BLOCKING for error in errors):
            return [*errors, _RULES_SKIPPED]
        return errors + self._expressions.errors(new, old)


def _has_blocking_metadata(obj: Object) -> bool:
    """The pipeline reports these itself."""
    metadata = obj["metadata"]
    too_large = annotations_size(metadata.get("annotations", {})) > ANNOTATIONS_LIMIT
    return too_large or not metadata.get("name")
