"""Pods on simulated nodes, and how a test steers them."""

from collections import Counter

import pytest

import kubeling
from support.scheduling import claim, container, pod
from support.simulated_nodes import (
    PREFIX,
    condition,
    names,
    reasons,
    run,
    states,
    steer,
    steered,
    told,
)

INIT = [container("first"), container("side", restartPolicy="Always"), container("second")]


@pytest.fixture
def sim():
    with kubeling.Simulation() as simulation:
        simulation.settle()
        yield simulation


def subject(sim):
    return sim.get("pod", "subject")


def app(sim):
    return subject(sim)["status"]["containerStatuses"][0]


def is_ready(sim):
    return condition(subject(sim), "Ready") == ("True",)


def held(obj):
    return obj | {"metadata": obj["metadata"] | {"finalizers": ["example.test/hold"]}}


def data(kind, **values):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": "conf"}, "data": values}


def mounting(source):
    app = container(volumeMounts=[{"name": "v", "mountPath": "/v"}])
    return pod(containers=[app], volumes=[{"name": "v", **source}])


def test_a_pod_is_ready_after_one_write_of_its_status(sim):
    with sim.watch("pods", timeout=5) as changes:
        ready = run(sim, pod(asks={"cpu": "1"}, initContainers=INIT))
        phases = [change["object"]["status"]["phase"] for change in changes]
    assert phases == ["Pending", "Pending", "Running"]
    assert sim.trace().count("subject/status") == 1
    assert states(ready) == ["Completed", "running", "Completed", "running"]
    assert {each["status"] for each in ready["status"]["conditions"]} == {"True"}
    assert (ready["status"]["podIP"], ready["status"]["hostIP"]) == ("10.244.0.1", "172.18.0.2")
    assert Counter(reasons(sim)) == {"Scheduled": 1, "Pulled": 1, "Created": 4, "Started": 4}


def test_a_pod_on_the_hosts_network_has_its_address(sim):
    status = run(sim, pod(hostNetwork=True))["status"]
    assert status["podIP"] == status["hostIP"]


def test_a_live_cluster_runs_pods():
    with kubeling.Cluster(controllers=True) as cluster:
        cluster.create(pod())
        assert cluster.wait("pod", "subject", "Ready")["status"]["phase"] == "Running"
        cluster.delete("pod", "subject")
        assert cluster.wait("pod", "subject", "delete") is None


def test_only_a_pod_that_something_waits_for_ends_unasked(sim):
    assert run(sim, pod("bare", restartPolicy="Never"))["status"]["phase"] == "Running"
    hook = pod(restartPolicy="Never", initContainers=INIT)
    hook["metadata"]["annotations"] = {"helm.sh/hook": "test"}
    done = run(sim, hook)
    assert (done["status"]["phase"], states(done)) == ("Succeeded", ["Completed"] * 4)
    assert condition(done, "Ready") == ("False", "PodCompleted")


def test_a_pod_completes_when_and_how_it_is_told(sim):
    settings = {"after": "2m", "exit-code": "137", "reason": "OOMKilled"}
    run(sim, steered(pod(restartPolicy="Never"), settings))
    sim.advance(119)
    assert is_ready(sim)
    sim.advance(1)
    assert (subject(sim)["status"]["phase"], states(subject(sim))) == ("Failed", ["OOMKilled"])
    assert app(sim)["state"]["terminated"]["exitCode"] == 137


def test_a_crash_backs_off_and_can_be_undone(sim):
    run(sim, steered(pod(), {"behavior": "crash"}))
    restarts = []
    for seconds in (9, 1, 20, 40, 80, 160, 299, 1, 300):
        sim.advance(seconds)
        restarts.append(app(sim)["restartCount"])
    assert restarts == [1, 2, 3, 4, 5, 6, 6, 7, 8]
    assert app(sim)["state"]["waiting"]["message"].startswith("back-off 5m0s restarting")
    assert app(sim)["lastState"]["terminated"]["exitCode"] == 1
    assert (subject(sim)["status"]["phase"], is_ready(sim)) == ("Running", False)
    assert "BackOff" in reasons(sim)
    steer(sim, {"behavior": None})
    assert is_ready(sim)


def test_on_failure_restarts_until_it_succeeds(sim):
    run(sim, steered(pod(restartPolicy="OnFailure"), {"behavior": "crash"}))
    assert states(subject(sim)) == ["CrashLoopBackOff"]
    steer(sim, {"behavior": "complete"})
    assert (subject(sim)["status"]["phase"], app(sim)["restartCount"]) == ("Succeeded", 2)


