"""IngressClass."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, forbidden, immutable, required
from ..checks import domain_prefixed_path, most_bytes, named, one_of
from ..rules import Rules, spec
from ..tables import AGE, NAME, Column, Table
from .references import validate_typed_reference


def _validate_parameters(parameters: Object) -> Errors:
    yield from validate_typed_reference("spec.parameters", parameters)
    scope, path = parameters["scope"], "spec.parameters.namespace"
    yield from one_of("spec.parameters.scope", scope, ("Cluster", "Namespace"))
    if scope == "Namespace":
        if "namespace" not in parameters:
            yield required(path, "`parameters.scope` is set to 'Namespace'")
        yield from named(path, parameters.get("namespace"), names.dns_label)
    elif scope == "Cluster" and "namespace" in parameters:
        yield forbidden(path, "`parameters.scope` is set to 'Cluster'")


def _validate(ingress_class: Object) -> Errors:
    controller = ingress_class["spec"].get("controller", "")
    yield from most_bytes("spec.controller", controller, 250)
    yield from domain_prefixed_path("spec.controller", controller)
    if "parameters" in ingress_class["spec"]:
        yield from _validate_parameters(ingress_class["spec"]["parameters"])


def _validate_update(new: Object, old: Object) -> Errors:
    controller = new["spec"].get("controller", "")
    yield from immutable("spec.controller", controller, old["spec"]["controller"])
    yield from _validate(new)


def _scoped(parameters: Object) -> Object:
    return parameters if parameters["scope"] is not None else {**parameters, "scope": "Cluster"}


def _parameters(ingress_class: Object, _: float) -> str:
    if not (parameters := ingress_class["spec"].get("parameters")):
        return "<none>"
    group = f".{parameters['apiGroup']}" if "apiGroup" in parameters else ""
    return f"{parameters['kind']}{group}/{parameters['name']}"


V1 = Rules(
    defaults={"networking.v1.IngressClassParametersReference": _scoped},
    generation=spec,
    validate=_validate,
    validate_update=_validate_update,
    table=Table(
        (
            NAME,
            Column("Controller", lambda ingress_class, _: ingress_class["spec"]["controller"]),
            Column("Parameters", _parameters),
            AGE,
        )
    ),
)
