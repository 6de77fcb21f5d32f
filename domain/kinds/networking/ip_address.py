"""IPAddress."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, invalid, required
from ..addresses import strict_ip
from ..checks import named, required_name
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table

MANAGED_BY = {"ipaddress.kubernetes.io/managed-by": "ipallocator.k8s.io"}
_PARENT = "spec.parentRef"


def address_of_service(address: str, namespace: str, name: str) -> Object:
    labels = {"ipaddress.kubernetes.io/ip-family": "IPv4"} | MANAGED_BY
    return {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "IPAddress",
        "metadata": {"name": address, "labels": labels},
        "spec": {"parentRef": {"resource": "services", "namespace": namespace, "name": name}},
    }


def _validate(address: Object) -> Errors:
    parent = address["spec"].get("parentRef")
    if parent is None:
        yield required(_PARENT)
        return
    yield from named(f"{_PARENT}.group", parent.get("group"), names.dns_subdomain)
    for key in ("resource", "name"):
        yield from required_name(f"{_PARENT}.{key}", parent.get(key), names.path_segment)
    yield from named(f"{_PARENT}.namespace", parent.get("namespace"), names.path_segment)


def _validate_update(new: Object, old: Object) -> Errors:
    yield from _validate(new)
    if (parent := new["spec"].get("parentRef")) != old["spec"].get("parentRef"):
        keys = ("group", "resource", "namespace", "name")
        shown = None if parent is None else {key.title(): parent.get(key, "") for key in keys}
        yield invalid(_PARENT, shown, "field is immutable")


def _parent(address: Object, _: float) -> str:
    parent = address["spec"]["parentRef"]
    resource = ".".join(filter(None, (parent["resource"], parent.get("group")))).lower()
    return "/".join(filter(None, (resource, parent.get("namespace"), parent["name"])))


V1 = Rules(
    name=strict_ip,
    validate=_validate,
    validate_update=_validate_update,
    # The real server sends the age, but no column for it.
    table=Table((NAME, Column("ParentRef", _parent), AGE._replace(name=""))),
)
