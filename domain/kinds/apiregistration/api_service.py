"""APIService. It is stored and judged, but no request is ever passed on to its service."""

from binascii import a2b_base64

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, invalid, required
from ...objects.wording import quote
from ..checks import between_message, each, named, one_of, present
from ..conditions import condition_of, with_condition
from ..rules import Facet, Occasion, Rules, with_old_metadata
from ..tables import AGE, NAME, Column, Table


def _availability_of(spec: Object, service_exists: bool) -> tuple[str, str, str]:
    if "service" not in spec:
        return "True", "Local", "Local APIServices are always available"
    service = f"service/{spec['service']['name']} in {quote(spec['service']['namespace'])}"
    if service_exists:
        return "False", "FailedDiscoveryCheck", f"Kubeling passes no requests on to {service}"
    return "False", "ServiceNotFound", f"{service} is not present"


def with_availability(api_service: Object, now: str, *, service_exists: bool = False) -> Object:
    status, reason, message = _availability_of(api_service["spec"], service_exists)
    condition = {"type": "Available", "status": status, "reason": reason, "message": message}
    return with_condition(api_service, condition, now)


def _available_if_local(api_service: Object, occasion: Occasion) -> Object:
    local = "service" not in api_service["spec"]
    return with_availability(api_service, occasion.now) if local else api_service


def _validate_local(spec: Object) -> Errors:
    if "caBundle" in spec:
        size = f"{len(a2b_base64(spec['caBundle']))} bytes"
        yield invalid("spec.caBundle", size, "local APIServices may not have a caBundle")
    if "insecureSkipTLSVerify" in spec:
        detail = "local APIServices may not have insecureSkipTLSVerify"
        yield invalid("spec.insecureSkipTLSVerify", True, detail)


def _validate_remote(spec: Object) -> Errors:
    service = spec["service"]
    for key in ("namespace", "name"):
        yield from present(f"spec.service.{key}", service.get(key))
    if not 1 <= service["port"] <= 65535:
        detail = f"port is not valid: {between_message(1, 65535)}"
        yield invalid("spec.service.port", service["port"], detail)
    if "insecureSkipTLSVerify" in spec and "caBundle" in spec:
        yield invalid("spec.insecureSkipTLSVerify", True, "may not be true if caBundle is present")


def _validate(api_service: Object) -> Errors:
    spec = api_service["spec"]
    group, version = spec.get("group"), spec.get("version", "")
    expected = f"{version}.{group or ''}"
    for key in ("generateName", "name"):
        name = api_service["metadata"].get(key)
        if name and name != expected and not names.path_segment(name):
            detail = f'must be `spec.version+"."+spec.group`: {quote(expected)}'
            yield invalid(f"metadata.{key}", name, detail)
    if not group and version != "v1":
        yield required("spec.group", "only v1 may have an empty group and it better be legacy kube")
    yield from named("spec.group", group, names.dns_subdomain)
    yield from named("spec.version", version, names.dns1035_label)
    for key, most in (("groupPriorityMinimum", 20000), ("versionPriority", 1000)):
        if not 0 < spec[key] <= most:
            yield invalid(f"spec.{key}", spec[key], f"must be positive and less than {most}")
    yield from _validate_remote(spec) if "service" in spec else _validate_local(spec)


def _validate_status(new: Object, _: Object) -> Errors:
    for at, condition in each("status.conditions", new["status"].get("conditions")):
        yield from one_of(f"{at}.status", condition["status"], ("True", "False", "Unknown"))


def _service(api_service: Object, _: float) -> str:
    service = api_service["spec"].get("service")
    return f"{service['namespace']}/{service['name']}" if service else "Local"


def _availability(api_service: Object, _: float) -> str:
    condition = condition_of(api_service, "Available") or {"status": "Unknown"}
    status, reason = condition["status"], condition.get("reason")
    return f"{status} ({reason})" if reason and status != "True" else str(status)


V1 = Rules(
    defaults={"apiregistration.v1.ServiceReference": {"port": 443}},
    name=names.path_segment,
    strict_finalizers=False,
    prepare_create=_available_if_local,
    validate=_validate,
    facets={
        "status": Facet(
            prepare=with_old_metadata, validate=_validate_status, unowned=(("metadata",), ("spec",))
        )
    },
    update_needs_version=True,
    table=Table((NAME, Column("Service", _service), Column("Available", _availability), AGE)),
)
