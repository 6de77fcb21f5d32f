"""Installing and stopping a resource: clashes, and the objects that outlive it."""

import json

import pytest

import kubeling
from support.objects import ask, names, widget, widget_definition
from support.resources import PREFIX, WIDGETS, send, widgets

RIVALS = [
    ("example.com/v1", "Widget", "widgets"),
    ("example.com/v2", "Other", "widgets"),
    ("example.com/v1", "Widget", "others"),
    ("example.com/v1", "Other", "wd"),
    ("example.com/v1", "WidgetList", "others"),
]


@pytest.mark.parametrize("rival", RIVALS)
def test_a_clash_with_another_resource_is_refused(cluster, rival):
    cluster.install(widgets(short_names="wd"))
    with pytest.raises(ValueError, match=r"the Resource widgets\.example\.com already uses"):
        cluster.install(kubeling.Resource(*rival))
    assert names([cluster.create(widget("a"))]) == ["a"]


@pytest.mark.parametrize("rival", RIVALS)
def test_a_clash_with_a_definition_is_refused_in_either_order(cluster, rival):
    with (
        cluster.install(kubeling.Resource(*rival)),
        pytest.raises(kubeling.ApiError, match=r"422 .*the Resource \S+ already uses"),
    ):
        cluster.apply(widget_definition())
    cluster.apply(widget_definition())
    with pytest.raises(ValueError, match=r"CustomResourceDefinition widgets\.example\.com already"):
        cluster.install(kubeling.Resource(*rival))
    cluster.delete("crd", "widgets.example.com")
    cluster.install(kubeling.Resource(*rival))


def test_a_definition_on_its_way_in_holds_its_names(cluster):
    def install_meanwhile(_):
        with pytest.raises(ValueError, match="already uses"):
            cluster.install(widgets())

    cluster.install(kubeling.Validator(install_meanwhile, "crd"))
    cluster.create(widget_definition())
    assert cluster.list("wd") == []


@pytest.mark.parametrize("plural", ["ingresses", "others"])
def test_a_built_in_group_is_refused(cluster, plural):
    with pytest.raises(ValueError, match=r"the group networking\.k8s\.io is built in"):
        cluster.install(kubeling.Resource("networking.k8s.io/v1", "Other", plural))


def test_it_shares_a_group_version_with_a_definition(cluster):
    def served():
        return sorted(entry["name"] for entry in ask(cluster.api, "GET", PREFIX)[1]["resources"])

    cluster.install(kubeling.Resource("example.com/v1", "Cog", "cogs"))
    cluster.apply(widget_definition())
    assert served() == ["cogs", "widgets", "widgets/status"]
    cluster.delete("crd", "widgets.example.com")
    assert served() == ["cogs"]


def test_a_client_of_another_cluster_is_told_what_to_use(cluster):
    with pytest.raises(TypeError, match=r"CustomResourceDefinition.*local=\['example.com/v1'\]"):
        kubeling.Client(cluster.api).install(widgets())


def test_one_resource_serves_several_clusters_apart(cluster):
    resource = widgets()
    cluster.install(resource)
    with kubeling.Cluster() as other, other.install(resource):
        other.create(widget("a"))
    assert cluster.list("widgets") == []


def test_stop_removes_the_routes_ends_watches_and_keeps_the_objects(cluster):
    handle = cluster.install(widgets())
    created = cluster.create(widget("a", size=1))
    stream = send(cluster, "GET", f"{WIDGETS}?watch=1").stream
    handle.stop()
    assert b"ADDED" in stream.read(10)
    assert stream.read(10) == b""
    for path in (WIDGETS, PREFIX, "/apis/example.com", f"/openapi/v3{PREFIX}"):
        assert send(cluster, "GET", path).status == 404
    cluster.install(widgets())
    handle.stop()
    assert cluster.get("widgets", "a") == created


def test_a_write_that_the_stop_overtakes_stores_nothing(cluster):
    handle = cluster.install(widgets(prepare=lambda *_: handle.stop()))
    assert ask(cluster.api, "POST", WIDGETS, widget("a"))[0] == 404
    cluster.install(widgets())
    assert cluster.list("widgets") == []


