"""`Policies`, and `PolicyEngine` in a cluster."""

import logging
import threading

import pytest
import yaml

import kubeling
from kubeling.domain.policy.definitions import definitions
from support.objects import ask, config_map, deployment, namespace, widget, widget_definition
from support.policies import (
    API_VERSION,
    Replying,
    condition,
    labelling,
    noting,
    override,
    patch,
    pod,
    selector,
    validation,
)
from support.serving import PROJECT

CONFIG_MAPS = [selector("ConfigMap")]
LABELLING = override(labelling(), select=CONFIG_MAPS)


@pytest.fixture
def policed(cluster):
    cluster.install(kubeling.PolicyEngine())
    return cluster


def labels_of(obj):
    return obj["metadata"].get("labels", {})


def refusal(action, *arguments, **options):
    with pytest.raises(kubeling.ApiError) as caught:
        action(*arguments, **options)
    return caught.value


def test_policies_take_what_apply_takes_and_share_nothing_with_their_caller(tmp_path):
    (tmp_path / "p.yaml").write_text(yaml.safe_dump(LABELLING))
    adding = override(patch("add", "/data", {"a": "b"}), name="q")
    policies = kubeling.Policies([tmp_path, adding, yaml.safe_dump(validation())])
    adding["spec"]["overrideRules"][0]["overriders"]["plaintext"][0]["value"]["a"] = "changed"
    policies.review(config_map()).object["data"].clear()
    review = policies.review(config_map())
    assert (review.allowed, review.message) == (True, "")
    assert review.object == config_map(labels={"hit": "yes"}, a="b")


def test_bad_arguments_say_what_is_wrong():
    with pytest.raises(kubeling.InvalidPolicy, match="other objects go in `objects`"):
        kubeling.Policies(config_map())
    with pytest.raises(ValueError, match="operation must be one of CREATE"):
        kubeling.Policies([]).review(pod(), operation="PATCH")
    with pytest.raises(ValueError, match="needs an apiVersion and a kind"):
        kubeling.Policies([]).review({})
    with pytest.raises(TypeError, match="CUE evaluator"):
        kubeling.PolicyEngine(cue="cue")
    with pytest.raises(ValueError, match="selector is unreadable"):
        kubeling.PolicyEngine(object_selector="a in")


def test_an_error_carries_the_name_of_its_policy():
    with pytest.raises(kubeling.PolicyError) as caught:
        kubeling.Policies(override(patch("add", "/kind/a", 1), namespace="shop")).review(pod())
    assert caught.value.policy == "shop/p"


def test_the_shipped_definitions_are_those_that_the_engine_installs():
    shipped = (PROJECT / "deploy/policies/crds.yaml").read_text()
    assert list(yaml.load_all(shipped, yaml.CSafeLoader)) == definitions()


@pytest.mark.parametrize(("home", "position"), [(None, 0), ("default", 0), ("kube-system", 1)])
def test_a_refusal_names_the_shipped_webhook_that_would_get_the_request(policed, home, position):
    _, shipped = yaml.safe_load_all((PROJECT / "deploy/webhook/3-registration.yaml").read_text())
    error = refusal(policed.create, override(patch("copy", "/a"), namespace=home))
    assert f'webhook "{shipped["webhooks"][position]["name"]}" denied' in str(error)


def test_a_policy_acts_on_the_very_next_request(policed):
    for value in ("1", "2"):
        policed.apply(override(labelling("n", value), select=CONFIG_MAPS))
        assert labels_of(policed.create(config_map(value))) == {"n": value}
    policed.delete("cop", "p")
    assert labels_of(policed.create(config_map("3"))) == {}


def test_stopping_keeps_the_policies_and_a_second_engine_is_refused(cluster):
    with cluster.install(kubeling.PolicyEngine()):
        cluster.create(LABELLING)
        with pytest.raises(ValueError, match="already"):
            cluster.install(kubeling.PolicyEngine())
    assert labels_of(cluster.create(config_map("a"))) == {}
    cluster.install(kubeling.PolicyEngine())
    assert labels_of(cluster.create(config_map("b"))) == {"hit": "yes"}


def test_policies_see_defaults_and_their_result_is_defaulted(policed):
    sidecar = patch("add", "/spec/template/spec/containers/-", {"name": "b", "image": "b:1"})
    select = [selector("Deployment", "apps/v1")]
    policed.create(override(noting("current", "spec.replicas"), sidecar, select=select))
    created = policed.create(deployment())
    assert created["metadata"]["annotations"] == {"found": "1"}
    assert created["spec"]["template"]["spec"]["containers"][1]["imagePullPolicy"] == "IfNotPresent"


def test_a_refusal_reads_as_the_webhooks_would(policed):
    rule = condition("Exist", "data.keep", "it is kept") | {"targetOperations": ["DELETE"]}
    stored = policed.create(validation(rule))
    assert stored["spec"]["validateRules"][0]["template"]["condition"]["affectMode"] == "reject"
    policed.create(config_map(keep="yes"))
    error = refusal(policed.delete, "configmap", "a")
    assert error.code == 403
    assert str(error).endswith('"validate.policy.kcloudlabs.io" denied the request: it is kept')


def test_an_invalid_policy_is_refused_even_in_an_exempt_namespace(policed):
    error = refusal(policed.create, override(patch("copy", "/a"), namespace="kube-system"))
    assert error.code == 422
    assert "spec.overrideRules[0].overriders.plaintext[0].op" in str(error)


