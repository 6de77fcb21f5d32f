"""ResourceQuotas: never overspent, and true again once the controller has run."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import pytest

import kubeling
from support.lifecycle import SEEDS, pod, quota, thing, with_faults
from support.objects import names, widget, widget_definition


@pytest.fixture
def sim():
    with kubeling.Simulation(nodes=0) as fresh:
        yield fresh


def used(cluster):
    return cluster.get("quota", "limits")["status"]["used"]


def is_admitted(cluster, obj):
    try:
        cluster.create(obj)
    except kubeling.ApiError as error:
        if "exceeded quota" not in str(error):
            raise
        return False
    return True


def test_racing_creates_get_exactly_what_there_is():
    with kubeling.Cluster(controllers=True, nodes=0) as cluster, ThreadPoolExecutor(8) as pool:
        cluster.create(quota({"requests.cpu": "2"}))
        verdicts = pool.map(lambda n: is_admitted(cluster, pod(f"p{n}", "100m")), range(60))
        assert sum(verdicts) == len(cluster.list("pods")) == 20
        assert used(cluster) == {"requests.cpu": "2"}


def test_a_quota_is_never_overspent_and_ends_true_under_faults():
    def scenario(sim):
        random = Random(sim.seed)
        with_faults(sim)
        sim.create(quota({"pods": "3", "secrets": "3"}))
        for _ in range(40):
            resource, make = random.choice([("pods", pod), ("secrets", secret)])
            name = random.choice("abcdef")
            with suppress(kubeling.ApiError):
                sim.create(make(name)) if random.random() < 0.6 else sim.delete(resource, name)
            assert len(sim.list(resource)) <= 3
            sim.advance(random.choice([0, 0.03, 0.5]))
        sim.advance(600)
        assert used(sim) == {each: str(len(sim.list(each))) for each in ("pods", "secrets")}

    def secret(name):
        return thing(name, kind="Secret")

    kubeling.explore(scenario, SEEDS, nodes=0)


def test_a_quota_holds_from_the_moment_that_it_is_written(sim):
    sim.create(pod("a"))
    sim.create(quota({"pods": "2"}))
    assert [is_admitted(sim, pod(name)) for name in "bc"] == [True, False]
    sim.patch("quota", "limits", {"spec": {"hard": {"pods": None}}})
    assert is_admitted(sim, pod("c"))


def test_a_write_that_fails_costs_nothing(sim):
    sim.create(quota({"pods": "2"}))
    sim.create(pod("a"))
    with pytest.raises(kubeling.ApiError, match="already exists"):
        sim.create(pod("a"))
    with sim.install(kubeling.Validator(lambda _: "no", "pods")), pytest.raises(kubeling.ApiError):
        sim.create(pod("b"))
    assert used(sim) == {"pods": "1"}


def test_custom_objects_are_counted_once_they_are_defined(sim):
    sim.create(quota({"count/widgets.example.com": "1"}))
    sim.settle()
    sim.apply(widget_definition())
    sim.settle()
    assert used(sim) == {"count/widgets.example.com": "0"}
    assert [is_admitted(sim, widget(name)) for name in "ab"] == [True, False]
    sim.settle()
    sim.delete("widget", "a")
    sim.settle()
    assert is_admitted(sim, widget("b"))


def test_what_came_and_went_unseen_is_given_back(sim):
    sim.apply([quota({"secrets": "1"}), thing("a", kind="Secret")])
    sim.delete("secret", "a")
    sim.settle()
    assert used(sim) == {"secrets": "0"}


def test_a_pod_that_never_goes_is_written_off(sim):
    sim.apply([thing("node", kind="Node"), quota({"pods": "1"}), pod("a", nodeName="node")])
    sim.delete("pod", "a", grace_period=30)
    sim.advance(59)
    assert used(sim) == {"pods": "1"}
    sim.advance(3)
    assert (used(sim), names(sim.list("pods"))) == ({"pods": "0"}, ["a"])


def test_without_controllers_only_a_status_limits(cluster):
    cluster.create(quota({"pods": "1"}))
    assert all(is_admitted(cluster, pod(name)) for name in "ab")
    cluster.patch("quota", "limits", {"status": {"hard": {"pods": "1"}}}, subresource="status")
    with pytest.raises(
        kubeling.ApiError, match="status unknown for quota: limits, resources: pods"
    ):
        cluster.create(pod("c"))
    cluster.patch("quota", "limits", {"status": {"used": {"pods": "0"}}}, subresource="status")
    assert [is_admitted(cluster, pod(name)) for name in "cd"] == [True, False]
