"""The garbage collector, in a simulation: whatever the order of events, and under faults."""

from random import Random

import pytest

import kubeling
from support.lifecycle import HOLD, SEEDS, find, let_go, pod, reference, thing, with_faults
from support.objects import names, widget_definition

KINDS = ("ConfigMap", "Secret", "ServiceAccount")


@pytest.fixture
def sim():
    with kubeling.Simulation(nodes=0) as fresh:
        yield fresh


def widget(name, *owners, **metadata):
    return thing(name, *owners, kind="Widget", api_version="example.com/v1", **metadata)


def stall(sim, resource):
    return sim.install(kubeling.Fault("stale-cache", resources=resource, seconds=30))


@pytest.mark.parametrize("propagation", ["Background", "Foreground", "Orphan"])
def test_exactly_what_has_no_owner_left_goes(propagation):
    def scenario(sim):
        random, made, doomed = Random(sim.seed), [], {"0"}
        with_faults(sim)
        for name in map(str, range(12)):
            owners = random.sample(made, min(len(made), random.choice([0, 1, 1, 1, 2])))
            made.append(sim.create(thing(name, *owners, kind=random.choice(KINDS))))
            if owners and set(names(owners)) <= doomed and propagation != "Orphan":
                doomed.add(name)
            if random.random() < 0.1:
                sim.advance(0.01)
        sim.delete(made[0]["kind"], "0", propagation=propagation)
        sim.advance(600)
        left = [obj for each in made if (obj := find(sim, each["kind"], *names([each])))]
        assert set(names(made)) - set(names(left)) == doomed
        named = {r["name"] for obj in left for r in obj["metadata"].get("ownerReferences", ())}
        assert not named & doomed

    kubeling.explore(scenario, SEEDS, nodes=0)


def test_an_owner_that_the_cache_does_not_show_yet_keeps_its_dependents(sim):
    sim.settle()
    stall(sim, "configmaps")
    sim.create(thing("child", sim.create(thing("owner")), kind="Secret"))
    sim.advance(600)
    assert find(sim, "secret", "child")


def test_a_dependent_that_was_freed_behind_the_back_of_the_cache_stays(sim):
    sim.create(thing("child", sim.create(thing("owner")), kind="Secret"))
    sim.settle()
    stall(sim, "secrets")
    sim.patch("secret", "child", {"metadata": {"ownerReferences": None}})
    sim.delete("configmap", "owner")
    sim.advance(600)
    assert find(sim, "secret", "child")


def test_a_dependent_that_the_cache_does_not_show_yet_is_orphaned_too(sim):
    owner = sim.create(thing("owner"))
    sim.create(thing("other", kind="Secret"))
    sim.settle()
    stall(sim, "secrets")
    sim.create(thing("child", owner, kind="Secret"))
    sim.delete("configmap", "owner", propagation="Orphan")
    sim.advance(600)
    assert not find(sim, "configmap", "owner")
    assert "ownerReferences" not in sim.get("secret", "child")["metadata"]


def test_the_foreground_waits_for_a_grandchild_that_the_cache_does_not_show_yet(sim):
    child = sim.create(thing("child", sim.create(thing("owner"))))
    sim.create(thing("other", kind="Secret"))
    sim.settle()
    stall(sim, "secrets")
    sim.create(thing("grandchild", child, kind="Secret", finalizers=[HOLD]))
    sim.delete("configmap", "owner", propagation="Foreground")
    sim.advance(600)
    assert find(sim, "configmap", "owner")
    let_go(sim, "secret", "grandchild")
    sim.advance(600)
    assert not find(sim, "configmap", "owner")


@pytest.mark.parametrize(("size", "deleted"), [(1, 1), (3, 1), (3, 3)])
def test_a_cycle_goes_in_the_foreground(sim, size, deleted):
    ring = [sim.create(thing("0"))]
    for name in map(str, range(1, size)):
        ring.append(sim.create(thing(name, ring[-1])))
    sim.patch("configmap", "0", {"metadata": {"ownerReferences": [reference(ring[-1])]}})
    sim.settle()
    for name in names(ring)[:deleted]:
        sim.delete("configmap", name, propagation="Foreground")
    sim.settle()
    assert names(sim.list("configmaps", namespace="default")) == ["kube-root-ca.crt"]


