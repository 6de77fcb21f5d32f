"""Schemas, ids and lookups, beyond the vectors."""

import pytest

from kubeling.domain.catalog.catalog import build
from kubeling.domain.catalog.fields import schemas_of
from support.access import binding, role, rule, user
from support.catalog import (
    VERBS,
    dangling,
    discovered,
    having,
    reference,
    tied,
    types_in,
    view_for,
)

TEXT = {"type": "string"}


def test_a_served_resource_has_every_member():
    definition = having(size={"type": "integer", "description": "How big."})
    definition |= {"description": "A widget.", "required": ["size"]}
    catalog = build(
        [{"demo.Widget": tied(definition, "demo/v1/Widget")}],
        discovered("demo/v1", {"name": "widgets"}),
    )
    always = {"nullable": True, "create": True, "update": True}
    assert catalog.schemas["demo.Widget"] == {
        "id": "demo.Widget",
        "type": "schema",
        "dynamic": True,
        "description": "A widget.",
        "resourceFields": {
            "size": {"type": "int", "description": "How big.", "required": True} | always
        },
        "pluralName": "widgets",
        "attributes": {
            "group": "demo",
            "version": "v1",
            "kind": "Widget",
            "resource": "widgets",
            "verbs": VERBS,
            "namespaced": True,
        },
    }


def test_a_kind_that_is_not_served_is_found_by_gvk_only():
    catalog = build([{"demo.Options": tied(having(), "/v1/Options", "demo/v1/Options")}], [])
    schema = catalog.by_gvk("demo", "v1", "Options")
    assert schema["attributes"] == {"group": "", "version": "v1", "kind": "Options"}
    assert "pluralName" not in schema
    assert catalog.by_gvr("demo", "v1", "options") is None
    assert catalog.by_gvk("demo", "v2", "Options") is None


def test_one_definition_for_three_versions_gives_three_schemas():
    versions = ("v1", "v2", "v3")
    shared = tied(having(a=TEXT), *(f"demo/{v}/Widget" for v in versions))
    served = [s for v in versions for s in discovered(f"demo/{v}", {"name": "widgets"})]
    catalog = build([{"demo.Shared": shared}], served)
    found = [catalog.by_gvk("demo", version, "Widget") for version in versions]
    assert [(s["id"], s["attributes"]["version"], types_in(s)) for s in found] == [
        ("demo.Shared", "v1", {"a": "string"}),
        ("demo.Shared:widgets", "v2", {"a": "string"}),
        ("demo.Shared:widgets~2", "v3", {"a": "string"}),
    ]


def test_two_resources_of_a_kind_without_a_definition_are_both_kept():
    catalog = build([], discovered("v1", {"name": "plans"}, {"name": "drafts"}))
    assert list(catalog.schemas) == [f"io.k8s.api.core.v1.Widget{end}" for end in ("", ":drafts")]


def test_a_name_is_an_id_first_then_a_core_plural_then_the_first_discovered():
    served = [
        *discovered("b/v1", {"name": "events"}, {"name": "things", "kind": "Thing"}),
        *discovered("a/v1", {"name": "things", "kind": "Thing"}),
        *discovered("v1", {"name": "events"}),
    ]
    catalog = build([{"demo.part": having(), "demo.Part": having()}], served)
    assert [catalog.by_name(n)["id"] for n in ("demo.Part", "DEMO.PART", "Events", "things")] == [
        "demo.Part",
        "demo.part",
        "io.k8s.api.core.v1.Widget",
        "io.k8s.api.b.v1.Thing",
    ]
    assert catalog.by_name("nothing") is None


def test_objects_that_want_one_id_keep_their_own_fields():
    schemas = schemas_of(
        {
            "W": having(**{"a.b": having(x=TEXT), "a": having(b=having(y=TEXT)), "c": having()}),
            "W.c": having(z=TEXT),
        }
    )
    assert {id_: types_in(schema) for id_, schema in schemas.items()} == {
        "W": {"a.b": "W.a.b", "a": "W.a", "c": "W.c~2"},
        "W.a.b": {"x": "string"},
        "W.a": {"b": "W.a.b~2"},
        "W.a.b~2": {"y": "string"},
        "W.c": {"z": "string"},
        "W.c~2": {},
    }


def test_an_alias_may_lead_back_to_itself_through_an_inline_object_or_an_array():
    schemas = schemas_of(
        {
            "Tree": {"type": "array", "items": having(below=reference("Tree"))},
            "Nest": {"type": "array", "items": reference("Nest")},
            "W": having(tree=reference("Tree"), nest=reference("Nest")),
        }
    )
    assert {id_: types_in(schema) for id_, schema in schemas.items()} == {
        "W": {"tree": "array[W.tree]", "nest": "array[json]"},
        "W.tree": {"below": "array[W.tree]"},
    }


def test_nesting_deeper_than_the_stack_is_converted():
    definition = TEXT
    for _ in range(2000):
        definition = having(a=definition)
    schemas = schemas_of({"W": definition})
    assert (len(schemas), dangling(schemas.values())) == (2000, set())


@pytest.mark.parametrize(
    "odd",
    [None, 7, "string", [], {"$ref": 7}, {"allOf": {}}, {"type": {}}, {"properties": []}],
    ids=repr,
)
def test_a_malformed_field_or_definition_costs_only_itself(odd):
    widget = having(odd=odd, fine=TEXT) | {"required": odd, "description": odd}
    catalog = build([{"Odd": odd, "W": widget | {"x-kubernetes-group-version-kind": [odd]}}], [])
    assert list(catalog.schemas) == ["W"]
    assert types_in(catalog.schemas["W"]) == {"odd": "json", "fine": "string"}


def access(*objects, plural="pods", namespaced=True):
    catalog = build([], discovered("v1", {"name": plural, "namespaced": namespaced}))
    schema = view_for(catalog, "ann", [], objects).by_name(plural)
    return schema and {
        verb: [tuple(grant.values()) for grant in grants]
        for verb, grants in schema["attributes"]["access"].items()
    }


@pytest.mark.parametrize(
    ("names", "granted"), [((), True), (("eu", "us"), True), (("us",), False), (("*",), False)]
)
def test_a_role_binding_reaches_its_own_namespace_object(names, granted):
    held = access(
        role("r", rule("*", "namespaces", names=names), namespace="eu"),
        binding("b", "Role/r", user("ann"), namespace="eu"),
        plural="namespaces",
        namespaced=False,
    )
    expected = {verb: [("*", "eu")] for verb in ("get", "update", "patch", "delete")}
    assert held == (expected if granted else None)


def test_a_star_among_the_names_is_no_wildcard():
    named = role("r", rule("get", "pods", names=["*", "a"]), kind="ClusterRole")
    assert access(named, binding("b", "ClusterRole/r", user("ann"))) == {"get": [("*", "a")]}


def test_a_binding_to_a_role_that_is_missing_or_elsewhere_grants_nothing():
    elsewhere = role("r", rule("*", "*"), namespace="us")
    bound = [binding("b", to, user("ann"), namespace="eu") for to in ("Role/r", "ClusterRole/r")]
    assert access(elsewhere, *bound) is None


def test_a_view_keeps_the_schemas_that_are_no_resources():
    definitions = {"demo.Widget": tied(having(spec=having()), "demo/v1/Widget")}
    catalog = build([definitions], discovered("demo/v1", {"name": "widgets"}))
    view = view_for(catalog, "ann", [], [])
    assert list(view.schemas) == ["demo.Widget.spec"]
    assert view.by_gvk("demo", "v1", "Widget") is None
