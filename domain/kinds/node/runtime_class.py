"""RuntimeClass."""

from collections.abc import Iterator

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, duplicate, immutable
from ...objects.metadata import validate_labels
from ...objects.paths import dig
from ..checks import each, named, repeated
from ..core.pods.resources import validate_requirements
from ..core.pods.tolerations import validate_tolerations
from ..core.pods.warnings import DEPRECATED_NODE_LABELS
from ..layouts import as_struct
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table

_IDENTITY = {"key": "", "operator": "", "value": "", "effect": ""}


def _validate_scheduling(scheduling: Object) -> Errors:
    tolerations = scheduling.get("tolerations", ())
    yield from validate_labels(scheduling.get("nodeSelector"), "scheduling.nodeSelector")
    yield from validate_tolerations(tolerations, "scheduling.tolerations.tolerations")
    seen: set[tuple[str, ...]] = set()
    for path, toleration in each("scheduling.tolerations", tolerations):
        if repeated(seen, tuple(toleration.get(key) for key in _IDENTITY)):
            yield duplicate(path, as_struct(toleration, **_IDENTITY, tolerationSeconds=None))


def _validate(runtime: Object) -> Errors:
    yield from named("handler", runtime["handler"], names.dns_label)
    if fixed := dig(runtime, "overhead", "podFixed"):
        yield from validate_requirements({"limits": fixed}, "overhead")
    yield from _validate_scheduling(runtime.get("scheduling", {}))


def _validate_update(new: Object, old: Object) -> Errors:
    yield from _validate(new)
    yield from immutable("handler", new["handler"], old["handler"])


def _warnings(runtime: Object, _: Object | None) -> Iterator[str]:
    for key in dig(runtime, "scheduling", "nodeSelector") or ():
        if key in DEPRECATED_NODE_LABELS:
            yield f"scheduling.nodeSelector: {DEPRECATED_NODE_LABELS[key]}"


V1 = Rules(
    strict_finalizers=False,
    validate=_validate,
    validate_update=_validate_update,
    warnings=_warnings,
    created_by_update=True,
    update_needs_version=True,
    table=Table((NAME, Column("Handler", lambda runtime, _: runtime["handler"]), AGE)),
)
