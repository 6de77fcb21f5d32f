"""What is wrong with one field of an object, in the words that clients match on."""

from collections.abc import Iterable
from typing import TypeAlias

from attrs import frozen

from ..json_types import Json, Object
from .excess import MOST_LISTED, MOST_TEXT, abridged, weight
from .wording import quote, show


@frozen
class FieldError:
    reason: str
    field: str
    message: str

    def __str__(self) -> str:
        return f"{self.field}: {self.message}"

    def as_cause(self) -> Object:
        cause = {"reason": self.reason, "message": self.message}
        return cause | {"field": self.field} if self.field else cause


Errors: TypeAlias = Iterable[FieldError]
EXCUSED = "Excused"
_UNLISTED = FieldError("FieldValueTooMany", "<nil>", "Too many: further errors are not listed")


def _error(reason: str, path: str, *parts: str) -> FieldError:
    return FieldError(reason, abridged(path), ": ".join(abridged(part) for part in parts if part))


def required(path: str, detail: str = "") -> FieldError:
    return _error("FieldValueRequired", path, "Required value", detail)


def forbidden(path: str, detail: str) -> FieldError:
    return _error("FieldValueForbidden", path, "Forbidden", detail)


def invalid(path: str, value: Json, detail: str) -> FieldError:
    return _error("FieldValueInvalid", path, "Invalid value", show(value), detail)


def invalid_each(path: str, value: Json, details: Iterable[str]) -> list[FieldError]:
    """One error for each message of a rule in `names`."""
    return [invalid(path, value, detail) for detail in details] if details else []


def wrong_type(path: str, value: Json, detail: str) -> FieldError:
    return _error("FieldValueTypeInvalid", path, "Invalid value", show(value), detail)


def duplicate(path: str, value: Json) -> FieldError:
    return _error("FieldValueDuplicate", path, "Duplicate value", show(value))


def not_found(path: str, value: Json) -> FieldError:
    return _error("FieldValueNotFound", path, "Not found", show(value))


def not_supported(path: str, value: Json, supported: Iterable[str]) -> FieldError:
    choices = ", ".join(map(quote, supported))
    detail = f"supported values: {choices}" if choices else ""
    return _error("FieldValueNotSupported", path, "Unsupported value", show(value), detail)


def too_long(path: str, most: int) -> FieldError:
    unit = "byte" if most == 1 else "bytes"
    return _error("FieldValueTooLong", path, "Too long", f"may not be more than {most} {unit}")


def too_many(path: str, count: int, most: int) -> FieldError:
    detail = f"must have at most {most} {'item' if most == 1 else 'items'}"
    return _error("FieldValueTooMany", path, "Too many", str(count), detail)


def internal(path: str, detail: str) -> FieldError:
    return _error("InternalError", path, "Internal error", detail)


def excused(error: FieldError) -> FieldError:
    """An error that an update only warns of, because the object already had it."""
    return FieldError(EXCUSED, error.field, error.message)


def first_errors(errors: Errors) -> list[FieldError]:
    """As many as a refusal lists. Excused ones take no room, so they cannot hide a real one."""
    kept: list[FieldError] = []
    room = MOST_TEXT
    for error in errors:
        if error.reason != EXCUSED:
            if room <= 0:
                return [*kept, _UNLISTED]
            room -= weight(str(error))
            kept.append(error)
        elif len(kept) < MOST_LISTED:
            kept.append(error)
    return kept


def immutable(path: str, new: Json, old: Json) -> list[FieldError]:
    return [] if new == old else [invalid(path, new, "field is immutable")]


def non_negative(path: str, value: int | None) -> list[FieldError]:
    if value is None or value >= 0:
        return []
    return [invalid(path, value, "must be greater than or equal to 0")]
