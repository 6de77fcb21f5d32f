"""What recorded scenarios cannot show of pods: cluster-wide state, races, having no kubelet."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import kubeling

PODS = "/api/v1/namespaces/default/pods"


def pod(name, **spec):
    spec = {"containers": [{"name": "app", "image": "app:1"}], **spec}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}


def default_class(name, value):
    kind = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass"}
    return kind | {"metadata": {"name": name}, "value": value, "globalDefault": True}


def send(cluster, method, target, body=None):
    content = json.dumps(body).encode() if body else b""
    response = cluster.api.send(kubeling.Request(method, target, body=content))
    return response.status, json.loads(response.body)


def test_a_pod_takes_the_default_priority_class_while_there_is_one(cluster):
    cluster.create(default_class("usual", 5))
    spec = cluster.create(pod("a"))["spec"]
    assert (spec["priorityClassName"], spec["priority"]) == ("usual", 5)

    cluster.delete("priorityclass", "usual")
    spec = cluster.create(pod("b"))["spec"]
    assert (spec.get("priorityClassName"), spec["priority"]) == (None, 0)


def test_only_one_priority_class_is_the_default(cluster):
    cluster.create(default_class("usual", 5))
    cluster.create(default_class("other", 6) | {"globalDefault": False})
    assert cluster.patch("priorityclass", "usual", {"description": "still"})["globalDefault"]

    with pytest.raises(kubeling.ApiError, match="usual is already marked as default"):
        cluster.create(default_class("third", 7))
    with pytest.raises(kubeling.ApiError, match="usual is already marked as default"):
        cluster.patch("priorityclass", "other", {"globalDefault": True})


def test_racing_evictions_do_not_overspend_a_budget(cluster):
    names = [f"p{number}" for number in range(12)]
    ready = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    for name in names:
        cluster.create(pod(name))
        cluster.patch("pod", name, {"status": ready}, subresource="status")
    budget = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "b"}}
    cluster.create(budget | {"spec": {"selector": {}}})
    allowance = {"observedGeneration": 1, "disruptionsAllowed": 3}
    cluster.patch("pdb", "b", {"status": allowance}, subresource="status")

    def evict(name):
        return send(cluster, "POST", f"{PODS}/{name}/eviction", {"metadata": {"name": name}})[0]

    with ThreadPoolExecutor(len(names)) as pool:
        codes = list(pool.map(evict, names))

    assert sorted(codes) == [201] * 3 + [429] * 9
    left = {each["metadata"]["name"] for each in cluster.list("pods")}
    assert set(cluster.get("pdb", "b")["status"]["disruptedPods"]) == set(names) - left


def test_an_eviction_holds_to_its_preconditions(cluster):
    version = cluster.create(pod("a"))["metadata"]["resourceVersion"]

    def evict(**preconditions):
        body = {"metadata": {"name": "a"}, "deleteOptions": {"preconditions": preconditions}}
        return send(cluster, "POST", f"{PODS}/a/eviction", body)[0]

    assert evict(uid="another") == 409
    assert cluster.get("pod", "a")["metadata"]["resourceVersion"] == version
    assert evict(resourceVersion=version) == 201
    assert cluster.list("pods") == []


@pytest.mark.parametrize(
    ("method", "subresource", "needs"),
    [
        ("GET", "log", "a kubelet"),
        ("POST", "exec", "a kubelet"),
        ("GET", "attach", "a kubelet"),
        ("POST", "portforward", "a kubelet"),
        ("GET", "proxy", "a pod network"),
    ],
)
def test_what_needs_a_running_pod_says_so(cluster, method, subresource, needs):
    cluster.create(pod("a", nodeName="n1"))
    cluster.patch("pod", "a", {"status": {"podIP": "192.0.2.1"}}, subresource="status")

    code, status = send(cluster, method, f"{PODS}/a/{subresource}")

    assert (code, status["kind"], status["reason"]) == (501, "Status", "NotImplemented")
    assert status["message"].startswith(f"pods/{subresource} needs {needs}")


def test_the_proxy_of_a_node_says_that_it_needs_a_kubelet(cluster):
    cluster.create({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n1"}})

    code, status = send(cluster, "GET", "/api/v1/nodes/n1/proxy/metrics")

    assert code == 501
    assert status["message"].startswith("nodes/proxy needs a kubelet")
