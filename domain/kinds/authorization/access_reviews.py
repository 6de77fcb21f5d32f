"""What the three kinds of access review share."""

from collections.abc import Iterator

from returns.pipeline import is_successful

from ...json_types import Json, Object
from ...objects.field_errors import FieldError, invalid, required
from ...objects.field_selectors import parse_field_selector
from ...objects.labels import parse_label_selector
from ...objects.metadata import validate_selector_requirement, validate_selector_values
from ..checks import each, present

_ATTRIBUTES = "spec.resourceAttributes"
_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")
_METADATA_ORDER = (
    "name",
    "generateName",
    "namespace",
    "resourceVersion",
    "generation",
    "labels",
    "annotations",
    "ownerReferences",
    "finalizers",
)
_SELECTORS = ("fieldSelector", "labelSelector")


def validate_question(spec: Object) -> Iterator[FieldError]:
    resource = spec.get("resourceAttributes")
    if resource is None and "nonResourceAttributes" not in spec:
        detail = "exactly one of nonResourceAttributes or resourceAttributes must be specified"
        yield invalid(_ATTRIBUTES, None, detail)
    if resource is not None:
        yield from without_path(spec, "cannot be specified in combination with resourceAttributes")


def without_path(spec: Object, detail: str) -> Iterator[FieldError]:
    if (asked := spec.get("nonResourceAttributes")) is not None:
        shown = {"Path": asked.get("path", ""), "Verb": asked.get("verb", "")}
        yield invalid("spec.nonResourceAttributes", shown, detail)


def validate_user(spec: Object) -> Iterator[FieldError]:
    if not spec.get("user") and not spec.get("groups"):
        yield invalid("spec.user", "", "at least one of user or group must be specified")


def _selectors(spec: Object) -> Iterator[tuple[str, Object]]:
    asked = spec.get("resourceAttributes", {})
    return ((key, asked[key]) for key in _SELECTORS if key in asked)


def validate_selectors(spec: Object) -> Iterator[FieldError]:
    for key, selector in _selectors(spec):
        path = f"{_ATTRIBUTES}.{key}"
        raw, requirements = selector.get("rawSelector"), selector.get("requirements")
        if raw and requirements:
            detail = "may not specified at the same time as requirements"
            yield invalid(f"{path}.rawSelector", raw, detail)
        if not raw and not requirements:
            detail = f"when {path} is specified, requirements or rawSelector is required"
            yield required(f"{path}.requirements", detail)
        for at, requirement in each(f"{path}.requirements", requirements):
            if key == "labelSelector":
                errors = validate_selector_requirement(requirement, at)
            else:
                yield from present(f"{at}.key", requirement["key"], "must be specified")
                errors = validate_selector_values(requirement, at)
            # An operator from a later release is ignored, and the answer says so.
            yield from (error for error in errors if error.field != f"{at}.operator")


def validate_no_metadata(review: Object, *, namespaced: bool = False) -> Iterator[FieldError]:
    metadata = review["metadata"]
    if metadata.keys() - {"managedFields", "namespace"}:
        detail = "must be empty except for namespace" if namespaced else "must be empty"
        yield invalid("metadata", _as_printed(metadata), detail)


def _as_printed(metadata: Object) -> Object:
    shown = {key: _sorted(metadata[key]) for key in _METADATA_ORDER if key in metadata}
    if entries := metadata.get("managedFields"):
        shown["managedFields"] = [e | {"fieldsV1": _sorted(e["fieldsV1"])} for e in entries]
    return shown


def _sorted(value: Json) -> Json:
    return {key: _sorted(value[key]) for key in sorted(value)} if type(value) is dict else value


def _understood(key: str, selector: Object) -> list[bool]:
    """For each part of a selector, whether an authorizer could use it."""
    if raw := selector.get("rawSelector"):
        parsed = parse_label_selector(raw) if key == "labelSelector" else parse_field_selector(raw)
        return [is_successful(parsed)]
    parts = selector.get("requirements", ())
    if key == "labelSelector":
        return [part["operator"] in _OPERATORS for part in parts]
    return [part["operator"] in _OPERATORS[:2] and len(part["values"]) == 1 for part in parts]


def evaluation_error(spec: Object) -> str:
    """What the answer to a valid review remarks about its selectors."""
    return "; ".join(
        f"{_ATTRIBUTES}.{key} {'partially ' if any(parts) else ''}ignored due to parse error"
        for key, selector in _selectors(spec)
        if not all(parts := _understood(key, selector))
    )
