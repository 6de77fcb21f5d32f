"""Adding and lifting a finalizer."""

from ..json_types import Object


def finalizers_of(obj: Object) -> list[str]:
    return obj["metadata"].get("finalizers") or []


def finalizer_patch(obj: Object, finalizer: str, *, wanted: bool) -> Object:
    """A merge patch, for this version of the object alone."""
    names = [name for name in finalizers_of(obj) if name != finalizer] + [finalizer] * wanted
    version = obj["metadata"]["resourceVersion"]
    return {"metadata": {"resourceVersion": version, "finalizers": names or None}}