def test_a_policy_that_breaks_everything_names_itself_and_can_be_withdrawn(policed):
    policed.create(override(labelling("n", 5), name="bad"))
    error = refusal(policed.create, config_map())
    assert (error.code, "policy bad" in str(error)) == (500, True)
    policed.delete("cop", "bad")
    assert policed.create(config_map())


@pytest.mark.parametrize("select", [(), [selector("ClusterValidatePolicy", API_VERSION)]])
def test_policies_that_refuse_everything_protect_others_but_not_each_other(policed, select):
    refusing = condition("Exist", "kind") | {"targetOperations": ["UPDATE", "DELETE"]}
    policed.create(validation(select=CONFIG_MAPS, name="protected"))
    for name in "ab":
        policed.create(validation(refusing, name=name, select=select))
    for name in "ab":
        assert refusal(policed.delete, "cvp", "protected").code == 403
        policed.delete("cvp", name)
    policed.delete("cvp", "protected")
    assert policed.list("cvp") == []


def test_no_policy_can_stay_by_a_finalizer(policed):
    policed.create(override(patch("add", "/metadata/finalizers", ["example.com/stay"])))
    policed.create(validation(condition("Exist", "kind") | {"targetOperations": ["UPDATE"]}))
    policed.delete("cvp", "v")
    assert refusal(policed.patch, "cvp", "v", {"spec": {"validateRules": []}}).code == 403
    policed.patch("cvp", "v", {"metadata": {"finalizers": None}})
    assert policed.list("cvp") == []


def test_the_system_namespaces_and_subresources_are_left_alone(policed):
    policed.apply([namespace("kubeling-system"), deployment()])
    policed.create(validation(condition("Exist", "kind")))
    for exempt in ("kube-system", "kubeling-system"):
        assert policed.create(config_map(namespace=exempt))
    assert policed.patch("deployment", "a", {"spec": {"replicas": 2}}, subresource="scale")
    assert refusal(policed.patch, "deployment", "a", {"spec": {"replicas": 3}}).code == 403


def test_exec_can_be_refused(policed):
    policed.create(pod(namespace="default"))
    policed.create(validation(condition("Exist", "command") | {"targetOperations": ["CONNECT"]}))
    target = "/api/v1/namespaces/default/pods/web/exec?command=sh&stdout=true"
    assert ask(policed.api, "POST", target)[0] == 403


def test_an_object_selector_spares_other_objects_but_no_policy(cluster):
    cluster.install(kubeling.PolicyEngine(object_selector="policed=yes"))
    cluster.create(LABELLING)
    assert labels_of(cluster.create(config_map("a"))) == {}
    assert "hit" in labels_of(cluster.create(config_map("b", {"policed": "yes"})))
    assert refusal(cluster.create, override(patch("copy", "/a"), name="q")).code == 422


def test_references_read_the_cluster_as_it_is_now(policed):
    reading = noting("k8s", "spec.size", **selector("Widget", "example.com/v1"), name="w")
    policed.create(override(reading, namespace="default", select=CONFIG_MAPS))
    assert refusal(policed.create, config_map()).code == 500
    for size in (1, 2):
        policed.apply([widget_definition(), widget("w", size=size)])
        created = policed.create(config_map(), dry_run=True)
        assert created["metadata"]["annotations"] == {"found": str(size)}


def test_calls_go_through_the_clusters_fetcher_and_no_token_is_kept_or_logged(caplog):
    caplog.set_level(logging.DEBUG, "kubeling")
    fetcher = Replying({"token": "hush", "team": "blue"})
    http = {"url": "https://api.example", "auth": {"authUrl": "https://api.example/login"}}
    policy = override(noting("http", "body.team", **http), namespace="default", select=CONFIG_MAPS)
    with kubeling.Cluster(fetcher=fetcher) as cluster:
        cluster.install(kubeling.PolicyEngine(allowed_hosts=["api.example"]))
        cluster.create(policy)
        assert cluster.create(config_map())["metadata"]["annotations"] == {"found": "blue"}
        assert "hush" not in repr(cluster.get("op", "p")) + caplog.text
    assert fetcher.requests[-1].headers["Authorization"] == "Bearer hush"
    assert "policy.kcloudlabs.io/applied-overrides" in caplog.text


def test_it_belongs_inside_a_server(cluster):
    with pytest.raises(TypeError, match="kubeling webhook"):
        kubeling.Client(cluster.api).install(kubeling.PolicyEngine())


def test_a_hybrid_must_keep_its_policies_to_itself(cluster):
    with (
        kubeling.Cluster(upstream=cluster, local=["example.com/v1"]) as hybrid,
        pytest.raises(ValueError, match="stored upstream"),
    ):
        hybrid.install(kubeling.PolicyEngine())
    cluster.create(config_map(size="9"))
    with kubeling.Cluster(upstream=cluster, local=["example.com/v1", API_VERSION]) as hybrid:
        hybrid.install(kubeling.PolicyEngine())
        reading = noting("k8s", "data.size", **selector("ConfigMap"), name="a")
        hybrid.apply([widget_definition(), override(reading)])
        assert hybrid.create(widget("w"))["metadata"]["annotations"] == {"found": "9"}
    assert cluster.list("crds") == []


def test_a_simulation_stays_deterministic_and_without_threads():
    def run():
        with kubeling.Simulation(seed=3) as sim:
            sim.install(kubeling.PolicyEngine())
            sim.apply([override(noting("owner", "kind"), select=[selector("Pod")]), deployment()])
            sim.settle()
            assert set(threading.enumerate()) <= threads
            return sim.list("pods", namespace="default")

    threads = set(threading.enumerate())
    pods = run()
    assert [each["metadata"]["annotations"]["found"] for each in pods] == ["ReplicaSet"]
    assert run() == pods
