"""Nodes that users make, taint and take away."""

import pytest

import kubeling
from support.scheduling import pod, taint
from support.simulated_nodes import condition, names, reasons, run, steer


@pytest.fixture
def sim():
    """With a pod on its one node."""
    with kubeling.Simulation(nodes=1) as simulation:
        simulation.settle()
        run(simulation, pod())
        yield simulation


def taints(sim, name="node-1"):
    found = sim.get("node", name)["spec"].get("taints", ())
    return [f"{each['key'].rpartition('/')[2]}:{each['effect']}" for each in found]


def change(sim, **spec):
    sim.patch("node", "node-1", {"spec": spec})
    sim.settle()


def readiness(sim):
    return condition(sim.get("pod", "subject"), "Ready")[0]


def test_a_bare_node_is_filled_in_and_runs_pods(sim):
    bare = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "mine"}}
    mine = run(sim, bare | {"status": {"capacity": {"cpu": "4"}}})
    assert (mine["status"]["allocatable"]["cpu"], taints(sim, "mine")) == ("4", [])
    placed = run(sim, pod("there", nodeSelector={"kubernetes.io/hostname": "mine"}))
    assert (placed["status"]["phase"], placed["status"]["hostIP"]) == ("Running", "172.18.0.3")


@pytest.mark.parametrize(("behavior", "key"), [("unready", "not-ready"), ("unreachable",) * 2])
def test_pods_outlast_a_lost_node_by_five_minutes(sim, behavior, key):
    steer(sim, {"behavior": behavior}, "node-1", "node")
    assert (taints(sim), readiness(sim)) == ([f"{key}:NoSchedule", f"{key}:NoExecute"], "False")
    sim.advance(299)
    assert "deletionTimestamp" not in sim.get("pod", "subject")["metadata"]
    sim.advance(600)
    evicted = sim.get("pod", "subject")
    assert "deletionTimestamp" in evicted["metadata"]
    assert condition(evicted, "DisruptionTarget")[1] == "DeletionByTaintManager"
    steer(sim, {"behavior": None}, "node-1", "node")
    assert (taints(sim), names(sim, "pods")) == ([], [])


def test_a_node_that_returns_in_time_keeps_its_pods(sim):
    for status, seconds in (("False", 200), ("True", 1), ("False", 200), ("True", 900)):
        report = {"status": {"conditions": [{"type": "Ready", "status": status}]}}
        sim.patch("node", "node-1", report, type="strategic", subresource="status")
        sim.advance(seconds)
        assert readiness(sim) == status
    assert "TaintManagerEviction" not in reasons(sim)


def test_a_node_that_is_out_of_service_lets_its_pods_go(sim):
    steer(sim, {"behavior": "unreachable"}, "node-1", "node")
    change(sim, taints=[taint("NoExecute", "node.kubernetes.io/out-of-service")])
    assert names(sim, "pods") == []


def test_a_taint_evicts_each_pod_when_its_patience_ends(sim):
    run(sim, pod("brief", tolerations=[taint("NoExecute") | {"tolerationSeconds": 30}]))
    run(sim, pod("lasting", tolerations=[taint("NoExecute")]))
    change(sim, taints=[taint("NoExecute")])
    assert names(sim, "pods") == ["brief", "lasting"]
    sim.advance(30)
    assert names(sim, "pods") == ["lasting"]


def test_a_cordon_taints_and_evicts_nothing(sim):
    change(sim, unschedulable=True)
    assert (taints(sim), readiness(sim)) == (["unschedulable:NoSchedule"], "True")
    change(sim, unschedulable=None)
    assert taints(sim) == []


def test_the_pods_of_a_deleted_node_go_with_it(sim):
    sim.delete("node", "node-1")
    sim.settle()
    assert names(sim, "pods") == []


def test_a_pod_waits_a_while_for_a_node_that_never_was(sim):
    run(sim, pod("early", nodeName="later"))
    sim.advance(39)
    assert "early" in names(sim, "pods")
    sim.advance(1)
    assert "early" not in names(sim, "pods")


def test_a_wrong_behavior_of_a_node_is_told(sim):
    steer(sim, {"behavior": "crash"}, "node-1", "node")
    assert (reasons(sim, "node-1"), readiness(sim)) == (["InvalidAnnotation"], "True")
