"""The workload controllers in a simulation: what takes time, real nodes or a race to show."""

import os

import pytest

import kubeling
from kubeling.domain.controllers.pods import is_active, is_ready
from support.objects import names
from support.simulated_nodes import condition, reasons, run, steer
from support.workloads import CLAIM, change, image_of, images, status, template, workload

SEEDS = int(os.environ.get("KUBELING_WORKLOAD_SEEDS", "2"))
ROLLING = ["Deployment", "StatefulSet", "DaemonSet"]
SECOND = template(image="app:2")
UNREADY = template(image="app:2", behavior="unready")


@pytest.fixture
def sim():
    with kubeling.Simulation() as simulation:
        yield simulation


def three(kind, **spec):
    """A DaemonSet gets its three pods from the three nodes."""
    return workload(kind, **spec, **({} if kind == "DaemonSet" else {"replicas": 3}))


def available(sim, kind):
    return status(sim, kind).get("numberAvailable" if kind == "DaemonSet" else "availableReplicas")


def moments(events):
    """The pods that are active after each event of a watch."""
    pods = {}
    for event in events:
        pod = event["object"]
        pods[pod["metadata"]["uid"]] = pod
        if event["type"] == "DELETED":
            del pods[pod["metadata"]["uid"]]
        yield list(pods.values())


def rolled(sim, kind, **spec):
    """Every state that the pods pass through on the way to the second template."""
    before = len(sim.list("pods"))
    with sim.watch("pods", timeout=1) as events:
        change(sim, kind, template=SECOND, **spec)
        return list(moments(events))[before - 1 :]


def serving(pods):
    return sum(is_active(pod) and is_ready(pod) for pod in pods)


@pytest.mark.parametrize(("surge", "unavailable"), [(1, 0), (0, 1), (3, 2)])
def test_a_rolling_update_keeps_within_its_limits(sim, surge, unavailable):
    limits = {"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}
    run(sim, workload("Deployment", replicas=6, strategy=limits))
    states = rolled(sim, "Deployment")
    assert min(map(serving, states)) >= 6 - unavailable
    assert max(sum(map(is_active, pods)) for pods in states) <= 6 + surge
    assert images(sim) == ["app:2"] * 6


def test_recreate_never_has_pods_of_both_templates(sim):
    run(sim, three("Deployment", strategy={"type": "Recreate"}))
    assert max(len(set(map(image_of, pods))) for pods in rolled(sim, "Deployment")) == 1
    assert images(sim) == ["app:2"] * 3


@pytest.mark.parametrize("kind", ["StatefulSet", "DaemonSet"])
def test_pods_are_replaced_one_at_a_time(sim, kind):
    run(sim, three(kind))
    assert min(map(serving, rolled(sim, kind))) == 2
    assert images(sim) == ["app:2"] * 3


def test_a_surging_daemon_set_leaves_no_node_unserved(sim):
    strategy = {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}
    run(sim, three("DaemonSet", updateStrategy=strategy))
    states = rolled(sim, "DaemonSet")
    assert min(map(serving, states)) == 3
    assert max(sum(map(is_active, pods)) for pods in states) == 4
    assert images(sim) == ["app:2"] * 3


@pytest.mark.parametrize(("kind", "old"), [("Deployment", 3), ("StatefulSet", 2), ("DaemonSet", 2)])
def test_a_template_that_never_gets_ready_stops_the_rollout(sim, kind, old):
    run(sim, three(kind))
    change(sim, kind, template=UNREADY)
    sim.advance(3600)
    assert images(sim) == ["app:1"] * old + ["app:2"]


def test_the_progress_deadline_counts_from_the_last_progress(sim):
    def progress():
        return condition(sim.get("Deployment", "web"), "Progressing")[:2]

    run(sim, three("Deployment", template=UNREADY, progressDeadlineSeconds=60))
    sim.advance(50)
    steer(sim, {"behavior": "run"}, names(sim.list("pods"))[0])
    sim.advance(59)
    assert progress() == ("True", "ReplicaSetUpdated")
    sim.advance(3)
    assert progress() == ("False", "ProgressDeadlineExceeded")


def test_a_pause_stops_the_progress_deadline(sim):
    run(sim, three("Deployment", template=UNREADY, progressDeadlineSeconds=60))
    change(sim, "Deployment", paused=True)
    sim.advance(3600)
    change(sim, "Deployment", paused=False)
    sim.advance(59)
    assert condition(sim.get("Deployment", "web"), "Progressing")[1] == "DeploymentResumed"
    sim.advance(3)
    assert condition(sim.get("Deployment", "web"), "Progressing")[1] == "ProgressDeadlineExceeded"


@pytest.mark.parametrize("kind", [*ROLLING, "ReplicaSet"])
def test_a_pod_is_available_after_min_ready_seconds(sim, kind):
    run(sim, three(kind, minReadySeconds=30))
    sim.advance(29)
    assert not available(sim, kind)
    sim.advance(2)
    assert available(sim, kind) == (1 if kind == "StatefulSet" else 3)


def test_a_set_that_is_over_its_quota_says_so_and_still_counts_time(sim):
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "few"}}
    run(sim, quota | {"spec": {"hard": {"pods": "2"}}}, three("Deployment", minReadySeconds=100))
    sim.advance(101)
    assert available(sim, "Deployment") == 2
    assert "exceeded quota: few" in condition(sim.get("Deployment", "web"), "ReplicaFailure")[2]
    sim.delete("quota", "few")
    sim.advance(1100)
    assert available(sim, "Deployment") == 3
    assert "ReplicaFailure" not in str(status(sim, "Deployment"))