@pytest.mark.parametrize(
    ("policy", "phase", "expected"),
    [
        ("Always", "Pending", ["Completed", "running", "CrashLoopBackOff", "PodInitializing"]),
        ("Never", "Failed", ["Completed", "Completed", "Error", "PodInitializing"]),
    ],
)
def test_a_failing_init_container_holds_the_rest_back(sim, policy, phase, expected):
    failing = steered(pod(initContainers=INIT, restartPolicy=policy), {"behavior.second": "crash"})
    stuck = run(sim, failing)
    assert (stuck["status"]["phase"], states(stuck)) == (phase, expected)
    assert condition(stuck, "Initialized")[2] == "containers with incomplete status: [second]"


def test_a_sidecar_that_crashes_later_stops_nothing_else(sim):
    run(sim, pod(initContainers=INIT))
    steer(sim, {"behavior.side": "crash"})
    assert states(subject(sim)) == ["Completed", "CrashLoopBackOff", "Completed", "running"]
    assert condition(subject(sim), "Ready")[2] == "containers with unready status: [side]"


def test_a_pull_fails_until_that_is_undone(sim):
    stuck = run(sim, steered(pod(), {"behavior": "fail-to-pull"}))
    assert (stuck["status"]["phase"], states(stuck)) == ("Pending", ["ImagePullBackOff"])
    assert ("Failed", "Error: ErrImagePull") in told(sim)
    steer(sim, {"behavior": "run"})
    assert (is_ready(sim), app(sim)["restartCount"]) == (True, 0)
    steer(sim, {"behavior": "fail-to-pull"})
    assert states(subject(sim)) == ["ImagePullBackOff"]


def test_readiness_comes_and_goes_as_told(sim):
    run(sim, steered(pod(), {"after": "30"}))
    assert not is_ready(sim)
    sim.advance(30)
    assert is_ready(sim)
    steer(sim, {"behavior": "unready"})
    assert (is_ready(sim), states(subject(sim))) == (False, ["running"])


def test_a_mutator_steers_pods_that_others_make(sim):
    def crash(request):
        request.object["metadata"].setdefault("annotations", {})[f"{PREFIX}behavior"] = "crash"
        return request.object

    sim.install(kubeling.Mutator(crash, resources=["pods"], operations=["CREATE"]))
    assert states(run(sim, pod())) == ["CrashLoopBackOff"]


@pytest.mark.parametrize(
    ("key", "value", "problem"),
    [
        ("behavior", "explode", 'is "explode", and must be one of run, unready, complete'),
        ("behaviour", "crash", "is not known: the settings are behavior, after"),
        ("behavior.db", "crash", "names no container: the pod has app"),
        ("exit-code", "256", 'is "256", and must be a number from 0 to 255'),
        ("after", "-1", 'is "-1", and must be a time'),
    ],
)
def test_a_wrong_annotation_is_told_and_holds_the_pod(sim, key, value, problem):
    assert states(run(sim, steered(pod(), {key: value}))) == ["CreateContainerConfigError"]
    [event] = sim.list("events", fields="reason=InvalidAnnotation")
    assert (event["type"], event["count"]) == ("Warning", 1)
    assert event["message"].startswith(f"{PREFIX}{key} {problem}")
    steer(sim, {key: None})
    assert is_ready(sim)


def test_a_readiness_gate_is_opened_by_its_condition(sim):
    gated = run(sim, pod(readinessGates=[{"conditionType": "example.test/lb"}]))
    assert condition(gated, "ContainersReady") == ("True",)
    assert condition(gated, "Ready")[:2] == ("False", "ReadinessGatesNotReady")
    opened = {"status": {"conditions": [{"type": "example.test/lb", "status": "True"}]}}
    sim.patch("pod", "subject", opened, type="strategic", subresource="status")
    sim.settle()
    assert is_ready(sim)


