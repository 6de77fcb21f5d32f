"""Ingress."""

from collections.abc import Iterable
from operator import itemgetter

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, invalid, required
from ...objects.paths import dig, put
from .. import load_balancers
from ..addresses import port_name, validate_port, wildcard_subdomain
from ..checks import each, named, one_of, present, required_name
from ..rules import Facet, Rules, spec
from ..tables import AGE, NAME, Column, Table, first_few
from .references import validate_typed_reference

_CLASS_ANNOTATION = "kubernetes.io/ingress.class"
_IS_DEFAULT = ("annotations", "ingressclass.kubernetes.io/is-default-class")
_PATH_TYPES = ("Exact", "ImplementationSpecific", "Prefix")
_NOT_IN_PATHS = ("//", "/./", "/../", "%2f", "%2F")
_NOT_AT_THE_END = ("/..", "/.")


def _host(text: str) -> list[str]:
    return wildcard_subdomain(text) if "*" in text else names.dns_subdomain(text)


def _validate_backend(path: str, backend: Object) -> Errors:
    if len(backend) == 2:
        return [invalid(path, "", "cannot set both resource and service backends")]
    if "resource" in backend:
        return validate_typed_reference(f"{path}.resource", backend["resource"])
    if "service" in backend:
        return _validate_service(path, backend["service"])
    return [invalid(path, "", "resource or service backend is required")]


def _validate_service(path: str, service: Object) -> Errors:
    yield from required_name(f"{path}.service.name", service["name"], names.dns1035_label)
    port = service["port"]
    if len(port) == 2:
        yield invalid(path, "", "cannot set both port name & port number")
    elif not port:
        yield required(path, "port name or number is required")
    else:
        yield from named(f"{path}.service.port.name", port.get("name"), port_name)
        yield from validate_port(f"{path}.service.port.number", port.get("number"))


def _path_problems(text: str, type_: str) -> Iterable[str]:
    literal = type_ in ("Exact", "Prefix")
    if not text.startswith("/") and (literal or (text and type_ in _PATH_TYPES)):
        yield "must be an absolute path"
    if literal:
        yield from (f"must not contain '{part}'" for part in _NOT_IN_PATHS if part in text)
        yield from (f"cannot end with '{end}'" for end in _NOT_AT_THE_END if text.endswith(end))


def _validate_route(path: str, route: Object) -> Errors:
    type_, text = route["pathType"], route.get("path", "")
    if type_ is None:
        yield required(f"{path}.pathType", "pathType must be specified")
        return
    yield from (invalid(f"{path}.path", text, why) for why in _path_problems(text, type_))
    yield from one_of(f"{path}.pathType", type_, _PATH_TYPES)
    yield from _validate_backend(f"{path}.backend", route["backend"])


def _validate_rule(path: str, rule: Object) -> Errors:
    if host := rule.get("host"):
        yield from load_balancers.validate_not_an_address(f"{path}.host", host)
        yield from named(f"{path}.host", host, _host)
    if "http" in rule:
        yield from present(f"{path}.http.paths", rule["http"]["paths"])
        for at, route in each(f"{path}.http.paths", rule["http"]["paths"]):
            yield from _validate_route(at, route)


def _validate_spec(spec: Object) -> Errors:
    if "defaultBackend" in spec:
        yield from _validate_backend("spec.defaultBackend", spec["defaultBackend"])
    elif "rules" not in spec:
        yield invalid("spec", None, "either `defaultBackend` or `rules` must be specified")
    for path, rule in each("spec.rules", spec.get("rules")):
        yield from _validate_rule(path, rule)
    for path, tls in each("spec.tls", spec.get("tls")):
        for at, host in each(f"{path}.hosts", tls.get("hosts")):
            yield from named(at, host, _host)
        yield from named(f"{path}.secretName", tls.get("secretName"), names.dns_subdomain)
    yield from named("spec.ingressClassName", spec.get("ingressClassName"), names.dns_subdomain)


def _annotated_class(ingress: Object) -> str | None:
    return dig(ingress, "metadata", "annotations", _CLASS_ANNOTATION)


def _validate(ingress: Object) -> Errors:
    yield from _validate_spec(ingress["spec"])
    annotated = _annotated_class(ingress)
    if annotated is not None and ingress["spec"].get("ingressClassName", annotated) != annotated:
        detail = "must match `ingressClassName` when both are specified"
        yield invalid(f"annotations.{_CLASS_ANNOTATION}", annotated, detail)


def _validate_status(ingress: Object, _: Object) -> Errors:
    for path, entry in load_balancers.entry_points(ingress):
        yield from load_balancers.validate_entry_point(path, entry)


def _warnings(ingress: Object, old: Object | None) -> Iterable[str]:
    annotated = _annotated_class(ingress) is not None
    if old is None and annotated and "ingressClassName" not in ingress["spec"]:
        yield (
            f'annotation "{_CLASS_ANNOTATION}" is deprecated, '
            "please use 'spec.ingressClassName' instead"
        )


def with_default_class(ingress: Object, classes: Iterable[Object]) -> Object:
    """Of several default classes the newest wins, and then the first by name."""
    if "ingressClassName" in ingress["spec"] or _annotated_class(ingress) is not None:
        return ingress
    defaults = [c["metadata"] for c in classes if dig(c, "metadata", *_IS_DEFAULT) == "true"]
    if not defaults:
        return ingress
    by_name = sorted(defaults, key=itemgetter("name"))
    newest = max(by_name, key=itemgetter("creationTimestamp"))
    return put(ingress, ("spec", "ingressClassName"), newest["name"])


def _hosts(ingress: Object, _: float) -> str:
    """The count of hosts left out includes the rules that have none."""
    rules = ingress["spec"].get("rules", ())
    hosts = [rule["host"] for rule in rules if "host" in rule]
    if sum("host" in rule for rule in rules[:-1]) >= 3:
        hosts += [""] * (len(rules) - len(hosts))
    return first_few(hosts) or "*"


V1 = Rules(
    generation=spec,
    validate=_validate,
    validate_update=lambda new, _: _validate_spec(new["spec"]),
    warnings=_warnings,
    facets={
        "status": Facet(validate=_validate_status, warnings=load_balancers.entry_point_warnings)
    },
    table=Table(
        (
            NAME,
            Column("Class", lambda ingress, _: ingress["spec"].get("ingressClassName", "<none>")),
            Column("Hosts", _hosts),
            Column("Address", lambda obj, _: ",".join(load_balancers.entry_point_names(obj))),
            Column("Ports", lambda ingress, _: "80, 443" if "tls" in ingress["spec"] else "80"),
            AGE,
        )
    ),
)
