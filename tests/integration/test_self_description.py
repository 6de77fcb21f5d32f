"""Discovery and OpenAPI describe what is really served."""

import re

import pytest

from kubeling.adapters.file.schemas import PACKAGED
from kubeling.app.server.catalog.built_in import built_ins_of
from kubeling.domain.kinds.rules import Rules
from kubeling.domain.routing.target import prefix_of
from support.objects import ask, widget_definition

BUILT_INS = built_ins_of(PACKAGED)
TYPES = [t for v in BUILT_INS.api_versions for t in BUILT_INS.group_version(v).types.values()]
LISTED = [type_ for type_ in TYPES if "list" in type_.entries[0]["verbs"]]


def label(type_):
    return f"{type_.api_version}/{type_.plural}"


@pytest.mark.parametrize("type_", LISTED, ids=label)
def test_every_resource_can_be_listed(cluster, type_):
    status, listed = ask(cluster.api, "GET", f"{prefix_of(type_.api_version)}/{type_.plural}")
    assert (status, listed["kind"], listed["apiVersion"]) == (
        200,
        type_.list_kind,
        type_.api_version,
    )
    assert not any("kind" in item for item in listed["items"])


@pytest.mark.parametrize("type_", LISTED, ids=label)
def test_the_rules_of_every_stored_kind_are_found(type_):
    assert type_.rules != Rules()


@pytest.mark.parametrize(
    "type_", [t for t in LISTED if t.resource in PACKAGED.digest("startup")], ids=label
)
def test_start_up_objects_pass_their_own_rules_unchanged(cluster, type_):
    for obj in cluster.list(type_.resource):
        assert cluster.update(obj) == obj


def test_every_openapi_document_resolves_its_own_references(cluster):
    cluster.apply(widget_definition())
    index = ask(cluster.api, "GET", "/openapi/v3")[1]["paths"]
    built_in = {prefix_of(v)[1:] for v in BUILT_INS.api_versions}
    groups = {prefix.rpartition("/")[0] for prefix in built_in}
    assert set(index) == {*built_in, *groups, "apis/example.com/v1", "apis", "version"}
    for target in ["/openapi/v2", *(entry["serverRelativeURL"] for entry in index.values())]:
        document = ask(cluster.api, "GET", target)[1]
        schemas = document.get("definitions") or document["components"]["schemas"]
        referenced = set(
            re.findall(r"'\$ref': '#/(?:components/schemas|definitions)/([^']+)", str(document))
        )
        assert referenced
        assert referenced <= set(schemas), target


def test_openapi_has_whole_schemas_with_their_merge_keys_and_prose(cluster):
    schemas = ask(cluster.api, "GET", "/openapi/v3/apis/apps/v1")[1]["components"]["schemas"]
    containers = schemas["io.k8s.api.core.v1.PodSpec"]["properties"]["containers"]
    assert containers["x-kubernetes-patch-merge-key"] == "name"
    assert "containers" in containers["description"]


def test_a_changed_definition_gets_a_new_document_and_address(cluster):
    def address():
        return ask(cluster.api, "GET", "/openapi/v3")[1]["paths"]["apis/example.com/v1"][
            "serverRelativeURL"
        ]

    definition = widget_definition()
    cluster.apply(definition)
    before = address()
    ask(cluster.api, "GET", before)
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = "A part."
    cluster.apply(definition)
    assert address() != before
    schemas = ask(cluster.api, "GET", address())[1]["components"]["schemas"]
    assert schemas["com.example.v1.Widget"]["description"] == "A part."
