"""What the two kinds of role share, and the two kinds of binding."""

from collections.abc import Callable, Iterator
from functools import partial

from ...json_types import Object
from ...objects.field_errors import Errors, FieldError, invalid, not_supported, required
from ...objects.names import dns_subdomain, path_segment
from ..checks import each, one_of, present, required_name
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table

_GROUP = "rbac.authorization.k8s.io"
_ACCOUNT = "ServiceAccount"
_GROUP_OF_SUBJECT = {_ACCOUNT: "", "User": _GROUP, "Group": _GROUP}


def validate_rules(role: Object, *, namespaced: bool) -> Iterator[FieldError]:
    for path, rule in each("rules", role.get("rules")):
        if not rule.get("verbs"):
            yield required(f"{path}.verbs", "verbs must contain at least one value")
        if urls := rule.get("nonResourceURLs"):
            at = f"{path}.nonResourceURLs"
            if namespaced:
                yield invalid(at, urls, "namespaced rules cannot apply to non-resource URLs")
            if any(map(rule.get, ("apiGroups", "resources", "resourceNames"))):
                detail = "rules cannot apply to both regular resources and non-resource URLs"
                yield invalid(at, urls, detail)
            continue
        for key, noun in (("apiGroups", "api group"), ("resources", "resource")):
            if not rule.get(key):
                yield required(f"{path}.{key}", f"resource rules must supply at least one {noun}")


def role_rules(validate: Callable[[Object], Errors]) -> Rules:
    return Rules(
        name=path_segment,
        validate=validate,
        created_by_update=True,
    )


def _validate_subject(subject: Object, path: str, namespaced: bool) -> Iterator[FieldError]:
    kind, name = subject["kind"], subject["name"]
    if kind == _ACCOUNT:
        yield from required_name(f"{path}.name", name, dns_subdomain)
    else:
        yield from present(f"{path}.name", name)
    if kind not in _GROUP_OF_SUBJECT:
        yield not_supported(f"{path}.kind", kind, _GROUP_OF_SUBJECT)
        return
    yield from one_of(f"{path}.apiGroup", subject.get("apiGroup", ""), (_GROUP_OF_SUBJECT[kind],))
    if kind == _ACCOUNT and not namespaced:
        yield from present(f"{path}.namespace", subject.get("namespace"))


def _validate_binding(
    binding: Object, old: Object | None = None, *, namespaced: bool
) -> Iterator[FieldError]:
    role = binding["roleRef"]
    yield from one_of("roleRef.apiGroup", role["apiGroup"], (_GROUP,))
    kinds = ("Role", "ClusterRole") if namespaced else ("ClusterRole",)
    yield from one_of("roleRef.kind", role["kind"], kinds)
    yield from required_name("roleRef.name", role["name"], path_segment)
    for path, subject in each("subjects", binding.get("subjects")):
        yield from _validate_subject(subject, path, namespaced)
    if old and role != old["roleRef"]:
        shown = {"APIGroup": role["apiGroup"], "Kind": role["kind"], "Name": role["name"]}
        yield invalid("roleRef", shown, "cannot change roleRef")


def _default_subject(subject: Object) -> Object:
    group = subject.get("apiGroup") or _GROUP_OF_SUBJECT.get(subject.get("kind", ""))
    return {**subject, "apiGroup": group} if group else subject


def _default_role(role: Object) -> Object:
    return {**role, "apiGroup": role.get("apiGroup") or _GROUP}


def _subjects_of_kind(kind: str) -> Callable[[Object, float], str]:
    def shown(subject: Object) -> str:
        home = f"{subject.get('namespace', '')}/" if kind == _ACCOUNT else ""
        return home + subject["name"]

    return lambda binding, _: ", ".join(
        shown(subject) for subject in binding.get("subjects", ()) if subject["kind"] == kind
    )


def binding_rules(*, namespaced: bool) -> Rules:
    validate = partial(_validate_binding, namespaced=namespaced)
    role = Column("Role", lambda binding, _: "{kind}/{name}".format_map(binding["roleRef"]))
    subjects = (
        Column(f"{kind}s", _subjects_of_kind(kind), priority=1)
        for kind in ("User", "Group", _ACCOUNT)
    )
    return Rules(
        defaults={"rbac.v1.Subject": _default_subject, "rbac.v1.RoleRef": _default_role},
        name=path_segment,
        validate=validate,
        validate_update=validate,
        created_by_update=True,
        table=Table((NAME, role, AGE, *subjects)),
    )