def test_older_objects_are_selected_by_the_current_functions(cluster):
    with cluster.install(widgets(selectable={"key": lambda w: w["spec"]["x"]})):
        cluster.apply([widget("a", x=1, y=2), widget("b", x=2, y=1)])
    cluster.install(widgets(selectable={"key": lambda w: w["spec"]["y"]}))
    assert names(cluster.list("widgets", fields="key=1")) == ["b"]


def test_an_older_object_that_a_function_fails_on_can_be_mended(cluster):
    with cluster.install(widgets()):
        cluster.create(widget("a"))
    cluster.install(widgets(selectable={"size": lambda w: w["spec"]["size"]}))
    with pytest.raises(kubeling.ApiError, match=r'field size .* widgets.example.com "a": KeyError'):
        cluster.list("widgets", fields="size=1")
    assert names(cluster.list("widgets")) == ["a"]
    cluster.patch("widgets", "a", {"spec": {"size": 1}})
    assert names(cluster.list("widgets", fields="size=1")) == ["a"]


def test_older_objects_take_the_current_version_and_schema(cluster):
    with cluster.install(widgets()):
        cluster.create(widget("a", odd=1))
    spec = {"type": "object", "properties": {"size": {"type": "integer", "default": 3}}}
    schema = {"type": "object", "properties": {"spec": spec}}
    cluster.install(kubeling.Resource("example.com/v2", "Widget", "widgets", schema=schema))
    found = cluster.get("widgets", "a")
    assert (found["apiVersion"], found["spec"]) == ("example.com/v2", {"size": 3})
    assert cluster.patch("widgets", "a", {"spec": {"size": 4}})["spec"] == {"size": 4}


def test_older_objects_of_the_other_scope_are_not_hidden(cluster):
    with cluster.install(widgets()):
        cluster.create(widget("a"))
    with pytest.raises(ValueError, match="the stored 'a' has a namespace"):
        cluster.install(widgets(namespaced=False))


def test_a_hybrid_takes_only_what_is_local(cluster):
    with kubeling.Cluster(upstream=cluster, local=["example.com/v1"]) as hybrid:
        with pytest.raises(ValueError, match=r"sends example\.com/v2 upstream; name it in local"):
            hybrid.install(kubeling.Resource("example.com/v2", "Cog", "cogs"))
        hybrid.install(widgets(short_names="wd"))
        hybrid.create(widget("a"))
        assert names(hybrid.list("wd")) == ["a"]
        with pytest.raises(kubeling.ApiError, match="already uses"):
            hybrid.apply(widget_definition())
    assert send(cluster, "GET", WIDGETS).status == 404


@pytest.mark.parametrize("store", ["state.db", "tree"])
def test_objects_of_an_earlier_run_are_served_once_it_is_installed(tmp_path, store):
    with kubeling.Cluster(path=tmp_path / store) as first:
        first.install(widgets(selectable={"key": lambda w: w["spec"]["x"]}))
        created = first.apply([widget("a", x=1, y=2), widget("b", x=2, y=1)])
    with kubeling.Cluster(path=tmp_path / store) as unaware:
        assert send(unaware, "GET", WIDGETS).status == 404
        with pytest.raises(ValueError, match="has a namespace"):
            unaware.install(widgets(namespaced=False))
    with kubeling.Cluster(path=tmp_path / store) as later:
        later.install(widgets(selectable={"key": lambda w: w["spec"]["y"]}))
        assert later.list("widgets") == created
        assert names(later.list("widgets", fields="key=1")) == ["b"]


def test_a_file_written_by_hand_is_loaded_without_running_any_function(tmp_path):
    folder = tmp_path / "example.com/v1/widgets/shop"
    folder.mkdir(parents=True)
    (folder / "a.yaml").write_text(json.dumps(widget("a", size=1)))
    calls = []

    def size(obj, old=None):
        calls.append(names(cluster.list("widgets")))
        return str(obj["spec"]["size"])

    with kubeling.Cluster(path=tmp_path) as cluster:
        cluster.install(widgets(selectable={"size": size}, validate=size, prepare=size))
        assert cluster.get("widgets", "a", namespace="shop")["spec"] == {"size": 1}
        assert calls == []
        assert names(cluster.list("widgets", fields="size=1")) == ["a"]
        assert calls == [["a"]]