def test_custom_objects_are_collected_each_time_that_their_type_is_defined(sim):
    for _ in range(2):
        sim.apply(widget_definition())
        sim.create(widget("child", sim.create(thing("owner"))))
        sim.settle()
        sim.delete("configmap", "owner")
        sim.settle()
        assert sim.list("widgets") == []
        sim.delete("crd", "widgets.example.com")
        sim.settle()


def test_what_custom_objects_own_goes_with_their_definition():
    def scenario(sim):
        sim.apply(widget_definition())
        sim.create(thing("child", sim.create(widget("owner"))))
        sim.settle()
        sim.delete("crd", "widgets.example.com")
        sim.settle()
        assert not find(sim, "configmap", "child")

    kubeling.explore(scenario, SEEDS, nodes=0)


def test_an_owner_whose_type_is_not_served_for_a_while_keeps_its_dependents(sim):
    sim.apply(widget_definition())
    sim.create(thing("child", sim.create(widget("owner"))))
    for served in (False, True):
        sim.settle()
        change = [{"op": "replace", "path": "/spec/versions/0/served", "value": served}]
        sim.patch("crd", "widgets.example.com", change, type="json")
        sim.advance(600)
        assert find(sim, "configmap", "child")
    sim.delete("widget", "owner")
    sim.settle()
    assert not find(sim, "configmap", "child")


def test_an_owner_that_never_existed_is_judged_once_its_kind_is_served(sim):
    sim.create(thing("child", widget("never", uid="1")))
    sim.advance(600)
    assert find(sim, "configmap", "child")
    sim.apply(widget_definition())
    sim.settle()
    assert not find(sim, "configmap", "child")


def test_a_type_in_code_owns_and_is_owned(sim):
    sim.settle()
    sim.install(kubeling.Resource("example.com/v1", "Widget", "widgets"))
    child = sim.create(widget("child", sim.create(thing("owner"))))
    sim.create(thing("grandchild", child))
    sim.settle()
    assert find(sim, "configmap", "grandchild")
    sim.delete("configmap", "owner")
    sim.settle()
    assert not find(sim, "configmap", "grandchild")


def test_an_owner_of_a_type_that_nobody_has_written_is_watched(sim):
    sim.create(thing("child", sim.get("clusterrole", "cluster-admin")))
    sim.settle()
    sim.delete("clusterrole", "cluster-admin")
    sim.settle()
    assert not find(sim, "configmap", "child")


def test_garbage_that_was_stored_without_controllers_is_collected(tmp_path):
    with kubeling.Cluster(path=tmp_path / "state.db") as cluster:
        lease = {"kind": "Lease", "api_version": "coordination.k8s.io/v1"}
        cluster.create(thing("child", thing("never", uid="1"), **lease))
    with kubeling.Cluster(path=tmp_path / "state.db", controllers=True, nodes=0) as cluster:
        cluster.wait("lease", "child", "delete")


def test_a_fork_collects_what_it_was_given(sim):
    sim.create(thing("child", thing("never", uid="1"), kind="Secret"))
    with sim.fork() as twin:
        twin.settle()
        assert not find(twin, "secret", "child")


def test_types_that_are_not_in_use_are_not_watched(sim):
    tripwire = kubeling.Fault("error", verbs="watch", resources="podtemplates", times=1)
    sim.install(tripwire)
    sim.settle()
    assert tripwire.strikes == 0
    template = {"template": {"spec": pod("a")["spec"]}}
    sim.create(thing("a", kind="PodTemplate") | template)
    sim.settle()
    assert tripwire.strikes == 1


def test_no_other_client_is_told_which_types_are_in_use(sim):
    assert sim.api.send(kubeling.Request("GET", "/kubeling/resources-in-use")).status == 404
