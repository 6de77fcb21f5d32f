"""EndpointSlices, Endpoints and disruption budgets, with pods that run on simulated nodes."""

import os

import pytest

import kubeling
from support.batch import budget, service, template, trouble, workload
from support.objects import widget, widget_definition

SEEDS = int(os.environ.get("SEEDS", "2"))


@pytest.fixture
def sim():
    with kubeling.Simulation(seed=1) as simulation:
        simulation.settle()
        yield simulation


def slices(sim):
    return sim.list("endpointslices", labels="kubernetes.io/service-name=web")


def sliced(sim):
    return sorted(ip for s in slices(sim) for e in s["endpoints"] or () for ip in e["addresses"])


def listed(sim):
    subsets = sim.get("endpoints", "web").get("subsets", ())
    return sorted(address["ip"] for subset in subsets for address in subset["addresses"])


def pod_ips(sim):
    return sorted(pod["status"]["podIP"] for pod in sim.list("pods"))


def evict(sim, pod):
    """Whether it was allowed."""
    name = pod["metadata"]["name"]
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
    try:
        sim.create(eviction, resource="pods", subresource="eviction")
    except kubeling.ApiError as error:
        assert error.code == 429
        return False
    return True


def test_a_slice_holds_a_hundred_endpoints(sim):
    sim.create(workload("ReplicaSet", 101))
    sim.settle()
    sim.create(service())
    sim.settle()
    assert sorted(len(each["endpoints"]) for each in slices(sim)) == [1, 100]
    assert sliced(sim) == listed(sim) == pod_ips(sim)


def test_written_endpoints_may_come_before_their_service_and_go_with_it(sim):
    subset = {"addresses": [{"ip": "192.0.2.1"}], "ports": [{"port": 80}]}
    metadata = {"name": "web"}
    sim.create({"apiVersion": "v1", "kind": "Endpoints", "metadata": metadata, "subsets": [subset]})
    sim.settle()
    assert (listed(sim), sliced(sim)) == (["192.0.2.1"], [])
    sim.create(service(selector=None))
    sim.settle()
    assert sliced(sim) == ["192.0.2.1"]
    sim.delete("service", "web")
    sim.settle()
    assert slices(sim) == sim.list("endpoints", fields="metadata.name=web") == []


def test_a_service_that_is_deleted_in_the_foreground_goes(sim):
    sim.apply([service(), workload("ReplicaSet", 1)])
    sim.settle()
    sim.delete("service", "web", propagation="Foreground")
    sim.settle()
    assert slices(sim) == sim.list("services", fields="metadata.name=web") == []


def test_endpoints_catch_up_after_faults():
    def scenario(sim):
        trouble(sim, "endpoint-*")
        sim.apply([service(), workload("ReplicaSet", 6)])
        sim.advance(60)
        sim.patch("replicaset", "web", {"spec": {"replicas": 3}})
        sim.advance(600)
        assert len(pod_ips(sim)) == 3
        assert sliced(sim) == listed(sim) == pod_ips(sim)
        assert all(each["endpoints"] for each in slices(sim))

    kubeling.explore(scenario, seeds=SEEDS)


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_a_budget_lets_pods_go_one_at_a_time(kind):
    def scenario(sim):
        sim.apply([workload(kind, 3), budget(maxUnavailable=1)])
        for _ in range(2):
            sim.advance(40)
            assert [evict(sim, pod) for pod in sim.list("pods")] == [True, False, False]

    kubeling.explore(scenario, seeds=SEEDS)


def test_faults_never_make_a_budget_too_generous():
    def scenario(sim):
        sim.apply([workload("ReplicaSet", 4), budget(minAvailable=3)])
        sim.settle()
        sim.patch("replicaset", "web", {"spec": {"template": template("unready", 0, "Always")}})
        sim.settle()  # From here on, no replacement becomes ready.
        first = sim.list("pods")
        trouble(sim, "controllermanager")
        granted = 0
        for pod in first:
            granted += evict(sim, pod)
            sim.advance(0.3)
        assert granted == 1

    kubeling.explore(scenario, seeds=SEEDS)


def test_a_budget_reads_the_scale_of_a_custom_owner(sim):
    definition = widget_definition()
    paths = {"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}
    definition["spec"]["versions"][0]["subresources"] = {"scale": paths}
    sim.apply(definition)
    owner = sim.create(widget("w", replicas=5))
    reference = {"apiVersion": owner["apiVersion"], "kind": "Widget", "name": "w"}
    reference |= {"uid": owner["metadata"]["uid"], "controller": True}
    pod = {"apiVersion": "v1", "kind": "Pod", **template("run")}
    pod["metadata"] |= {"name": "a", "ownerReferences": [reference]}
    sim.apply([pod, budget(minAvailable="50%")])
    sim.settle()
    found = sim.get("pdb", "guard")["status"]
    assert (found["expectedPods"], found["desiredHealthy"], found["currentHealthy"]) == (5, 3, 1)


def test_a_pod_whose_eviction_never_happens_counts_again_after_two_minutes(sim):
    sim.apply([workload("ReplicaSet", 1), budget(minAvailable=0)])
    sim.settle()
    granted = {sim.list("pods")[0]["metadata"]["name"]: "2026-01-01T00:00:00Z"}
    sim.patch("pdb", "guard", {"status": {"disruptedPods": granted}}, subresource="status")
    healthy = []
    for seconds in (118, 3):
        sim.advance(seconds)
        healthy.append(sim.get("pdb", "guard")["status"]["currentHealthy"])
    assert healthy == [0, 1]


def test_nothing_is_written_on_an_idle_day(sim):
    sim.apply([service(), workload("Deployment", 2), budget(minAvailable=1)])
    sim.settle()
    before = sim.trace(about="default/")
    sim.advance(86400)
    assert sim.trace(about="default/") == before != ""
