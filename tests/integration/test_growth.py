"""What a request costs, counted in lines run and bytes allocated, and never in time."""

import gc
import json
import sys
import threading
import tracemalloc
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

import kubeling
from kubeling.app.pace import Wakeup
from kubeling.app.server.store.history import Limits
from kubeling.app.server.store.store import Store
from support.objects import (
    CONFIG_MAPS,
    ask,
    config_map,
    deployment,
    namespace,
    widget,
    widget_definition,
)

MERGE = "application/merge-patch+json"
WIDGETS = "/apis/example.com/v1/namespaces/default/widgets"
PODS = "/api/v1/namespaces/default/pods"
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def lines_run(work):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += event == "line"
        return trace

    before = sys.gettrace()
    gc.disable()  # a collection may run the finalizers of what other tests left
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
        gc.enable()
    return count


@contextmanager
def tracing_memory():
    tracemalloc.start()
    try:
        yield tracemalloc.get_traced_memory
    finally:
        tracemalloc.stop()


def assert_level(work, small, large):
    """Lines miss a copy that is made in C, so the most memory held at once is compared too."""
    costs = []
    for cluster in (small, large):
        work(cluster)  # what is made on first use is paid for once
        with tracing_memory() as traced:
            work(cluster)
            peak = traced()[1]
        costs.append((lines_run(lambda cluster=cluster: work(cluster)), peak))
    (few_lines, few_bytes), (many_lines, many_bytes) = costs
    assert many_lines <= few_lines + 50
    assert many_bytes <= few_bytes + 8000


def get(cluster, target):
    code, body = ask(cluster.api, "GET", target)
    assert code == 200
    return body


def life(cluster, collection, obj):
    item = f"{collection}/{obj['metadata']['name']}"
    assert ask(cluster.api, "POST", collection, obj)[0] == 201
    get(cluster, item)
    assert ask(cluster.api, "PATCH", item, {"metadata": {"labels": {"a": "b"}}}, MERGE)[0] == 200
    assert ask(cluster.api, "DELETE", item)[0] == 200