def test_a_replica_set_that_is_refused_fails_the_progress(sim):
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "none"}}
    run(sim, quota | {"spec": {"hard": {"count/replicasets.apps": "0"}}}, three("Deployment"))
    verdict, reason, message = condition(sim.get("Deployment", "web"), "Progressing")
    assert (verdict, reason) == ("False", "ReplicaSetCreateError")
    assert message.startswith('Failed to create new replica set "web-')
    assert "ReplicaSetCreateError" in reasons(sim, "web")


@pytest.mark.parametrize("kind", ROLLING)
def test_a_workload_takes_back_its_orphans_and_restarts_none(sim, kind):
    run(sim, three(kind))
    uids = [pod["metadata"]["uid"] for pod in sim.list("pods")]
    sim.delete(kind, "web", propagation="Orphan")
    sim.settle()
    run(sim, three(kind))
    assert [pod["metadata"]["uid"] for pod in sim.list("pods")] == uids
    assert available(sim, kind) == 3


@pytest.mark.parametrize("kind", ROLLING)
def test_a_workload_that_is_made_again_at_once_gets_new_pods(sim, kind):
    run(sim, three(kind))
    uids = {pod["metadata"]["uid"] for pod in sim.list("pods")}
    sim.delete(kind, "web")
    run(sim, three(kind))
    assert uids.isdisjoint(pod["metadata"]["uid"] for pod in sim.list("pods"))
    assert available(sim, kind) == 3


@pytest.mark.parametrize("kind", ["StatefulSet", "DaemonSet"])
def test_a_revision_whose_name_is_taken_gets_another(sim, kind):
    run(sim, three(kind))
    [revision] = sim.list("controllerrevisions")
    sim.delete(kind, "web")
    sim.settle()
    run(sim, revision | {"metadata": {"name": revision["metadata"]["name"]}}, three(kind))
    assert (status(sim, kind)["collisionCount"], available(sim, kind)) == (1, 3)


def test_a_member_waits_for_the_pod_that_holds_its_name(sim):
    squatter = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web-1"}}
    sim.create(squatter | {"spec": template()["spec"]})
    run(sim, three("StatefulSet"))
    assert available(sim, "StatefulSet") == 1
    sim.delete("pod", "web-1")
    sim.settle()
    assert available(sim, "StatefulSet") == 3


@pytest.mark.parametrize("scaled", ["Retain", "Delete"])
@pytest.mark.parametrize("deleted", ["Retain", "Delete"])
def test_claims_follow_the_retention_policy(sim, scaled, deleted):
    policy = {
        "persistentVolumeClaimRetentionPolicy": {"whenScaled": scaled, "whenDeleted": deleted}
    }
    run(sim, workload("StatefulSet", replicas=2, volumeClaimTemplates=[CLAIM], **policy))
    change(sim, "StatefulSet", replicas=1, template=SECOND)
    left = ["data-web-0"] if scaled == "Delete" else ["data-web-0", "data-web-1"]
    assert names(sim.list("pvc")) == left
    sim.delete("StatefulSet", "web")
    sim.settle()
    assert names(sim.list("pvc")) == ([] if deleted == "Delete" else left)


