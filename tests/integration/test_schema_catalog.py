"""`SchemaCatalog`: lookups, rebuilds, partial results and views, mostly in simulated time."""

import threading
from contextlib import suppress
from itertools import pairwise

import orjson
import pytest

import kubeling
from kubeling import ApiError, Request, Response, SchemaCatalog
from support.access import binding, role, rule, user
from support.catalog import aggregated_api, dangling, types_in
from support.definitions import definition, version, with_spec
from support.fakes import json_response

POD, WIDGET = "io.k8s.api.core.v1.Pod", "com.example.v1.Widget"
WIDGETS = definition(version(schema=with_spec(size={"type": "integer"})))
DOCUMENT = "/openapi/v3/apis/example.com/v1"
DOWN = Response(503, body=b"service unavailable")
NOT_FOUND = Response(404, body=b"404 page not found")


class Tampered:
    """A simulation's API with some paths answered otherwise. It notes when rebuilds begin."""

    def __init__(self, sim):
        self._api, self.pace = sim.api, sim.api.pace
        self.answers, self.rebuilds, self.paths = {}, [], []
        self.aggregates = True

    def send(self, request):
        path = request.target.partition("?")[0]
        self.paths.append(path)
        if path == "/api":
            self.rebuilds.append(self.pace.uptime())
        if path in ("/api", "/apis") and not self.aggregates:
            request = Request("GET", path)
        answer = self.answers.get(path, self._api.send)
        return answer(request) if callable(answer) else answer

    def gaps(self):
        return [round(later - earlier, 3) for earlier, later in pairwise(self.rebuilds)]

    def page(self, path):
        return orjson.loads(self._api.send(Request("GET", path)).body)


@pytest.fixture
def sim():
    with kubeling.Simulation(seed=1, nodes=0) as simulation:
        yield simulation


@pytest.fixture
def api(sim):
    """With two OpenAPI documents of built-in types rather than all, which makes rebuilds cheap."""
    tampered = Tampered(sim)

    def index(request):
        paths = tampered.page(request.target)["paths"]
        return json_response({"paths": {p: {} for p in paths if "example" in p or "/node." in p}})

    tampered.answers["/openapi/v3"] = index
    return tampered


def test_a_live_catalog_answers_lookups_with_copies_and_leaves_no_thread(cluster):
    threads = threading.enumerate()
    with SchemaCatalog(cluster.api) as catalog:
        pod = catalog.by_name("Pods")
        assert types_in(pod)["spec"] == f"{POD}Spec"
        assert pod == catalog.by_id(POD) == catalog.by_gvk("", "v1", "Pod")
        assert pod == catalog.by_gvr("", "v1", "pods")
        assert catalog.by_name("events")["attributes"]["group"] == ""
        assert (catalog.by_id("pods"), catalog.by_gvr("", "v1", "pods/log")) == (None, None)
        assert not dangling(catalog.schemas())
        assert all(schema["resourceFields"] for schema in catalog.resources())
        pod["resourceFields"].clear()
        assert catalog.by_id(POD)["resourceFields"]

        cluster.apply([WIDGETS, binding("b", "ClusterRole/view", user("ann"))])
        catalog.refresh()
        assert types_in(catalog.by_id(f"{WIDGET}.spec")) == {"size": "int"}
        assert catalog.view("ann").allows("list", "pods", namespace="default")
        assert catalog.failures == {}
    assert set(threading.enumerate()) <= set(threads)
    assert catalog.by_id(POD)
    with pytest.raises(ApiError, match="has been closed"):
        catalog.view("ann")


def test_changes_within_half_a_second_share_one_rebuild(sim, api):
    with SchemaCatalog(api) as catalog:
        sim.apply(WIDGETS)
        sim.advance(0.4)
        sim.apply(definition(plural="gadgets", kind="Gadget"))
        sim.advance(0.09)
        assert catalog.by_name("widgets") is None
        sim.advance(0.02)
        assert catalog.by_name("widgets")
        assert catalog.by_name("gadgets")
        sim.advance(600)
        assert api.gaps() == [0.5]


def test_a_changed_or_deleted_definition_is_followed(sim, api):
    sim.apply(WIDGETS)
    with SchemaCatalog(api) as catalog:
        sim.apply(definition(version(schema=with_spec(colour={"type": "string"}))))
        sim.settle()
        assert types_in(catalog.by_id(f"{WIDGET}.spec")) == {"colour": "string"}
        sim.delete("crd", "widgets.example.com")
        sim.settle()
        assert not [schema for schema in catalog.schemas() if "Widget" in schema["id"]]


def test_a_change_during_a_rebuild_causes_one_more_and_readers_see_the_old_catalog(sim, api):
    with SchemaCatalog(api) as catalog:
        before, seen, index = catalog.schemas(), [], api.answers["/openapi/v3"]

        def meddle(request):
            seen.append(catalog.schemas())
            sim.create(definition(plural="gadgets", kind="Gadget"))
            api.answers["/openapi/v3"] = index
            return index(request)

        api.answers["/openapi/v3"] = meddle
        sim.apply(WIDGETS)
        sim.advance(600)
        assert (seen, api.gaps()) == ([before], [0.5, 0.5])
        assert catalog.by_name("gadgets")


