"""Checking what a definition's versions declare.

A part that is the same in every version is reported once, directly under `spec`.
"""

from collections.abc import Callable, Iterator, Sequence

from returns.result import Failure

from ...json_types import Json, Object
from ...objects import names
from ...objects.field_errors import Errors, FieldError, duplicate, invalid, required, too_many
from ...objects.paths import without
from ..checks import each, repeated
from ..layouts import laid_out
from .serving import schema_of

_COLUMN_TYPES = ("boolean", "date", "integer", "number", "string")
_COLUMN_FORMATS = ("byte", "date", "date-time", "double", "float", "int32", "int64", "password")
_SCALE_PATHS = {
    "specReplicasPath": ((".spec.",), ".spec"),
    "statusReplicasPath": ((".status.",), ".status"),
    "labelSelectorPath": ((".spec.", ".status."), "either .spec or .status"),
}
_LAYOUT = {"name": "", "served": False, "storage": False, "deprecated": False} | dict.fromkeys(
    ("deprecationWarning", "schema", "subresources", "additionalPrinterColumns", "selectableFields")
)
_NOT_SIMPLE = "must be a simple json path starting with ."
_MOST_SELECTABLE = 8
_LONGEST_WARNING = 256


def label_errors(path: str, name: str) -> list[FieldError]:
    problems = names.dns1035_label(name)
    return [invalid(path, name, ",".join(problems))] if problems else []


def _shared(versions: Sequence[Object]) -> list[str]:
    return [
        key
        for key in _PARTS
        if versions and all(version.get(key) == versions[0].get(key) for version in versions[1:])
    ]


def own_errors(versions: Sequence[Object]) -> Iterator[FieldError]:
    shared = _shared(versions)
    for path, version in each("spec.versions", versions):
        yield from label_errors(f"{path}.name", version["name"])
        if (warning := version.get("deprecationWarning")) is not None:
            for problem in _warning_problems(warning, version.get("deprecated", False)):
                yield invalid(f"{path}.deprecationWarning", warning, problem)
        for key, check in _PARTS.items():
            if key in version and key not in shared:
                # A schema that has moved up to `spec` is not found by a version's own fields.
                seen = version | {"schema": None} if "schema" in shared else version
                yield from check(version[key], f"{path}.{key}", [seen])
    outlines = [laid_out(without(version, *shared), _LAYOUT) for version in versions]
    if len({version["name"] for version in versions}) < len(versions):
        yield invalid("spec.versions", outlines, "must contain unique version names")
    if sum(version["storage"] for version in versions) != 1:
        detail = "must have exactly one version marked as storage version"
        yield invalid("spec.versions", outlines or None, detail)
    if versions and versions[0]["name"]:
        yield from label_errors("spec.version", versions[0]["name"])


def shared_errors(versions: Sequence[Object]) -> Iterator[FieldError]:
    shared = _shared(versions)
    for key in shared:
        if key in versions[0]:
            path = "spec.validation" if key == "schema" else f"spec.{key}"
            seen = versions if "schema" in shared else [{}]
            yield from _PARTS[key](versions[0][key], path, seen)


def _warning_problems(warning: str, deprecated: bool) -> Iterator[str]:
    if not deprecated:
        yield "can only be set for deprecated versions"
        return
    if len(warning.encode()) > _LONGEST_WARNING:
        yield f"must be <= {_LONGEST_WARNING} characters long"
    if not warning:
        yield "must not be an empty string"
    elif not warning.isprintable():
        index = next(i for i, character in enumerate(warning) if not character.isprintable())
        yield (
            "must only contain printable UTF-8 characters; "
            f"non-printable character found at index {len(warning[:index].encode())}"
        )


def _schema_errors(holder: Object, path: str, versions: Sequence[Object]) -> Errors:
    if "openAPIV3Schema" not in holder:
        return ()
    from .schemas import schema_errors

    has_status = any("status" in version.get("subresources", ()) for version in versions)
    path = f"{path}.openAPIV3Schema"
    return schema_errors(holder["openAPIV3Schema"], path, has_status=has_status)


def _subresource_errors(subresources: Object, path: str, _: Sequence[Object]) -> Errors:
    for key, text in subresources.get("scale", {}).items():
        at, (prefixes, where) = f"{path}.scale.{key}", _SCALE_PATHS[key]
        if not text:
            yield from () if key == "labelSelectorPath" else [required(at)]
        elif not text.startswith("."):
            yield invalid(at, text, _NOT_SIMPLE)
        elif not text.startswith(prefixes):
            yield invalid(at, text, f"should be a json path under {where}")


def _column_errors(columns: Sequence[Object], path: str, _: Sequence[Object]) -> Errors:
    types, formats = (f"must be one of {','.join(c)}" for c in (_COLUMN_TYPES, _COLUMN_FORMATS))
    for at, column in each(path, columns):
        if not column["name"]:
            yield required(f"{at}.name")
        if not column["type"]:
            yield required(f"{at}.type", types)
        elif column["type"] not in _COLUMN_TYPES:
            yield invalid(f"{at}.type", column["type"], types)
        if column.get("format", "date") not in _COLUMN_FORMATS:
            yield invalid(f"{at}.format", column["format"], formats)
        if not column["jsonPath"]:
            yield required(f"{at}.JSONPath")
        elif not column["jsonPath"].startswith("."):
            yield invalid(f"{at}.JSONPath", column["jsonPath"], _NOT_SIMPLE)


def _selectable_errors(fields: Sequence[Object], path: str, versions: Sequence[Object]) -> Errors:
    from ..custom.field_paths import locate

    if "openAPIV3Schema" not in (versions[0].get("schema") or {}):
        own = path.startswith("spec.versions")
        what = "`version.schema.openAPIV3Schema` is not" if own else "validations.schema is"
        yield invalid(path, "", f"may only be set when {what} included")
        return
    seen: set[Json] = set()
    for index, field in enumerate(fields):
        at, text = f"{path}[{index}].jsonPath", field["jsonPath"]
        found = locate(text, schema_of(versions[0]), brackets=False)
        if not text:
            yield required(at)
        elif isinstance(found, Failure):
            yield invalid(at, text, f"is an invalid path: {found.failure()}")
        else:
            place, schema = found.unwrap()
            yield from (invalid(at, text, why) for why in _selectable_problems(place, schema))
            if repeated(seen, place):
                yield duplicate(at, text)
    if len(seen) > _MOST_SELECTABLE:
        yield too_many(path, len(seen), _MOST_SELECTABLE)


def _selectable_problems(place: str, schema: Object) -> Iterator[str]:
    if place.partition(".")[0] == "metadata":
        yield "must not point to fields in metadata"
    if schema.get("type") not in ("string", "boolean", "integer"):
        yield (
            "must point to a field of type string, boolean or integer. "
            "Enum string fields and strings with formats are allowed."
        )


# Each takes the part, its path, and the versions that have it.
_PARTS: dict[str, Callable[[Json, str, Sequence[Object]], Errors]] = {
    "schema": _schema_errors,
    "subresources": _subresource_errors,
    "additionalPrinterColumns": _column_errors,
    "selectableFields": _selectable_errors,
}
