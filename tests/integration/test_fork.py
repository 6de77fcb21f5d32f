"""A fork has all that its base had, and nothing that either does later reaches the other."""

import pytest

import kubeling
from kubeling import ApiError
from support.controlling import bare
from support.objects import config_map, deployment, names, widget, widget_definition
from support.resources import widgets

SERVICE = {"apiVersion": "v1", "kind": "Service", "spec": {"ports": [{"port": 80}]}}


@pytest.fixture(params=["memory", "simulation", "state.db", "tree"])
def base(request, tmp_path):
    """Those in files are opened afresh, so that nothing has been read from them yet."""
    path = tmp_path / request.param if request.param in ("state.db", "tree") else None
    with bare() if request.param == "simulation" else kubeling.Cluster(path=path) as cluster:
        cluster.apply([widget_definition(), widget("w"), config_map()])
        cluster.create(SERVICE | {"metadata": {"name": "web"}})
        if path is None:
            yield cluster
            return
    with kubeling.Cluster(path=path) as reopened:
        yield reopened


def test_it_has_the_same_objects_and_outlives_its_base(base):
    with base.fork() as twin:
        resources = ("widgets", "crds", "cm", "svc", "ns", "clusterroles", "apiservices")
        expected = list(map(base.list, resources))
        base.delete("clusterrole", "view")
        base.close()
        assert list(map(twin.list, resources)) == expected


def test_changes_stay_on_their_side(base):
    with base.fork() as twin, twin.watch("cm", namespace="default", timeout=0) as events:
        base.create(config_map("ours"))
        twin.create(config_map("theirs"))
        twin.delete("crd", "widgets.example.com")
        assert names(event["object"] for event in events) == ["a", "theirs"]
        assert names(base.list("cm", namespace="default")) == ["a", "ours"]
        assert base.create(widget("more"))
        with pytest.raises(ApiError, match="404"):
            twin.create(widget("more"))


def test_it_gives_out_no_address_or_uid_again(base):
    address = base.get("svc", "web")["spec"]["clusterIP"]
    with base.fork() as twin:
        with pytest.raises(ApiError, match="already allocated"):
            twin.create(
                SERVICE
                | {"metadata": {"name": "b"}, "spec": SERVICE["spec"] | {"clusterIP": address}}
            )
        twin.apply([config_map(f"c{n}") for n in range(5)])
        uids = [o["metadata"]["uid"] for kind in ("cm", "wd", "crd") for o in twin.list(kind)]
    assert len(set(uids)) == len(uids)


def test_a_token_stays_good(base):
    base.create({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "robot"}})
    request = {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": {}}
    token = base.create(request | {"metadata": {"name": "robot"}}, subresource="token")
    review = request | {"kind": "TokenReview", "spec": {"token": token["status"]["token"]}}
    with base.fork() as twin:
        assert twin.create(review)["status"]["authenticated"]


def test_what_is_installed_stays_behind_but_its_objects_come_along(cluster):
    gadgets = kubeling.Resource("example.com/v1", "Gadget", "gadgets")
    cluster.apply(widget_definition())
    cluster.install(gadgets)
    cluster.create({"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": {"name": "g"}})
    cluster.install(kubeling.Validator(lambda request: False))
    with cluster.fork() as twin:
        assert twin.create(widget("w"))
        twin.install(gadgets)
        assert names(twin.list("gadgets")) == names(cluster.list("gadgets")) == ["g"]


def test_a_fork_runs_its_own_controllers_and_finds_nothing_to_redo():
    with kubeling.Simulation() as sim:
        sim.create(deployment())
        sim.advance(60)
        with sim.fork(seed=5) as twin:
            twin.settle()
            assert (twin.seed, twin.now(), twin.list("pods")) == (5, sim.now(), sim.list("pods"))
            twin.patch("deploy", "a", {"spec": {"replicas": 3}})
            twin.settle()
            assert (len(twin.list("pods")), len(sim.list("pods"))) == (3, 1)


def test_what_cannot_be_forked_says_why(cluster, tmp_path):
    hybrid = kubeling.Cluster(upstream=cluster, local=["example.com/v1"])
    with hybrid, pytest.raises(ValueError, match="hybrid"):
        hybrid.fork()
    with pytest.raises(ValueError, match="hybrid"):
        kubeling.Cluster(upstream=cluster, local=["example.com/v1"], controllers=True)
    with pytest.raises(ValueError, match="in memory"):
        kubeling.Cluster(base=cluster, path=tmp_path / "state.db")
    cluster.close()
    with pytest.raises(ApiError, match="503"):
        cluster.fork()


@pytest.mark.parametrize("name", ["state.db", "tree"])
def test_it_has_the_objects_of_a_type_in_code_that_its_base_does_not_serve(tmp_path, name):
    with kubeling.Cluster(path=tmp_path / name) as cluster, cluster.install(widgets()):
        made = cluster.create(widget("w"))
    with kubeling.Cluster(path=tmp_path / name) as base:
        twin = base.fork()
    with twin, twin.install(widgets()):
        assert twin.list("widgets", fields="metadata.name=w") == [made]