@pytest.mark.parametrize(
    "broken",
    [
        DOWN,
        Response(200, body=b"<html>"),
        json_response({"resources": [{"name": "widgets"}]}),
        json_response({"resources": [{"name": "w", "kind": "W", "namespaced": 1, "verbs": [{}]}]}),
    ],
    ids=["down", "no JSON", "no kind", "odd verbs"],
)
def test_a_group_version_that_fails_keeps_its_entries_while_others_are_updated(sim, api, broken):
    api.aggregates = False
    sim.apply(WIDGETS)
    with SchemaCatalog(api) as catalog:
        before = catalog.by_id(WIDGET)
        api.answers |= {"/apis/example.com/v1": broken, DOCUMENT: broken}
        sim.apply(definition(plural="gadgets", kind="Gadget", group="example.org"))
        sim.advance(1)
        assert list(catalog.failures) == ["example.com/v1"]
        assert catalog.by_id(WIDGET) == before
        assert catalog.by_name("gadgets")["resourceFields"]


def test_a_failure_is_retried_after_a_second_doubling_up_to_a_minute(sim, api):
    index, api.answers["/openapi/v3"] = api.answers["/openapi/v3"], DOWN
    with SchemaCatalog(api) as catalog:
        assert catalog.failures == {"/openapi/v3": "503: service unavailable"}
        assert catalog.by_name("runtimeclasses")["resourceFields"] == {}
        sim.advance(190)
        api.answers["/openapi/v3"] = index
        sim.advance(3600)
        assert api.gaps() == [1, 2, 4, 8, 16, 32, 60, 60, 60]
        assert catalog.by_name("runtimeclasses")["resourceFields"]
        assert catalog.failures == {}


@pytest.mark.parametrize("path", ["/api", "/apis", "/openapi/v3", DOCUMENT])
def test_a_page_that_cannot_be_read_loses_nothing(sim, api, path):
    sim.apply(WIDGETS)
    with SchemaCatalog(api) as catalog:
        before = catalog.schemas()
        api.answers[path] = DOWN
        catalog.refresh()
        assert (catalog.schemas(), list(catalog.failures)) == (before, [path])


def test_a_definition_that_openapi_lacks_is_awaited(sim, api):
    sim.apply(aggregated_api())
    with SchemaCatalog(api) as catalog:
        sim.settle()
        api.answers[DOCUMENT] = json_response({})
        sim.apply(WIDGETS)
        sim.advance(0.6)
        assert catalog.by_name("widgets")["id"] == "io.k8s.api.example.com.v1.Widget"
        assert catalog.failures["widgets.example.com"] == "v1 is not in OpenAPI yet"
        del api.answers[DOCUMENT]
        sim.advance(1)
        assert catalog.by_name("widgets")["id"] == WIDGET


@pytest.mark.parametrize(
    "size",
    [
        {"type": "string"},
        {"type": "integer", "description": "In litres."},
        {"type": "array", "items": {"type": "object", "properties": {"a": {"type": "string"}}}},
    ],
    ids=["type", "description", "nested"],
)
def test_a_change_that_openapi_is_late_to_show_is_awaited(sim, api, size):
    sim.apply(WIDGETS)
    with SchemaCatalog(api) as catalog:
        before = catalog.schemas()
        api.answers[DOCUMENT] = json_response(api.page(DOCUMENT))
        sim.apply(definition(version(schema=with_spec(size=size))))
        sim.advance(0.6)
        assert catalog.failures == {"widgets.example.com": "OpenAPI has other fields for v1"}
        assert catalog.schemas() == before
        del api.answers[DOCUMENT]
        sim.advance(600)
        assert (catalog.failures, api.gaps()) == ({}, [0.5, 1])
        assert catalog.schemas() != before


@pytest.mark.parametrize(("lag", "last_gap"), [(1, 1), (600, 32)])
def test_a_deleted_definition_that_openapi_still_has_is_awaited_for_a_while(
    sim, api, lag, last_gap
):
    sim.apply([WIDGETS, definition(plural="gadgets", kind="Gadget")])
    with SchemaCatalog(api) as catalog:
        api.answers[DOCUMENT] = json_response(api.page(DOCUMENT))
        sim.delete("crd", "widgets.example.com")
        sim.advance(0.6)
        assert catalog.failures == {"widgets.example.com": "v1 is still published"}
        sim.advance(lag - 0.6)
        del api.answers[DOCUMENT]
        sim.advance(600)
        assert (catalog.failures, api.gaps()[-1]) == ({}, last_gap)
        assert (catalog.by_id(WIDGET) is None) == (lag == 1)


def test_a_type_in_code_comes_and_goes_by_itself(sim, api):
    with SchemaCatalog(api) as catalog:
        with sim.install(kubeling.Resource("example.com/v1", "Widget", "widgets")):
            sim.settle()
            assert catalog.by_gvk("example.com", "v1", "Widget")["pluralName"] == "widgets"
        sim.settle()
        assert catalog.by_name("widgets") is None
    assert api.gaps() == [0.5, 0.5]


