"""A hybrid's routing, descriptions and definitions, in front of a second embedded cluster."""

import asyncio
import json
from pathlib import Path
from threading import Event

import pytest

import kubeling
from kubeling import ApiError, Cluster, Request, Response
from kubeling.app.server.hybrid import upstream as upstream_module
from support.objects import ask, config_map, deployment, names, widget, widget_definition

VECTORS = json.loads((Path(__file__).parents[1] / "unit" / "vectors" / "paths.json").read_text())
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
WIDGETS, GADGETS = "widgets.example.com", "gadgets.example.com"


class Link:
    """The way to the upstream: it keeps what passes, and can be cut."""

    def __init__(self, cluster):
        self.requests, self.answer = [], cluster.api.send

    def send(self, request):
        self.requests.append(request)
        return self.answer(request)


@pytest.fixture
def link(cluster):
    return Link(cluster)


@pytest.fixture
def hybrid(link):
    with Cluster(upstream=link, local=["example.com/v1", "apps/v1"]) as joined:
        yield joined


def gadget_definition(version="v2"):
    crd = widget_definition() | {"metadata": {"name": GADGETS}}
    crd["spec"]["names"] = {"plural": "gadgets", "kind": "Gadget"}
    crd["spec"]["versions"][0]["name"] = version
    return crd


def page(client, path, accept="application/json"):
    response = client.api.send(Request("GET", path, headers={"Accept": accept}))
    assert response.status == 200, response.body
    return json.loads(response.body)


@pytest.mark.parametrize(
    "case", [c for c in VECTORS["cases"] if c["kind"] == "side"], ids=lambda c: c["name"]
)
def test_the_side_that_answers(link, case):
    with Cluster(upstream=link if case["cluster"] else None, local=case["local"]) as hybrid:
        hybrid.api.send(Request("GET", case["path"]))
    assert ("remote" if link.requests else "local") == case["expect"]


@pytest.mark.parametrize(
    "name", ["apps", "", "/v1", "apps/", "apps/v1/x", "core/v1", "Apps/v1", "a/v1,b/v1"]
)
def test_a_bad_group_version_is_refused(name):
    with pytest.raises(ValueError, match="like apps/v1"):
        Cluster(local=[name])


@pytest.mark.parametrize("arguments", [{"local": "apps/v1"}, {"local": [1]}, {"upstream": "file"}])
def test_an_argument_of_the_wrong_type_is_refused(arguments):
    with pytest.raises(TypeError, match=next(iter(arguments))):
        Cluster(**arguments)


def test_a_local_write_asks_the_upstream_nothing(hybrid, link, cluster):
    seen = []
    hybrid.install(kubeling.Validator(lambda request: seen.append(request.object["kind"])))
    hybrid.apply([deployment("web")], namespace="nowhere")
    assert ask(hybrid.api, "POST", CRDS, widget_definition())[0] == 201
    hybrid.create(widget("a"), namespace="nowhere")
    assert link.requests == []
    hybrid.create(config_map("a"))
    assert seen == ["Deployment", "CustomResourceDefinition", "Widget"]
    assert (cluster.list("deploy"), cluster.list("crd")) == ([], [])
    assert names(cluster.list("cm", namespace="default")) == ["a"]


def test_namespaces_are_needed_when_the_core_group_is_local(link):
    with (
        Cluster(upstream=link, local=["v1", "apps/v1"]) as hybrid,
        pytest.raises(ApiError, match="404"),
    ):
        hybrid.create(deployment("web"), namespace="nowhere")


def test_a_group_may_have_a_version_on_each_side(hybrid, cluster):
    hybrid.apply([widget_definition(), gadget_definition()])
    assert names(cluster.list("crd")) == [GADGETS]
    group = page(hybrid, "/apis/example.com")
    assert [each["version"] for each in group["versions"]] == ["v2", "v1"]
    assert page(hybrid, "/apis/")["groups"][-1]["versions"] == group["versions"]
    versions = page(hybrid, "/apis", AGGREGATED)["items"][-1]["versions"]
    assert [each["resources"][0]["resource"] for each in versions] == ["gadgets", "widgets"]
    assert hybrid.list("gadgets") == hybrid.list("wd") == []