def pod(name, labels=None, **spec):
    spec["containers"] = [{"name": "app", "image": "app:1"}]
    metadata = {"name": name, "labels": labels or {}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


@pytest.fixture(scope="module")
def two_sizes():
    """`default` and the number of namespaces both grow. A namespace of the others holds two."""
    with kubeling.Cluster() as small, kubeling.Cluster() as large:
        for cluster, teams in ((small, 30), (large, 300)):
            for team in (f"team-{number}" for number in range(teams)):
                cluster.create(namespace(team))
                for name in "ab":
                    cluster.create(config_map(name, namespace=team))
                for name in "abcdefgh":
                    cluster.create(config_map(f"{team}-{name}", {"team": team}))
        yield small, large


def page_of_five(cluster, query=""):
    page = get(cluster, f"/api/v1/configmaps?limit=5{query}")
    assert len(page["items"]) == 5
    return page["metadata"]["continue"]


def pages_between_writes(cluster):
    token = page_of_five(cluster)
    life(cluster, CONFIG_MAPS, config_map("new"))
    page_of_five(cluster, f"&continue={token}")


def watch_one(cluster):
    target = f"{CONFIG_MAPS}?watch=true&fieldSelector=metadata.name%3Dteam-3-a"
    with closing(cluster.api.send(kubeling.Request("GET", target)).stream) as stream:
        assert json.loads(stream.read(0))["type"] == "ADDED"


@pytest.mark.parametrize(
    "work",
    [
        lambda cluster: life(cluster, CONFIG_MAPS, config_map("new")),
        lambda cluster: get(cluster, "/api/v1/namespaces/team-3/configmaps"),
        lambda cluster: get(cluster, f"{CONFIG_MAPS}?fieldSelector=metadata.name%3Dteam-3-a"),
        lambda cluster: get(cluster, f"{CONFIG_MAPS}?limit=5"),
        lambda cluster: get(cluster, f"{CONFIG_MAPS}?labelSelector=team%3Dteam-3"),
        lambda cluster: get(cluster, "/api/v1/configmaps?labelSelector=team%3Dteam-3&limit=500"),
        pages_between_writes,
        watch_one,
    ],
    ids=[
        "one object",
        "a namespace",
        "by name",
        "a page",
        "by label",
        "by label in all",
        "pages of all",
        "a watch by name",
    ],
)
def test_a_request_costs_the_same_among_ten_times_the_objects(two_sizes, work):
    assert_level(work, *two_sizes)


def definition_in(group):
    definition = widget_definition()
    definition["metadata"]["name"], definition["spec"]["group"] = f"widgets.{group}", group
    return definition


def define_and_undefine(cluster):
    life(cluster, DEFINITIONS, definition_in("new.example.com"))
    assert not cluster.api.may_block(kubeling.Request("GET", WIDGETS))  # as a transport asks


def test_a_write_costs_the_same_among_many_definitions():
    with kubeling.Cluster() as small, kubeling.Cluster() as large:
        for number in range(60):
            large.create(definition_in(f"group{number}.example.com"))
        for cluster in (small, large):
            cluster.create(widget_definition())
        assert_level(lambda cluster: life(cluster, WIDGETS, widget("new")), small, large)
        assert_level(lambda cluster: life(cluster, CONFIG_MAPS, config_map("new")), small, large)
        assert_level(define_and_undefine, small, large)


def waiting_watch(cluster, stack, target):
    stream = cluster.api.send(kubeling.Request("GET", f"/api/v1/{target}&watch=true")).stream
    stack.enter_context(closing(stream))
    with pytest.raises(TimeoutError):
        stream.read(0)
    return stream


OTHER_PODS = [
    "namespaces/other-{}/pods?",
    "pods?fieldSelector=metadata.namespace%3Dother-{}",
    "pods?fieldSelector=metadata.name%3Dother-{}",
    "pods?fieldSelector=spec.nodeName%3Dother-{}",
    "pods?labelSelector=app%3Dother-{}",
]


@pytest.mark.parametrize("target", OTHER_PODS)
def test_a_write_costs_the_same_among_many_watchers_of_other_objects(target):
    with kubeling.Cluster() as small, kubeling.Cluster() as large, ExitStack() as stack:
        for cluster, count in ((small, 1), (large, 100)):
            for number in range(count):
                waiting_watch(cluster, stack, target.format(number))
        assert_level(lambda cluster: life(cluster, PODS, pod("new")), small, large)


@pytest.mark.parametrize(
    "target",
    [*OTHER_PODS, "secrets?", "pods?labelSelector=!app", "pods?labelSelector=app%3Dweb,tier"],
)
def test_a_write_wakes_only_the_watchers_that_it_concerns(cluster, monkeypatch, target):
    woken = []
    monkeypatch.setattr(Wakeup, "set", lambda wakeup: woken.append(wakeup))
    with ExitStack() as stack:
        waiting_watch(cluster, stack, target.format(1))
        concerned = waiting_watch(cluster, stack, "pods?labelSelector=app%3Dweb")
        cluster.create(pod("web", {"app": "web"}, nodeName="node"))
        assert len(woken) == 1
        assert json.loads(concerned.read(0))["object"]["metadata"]["name"] == "web"


def test_updates_hold_no_more_than_the_history_keeps_even_for_a_watcher_that_never_reads(cluster):
    size = Limits().size // 40
    cluster.create(config_map("a", filler="x" * size))
    with cluster.watch("configmaps"), tracing_memory() as traced:
        for number in range(120):
            cluster.patch("configmap", "a", {"data": {"count": str(number)}})
        held = traced()[0]
    assert held < Limits().size + 4 * size


def test_namespaces_and_watches_that_come_and_go_leave_nothing_in_the_index(cluster):
    def come_and_go(name):
        cluster.create(namespace(name))
        with ExitStack() as stack:
            waiting_watch(cluster, stack, f"namespaces/{name}/secrets?labelSelector={name}%3D1")
            cluster.create(config_map("a", namespace=name))
            cluster.list("configmaps", namespace=name)
            cluster.delete("configmap", "a", namespace=name)

    def held():
        gc.collect()
        kinds = ("Cursor", "Interest", "Listing")
        return sum(type(each).__name__ in kinds for each in gc.get_objects())

    come_and_go("first")
    before = held()
    for number in range(5):
        come_and_go(f"team-{number}")
    assert held() <= before


def open_now():
    gc.collect()
    stores = sum(issubclass(type(each), Store) for each in gc.get_objects())
    return stores, threading.active_count(), len(list(Path("/dev/fd").iterdir()))


@pytest.mark.skipif(sys.platform == "win32", reason="descriptors are counted in /dev/fd")
@pytest.mark.parametrize(
    ("make", "use"),
    [
        (kubeling.Cluster, lambda cluster: cluster.fork().close()),
        (kubeling.Cluster, lambda cluster: cluster.serve()),
        (lambda: kubeling.Cluster(controllers=True), lambda cluster: next(cluster.watch("pods"))),
        (lambda: kubeling.Simulation(seed=1), lambda simulation: simulation.settle()),
    ],
    ids=["forked", "served", "with controllers", "simulated"],
)
def test_a_closed_cluster_leaves_no_store_thread_or_descriptor(make, use):
    def open_and_close():
        with make() as cluster:
            cluster.create(deployment())
            next(cluster.watch("deployments"))
            use(cluster)

    open_and_close()
    before = open_now()
    for _ in range(3):
        open_and_close()
    assert all(now <= then for now, then in zip(open_now(), before, strict=True))
