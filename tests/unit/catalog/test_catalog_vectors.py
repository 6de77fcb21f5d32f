"""The catalog's vectors: field types, required fields, ids and views."""

import json
from pathlib import Path

import pytest

from kubeling.domain.catalog.catalog import build
from kubeling.domain.catalog.fields import schemas_of
from support.access import binding, role
from support.catalog import discovered, having, types_in, view_for

VECTORS = json.loads((Path(__file__).parents[1] / "vectors" / "fields.json").read_text())


def cases(kind):
    chosen = [case for case in VECTORS["cases"] if case["kind"] == kind]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["name"])


@cases("field")
def test_field_types(case):
    schemas = schemas_of(VECTORS["definitions"] | {"demo.Widget": having(f=case["schema"])})
    assert types_in(schemas.pop("demo.Widget")) == {"f": case["expect"]["type"]}
    del schemas["demo.Part"]
    assert {id_: types_in(s) for id_, s in schemas.items()} == case["expect"].get("nested", {})


@cases("required")
def test_required_fields(case):
    fields = schemas_of({"demo.Widget": case["definition"]})["demo.Widget"]["resourceFields"]
    assert sorted(name for name, field in fields.items() if field["required"]) == case["expect"]


@cases("ids")
def test_ids(case):
    catalog = build([case["definitions"]], discovered(case["groupVersion"], *case["resources"]))
    ids = {s["pluralName"]: s["id"] for s in catalog.schemas.values() if "pluralName" in s}
    assert ids == case["expect"]


@cases("view")
def test_views(case):
    group, plural = case["resource"]["group"], case["resource"]["resource"]
    catalog = build([], discovered(f"{group}/v1", case["resource"] | {"name": plural}))
    objects = []
    for number, each in enumerate(case["bindings"]):
        where = {"namespace": each["namespace"]} if each["namespace"] else {}
        objects.append(role(f"r{number}", *each["rules"], kind="ClusterRole"))
        objects.append(binding(f"b{number}", f"ClusterRole/r{number}", *each["subjects"], **where))
    view = view_for(catalog, case["user"]["name"], case["user"]["groups"], objects)
    schema = view.by_gvr(group, "v1", plural)
    assert case["expect"] == (
        schema
        and {
            "access": schema["attributes"]["access"],
            "resourceMethods": schema["resourceMethods"],
            "collectionMethods": schema["collectionMethods"],
        }
    )