@pytest.mark.parametrize(
    ("path", "accept"),
    [
        ("/apis", AGGREGATED),
        ("/api", AGGREGATED),
        *((p, "*/*") for p in ("/", "/apis", "/apis/apps", "/openapi/v3")),
    ],
)
def test_a_hybrid_of_equal_sides_describes_itself_as_either(hybrid, cluster, path, accept):
    assert page(hybrid, path, accept) == page(cluster, path, accept)


def test_an_upstream_without_aggregated_discovery_is_merged_in_the_older_form(
    hybrid, link, cluster
):
    link.answer = lambda request: cluster.api.send(Request(request.method, request.target))
    hybrid.apply(widget_definition())
    assert (
        page(hybrid, "/apis", f"{AGGREGATED},application/json")["groups"][-1]["name"]
        == "example.com"
    )


def test_openapi_covers_both_sides(hybrid):
    hybrid.apply([widget_definition(), gadget_definition()])
    index = page(hybrid, "/openapi/v3")["paths"]
    for version, kind in (("v1", "Widget"), ("v2", "Gadget")):
        document = page(hybrid, index[f"apis/example.com/{version}"]["serverRelativeURL"])
        assert f"com.example.{version}.{kind}" in document["components"]["schemas"]
    older = page(hybrid, "/openapi/v2")
    assert {"com.example.v1.Widget", "com.example.v2.Gadget"} <= older["definitions"].keys()
    assert {"/apis/example.com/v1/widgets", "/api/v1/pods"} <= older["paths"].keys()


def test_a_local_definition_lives_its_whole_life_here(hybrid, link):
    hybrid.list("crd")
    link.requests.clear()
    hybrid.create(widget_definition())
    hybrid.update(hybrid.patch("crd", WIDGETS, {"metadata": {"labels": {"a": "b"}}}))
    assert hybrid.wait("crd", WIDGETS, "Established")["metadata"]["labels"] == {"a": "b"}
    with hybrid.watch("crd", WIDGETS, timeout=10) as events:
        assert hybrid.get("crd", WIDGETS, subresource="status")["status"]["acceptedNames"]
        assert next(events)["type"] == "ADDED"
    hybrid.delete("crd", WIDGETS)
    assert link.requests == []
    assert hybrid.list("crd") == []


def test_a_definition_with_versions_on_both_sides_is_local_and_warned_of(hybrid, cluster):
    crd = widget_definition()
    crd["spec"]["versions"].append(crd["spec"]["versions"][0] | {"name": "v2", "storage": False})
    response = hybrid.api.send(Request("POST", CRDS, json.dumps(crd)))
    assert "example.com/v2 is not local" in response.headers["Warning"]
    assert (response.status, cluster.list("crd")) == (201, [])


def test_lists_hold_the_definitions_of_both_sides_at_the_upstreams_revision(hybrid, cluster):
    other = gadget_definition() | {"metadata": {"name": "gadgets.other.example"}}
    other["spec"]["group"] = "other.example"
    hybrid.apply([widget_definition(), gadget_definition(), other])
    everything = [GADGETS, "gadgets.other.example", WIDGETS]
    assert names(hybrid.list("crd")) == everything
    assert hybrid.list("crd", labels="a=b") == []
    assert page(hybrid, CRDS)["metadata"] == page(cluster, CRDS)["metadata"]
    table = page(hybrid, CRDS, "application/json;as=Table;g=meta.k8s.io;v=v1")
    assert [row["cells"][0] for row in table["rows"]] == everything
    first = page(hybrid, f"{CRDS}?limit=1")
    rest = page(hybrid, f"{CRDS}?limit=1&continue={first['metadata']['continue']}")
    assert names(first["items"] + rest["items"]) == everything


def test_the_upstreams_definition_of_a_local_version_is_out_of_reach(hybrid, cluster):
    cluster.apply(widget_definition())
    theirs = cluster.get("crd", WIDGETS)
    assert hybrid.list("crd") == []
    assert page(hybrid, CRDS, "application/json;as=Table;g=meta.k8s.io;v=v1")["rows"] == []
    assert hybrid.api.send(Request("GET", "/apis/example.com")).status == 404
    assert [ask(hybrid.api, verb, f"{CRDS}/{WIDGETS}")[0] for verb in ("GET", "DELETE")] == [
        404,
        404,
    ]
    hybrid.apply(widget_definition())
    assert names(hybrid.list("crd")) == [WIDGETS]
    hybrid.delete("crd", WIDGETS)
    assert cluster.get("crd", WIDGETS) == theirs


