"""FlowSchema."""

from collections.abc import Sequence

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, forbidden, invalid, not_supported, required
from ...objects.paths import dig
from ...objects.wording import quote
from ..checks import each, present, required_name
from ..conditions import condition_of
from ..layouts import Layout, laid_out
from ..rules import Rules, spec
from ..tables import AGE, NAME, Column, Table
from .common import STATUS, altered

_VERBS = (
    "create",
    "delete",
    "deletecollection",
    "get",
    "list",
    "patch",
    "proxy",
    "update",
    "watch",
)
_METHODS = ("ByNamespace", "ByUser")
_SUBJECTS = {"Group": "group", "ServiceAccount": "serviceAccount", "User": "user"}
_NAMESPACE_RULE = "each member of this list must be '*' or a DNS-1123 label; "
_NAMED = {"name": ""}
_SPEC: Layout = {
    "priorityLevelConfiguration": _NAMED,
    "matchingPrecedence": 0,
    "distinguisherMethod": {"type": ""},
    "rules": {
        "subjects": {
            "kind": "",
            "user": _NAMED,
            "group": _NAMED,
            "serviceAccount": {"namespace": "", **_NAMED},
        },
        "resourceRules": {
            "verbs": None,
            "apiGroups=APIGroups": None,
            "resources": None,
            "clusterScope": False,
            "namespaces": None,
        },
        "nonResourceRules": {"verbs": None, "nonResourceURLs": None},
    },
}
_EVERYTHING = {
    "resourceRules": [
        {key: ["*"] for key in ("verbs", "apiGroups", "resources", "namespaces")}
        | {"clusterScope": True}
    ],
    "nonResourceRules": [{"verbs": ["*"], "nonResourceURLs": ["*"]}],
}


def _fixed(level: str, precedence: int, *groups: str) -> Object:
    subjects = [{"kind": "Group", "group": {"name": f"system:{group}"}} for group in groups]
    return {
        "priorityLevelConfiguration": {"name": level},
        "matchingPrecedence": precedence,
        "rules": [{"subjects": subjects, **_EVERYTHING}],
    }


_MANDATORY = {
    "exempt": _fixed("exempt", 1, "masters"),
    "catch-all": _fixed("catch-all", 10000, "unauthenticated", "authenticated")
    | {"distinguisherMethod": {"type": "ByUser"}},
}


def _with_precedence(given: Object) -> Object:
    return {**given, "matchingPrecedence": given["matchingPrecedence"] or 1000}


def _service_account(account: Object, path: str) -> Errors:
    if account["name"] != "*":
        yield from required_name(f"{path}.name", account["name"], names.dns_subdomain)
    detail = "must specify namespace for service account"
    yield from required_name(f"{path}.namespace", account["namespace"], names.dns_label, detail)


def _subject(subject: Object, path: str) -> Errors:
    kind = subject["kind"]
    if (member := _SUBJECTS.get(kind)) is None:
        yield not_supported(f"{path}.kind", kind, _SUBJECTS)
        return
    at = f"{path}.{member}"
    if member not in subject:
        yield required(at, f"{member} is required when subject kind is '{kind}'")
    elif member == "serviceAccount":
        yield from _service_account(subject[member], at)
    else:
        yield from present(f"{at}.name", subject[member]["name"])
    for other_kind, other in _SUBJECTS.items():
        if other != member and other in subject:
            detail = f"{other} is forbidden when subject kind is not '{other_kind}'"
            yield forbidden(f"{path}.{other}", detail)


def _wildcard_alone(path: str, items: Sequence[str] | None, what: str, missing: str) -> Errors:
    if not items:
        yield required(path, missing)
    elif "*" in items and len(items) > 1:
        yield invalid(path, items, f"if '*' is present, must not specify other {what}")


def _verbs(rule: Object, path: str) -> Errors:
    verbs, at = rule["verbs"] or (), f"{path}.verbs"
    yield from _wildcard_alone(at, verbs, "verbs", "verbs must contain at least one value")
    if "*" not in verbs and any(verb not in _VERBS for verb in verbs):
        yield not_supported(at, verbs, _VERBS)


def _resource_rule(rule: Object, path: str) -> Errors:
    yield from _verbs(rule, path)
    for key, what in (("apiGroups", "api group"), ("resources", "resource")):
        missing = f"resource rules must supply at least one {what}"
        yield from _wildcard_alone(f"{path}.{key}", rule[key], f"{what}s", missing)
    namespaces, at = rule["namespaces"] or (), f"{path}.namespaces"
    if not namespaces and "clusterScope" not in rule:
        detail = "resource rules that are not cluster scoped must supply at least one namespace"
        yield required(at, detail)
    elif "*" not in namespaces:
        for item, namespace in each(at, namespaces):
            for problem in names.dns_label(namespace):
                yield invalid(item, namespace, _NAMESPACE_RULE + problem)
    elif len(namespaces) > 1:
        yield invalid(at, namespaces, "if '*' is present, must not specify other namespaces")