def test_a_dead_api_service_is_reported_until_it_goes(sim, api):
    with SchemaCatalog(api) as catalog:
        before = catalog.schemas()
        sim.apply(aggregated_api())
        sim.settle()
        assert catalog.failures["metrics.example/v1"].startswith("ServiceNotFound")
        assert catalog.schemas() == before
        sim.delete("apiservice", "v1.metrics.example")
        sim.settle()
        assert catalog.failures == {}


def test_a_server_without_openapi_3_is_read_through_version_2(sim, api):
    sim.apply([WIDGETS, definition(plural="gadgets", kind="Gadget")])
    api.answers["/openapi/v3"] = NOT_FOUND
    with SchemaCatalog(api) as catalog:
        assert types_in(catalog.by_id(f"{WIDGET}.spec")) == {"size": "int"}
        assert catalog.by_name("gadgets")["resourceFields"] == {}
        assert catalog.failures == {}


def test_a_document_that_has_not_changed_is_not_sent_again(sim, api):
    sim.apply(WIDGETS)
    codes = []

    def tagged(request):
        codes.append(304 if request.headers.get("If-None-Match") == '"1"' else 200)
        body = orjson.dumps(api.page(DOCUMENT)) if codes[-1] == 200 else b""
        return Response(codes[-1], {"ETag": '"1"'}, body)

    api.answers[DOCUMENT] = tagged
    with SchemaCatalog(api) as catalog:
        catalog.refresh()
        assert (codes, catalog.by_name("widgets")["id"]) == ([200, 304], WIDGET)


def test_forbidden_discovery_is_an_error_and_never_an_empty_catalog(cluster):
    with pytest.raises(ApiError, match='cannot get path "/api"') as refusal:
        SchemaCatalog(cluster.as_user("system:anonymous").api)
    assert refusal.value.code == 403


def test_an_outage_keeps_the_catalog_and_ends_by_itself(sim, api):
    with SchemaCatalog(api) as catalog:
        before = catalog.schemas()
        api.answers |= {"/api": NOT_FOUND, "/apis": json_response([])}
        catalog.refresh()
        assert (catalog.schemas(), list(catalog.failures)) == (before, ["/api", "/apis"])
        del api.answers["/api"], api.answers["/apis"]
        sim.settle()
        assert catalog.failures == {}


def test_a_user_who_may_only_discover_gets_a_catalog_that_polls_and_no_views(sim):
    with SchemaCatalog(sim.as_user("ann").api) as catalog:
        assert catalog.by_id(POD)["resourceFields"]
        assert "cannot list" in catalog.failures["customresourcedefinitions.apiextensions.k8s.io"]
        sim.apply(WIDGETS)
        sim.advance(1.1)
        assert catalog.by_id(WIDGET)
        with pytest.raises(ApiError, match='cannot list resource "clusterrolebindings"'):
            catalog.view("ann")


def test_a_view_is_cached_until_roles_or_types_change(sim, api):
    reader = role("reader", rule("get", "*", group="*"), namespace="default")
    with SchemaCatalog(api) as catalog:
        assert not any("rbac" in path and "openapi" not in path for path in api.paths)
        first = catalog.view("ann", groups=["a", "b"])
        assert catalog.view("ann", groups=("b", "a")) is first
        assert catalog.view("ann") is not first
        sim.apply([reader, binding("b", "Role/reader", user("ann"))])
        sim.settle()
        assert first.resources() == []
        view = catalog.view("ann", groups=["a", "b"])
        assert view.allows("get", "pods", "web", namespace="default")
        assert not view.allows("get", "pods", "web")
        assert not view.allows("get", "unicorns", namespace="default")
        sim.apply(definition(scope="Namespaced"))
        sim.settle()
        assert catalog.view("ann").by_name("widgets")["resourceMethods"] == ["GET"]
        sim.delete("role", "reader")
        sim.settle()
        assert catalog.view("ann").resources() == []


@pytest.mark.parametrize("kind", ["error", "restart"])
def test_the_catalog_and_its_views_catch_up_after_faults(sim, api, kind):
    with SchemaCatalog(api) as catalog:
        catalog.view("ann")
        with sim.install(kubeling.Fault(kind, spare_test=True, verbs=["list"], times=5)):
            catalog.refresh()
            with suppress(ApiError):
                catalog.view("ann")
            sim.apply([WIDGETS, binding("b", "ClusterRole/view", user("ann"))])
            sim.settle()
        assert catalog.by_id(WIDGET)
        assert catalog.view("ann").allows("list", "pods", namespace="default")


def test_slips_are_named(cluster):
    with pytest.raises(TypeError, match=r"such as cluster\.api"):
        SchemaCatalog(cluster)
    with SchemaCatalog(cluster.api) as catalog:
        for groups in ("dev", ["dev", 7]):
            with pytest.raises(TypeError, match="a list of groups"):
                catalog.view("ann", groups=groups)
        with pytest.raises(TypeError, match="its id or its plural"):
            catalog.by_name(None)
        cluster.close()
        with pytest.raises(ApiError, match="has been closed"):
            catalog.refresh()
