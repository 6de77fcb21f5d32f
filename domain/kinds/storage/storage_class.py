"""StorageClass."""

from collections.abc import Iterable, Iterator
from operator import itemgetter

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, duplicate, forbidden, immutable
from ..checks import each, named, one_of, present, unique
from ..core.pods.warnings import DEPRECATED_NODE_LABELS
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table
from .parameters import validate_parameters, validate_provisioner

_DEFAULT_MARKS = (
    "storageclass.kubernetes.io/is-default-class",
    "storageclass.beta.kubernetes.io/is-default-class",
)


def _is_default(storage_class: Object) -> bool:
    annotations = storage_class["metadata"].get("annotations", {})
    return any(annotations.get(mark) == "true" for mark in _DEFAULT_MARKS)


def default_class_name(classes: Iterable[Object]) -> str | None:
    """Of several defaults the newest counts, and then the first by name."""
    defaults = sorted(
        (one["metadata"] for one in classes if _is_default(one)), key=itemgetter("name")
    )
    return max(defaults, key=itemgetter("creationTimestamp"))["name"] if defaults else None


def _validate_topologies(terms: list[Object]) -> Errors:
    seen: list[dict[str, set[str]]] = []
    for term_path, term in each("allowedTopologies", terms):
        path, expressions = f"{term_path}.matchLabelExpressions", term.get("matchLabelExpressions")
        for at, expression in each(path, expressions):
            yield from present(f"{at}.values", expression["values"])
            yield from unique(f"{at}.values", expression["values"])
            yield from named(f"{at}.key", expression["key"], names.qualified_name)
        yield from unique(path, expressions, "key")
        meaning = {item["key"]: set(item["values"] or ()) for item in expressions or ()}
        if not meaning or meaning in seen:
            yield duplicate(path, "")
        seen.append(meaning)


def _validate(storage_class: Object) -> Errors:
    yield from validate_provisioner(storage_class["provisioner"], "provisioner")
    yield from validate_parameters(storage_class.get("parameters", {}))
    yield from one_of("reclaimPolicy", storage_class["reclaimPolicy"] or None, ("Delete", "Retain"))
    modes = ("Immediate", "WaitForFirstConsumer")
    yield from one_of("volumeBindingMode", storage_class["volumeBindingMode"], modes)
    yield from _validate_topologies(storage_class.get("allowedTopologies", []))


def _validate_update(new: Object, old: Object) -> Errors:
    yield from _validate(new)
    for key in ("parameters", "provisioner", "reclaimPolicy"):
        if new.get(key) != old.get(key):
            yield forbidden(key, f"updates to {key} are forbidden.")
    yield from immutable("volumeBindingMode", new["volumeBindingMode"], old["volumeBindingMode"])


def _warnings(storage_class: Object, _: Object | None) -> Iterator[str]:
    for path, term in each("allowedTopologies", storage_class.get("allowedTopologies")):
        for at, item in each(f"{path}.matchLabelExpressions", term.get("matchLabelExpressions")):
            if advice := DEPRECATED_NODE_LABELS.get(item["key"]):
                yield f"{at}.key: {advice}"


def _name(storage_class: Object, _: float) -> str:
    name: str = storage_class["metadata"]["name"]
    return f"{name} (default)" if _is_default(storage_class) else name


V1 = Rules(
    defaults={
        "storage.v1.StorageClass": {"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"}
    },
    validate=_validate,
    as_sent=(("parameters",),),
    validate_update=_validate_update,
    warnings=_warnings,
    returns_deleted=True,
    table=Table(
        (
            NAME._replace(cell=_name),
            Column("Provisioner", lambda obj, _: obj["provisioner"]),
            Column("ReclaimPolicy", lambda obj, _: obj["reclaimPolicy"]),
            Column("VolumeBindingMode", lambda obj, _: obj["volumeBindingMode"]),
            Column("AllowVolumeExpansion", lambda obj, _: obj.get("allowVolumeExpansion", False)),
            AGE,
        )
    ),
)
