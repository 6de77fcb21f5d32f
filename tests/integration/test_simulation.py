"""Seeds, virtual time, the trace and the explorer."""

import os
import runpy
import subprocess
import sys
import threading

import kubernetes
import pytest

import kubeling
from kubeling import Fault
from support.controlling import Rounds, bare, mirroring, secret
from support.objects import config_map, deployment, names
from support.serving import PROJECT
from support.workloads import workload

HISTORY = """
import sys, threading, pathlib, kubeling
with kubeling.Simulation(int(sys.argv[1])) as sim:
    sim.install(kubeling.UidAllocator())
    sim.install(kubeling.PolicyEngine())
    sim.apply(pathlib.Path("examples/shop"))
    for kind in "conflict error lost-reply dropped-watch stale-cache".split():
        sim.install(kubeling.Fault(kind, chance=0.1, spare_test=True))
    sim.install(kubeling.Fault("restart", verbs="create", times=1))
    sim.settle()
    sim.advance(100)
    print(sim.trace(), *map(sim.list, ("pods", "events", "endpointslices", "services", "ns", "cm")))
    sim.delete("namespace", "shop")
    sim.wait("namespace", "shop", "delete", timeout=3600)
    print(sim.trace(), threading.active_count(), "threads")
"""


def history(seed, hash_seed):
    command, environment = [sys.executable, "-c", HISTORY, str(seed)], {"PYTHONHASHSEED": hash_seed}
    return subprocess.check_output(command, cwd=PROJECT, env=os.environ | environment)


def test_one_seed_gives_one_history_in_any_process():
    first = history(7, hash_seed="1")
    assert first == history(7, hash_seed="2")
    assert b"[fault: lost-reply]" in first and first.endswith(b" 1 threads\n")


def test_seeds_interleave_differently():
    def order(seed):
        with bare(seed) as sim:
            sim.apply([config_map(name) for name in "abcd"])
            sim.install(mirroring(workers=4))
            sim.settle()
            made = {
                s["metadata"]["resourceVersion"]: s["metadata"]["name"] for s in sim.list("secret")
            }
            return tuple(made[version] for version in sorted(made))

    assert len({order(seed) for seed in range(20)}) > 5


def test_nothing_runs_and_no_time_passes_until_it_is_asked_for():
    with kubeling.Simulation(start=1_000_000_000) as sim:
        made = sim.create(deployment())
        assert made["metadata"]["creationTimestamp"] == "2001-09-09T01:46:40Z"
        assert sim.list("pods") == []
        sim.settle()
        assert [pod["status"]["phase"] for pod in sim.list("pods")] == ["Running"]
        before = sim.now()
        sim.advance(3600)
        assert sim.now() == pytest.approx(before + 3600, abs=1e-3)


def test_an_idle_day_makes_no_write():
    with kubeling.Simulation() as sim:
        sim.install(kubeling.UidAllocator())
        sim.apply(PROJECT / "examples" / "shop")
        sim.settle()
        before = len(sim.trace().splitlines())
        sim.advance(86_400)
        assert [line for line in sim.trace().splitlines()[before:] if ": GET " not in line] == []


def test_waits_and_watches_drive_the_scheduler_on_virtual_time():
    with bare() as sim:
        sim.install(mirroring())
        sim.create(config_map())
        began = sim.now()
        assert [event["type"] for event in sim.watch("secrets", timeout=500)] == ["ADDED"]
        with pytest.raises(TimeoutError):
            sim.as_user("a", groups=["system:masters"]).wait("cm", "b", "create", timeout=400)
        core = kubernetes.client.CoreV1Api(sim.api_client())
        stream = kubernetes.watch.Watch().stream(core.list_node, timeout_seconds=100)
        assert list(stream) == []
        assert sim.now() == pytest.approx(began + 1000, abs=1e-3)


def test_a_wait_that_nothing_can_end_raises():
    with bare() as sim, pytest.raises(RuntimeError, match="for ever"):
        sim.wait("cm", "never", "create", timeout=None)


def test_a_reconciler_cannot_wait():
    with bare() as sim:
        sim.create(config_map())
        Rounds(lambda kube, name: sim.wait("cm", "b", "create")).install(sim)
        with pytest.raises(RuntimeError, match="cannot settle, advance or wait"):
            sim.settle()


def test_controllers_that_fight_are_named_with_their_object():
    def insisting(colour):
        def then(kube, name):
            yield kube.patch("cm", name, {"data": {"colour": colour}})

        return Rounds(then)

    with bare() as sim:
        sim.create(config_map("flag"))
        for colour in ("red", "blue"):
            insisting(colour).install(sim, name=colour)
        with pytest.raises(kubeling.Unsettled, match="2,000 steps") as raised:
            sim.settle(steps=2000)
    for colour in ("red", "blue"):
        assert f"{colour} keeps changing configmaps default/flag" in str(raised.value)


def test_a_failure_that_never_passes_is_named_and_settles_once_it_has():
    with bare() as sim:
        sim.install(mirroring())
        sim.create(config_map())
        with (
            sim.install(Fault("error", verbs="patch")),
            pytest.raises(kubeling.Unsettled) as raised,
        ):
            sim.settle()
        assert "times on default/a: 500 InternalError" in str(raised.value)
        sim.settle()
        assert sim.get("secret", "a")


