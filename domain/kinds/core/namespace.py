"""Namespace."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, invalid
from ...objects.metadata import validate_finalizer_name
from ...objects.paths import put
from ..checks import each, named
from ..rules import Facet, Rules, text_at
from ..tables import AGE, NAME, Column, Table

NAME_LABEL = "kubernetes.io/metadata.name"
FINALIZER = "kubernetes"


def _labelled(namespace: Object) -> Object:
    name = namespace["metadata"].get("name")
    return put(namespace, ("metadata", "labels", NAME_LABEL), name) if name else namespace


def _finalizers(namespace: Object) -> list[str]:
    return namespace["spec"].get("finalizers", [])


def _prepare_create(namespace: Object, _: object) -> Object:
    finalizers = _finalizers(namespace)
    if FINALIZER not in finalizers:
        finalizers = [*finalizers, FINALIZER]
    # A generated name was not known when the defaults were set.
    namespace = _labelled(namespace)
    return {**namespace, "spec": {"finalizers": finalizers}, "status": {"phase": "Active"}}


def _validate_finalizer(path: str, name: str) -> Errors:
    return named(path, name, names.qualified_name) + validate_finalizer_name(name, path)


def _validate(namespace: Object) -> Errors:
    for name in _finalizers(namespace):
        yield from _validate_finalizer("spec.finalizers", name)


def _validate_finalize(namespace: Object, _: Object) -> Errors:
    for path, name in each("spec.finalizers", _finalizers(namespace)):
        yield from _validate_finalizer(path, name)


def _validate_status(namespace: Object, _: Object) -> Errors:
    deleted = "deletionTimestamp" in namespace["metadata"]
    wanted, state = ("Terminating", "not empty") if deleted else ("Active", "empty")
    if (phase := namespace["status"]["phase"]) != wanted:
        detail = f"may only be '{wanted}' if `deletionTimestamp` is {state}"
        yield invalid("status.Phase", phase, detail)


V1 = Rules(
    defaults={"core.v1.Namespace": _labelled, "core.v1.NamespaceStatus": {"phase": "Active"}},
    name=names.dns_label,
    prepare_create=_prepare_create,
    prepare_update=lambda new, old, _: {**new, "spec": old["spec"]},
    validate=_validate,
    facets={
        "status": Facet(validate=_validate_status),
        "finalize": Facet(writes=("spec",), validate=_validate_finalize, unowned=(("status",),)),
    },
    returns_deleted=True,
    unorphaned_policy="Foreground",
    held=lambda namespace: bool(_finalizers(namespace)),
    terminate=lambda namespace, _: put(namespace, ("status", "phase"), "Terminating"),
    selectable={"status.phase": text_at("status", "phase")},
    table=Table((NAME, Column("Status", lambda ns, _: ns["status"].get("phase", "")), AGE)),
)
