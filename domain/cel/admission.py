"""The variables of admission policies and of webhooks' match conditions."""

from collections.abc import Mapping

from .program import Environment
from .types import BOOL, DYN, INT, STRING, TIMESTAMP, Type, list_of, map_of, object_of


def _object(name: str, strings: str, **others: Type) -> Type:
    return object_of(f"kubernetes.{name}", {**dict.fromkeys(strings.split(), STRING), **others})


_STRINGS = list_of(STRING)
_KIND = _object("GroupVersionKind", "group version kind")
_RESOURCE = _object("GroupVersionResource", "group version resource")
_REQUEST = _object(
    "AdmissionRequest",
    "subResource requestSubResource name namespace operation",
    kind=_KIND,
    resource=_RESOURCE,
    requestKind=_KIND,
    requestResource=_RESOURCE,
    userInfo=_object("UserInfo", "username uid", groups=_STRINGS, extra=map_of(STRING, _STRINGS)),
    dryRun=BOOL,
    options=DYN,
)
_CONDITION = _object(
    "NamespaceCondition", "status type message reason", lastTransitionTime=TIMESTAMP
)
_NAMESPACE = _object(
    "Namespace",
    "",
    metadata=_object(
        "NamespaceMetadata",
        "name generateName namespace UID resourceVersion",
        labels=map_of(STRING, STRING),
        annotations=map_of(STRING, STRING),
        creationTimestamp=TIMESTAMP,
        deletionGracePeriodSeconds=INT,
        deletionTimestamp=TIMESTAMP,
        generation=INT,
        finalizers=_STRINGS,
    ),
    spec=_object("NamespaceSpec", "", finalizers=_STRINGS),
    status=_object("NamespaceStatus", "phase", conditions=list_of(_CONDITION)),
)


def admission_environment(
    *,
    params: bool = False,
    authorizer: bool = True,
    variables: Mapping[str, Type] | None = None,
    stored: bool = False,
) -> Environment:
    declared = {"object": DYN, "oldObject": DYN, "request": _REQUEST, "namespaceObject": _NAMESPACE}
    if params:
        declared["params"] = DYN
    if authorizer:
        declared["authorizer"] = Type("kubernetes.authorization.Authorizer")
        declared["authorizer.requestResource"] = Type("kubernetes.authorization.ResourceCheck")
    if variables is not None:
        fields = {name: _as_variable(type_) for name, type_ in variables.items()}
        declared["variables"] = object_of("kubernetes.variables", fields)
    return Environment(declared, stored=stored)


def _as_variable(type_: Type) -> Type:
    """Only the language's own types survive the trip through a variable."""
    if type_.name in ("list", "map"):
        return Type(type_.name, *map(_as_variable, type_.params))
    return DYN if type_.name.startswith(("kubernetes.", "net.")) or type_.params else type_
