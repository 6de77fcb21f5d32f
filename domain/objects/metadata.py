"""The rules for `metadata`, which hold for every kind."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from ..json_types import Object
from . import names
from .field_errors import (
    Errors,
    FieldError,
    forbidden,
    invalid,
    invalid_each,
    non_negative,
    required,
    too_long,
)
from .wording import quote

ORPHAN, FOREGROUND = "orphan", "foregroundDeletion"
STANDARD_FINALIZERS = ("kubernetes", ORPHAN, FOREGROUND)
ANNOTATIONS_LIMIT = 256 * 1024
_FIXED = (
    "name",
    "namespace",
    "uid",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
)


@lru_cache(maxsize=4096)
def _label_problems(key: str, value: str) -> tuple[tuple[str, str], ...]:
    return (
        *((key, problem) for problem in names.qualified_name(key)),
        *((value, problem) for problem in names.label_value(value)),
    )


def validate_labels(labels: Mapping[str, str] | None, path: str) -> list[FieldError]:
    errors = []
    for key, value in labels.items() if labels else ():
        for text, problem in _label_problems(key, value):
            errors.append(invalid(path, text, problem))
    return errors


def annotations_size(annotations: Mapping[str, str]) -> int:
    return sum(len(key.encode()) + len(value.encode()) for key, value in annotations.items())


def validate_annotations(annotations: Mapping[str, str] | None, path: str) -> list[FieldError]:
    if not annotations:
        return []
    errors = [
        invalid(path, key, problem)
        for key in annotations
        for problem in names.qualified_name(key.lower())
    ]
    if annotations_size(annotations) > ANNOTATIONS_LIMIT:
        errors.append(too_long(path, ANNOTATIONS_LIMIT))
    return errors


def validate_finalizer_name(name: str, path: str) -> list[FieldError]:
    """The stricter rule of the built-in kinds: a finalizer is a standard one or has a domain."""
    if "/" in name or name in STANDARD_FINALIZERS:
        return []
    return [
        invalid(path, name, "name is neither a standard finalizer name nor is it fully qualified")
    ]


def _validate_finalizers(finalizers: Sequence[str], path: str, strict: bool) -> Errors:
    for index, name in enumerate(finalizers):
        yield from invalid_each(path, name, names.qualified_name(name))
        if strict:
            yield from validate_finalizer_name(name, f"{path}[{index}]")
    if ORPHAN in finalizers and FOREGROUND in finalizers:
        yield invalid(path, finalizers, f"finalizer {ORPHAN} and {FOREGROUND} cannot be both set")


def _validate_owners(owners: Sequence[Object], path: str) -> Errors:
    controller = ""
    for owner in owners:
        api_version = owner["apiVersion"]
        if api_version.count("/") > 1 or not api_version.rpartition("/")[2]:
            yield invalid(f"{path}.apiVersion", api_version, "version must not be empty")
        for key in ("kind", "name", "uid"):
            if not owner[key]:
                yield invalid(f"{path}.{key}", "", "must not be empty")
        if (api_version, owner["kind"]) == ("v1", "Event"):
            yield invalid(path, owner, "/v1, Kind=Event is disallowed from being an owner")
        if owner.get("controller"):
            this = f"{owner['kind']}/{owner['name']}"
            if controller:
                found = f'Found "true" in references for {controller} and {this}'
                yield invalid(
                    path, owners, f"Only one reference can have Controller set to true. {found}"
                )
            controller = controller or this


def validate_metadata(
    metadata: Object,
    name_rule: names.NameRule,
    *,
    namespaced: bool,
    strict_finalizers: bool = False,
    path: str = "metadata",
) -> Iterator[FieldError]:
    if prefix := metadata.get("generateName"):
        yield from invalid_each(f"{path}.generateName", prefix, names.as_prefix(name_rule, prefix))
    if name := metadata.get("name"):
        yield from invalid_each(f"{path}.name", name, name_rule(name))
    else:
        yield required(f"{path}.name", "name or generateName is required")
    namespace = metadata.get("namespace")
    if namespaced and not namespace:
        yield required(f"{path}.namespace")
    elif namespace and not namespaced:
        yield forbidden(f"{path}.namespace", "not allowed on this type")
    elif namespace:
        yield from invalid_each(f"{path}.namespace", namespace, names.dns_label(namespace))
    yield from non_negative(f"{path}.generation", metadata.get("generation"))
    yield from validate_labels(metadata.get("labels"), f"{path}.labels")
    if annotations := metadata.get("annotations"):
        yield from validate_annotations(annotations, f"{path}.annotations")
    if owners := metadata.get("ownerReferences"):
        yield from _validate_owners(owners, f"{path}.ownerReferences")
    if finalizers := metadata.get("finalizers"):
        yield from _validate_finalizers(finalizers, f"{path}.finalizers", strict_finalizers)


def validate_metadata_update(new: Object, old: Object) -> Iterator[FieldError]:
    if "deletionTimestamp" in old:
        added = sorted(set(new.get("finalizers", ())) - set(old.get("finalizers", ())))
        if added:
            yield forbidden(
                "metadata.finalizers",
                "no new finalizers can be added if the object is being deleted, "
                f"found new finalizers []string{{{', '.join(map(quote, added))}}}",
            )
    for key in _FIXED:
        if new.get(key, ...) != old.get(key, ...):  # A time can be present and null.
            yield invalid(f"metadata.{key}", new.get(key), "field is immutable")


def validate_label_selector(
    selector: Object | None, path: str, *, any_value: bool = False
) -> Iterator[FieldError]:
    """Check `matchLabels` and `matchExpressions`; `any_value` spares the expressions' values."""
    if not selector:
        return
    yield from validate_labels(selector.get("matchLabels"), f"{path}.matchLabels")
    for index, expression in enumerate(selector.get("matchExpressions", ())):
        at = f"{path}.matchExpressions[{index}]"
        yield from validate_selector_requirement(expression, at, any_value=any_value)


def validate_selector_requirement(
    expression: Object, path: str, *, any_value: bool = False
) -> Iterator[FieldError]:
    key = expression["key"]
    yield from validate_selector_values(expression, path)
    yield from invalid_each(f"{path}.key", key, names.qualified_name(key))
    for place, value in enumerate(() if any_value else expression.get("values", ())):
        yield from invalid_each(f"{path}.values[{place}]", value, names.label_value(value))


def validate_selector_values(expression: Object, path: str) -> Iterator[FieldError]:
    """The operator, and whether it takes values."""
    operator, values = expression["operator"], expression.get("values")
    if operator not in ("In", "NotIn", "Exists", "DoesNotExist"):
        yield invalid(f"{path}.operator", operator, "not a valid selector operator")
    elif operator.endswith("In") and not values:
        yield required(f"{path}.values", "must be specified when `operator` is 'In' or 'NotIn'")
    elif values and not operator.endswith("In"):
        detail = "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
        yield forbidden(f"{path}.values", detail)


def without_repeated_owners(metadata: Object) -> tuple[Object, list[str]]:
    """The metadata with each owner reference once, and the UIDs of those that were dropped."""
    owners = metadata.get("ownerReferences", ())
    if len(owners) < 2:
        return metadata, []
    distinct: dict[str, Object] = {}
    repeated = []
    for owner in owners:
        if distinct.setdefault(str(sorted(owner.items())), owner) is not owner:
            repeated.append(owner["uid"])
    return {**metadata, "ownerReferences": list(distinct.values())}, repeated
