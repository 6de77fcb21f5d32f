"""Service. What is allocated for one is in `services.allocation`, and comes before these rules."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, forbidden
from ...objects.paths import put
from .. import load_balancers
from ..checks import one_of
from ..rules import Facet, Rules, text_at
from ..tables import AGE, NAME, Column, Table, labels_text
from .services import traits
from .services.defaults import SERVICE_DEFAULTS
from .services.updates import without_leftovers
from .services.validation import (
    TRAFFIC_POLICIES,
    service_warnings,
    validate_service,
    validate_service_update,
)


def _without_unused_policy(service: Object, *_: object) -> Object:
    """An ExternalName never shows `internalTrafficPolicy`, though a wrong one is still refused."""
    spec = service["spec"]
    if traits.takes_cluster_ip(spec) or spec.get("internalTrafficPolicy") not in TRAFFIC_POLICIES:
        return service
    return put(service, ("spec", "internalTrafficPolicy"), None)


def _validate_status(service: Object, _: Object) -> Errors:
    for path, entry in load_balancers.entry_points(service):
        if not traits.is_load_balancer(service["spec"]):
            detail = "may only be used when `spec.type` is 'LoadBalancer'"
            yield forbidden(load_balancers.INGRESS_PATH, detail)
            return
        yield from load_balancers.validate_entry_point(path, entry)
        if "ipMode" in entry and "ip" not in entry:
            yield forbidden(f"{path}.ipMode", "may not be specified when `ip` is not set")
        else:
            yield from one_of(f"{path}.ipMode", entry.get("ipMode"), ("Proxy", "VIP"))


def _external_address(service: Object, _: float) -> str:
    spec = service["spec"]
    if spec["type"] == traits.EXTERNAL_NAME:
        return spec.get("externalName", "")
    given = spec.get("externalIPs", [])
    if traits.is_load_balancer(spec):
        return ",".join(load_balancers.entry_point_names(service) + given) or "<pending>"
    return ",".join(given) or "<none>"


def _port(port: Object) -> str:
    on_nodes = f":{port['nodePort']}" if port.get("nodePort", 0) > 0 else ""
    return f"{port['port']}{on_nodes}/{port['protocol']}"


def _ports(service: Object, _: float) -> str:
    return ",".join(map(_port, service["spec"].get("ports", ()))) or "<none>"


def _selector(service: Object, _: float) -> str:
    return labels_text(service["spec"].get("selector")) or "<none>"


V1 = Rules(
    defaults=SERVICE_DEFAULTS,
    name=names.dns1035_label,
    prepare_create=_without_unused_policy,
    prepare_update=lambda new, old, _: _without_unused_policy(without_leftovers(new, old)),
    name_on_update=False,
    validate=validate_service,
    validate_update=validate_service_update,
    warnings=service_warnings,
    facets={
        "status": Facet(validate=_validate_status, warnings=load_balancers.entry_point_warnings)
    },
    created_by_update=True,
    returns_deleted=True,
    selectable={
        "spec.clusterIP": text_at("spec", "clusterIP"),
        "spec.type": text_at("spec", "type"),
    },
    table=Table(
        (
            NAME,
            Column("Type", lambda service, _: service["spec"]["type"]),
            Column(
                "Cluster-IP", lambda service, _: service["spec"].get("clusterIPs", ["<none>"])[0]
            ),
            Column("External-IP", _external_address),
            Column("Port(s)", _ports),
            AGE,
            Column("Selector", _selector, priority=1),
        )
    ),
)