def _url_problem(url: str) -> str | None:
    problems = (
        (not url, "must not be empty"),
        (not url.startswith("/"), "must start with slash"),
        (" " in url, "must not contain white-space"),
        ("//" in url, "must not contain double slash"),
        ("*" in url.removesuffix("/*"), "wildcard can only do suffix matching"),
    )
    return next((problem for found, problem in problems if found), None)


def _non_resource_rule(rule: Object, path: str) -> Errors:
    yield from _verbs(rule, path)
    urls, at = rule["nonResourceURLs"] or (), f"{path}.nonResourceURLs"
    missing = "nonResourceURLs must contain at least one value"
    yield from _wildcard_alone(at, urls, "non-resource URLs", missing)
    for item, url in each(at, () if "*" in urls else urls):
        if problem := _url_problem(url):
            yield invalid(item, url, problem)


def _rule(rule: Object, path: str) -> Errors:
    detail = "subjects must contain at least one value"
    yield from present(f"{path}.subjects", rule["subjects"], detail)
    if "resourceRules" not in rule and "nonResourceRules" not in rule:
        detail = "at least one of resourceRules and nonResourceRules has to be non-empty"
        yield required(path, detail)
    for key, check in (
        ("subjects", _subject),
        ("resourceRules", _resource_rule),
        ("nonResourceRules", _non_resource_rule),
    ):
        for at, item in each(f"{path}.{key}", rule.get(key)):
            yield from check(item, at)


def _precedence(precedence: int, name: str) -> Errors:
    at = "spec.matchingPrecedence"
    if precedence <= 0:
        yield invalid(at, precedence, "must be a positive value")
    elif precedence > 10000:
        yield invalid(at, precedence, "must not be greater than 10000")
    elif precedence == 1 and name != "exempt":
        yield invalid(at, 1, "only the schema named 'exempt' may have matchingPrecedence 1")


def _validate(schema: Object) -> Errors:
    given, name = schema["spec"], schema["metadata"].get("name", "")
    yield from _precedence(given["matchingPrecedence"], name)
    if (method := given.get("distinguisherMethod")) and method["type"] not in _METHODS:
        yield not_supported("spec.distinguisherMethod.type", {"Type": method["type"]}, _METHODS)
    at, level = "spec.priorityLevelConfiguration.name", given["priorityLevelConfiguration"]["name"]
    yield from required_name(at, level, names.dns_subdomain, "must reference a priority level")
    for at, rule in each("spec.rules", given.get("rules")):
        yield from _rule(rule, at)
    if given != _MANDATORY.get(name, given):
        yield from altered(name, laid_out(given, _SPEC))


def dangling_status(schema: Object, now: str, *, level_exists: bool) -> Object | None:
    """A status that holds just the `Dangling` condition, or None if the stored one is right."""
    level = quote(schema["spec"]["priorityLevelConfiguration"]["name"])
    finding = "and it exists" if level_exists else "but there is no such object"
    condition = {
        "type": "Dangling",
        "status": str(not level_exists),
        "reason": "Found" if level_exists else "NotFound",
        "message": "This FlowSchema references the PriorityLevelConfiguration object "
        f"named {level} {finding}",
    }
    stored = condition_of(schema, "Dangling") or {}
    if condition.items() <= stored.items():
        return None
    return {"conditions": [{**condition, "lastTransitionTime": now}]}


def _dangling(schema: Object, _: float) -> str:
    condition = condition_of(schema, "Dangling")
    return condition.get("status", "") if condition else "?"


V1 = Rules(
    defaults={"flowcontrol.v1.FlowSchemaSpec": _with_precedence},
    generation=spec,
    validate=_validate,
    facets={"status": STATUS},
    table=Table(
        (
            NAME,
            Column("PriorityLevel", lambda s, _: s["spec"]["priorityLevelConfiguration"]["name"]),
            Column("MatchingPrecedence", lambda s, _: s["spec"]["matchingPrecedence"]),
            Column(
                "DistinguisherMethod",
                lambda s, _: dig(s, "spec", "distinguisherMethod", "type") or "<none>",
            ),
            AGE,
            Column("MissingPL", _dangling),
        )
    ),
)
