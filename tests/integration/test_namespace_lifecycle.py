"""What a namespace is given, what protects its content, and how it goes."""

import ssl
from base64 import b64decode

import pytest

import kubeling
from support.lifecycle import HOLD, SEEDS, find, let_go, pod, thing, with_faults
from support.objects import names, namespace, widget, widget_definition


@pytest.fixture
def sim():
    with kubeling.Simulation(nodes=0) as fresh:
        fresh.create(namespace("shop"))
        yield fresh


def troubles(sim):
    conditions = sim.get("namespace", "shop")["status"]["conditions"]
    return {each["reason"]: each["message"] for each in conditions if each["status"] == "True"}


def test_a_namespace_goes_whole_under_faults():
    def scenario(sim):
        with_faults(sim)
        sim.apply([namespace("shop"), widget_definition()])
        content = [widget("a"), pod("a"), thing("a", kind="Secret", finalizers=[HOLD])]
        sim.apply(content, namespace="shop")
        sim.delete("namespace", "shop")
        sim.advance(600)
        assert set(troubles(sim)) == {"SomeResourcesRemain", "SomeFinalizersRemain"}
        let_go(sim, "secret", "a", "shop")
        sim.advance(600)
        assert not find(sim, "namespace", "shop")
        for resource in ("widgets", "pods", "secrets", "configmaps", "serviceaccounts"):
            assert sim.list(resource, namespace="shop") == []

    kubeling.explore(scenario, SEEDS, nodes=0)


def test_a_namespace_that_is_held_waits_without_a_call(sim):
    sim.create(thing("a", finalizers=[HOLD]), namespace="shop")
    sim.delete("namespace", "shop")
    sim.advance(600)
    before = sim.trace(about="shop")
    sim.advance(86400)
    assert sim.trace(about="shop") == before
    let_go(sim, "configmap", "a", "shop")
    sim.settle()
    assert not find(sim, "namespace", "shop")


def test_a_refused_delete_is_reported_and_holds_up_no_other_type(sim):
    sim.apply([thing("a"), thing("a", kind="Secret")], namespace="shop")
    with sim.install(kubeling.Validator(lambda _: "not today", "configmaps", operations="DELETE")):
        sim.delete("namespace", "shop")
        sim.settle()
        assert "not today" in troubles(sim)["ContentDeletionFailed"]
        assert not find(sim, "secret", "a", "shop")
    sim.advance(60)
    assert not find(sim, "namespace", "shop")


def test_a_create_that_was_admitted_before_the_deletion_leaves_nothing_behind(sim):
    def overtake(_):
        sim.delete("namespace", "shop")
        sim.settle()

    sim.install(kubeling.Validator(overtake, "secrets", operations="CREATE"))
    sim.create(thing("late", kind="Secret"), namespace="shop")
    assert not find(sim, "namespace", "shop")
    sim.settle()
    assert sim.list("secrets") == []


def test_a_new_namespace_of_the_same_name_is_left_alone(sim):
    sim.settle()
    sim.delete("namespace", "shop")
    sim.settle()
    sim.install(kubeling.Fault("stale-cache", resources="namespaces", seconds=30))
    sim.create(namespace("shop"))
    sim.create(thing("new"), namespace="shop")
    sim.advance(600)
    assert names(sim.list("configmaps", namespace="shop")) == ["kube-root-ca.crt", "new"]


def test_a_pod_need_not_wait_for_the_default_account(sim):
    assert not find(sim, "serviceaccount", "default", "shop")
    early = sim.create(pod("early"), namespace="shop")["spec"]
    assert early["serviceAccountName"] == "default"
    assert early["volumes"][0]["name"].startswith("kube-api-access-")


def test_a_pod_is_given_one_token_though_admission_runs_twice(sim):
    sim.install(kubeling.Mutator(lambda r: r.object["metadata"].update(labels={"a": "b"}), "pods"))
    spec = sim.create(pod("a"))["spec"]
    assert len(spec["volumes"]) == len(spec["containers"][0]["volumeMounts"]) == 1


def test_without_controllers_a_pod_needs_no_account(cluster):
    assert "volumes" not in cluster.create(pod("a", serviceAccountName="absent"))["spec"]


def test_the_root_authority_is_a_certificate(sim):
    sim.settle()
    text = sim.get("configmap", "kube-root-ca.crt", namespace="shop")["data"]["ca.crt"]
    assert len(ssl.create_default_context(cadata=text).get_ca_certs()) == 1


def test_the_token_in_a_secret_is_good_for_as_long_as_the_secret(sim):
    asking = {"kubernetes.io/service-account.name": "robot"}
    secret = thing("token", kind="Secret", annotations=asking)
    sim.create(thing("robot", kind="ServiceAccount"))
    sim.create(secret | {"type": "kubernetes.io/service-account-token"})
    sim.advance(10 * 365 * 86400)
    token = b64decode(sim.get("secret", "token")["data"]["token"]).decode()
    review = {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview", "metadata": {}}
    review["spec"] = {"token": token}
    assert sim.create(review)["status"]["user"]["username"] == "system:serviceaccount:default:robot"
    sim.delete("secret", "token")
    assert "error" in sim.create(review)["status"]


def test_a_secret_that_only_mentions_an_account_is_left_alone(sim):
    mention = {"kubernetes.io/service-account.name": "absent"}
    before = sim.create(thing("plain", kind="Secret", annotations=mention))
    sim.settle()
    assert sim.get("secret", "plain") == before


def test_a_claim_is_kept_for_a_pod_that_the_cache_does_not_show_yet(sim):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    sim.create(thing("data", kind="PersistentVolumeClaim") | {"spec": spec})
    sim.create(thing("node", kind="Node"))
    sim.settle()
    sim.install(kubeling.Fault("stale-cache", resources="pods", seconds=30))
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
    sim.create(pod("user", nodeName="node", volumes=volumes))
    sim.delete("pvc", "data")
    sim.advance(600)
    assert find(sim, "pvc", "data")
    sim.delete("pod", "user", grace_period=0)
    sim.advance(600)
    assert not find(sim, "pvc", "data")