@pytest.mark.parametrize("kind", ["ConfigMap", "Secret"])
def test_a_variable_waits_for_its_key(sim, kind):
    source = {f"{kind[0].lower()}{kind[1:]}KeyRef": {"name": "conf", "key": "k"}}
    run(sim, pod(containers=[container(env=[{"name": "K", "valueFrom": source}])]))
    assert app(sim)["state"]["waiting"] == {
        "reason": "CreateContainerConfigError",
        "message": f'{kind.lower()} "conf" not found',
    }
    run(sim, data(kind))
    assert app(sim)["state"]["waiting"]["message"] == f"couldn't find key k in {kind} default/conf"
    sim.update(data(kind, k="dg=="))
    sim.settle()
    assert is_ready(sim)
    sim.delete(kind, "conf")
    sim.settle()
    assert is_ready(sim)


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("ConfigMap", {"configMap": {"name": "conf"}}),
        ("Secret", {"secret": {"secretName": "conf"}}),
        ("Secret", {"projected": {"sources": [{"secret": {"name": "conf"}}]}}),
    ],
)
def test_a_volume_waits_for_its_source(sim, kind, source):
    stuck = run(sim, mounting(source))
    assert (states(stuck), "podIP" in stuck["status"]) == (["ContainerCreating"], False)
    why = f'MountVolume.SetUp failed for volume "v" : {kind.lower()} "conf" not found'
    assert told(sim)[1:] == [("FailedMount", why)]
    run(sim, data(kind))
    assert is_ready(sim)


def test_an_optional_source_may_be_missing(sim):
    run(sim, mounting({"configMap": {"name": "conf", "optional": True}}))
    assert is_ready(sim)


def test_a_pod_that_names_its_node_waits_for_its_claim(sim):
    needy = mounting({"persistentVolumeClaim": {"claimName": "data"}})
    needy["spec"]["nodeName"] = "node-1"
    assert states(run(sim, needy)) == ["ContainerCreating"]
    run(sim, claim(storage_class=None))
    assert is_ready(sim)


def test_a_new_image_restarts_the_container(sim):
    run(sim, pod())
    change = {"spec": {"containers": [{"name": "app", "image": "example.test/app:2"}]}}
    sim.patch("pod", "subject", change, type="strategic")
    sim.settle()
    assert (app(sim)["image"], app(sim)["restartCount"]) == ("example.test/app:2", 1)
    assert (is_ready(sim), subject(sim)["status"]["observedGeneration"]) == (True, 2)


def test_a_resize_and_a_debugger_take_effect(sim):
    run(sim, pod(asks={"cpu": "1"}))
    larger = {"name": "app", "resources": {"limits": {"cpu": "2"}, "requests": {"cpu": "2"}}}
    for subresource, spec in {
        "resize": {"containers": [larger]},
        "ephemeralcontainers": {"ephemeralContainers": [container("debug")]},
    }.items():
        sim.patch("pod", "subject", {"spec": spec}, type="strategic", subresource=subresource)
    sim.settle()
    assert (app(sim)["allocatedResources"], app(sim)["restartCount"]) == ({"cpu": "2"}, 0)
    assert states(subject(sim)) == ["running", "running"]


def test_a_deadline_ends_the_pod(sim):
    run(sim, pod(activeDeadlineSeconds=60))
    sim.advance(59)
    assert is_ready(sim)
    sim.advance(1)
    status = subject(sim)["status"]
    assert (status["phase"], status["reason"]) == ("Failed", "DeadlineExceeded")


def test_a_deleted_pod_goes_at_once(sim):
    run(sim, pod(terminationGracePeriodSeconds=600))
    sim.delete("pod", "subject")
    sim.settle()
    assert (names(sim, "pods"), reasons(sim)[-1]) == ([], "Killing")


def test_a_finalizer_sees_a_deleted_pod_end(sim):
    run(sim, held(pod()))
    sim.delete("pod", "subject")
    sim.settle()
    assert (subject(sim)["status"]["phase"], states(subject(sim))) == ("Failed", ["Error"])
    sim.patch("pod", "subject", {"metadata": {"finalizers": None}})
    assert names(sim, "pods") == []


def test_a_phase_that_a_test_writes_stands(sim):
    run(sim, pod())
    sim.patch("pod", "subject", {"status": {"phase": "Failed"}}, subresource="status")
    sim.settle()
    assert subject(sim)["status"]["phase"] == "Failed"


def test_pods_at_rest_cost_nothing_for_a_day(sim):
    run(
        sim,
        *(steered(pod(each), {"behavior": each}) for each in ("run", "unready", "fail-to-pull")),
    )
    run(
        sim,
        pod("homeless", nodeSelector={"no": "where"}),
        mounting({"secret": {"secretName": "x"}}),
    )
    before = sim.trace()
    sim.advance(24 * 3600)
    assert sim.trace() == before
