"""The CustomResourceDefinitions of the policy kinds.

Their schemas give types only. What else makes a policy invalid is in `faults`, so that it is
found, in the same words, whether these definitions or Kinitiras's are installed.
"""

from ..json_types import Object
from .kinds import GROUP, KINDS, VALIDATE, VERSION, Kind

_TEXT: Object = {"type": "string"}
_INTEGER: Object = {"type": "integer"}
_BOOLEAN: Object = {"type": "boolean"}
_OPEN: Object = {"x-kubernetes-preserve-unknown-fields": True}
_INTEGER_OR_TEXT: Object = {"x-kubernetes-int-or-string": True}


def _struct(*required: str, **fields: Object) -> Object:
    return {"type": "object", "properties": fields} | (
        {"required": [*required]} if required else {}
    )


def _list(item: Object) -> Object:
    return {"type": "array", "items": item}


def _map(value: Object) -> Object:
    return {"type": "object", "additionalProperties": value}


def _about(description: str, schema: Object = _TEXT) -> Object:
    return {"description": description} | schema


_TEXTS, _TEXT_MAP = _list(_TEXT), _map(_TEXT)
_IGNORED = _about("Accepted for Kinitiras's sake, and ignored.")

# Parts of a pod.
_REQUIREMENTS = _list(_struct("key", "operator", key=_TEXT, operator=_TEXT, values=_TEXTS))
_LABEL_SELECTOR = _struct(matchLabels=_TEXT_MAP, matchExpressions=_REQUIREMENTS)
_RESOURCES = _struct(
    requests=_map(_INTEGER_OR_TEXT),
    limits=_map(_INTEGER_OR_TEXT),
    claims=_list(_struct("name", name=_TEXT, request=_TEXT)),
)
_TOLERATIONS = _list(
    _struct(key=_TEXT, operator=_TEXT, value=_TEXT, effect=_TEXT, tolerationSeconds=_INTEGER)
)
_NODE_TERM = _struct(matchExpressions=_REQUIREMENTS, matchFields=_REQUIREMENTS)
_POD_TERM = _struct(
    "topologyKey",
    topologyKey=_TEXT,
    labelSelector=_LABEL_SELECTOR,
    namespaceSelector=_LABEL_SELECTOR,
    namespaces=_TEXTS,
    matchLabelKeys=_TEXTS,
    mismatchLabelKeys=_TEXTS,
)
_POD_AFFINITY = _struct(
    requiredDuringSchedulingIgnoredDuringExecution=_list(_POD_TERM),
    preferredDuringSchedulingIgnoredDuringExecution=_list(
        _struct(weight=_INTEGER, podAffinityTerm=_POD_TERM)
    ),
)
_AFFINITY = _struct(
    nodeAffinity=_struct(
        requiredDuringSchedulingIgnoredDuringExecution=_struct(nodeSelectorTerms=_list(_NODE_TERM)),
        preferredDuringSchedulingIgnoredDuringExecution=_list(
            _struct(weight=_INTEGER, preference=_NODE_TERM)
        ),
    ),
    podAffinity=_POD_AFFINITY,
    podAntiAffinity=_POD_AFFINITY,
)
_SPREAD = _struct(
    maxSkew=_INTEGER,
    topologyKey=_TEXT,
    whenUnsatisfiable=_TEXT,
    labelSelector=_LABEL_SELECTOR,
    matchLabelKeys=_TEXTS,
    minDomains=_INTEGER,
    nodeAffinityPolicy=_TEXT,
    nodeTaintsPolicy=_TEXT,
)