def test_the_trace_shows_calls_faults_and_changes():
    with bare() as sim:
        uid = sim.create(config_map(size="1"))["metadata"]["uid"]
        with sim.install(Fault("lost-reply")), pytest.raises(kubeling.ApiError):
            sim.patch("cm", "a", {"data": {"size": "2"}})
        sim.advance(1.5)
        sim.delete("cm", "a")
        path = "/api/v1/namespaces/default/configmaps"
        assert sim.trace().splitlines() == [
            f"2026-01-01T00:00:00.000 kubeling: POST {path} -> 201",
            f"    + configmaps default/a (uid {uid})",
            f"2026-01-01T00:00:00.000 kubeling: PATCH {path}/a?fieldManager=kubeling -> 504 "
            "[fault: lost-reply] Timeout: request did not complete within the allotted timeout",
            '    ~ configmaps default/a: data.size "1" -> "2"',
            f"2026-01-01T00:00:01.500 kubeling: DELETE {path}/a -> 200",
            "    - configmaps default/a",
        ]
        assert sim.trace(last=1) == sim.trace(about="- configmaps")


def test_it_has_no_network_and_no_socket():
    hook = {
        "clientConfig": {"url": "https://hook.invalid"},
        "rules": [{key: ["*"] for key in ("apiGroups", "apiVersions", "resources", "operations")}],
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
    }
    threads = threading.active_count()
    with bare() as sim:
        sim.create(
            {
                "apiVersion": "admissionregistration.k8s.io/v1",
                "kind": "ValidatingWebhookConfiguration",
                "metadata": {"name": "hooks"},
                "webhooks": [hook | {"name": f"{name}.example.com"} for name in "ab"],
            }
        )
        with pytest.raises(kubeling.ApiError, match="a simulation has no network"):
            sim.create(config_map())
        with pytest.raises(RuntimeError, match="controllers=True"):
            sim.serve()
        assert threading.active_count() <= threads


def test_the_explorer_finds_the_race_of_the_example_and_its_seed_replays_it():
    scenario = runpy.run_path(str(PROJECT / "examples" / "race.py"))["every_order_is_booked"]
    with pytest.raises(kubeling.SeedFailed, match="the ledger has only") as found:
        kubeling.explore(scenario, seeds=100, controllers=False)
    with bare(found.value.seed) as sim, pytest.raises(AssertionError):
        scenario(sim)
    assert str(found.value).endswith(sim.trace(last=30))
    kubeling.explore(lambda sim: scenario(sim, careful=True), seeds=30, controllers=False)


@pytest.mark.parametrize("seeds", [0, []])
def test_an_exploration_that_would_try_nothing_is_refused(seeds):
    with pytest.raises(ValueError, match="no seed"):
        kubeling.explore(print, seeds)


def test_the_example_controller_runs(capsys):
    runpy.run_path(str(PROJECT / "examples" / "receipts.py"), run_name="__main__")
    assert " x " in capsys.readouterr().out


def test_a_controller_that_keeps_creating_is_named_and_bystanders_are_not():
    def breed(kube, namespace, name):
        yield kube.create(secret(generateName="more-"))

    with kubeling.Simulation() as sim:
        sim.create(secret(name="first"))
        sim.install(kubeling.Controller("secrets", breed, name="breeder"))
        with pytest.raises(kubeling.Unsettled) as raised:
            sim.settle(1500)
    [habit] = [line for line in str(raised.value).splitlines() if " keeps " in line]
    assert "breeder keeps creating secrets" in habit


def test_settling_takes_up_refused_work_once_a_write_has_removed_the_cause():
    quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: %d}}}"
    with kubeling.Simulation() as sim:
        sim.apply([quota % 2, workload("Deployment", replicas=3)])
        sim.advance(3600)
        sim.settle()
        assert len(sim.list("pods")) == 2

        before, now = sim.trace(), sim.now()
        sim.settle()
        assert sim.trace() == before

        sim.apply(quota % 3)
        sim.settle()
        assert len(sim.list("pods")) == 3
        assert sim.now() == now


def test_settling_takes_up_refused_work_once_a_validator_is_stopped():
    with bare() as sim:
        sim.install(mirroring())
        with sim.install(kubeling.Validator(lambda request: "no", resources=["secrets"])):
            sim.create(config_map("a"))
            sim.settle()
        sim.settle()
        assert names(sim.list("secrets")) == ["a"]


def test_settling_follows_a_chain_of_retries_without_lengthening_their_backoff():
    def after_the_next(kube, name):
        yield kube.get("secret", str(int(name) + 1))
        yield kube.apply(secret(name=name))

    with bare() as sim:
        rounds = Rounds(after_the_next)
        rounds.install(sim)
        sim.apply([config_map(name) for name in "1239"])
        for number in range(20):
            sim.create(secret(name=f"other-{number}"), namespace="kube-system")
            sim.settle()
        sim.create(secret(name="4"))
        sim.settle()
        assert names(sim.list("secrets", namespace="default")) == list("1234")
        rounds.clear()
        sim.advance(0.2)
        assert rounds.names == ["9"]


def test_settling_fills_a_cache_once_it_may_be_read():
    with bare() as sim:
        rounds = Rounds()
        rounds.install(sim.as_user("bob"))
        sim.create(config_map("a"))
        sim.advance(600)
        sim.apply("""
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: bob}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
        subjects: [{kind: User, name: bob}]
        """)
        sim.settle()
        assert rounds.names == ["a"]


def test_the_explorer_reports_the_seed_of_a_failure_of_pytest():
    def scenario(sim):
        if sim.seed == 2:
            pytest.fail("not this one")

    with pytest.raises(kubeling.SeedFailed, match="not this one") as raised:
        kubeling.explore(scenario, controllers=False)
    assert raised.value.seed == 2


@pytest.mark.parametrize("start", ["2026-01-01", -1, float("nan"), 1_767_225_600_000])
def test_a_start_that_is_no_time_is_refused(start):
    with pytest.raises(ValueError, match="seconds since the Unix epoch"):
        bare(start=start)
