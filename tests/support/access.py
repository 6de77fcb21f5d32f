"""Roles, bindings and access reviews: short ways to write them, and ways to generate them."""

from hypothesis import strategies as st

from .strategies import some

RBAC = "rbac.authorization.k8s.io/v1"


def rule(verbs, resources, group="", names=()):
    given = {"verbs": verbs.split(), "apiGroups": [group], "resources": resources.split()}
    return given | ({"resourceNames": list(names)} if names else {})


def role(name, *rules, kind="Role", **metadata):
    metadata = {"name": name, **metadata}
    return {"apiVersion": RBAC, "kind": kind, "metadata": metadata, "rules": list(rules)}


def gatherer(name, *selectors, **metadata):
    aggregation = {"clusterRoleSelectors": [{"matchLabels": labels} for labels in selectors]}
    named = {"apiVersion": RBAC, "kind": "ClusterRole", "metadata": {"name": name, **metadata}}
    return named | {"aggregationRule": aggregation}


def user(name):
    return {"kind": "User", "name": name}


def binding(name, to, *subjects, kind="RoleBinding", **metadata):
    """`to` is like `Role/reader`."""
    role_kind, role_name = to.split("/")
    return {
        "apiVersion": RBAC,
        "kind": kind,
        "metadata": {"name": name, **metadata},
        "roleRef": {"kind": role_kind, "name": role_name},
        "subjects": list(subjects),
    }


def access_review(spec):
    return {"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": spec}


_VERBS = some("get", "list", "*")
resource_rules = st.fixed_dictionaries(
    {
        "verbs": _VERBS,
        "apiGroups": some("", "apps", "*"),
        "resources": some("pods", "pods/log", "pods/*", "jobs", "*", "*/log", "*/*"),
    },
    optional={"resourceNames": some("a", "b", "*", "")},
)
path_rules = st.fixed_dictionaries(
    {"verbs": _VERBS, "nonResourceURLs": some("/a", "/a/*", "/a*", "/a**", "/*/b", "*")}
)
rules = resource_rules | path_rules


def questions(namespaces=("",)):
    """The part of an access review's `spec` that says what is to be done."""
    verb = st.sampled_from(("get", "list", "put", "*"))
    on_resource = st.fixed_dictionaries(
        {
            "verb": verb,
            "namespace": st.sampled_from(namespaces),
            "group": st.sampled_from(("", "apps", "*")),
            "resource": st.sampled_from(("pods", "jobs", "*")),
            "subresource": st.sampled_from(("", "", "log", "*")),
            "name": st.sampled_from(("", "a", "c")),
        }
    )
    path = st.sampled_from(("/a", "/a/", "/a/b", "/ab", "/*/b", "/c"))
    on_path = st.fixed_dictionaries({"verb": verb, "path": path})
    return st.fixed_dictionaries({"resourceAttributes": on_resource}) | st.fixed_dictionaries(
        {"nonResourceAttributes": on_path}
    )