_SELECTOR = _struct(
    "apiVersion",
    "kind",
    apiVersion=_TEXT,
    kind=_TEXT,
    namespace=_TEXT,
    name=_about("If it is given, the label and field selectors are ignored."),
    labelSelector=_LABEL_SELECTOR,
    fieldSelector=_struct(
        matchFields=_about("Dotted paths, each with the text that it must have.", _TEXT_MAP),
        matchExpressions=_list(
            _struct(
                "field",
                "operator",
                field=_TEXT,
                operator=_about("In, NotIn, Exists or DoesNotExist."),
                value=_TEXTS,
            )
        ),
    ),
)
_CONSTANT = _about(
    "A constant. Set one of its fields.",
    _struct(
        string=_TEXT,
        integer=_INTEGER,
        float=_about("A number in a string."),
        boolean=_BOOLEAN,
        stringSlice=_TEXTS,
        integerSlice=_list(_INTEGER),
        floatSlice=_TEXTS,
        stringMap=_TEXT_MAP,
    ),
)
_HTTP = _struct(
    url=_about("{{field.path}} after the host stands for that field of the object."),
    method=_about("GET, the default, or POST."),
    header=_TEXT_MAP,
    params=_TEXT_MAP,
    body=_about("Sent as JSON.", _OPEN),
    auth=_struct(
        staticToken=_about("A bearer token. It outranks authUrl."),
        authUrl=_about("Where a token is fetched, with the username and password."),
        username=_TEXT,
        password=_TEXT,
        expireDuration=_about("The lifetime of a token that comes without one, such as 10m."),
        token=_IGNORED,
        expireAt=_IGNORED,
    ),
)
_REFERENCE = _struct(
    path=_about("Such as /spec/replicas or spec.containers[0].image."),
    k8s=_about("The object to read, by name or by labels.", _SELECTOR),
    http=_HTTP,
    **{"from": _about("current, old, owner, k8s or http.")},
)
_OPERATION = _about("add, replace or remove.")
_TEMPLATE = _struct(
    type=_about("annotations, labels, resources, resourcesOversell, tolerations or affinity."),
    operation=_OPERATION,
    path=_about("The key of the annotation or label."),
    value=_CONSTANT,
    valueRef=_REFERENCE,
    resources=_RESOURCES,
    resourcesOversell=_about(
        "Requests as fractions of the limits, from 0 to 1.",
        _struct(cpuFactor=_TEXT, memoryFactor=_TEXT, diskFactor=_TEXT),
    ),
    tolerations=_TOLERATIONS,
    affinity=_AFFINITY,
)
_ORIGIN = _struct(
    type=_about("The field that holds the value; resourceOversell reads resourcesOversell."),
    operation=_OPERATION,
    replace=_about("Overwrite the whole map or list, whatever the operation.", _BOOLEAN),
    containerCount=_about("Which container, from 0.", _INTEGER),
    annotations=_TEXT_MAP,
    labels=_TEXT_MAP,
    nodeSelector=_TEXT_MAP,
    tolerations=_TOLERATIONS,
    hostNetwork=_BOOLEAN,
    schedulerName=_TEXT,
    affinity=_AFFINITY,
    topologySpreadConstraints=_list(_SPREAD),
    resourceRequirements=_RESOURCES,
    resourcesOversell=_about("For requests and limits, each resource's factor.", _map(_TEXT_MAP)),
)
_TARGETS = _about("CREATE, UPDATE, DELETE, CONNECT, or * alone. None means all.", _TEXTS)
_OVERRIDE_RULE = _struct(
    "overriders",
    targetOperations=_TARGETS,
    overriders=_about(
        "They run in the order template, cue, plaintext, origin.",
        _struct(
            template=_TEMPLATE,
            renderedCue=_IGNORED,
            cue=_about("CUE that reads object and oldObject, and gives the list patches."),
            plaintext=_about(
                "JSON Patch that creates missing parents and ignores missing removals.",
                _list(_struct("op", "path", op=_OPERATION, path=_TEXT, value=_OPEN)),
            ),
            origin=_about("Changes to well-known fields.", _list(_ORIGIN)),
        ),
    ),
)
_CONDITION = _struct(
    cond=_about("Exist, NotExist, Equal, NotEqual, In, NotIn, Gt, Gte, Lt or Lte."),
    dataRef=_REFERENCE,
    value=_CONSTANT,
    valueRef=_REFERENCE,
    valueProcess=_struct(
        operation=_about("+, -, * or /."),
        operationWith=_about("An integer, or a string such as 0.5 or 50%.", _INTEGER_OR_TEXT),
    ),
    affectMode=_about("reject, the default, refuses a hit; allow refuses anything else."),
    message=_TEXT,
)
_VALIDATE_RULE = _struct(
    targetOperations=_TARGETS,
    # Open, so that a template of another type is refused for its type, not for that type's field.
    template=_struct(type=_about("Always condition."), condition=_CONDITION) | _OPEN,
    renderedCue=_IGNORED,
    cue=_about("CUE that reads object and oldObject, and gives validate: {valid, reason}."),
)


def spec_schema(kind: Kind) -> Object:
    return _struct(
        kind.rules,
        resourceSelectors=_about("Any one must match. None means all objects.", _list(_SELECTOR)),
        **{kind.rules: _list(_VALIDATE_RULE if kind is VALIDATE else _OVERRIDE_RULE)},
    )


def _definition(kind: Kind) -> Object:
    does = "Refuses" if kind is VALIDATE else "Changes"
    where = "its own namespace" if kind.namespaced else "the cluster"
    root = _struct(
        "spec", apiVersion=_TEXT, kind=_TEXT, metadata={"type": "object"}, spec=spec_schema(kind)
    )
    schema = {"openAPIV3Schema": _about(f"{does} objects of {where} as they are written.", root)}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": kind.resource},
        "spec": {
            "group": GROUP,
            "scope": "Namespaced" if kind.namespaced else "Cluster",
            "names": {
                "kind": kind.name,
                "listKind": f"{kind.name}List",
                "plural": kind.plural,
                "singular": kind.name.lower(),
                "shortNames": [kind.short_name],
            },
            "versions": [{"name": VERSION, "served": True, "storage": True, "schema": schema}],
        },
    }


def definitions() -> list[Object]:
    """They share their parts, so change nothing in them."""
    return [_definition(kind) for kind in KINDS.values()]