def test_a_watch_of_all_definitions_follows_the_upstream_and_expires_on_a_local_change(hybrid):
    with hybrid.watch("crd", timeout=10) as events:
        hybrid.apply(gadget_definition())
        assert next(events)["object"]["metadata"]["name"] == GADGETS
        hybrid.apply(widget_definition())
        with pytest.raises(ApiError, match=r"410.*a local definition has changed"):
            list(events)
    stream = hybrid.api.send(Request("GET", f"{CRDS}?watch=true")).stream
    assert json.loads(asyncio.run(stream.aread(10)))["object"]["metadata"]["name"] == GADGETS
    assert ask(hybrid.api, "GET", f"{CRDS}?watch=true&sendInitialEvents=true")[0] == 400


@pytest.mark.parametrize("seen_before", [False, True])
@pytest.mark.parametrize("outage", ["refusing", "silent"])
def test_local_groups_work_while_the_upstream_is_down(
    hybrid, link, monkeypatch, outage, seen_before
):
    if seen_before:
        kubeling.Client(hybrid.api).list("pods")
    monkeypatch.setattr(upstream_module, "PATIENCE_SECONDS", 0.05)
    over = Event()
    link.answer = lambda _: (outage == "silent" and over.wait(), Response(503))[1]
    try:
        assert ask(hybrid.api, "GET", f"{CRDS}/{WIDGETS}")[0] == 404
        hybrid.apply([widget_definition(), widget("a")])
        assert names(hybrid.list("wd")) == ["a"]
        assert page(hybrid, "/apis/example.com")["preferredVersion"]["version"] == "v1"
        assert "apis/example.com/v1" in page(hybrid, "/openapi/v3")["paths"]
        assert page(hybrid, "/version")["major"] == "1"
        assert (
            "upstream is unavailable" in hybrid.api.send(Request("GET", "/apis")).headers["Warning"]
        )
    finally:
        over.set()
    with pytest.raises(ApiError, match="503"):
        hybrid.list("pods")


def test_discovery_recovers_with_the_upstream(hybrid, link, cluster):
    link.answer = lambda _: Response(503)
    assert [each["name"] for each in page(hybrid, "/apis")["groups"]] == [
        "apps",
        "apiextensions.k8s.io",
    ]
    link.answer = cluster.api.send
    assert page(hybrid, "/apis") == page(cluster, "/apis")


def test_a_local_token_gains_nothing_upstream(link):
    with Cluster(upstream=link, local=["v1", "example.com/v1"]) as hybrid:
        accounts = "/api/v1/namespaces/default/serviceaccounts"
        ask(hybrid.api, "POST", accounts, {"metadata": {"name": "robot"}})
        token = ask(hybrid.api, "POST", f"{accounts}/robot/token", {"spec": {}})[1]["status"][
            "token"
        ]

        def code(path, token=token, **more):
            headers = {"Authorization": f"Bearer {token}"} | more
            return hybrid.api.send(Request("GET", path, headers=headers)).status

        assert [code(path) for path in ("/api", "/apis", "/version")] == [200] * 3
        assert [code(path) for path in ("/apis/apps/v1/deployments", CRDS, "/metrics")] == [403] * 3
        assert code("/apis/apps/v1/deployments", **{"Impersonate-User": "admin"}) == 403
        assert code("/apis/apps/v1/deployments", token[:-4]) == 401
    assert link.requests == []


def test_closing_ends_its_own_watches_and_leaves_the_upstream_open(hybrid, cluster):
    events = hybrid.watch("cm", namespace="default")
    hybrid.close()
    assert list(events) == []
    assert hybrid.api.send(Request("GET", "/api/v1/pods")).status == 503
    assert cluster.list("pods") == []


@pytest.mark.parametrize("store", ["state.db", "tree"])
def test_the_local_side_may_be_durable_and_defined_in_code(cluster, tmp_path, store):
    task = {"apiVersion": "code.example/v1", "kind": "Task", "metadata": {"name": "a"}}
    sides = {"upstream": cluster, "local": ["example.com/v1", "code.example/v1"]}
    for is_first in (True, False):
        with Cluster(path=tmp_path / store, **sides) as hybrid:
            hybrid.install(kubeling.Resource("code.example/v1", "Task", "tasks"))
            if is_first:
                hybrid.apply([widget_definition(), widget("a"), task], namespace="nowhere")
            assert names(hybrid.list("tasks") + hybrid.list("wd")) == ["a", "a"]
    assert cluster.list("crd") == []
