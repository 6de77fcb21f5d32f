"""Laws of the schema catalog, over any graph of definitions and any roles."""

from copy import deepcopy
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.catalog import links
from kubeling.domain.catalog.access import allows
from kubeling.domain.catalog.addresses import Address, locate
from kubeling.domain.catalog.catalog import build
from kubeling.domain.rbac.attributes import Attributes
from kubeling.domain.rbac.rules import permits
from support.access import binding, role, rules, user
from support.catalog import VERBS, dangling, discovered, reference, view_for

NAMES = st.sampled_from(["A", "B", "A.x", "A:widgets", "io.k8s.api.core.v1.Widget"])
KINDS = st.lists(st.sampled_from([{"group": "", "version": v, "kind": "Widget"} for v in "12"]))
LEAVES = NAMES.map(reference) | st.sampled_from([None, 1, [], {}, {"type": "string"}])


def _holding(inner):
    return st.fixed_dictionaries(
        {},
        optional={
            "type": st.sampled_from(["object", "array", ["object"]]),
            "properties": st.dictionaries(st.sampled_from(["x", "x.x", ""]), inner),
            "items": inner,
            "additionalProperties": inner,
            "allOf": st.lists(inner, max_size=2),
            "x-kubernetes-group-version-kind": KINDS,
        },
    )


GRAPHS = st.dictionaries(NAMES, st.recursive(LEAVES, _holding, max_leaves=8))
SERVED = [s for v in ("1", "2", "v1") for s in discovered(v, {"name": "widgets"}, {"name": "b"})]
PODS = build([], discovered("v1", {"name": "pods"}))


@given(GRAPHS)
def test_any_graph_gives_a_catalog_that_has_every_resource_and_every_type_it_names(definitions):
    before = deepcopy(definitions)
    catalog = build([definitions], SERVED)
    assert definitions == before
    assert not dangling(catalog.schemas.values())
    assert all(catalog.by_name(id_)["id"] == id_ for id_ in catalog.schemas)
    for served in SERVED:
        about = catalog.by_gvr("", served.version, served.plural)["attributes"]
        assert (about["version"], about["resource"]) == (served.version, served.plural)


@given(st.lists(st.tuples(st.sampled_from(["", "eu", "us"]), rules), max_size=4))
def test_a_view_allows_what_the_rules_permit(bound):
    objects = []
    for number, (namespace, rule) in enumerate(bound):
        objects.append(role(f"r{number}", rule, kind="ClusterRole"))
        objects.append(binding("b", f"ClusterRole/r{number}", user("ann"), namespace=namespace))
    schema = view_for(PODS, "ann", [], objects).by_name("pods")
    assert schema == view_for(PODS, "ann", [], objects[::-1]).by_name("pods")
    assert view_for(PODS, "bob", ["ann"], objects).by_name("pods") is None
    for verb, namespace, name in product(VERBS, (None, "eu"), (None, "a", "c")):
        if not (name and verb in ("create", "deletecollection")):
            asked = Attributes(verb, "", "pods", name=name or "")
            permitted = any(at in ("", namespace) and permits(rule, asked) for at, rule in bound)
            assert bool(schema and allows(schema, verb, namespace, name)) == permitted


@given(st.dictionaries(st.sampled_from(["id", "links", "spec"]), st.integers()))
def test_an_object_that_was_shown_is_stored_as_it_was(members):
    obj = {"apiVersion": "v1", "kind": "Widget", "metadata": {"name": "a"}} | members
    schema = PODS.by_name("pods")
    shown = links.shown(obj, Address(PODS.resources[schema["id"]], schema, None, None), "")
    assert (links.was_shown(shown), links.was_shown(obj)) == (True, False)
    assert links.as_stored(shown) == obj


@given(st.lists(st.sampled_from(["pods", "apis", "v1", "", "..", "a/b", "a"]), min_size=1))
def test_an_address_never_leaves_its_resource(parts):
    everything = [role("r", {"verbs": ["*"], "apiGroups": ["*"], "resources": ["*"]})]
    view = view_for(PODS, "ann", [], [*everything, binding("b", "ClusterRole/r", user("ann"))])
    at = locate(PODS, view, "ann", "GET", parts).value_or(None)
    is_plain = parts[0] == "pods" and len(parts) < 4 and not {"", "..", "a/b"} & set(parts)
    assert (at and [at.namespace, at.name]) == ([*parts, None, None][1:3] if is_plain else None)
