"""The simulated scheduler."""

from collections import Counter

import pytest

import kubeling
from support.scheduling import (
    CASES,
    WEB,
    A,
    B,
    answers,
    apart,
    near,
    node,
    outcome,
    pod,
    priority_class,
)
from support.simulated_nodes import condition, names, reasons, run, steer, told


@pytest.fixture
def sim():
    """With no Node."""
    with kubeling.Simulation(nodes=1) as simulation:
        simulation.delete("node", "node-1")
        simulation.settle()
        yield simulation


def place(sim, name="subject"):
    sim.settle()
    return sim.get("pod", name)["spec"].get("nodeName")


@pytest.mark.parametrize("name", CASES)
def test_it_decides_as_kube_scheduler_does(sim, name):
    assert outcome(run(sim, *CASES[name])) == answers()[name]


def test_the_first_nodes_are_ready_and_share_the_pods():
    with kubeling.Simulation(nodes=4) as sim:
        assert names(sim, "nodes") == ["node-1", "node-2", "node-3", "node-4"]
        assert all(condition(each, "Ready")[0] == "True" for each in sim.list("nodes"))
        sim.settle()
        for number in range(12):
            sim.create(pod(f"p{number}", asks={"cpu": "8", "memory": "32Gi"}))
        sim.settle()
        assert set(Counter(map(outcome, sim.list("pods"))).values()) == {3}


def test_a_cluster_that_has_nodes_gets_no_more(tmp_path):
    with kubeling.Cluster(path=tmp_path / "state.db", controllers=True, nodes=1):
        pass
    with kubeling.Cluster(path=tmp_path / "state.db", controllers=True) as cluster:
        assert names(cluster, "nodes") == ["node-1"]


def test_a_pod_waits_for_a_node_without_polling(sim):
    run(sim, pod())
    before = sim.trace(about="default-scheduler")
    sim.advance(1800)
    assert sim.trace(about="default-scheduler") == before != ""
    sim.create(A)
    assert place(sim) == "a"
    assert told(sim)[0] == ("FailedScheduling", "no nodes available to schedule pods")
    assert ("Scheduled", "Successfully assigned default/subject to a") in told(sim)


@pytest.mark.parametrize(
    "leave",
    [lambda sim: sim.delete("pod", "busy"), lambda sim: steer(sim, {"exit-code": "0"}, "busy")],
)
def test_room_is_used_again(sim, leave):
    run(sim, A, pod("busy", asks={"cpu": "2"}, restartPolicy="Never"), pod(asks={"cpu": "2"}))
    assert place(sim) is None
    leave(sim)
    assert place(sim) == "a"


def test_a_pod_follows_one_that_comes_later(sim):
    run(sim, A, B, pod(affinity=near("web")))
    sim.create(pod("web", WEB, nodeName="b"))
    assert place(sim) == "b"


def test_a_pod_comes_once_another_is_relabelled(sim):
    run(sim, A, pod("web", WEB), pod(affinity=apart("web")))
    sim.patch("pod", "web", {"metadata": {"labels": {"app": "other"}}})
    assert place(sim) == "a"


def test_a_gated_pod_waits(sim):
    gated = run(sim, A, pod(schedulingGates=[{"name": "example.test/hold"}]))
    assert condition(gated, "PodScheduled")[1] == "SchedulingGated"
    sim.patch("pod", "subject", {"spec": {"schedulingGates": None}})
    assert place(sim) == "a"


def test_another_schedulers_pod_is_left_to_it(sim):
    assert outcome(run(sim, A, pod(schedulerName="mine"))) is None


def test_a_high_priority_displaces_as_few_as_it_must(sim):
    run(sim, node("a", room={"cpu": "3"}), priority_class("high", 9), priority_class("some", 1))
    run(sim, pod("least", asks={"cpu": "1"}))
    run(sim, pod("lesser", asks={"cpu": "1"}, priorityClassName="some"))
    run(sim, pod(asks={"cpu": "2"}, priorityClassName="high"))
    assert place(sim) == "a"
    assert names(sim, "pods") == ["lesser", "subject"]
    assert "Preempted" in reasons(sim, "least")


def test_a_refused_binding_is_told_and_tried_again(sim):
    def refuse(request):
        return "not today"

    with sim.install(kubeling.Validator(refuse, resources=["pods/binding"])):
        run(sim, A, pod())
        assert told(sim)[0][0] == "FailedScheduling"
        assert "not today" in told(sim)[0][1]
    sim.advance(60)
    assert place(sim) == "a"