def test_a_daemon_set_follows_the_nodes(sim):
    run(sim, workload("DaemonSet"))
    first, *others = names(sim.list("nodes"))
    sim.patch("node", first, {"spec": {"taints": [{"key": "out", "effect": "NoExecute"}]}})
    sim.patch("node", others[0], {"spec": {"unschedulable": True}})
    sim.settle()
    assert sorted(pod["spec"]["nodeName"] for pod in sim.list("pods")) == others
    sim.patch("node", first, {"spec": {"taints": None}})
    sim.settle()
    assert available(sim, "DaemonSet") == 3


def test_a_daemon_that_keeps_failing_is_replaced_ever_later(sim):
    huge = template()
    huge["spec"]["containers"][0]["resources"] = {"requests": {"cpu": "100000"}}
    run(sim, workload("DaemonSet", template=huge))

    def fail():
        pod = next(pod for pod in sim.list("pods") if "node-1" in str(pod["spec"]["affinity"]))
        name = pod["metadata"]["name"]
        sim.patch("pod", name, {"status": {"phase": "Failed"}}, subresource="status")
        sim.settle()
        return name

    assert fail() not in names(sim.list("pods"))
    for pause in (1, 2, 4):
        name = fail()
        sim.advance(pause - 0.5)
        assert name in names(sim.list("pods"))
        sim.advance(0.51)
        assert name not in names(sim.list("pods"))


def test_workloads_at_rest_make_no_call_all_day(sim):
    run(sim, *(three(kind, name=kind.lower(), minReadySeconds=5) for kind in ROLLING))
    sim.advance(60)
    before = sim.trace(about="/apis/apps/")
    sim.advance(86400)
    assert sim.trace(about="/apis/apps/") == before


@pytest.mark.parametrize("kind", ROLLING)
def test_a_deletion_that_conflicts_is_tried_again(sim, kind):
    run(sim, three(kind))
    sim.install(kubeling.Fault("conflict", verbs="delete", callers="*set-controller", times=3))
    change(sim, kind, template=SECOND)
    assert images(sim) == ["app:2"] * 3


FAULTS = ["conflict", "throttle", "error", "lost-reply", "stale-cache", "dropped-watch", "restart"]
CLAIMING = {
    "volumeClaimTemplates": [CLAIM],
    "persistentVolumeClaimRetentionPolicy": {"whenScaled": "Delete"},
}


@pytest.mark.parametrize(
    ("kind", "spec"),
    [
        ("Deployment", {}),
        ("Deployment", {"strategy": {"type": "Recreate"}}),
        ("StatefulSet", CLAIMING),
        ("StatefulSet", CLAIMING | {"podManagementPolicy": "Parallel"}),
        ("DaemonSet", {}),
        ("DaemonSet", {"updateStrategy": {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}}),
    ],
)
def test_faults_do_no_lasting_harm(kind, spec):
    history = "replicasets" if kind == "Deployment" else "controllerrevisions"
    scaled = {} if kind == "DaemonSet" else {"replicas": 4}

    def scenario(sim):
        sim.settle()
        for fault in FAULTS:
            struck = {"resources": ["pods", kind.lower(), history, "pvc"], "spare_test": True}
            sim.install(
                kubeling.Fault(fault, chance=0.01 if fault == "restart" else 0.08, **struck)
            )
        run(sim, workload(kind, **spec, **scaled))
        change(sim, kind, template=SECOND, **dict.fromkeys(scaled, 3))
        assert images(sim) == ["app:2"] * 3
        assert available(sim, kind) == 3
        assert len(sim.list(history)) == 2
        assert len(sim.list("pvc")) == (3 if kind == "StatefulSet" else 0)
        assert not status(sim, kind).get("collisionCount")
        if kind == "Deployment":
            conditions = {each["reason"] for each in status(sim, kind)["conditions"]}
            assert conditions == {"MinimumReplicasAvailable", "NewReplicaSetAvailable"}

    kubeling.explore(scenario, SEEDS)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("is_rollback", [False, True])
def test_the_first_pod_of_another_template_is_progress_and_starts_the_deadline(seed, is_rollback):
    def progress():
        return condition(sim.list("deployments")[0], "Progressing")[1]

    with kubeling.Simulation(seed) as sim:
        sim.create(workload("Deployment", replicas=1))
        sim.settle()
        first = sim.list("deployments")[0]["spec"]["template"]
        if is_rollback:
            change(sim, "Deployment", template=SECOND)
        for node in names(sim.list("nodes")):
            sim.patch("node", node, {"spec": {"unschedulable": True}})
        sim.settle()
        change(sim, "Deployment", template=first if is_rollback else SECOND)
        assert progress() == "ReplicaSetUpdated"
        sim.advance(610)
        assert progress() == "ProgressDeadlineExceeded"
