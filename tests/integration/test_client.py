"""`Client`'s own methods."""

import logging
import pickle
from threading import Timer

import pytest

import kubeling
from support.objects import config_map, deployment, names, namespace, widget, widget_definition
from support.serving import PROJECT

SHOP = PROJECT / "examples" / "shop"


def refusal(call, *arguments, **options):
    with pytest.raises(kubeling.ApiError) as caught:
        call(*arguments, **options)
    return caught.value


@pytest.mark.parametrize(
    "name",
    ["deployments", "deployment", "Deployment", "deploy", "deploy.apps", "deployments.v1.apps"],
)
def test_a_resource_goes_by_any_name_that_kubectl_takes(cluster, name):
    assert cluster.create(deployment("web")) == cluster.get(name, "web")


def test_a_version_or_a_group_chooses_among_resources_of_one_name(cluster):
    about = {"kind": "Pod", "name": "p", "namespace": "default"}
    cluster.create(
        {"apiVersion": "v1", "kind": "Event", "metadata": {"name": "e"}, "involvedObject": about}
    )
    assert cluster.get("events", "e")["involvedObject"] == about
    assert cluster.get("events.events.k8s.io", "e")["regarding"] == about
    assert cluster.get("events", "e", api_version="events.k8s.io/v1")["regarding"] == about


def test_a_refusal_has_its_code_reason_and_status(cluster):
    error = pickle.loads(pickle.dumps(refusal(cluster.get, "pod", "absent")))
    assert (error.code, error.reason, error.status["details"]["name"]) == (
        404,
        "NotFound",
        "absent",
    )
    assert str(error) == '404 NotFound: pods "absent" not found'


def test_an_unknown_resource_or_kind_is_named(cluster):
    assert 'resource type "gizmos"' in str(refusal(cluster.list, "gizmos"))
    assert 'kind "Widget" in version "example.com/v1"' in str(refusal(cluster.create, widget("a")))


def test_a_definition_is_found_as_soon_as_it_is_made_or_remade(cluster):
    cluster.list("pods")
    cluster.apply([widget("a"), widget_definition()])
    assert cluster.get("wd", "a")["metadata"]["namespace"] == "default"
    cluster.delete("crd", "widgets.example.com")
    cluster.apply([widget_definition("Cluster"), widget("b")])
    assert "namespace" not in cluster.get("wd", "b")["metadata"]
    assert names(cluster.list("wd")) == ["b"]


def test_no_namespace_means_all_for_a_list_and_default_otherwise(cluster):
    cluster.apply([namespace("shop"), config_map("a", {"x": "1"}, "shop"), config_map("b")])
    everything = cluster.list("cm")
    assert everything == [cluster.get("cm", "b"), cluster.get("cm", "a", namespace="shop")]
    assert names(cluster.list("cm", namespace="shop")) == ["a"]
    assert (
        names(cluster.list("cm", labels="x=1"))
        == names(cluster.list("cm", labels={"x": "1"}))
        == ["a"]
    )
    assert names(cluster.list("cm", fields="metadata.name!=a")) == ["b"]


@pytest.mark.parametrize("name", ["", None])
def test_a_missing_name_never_reaches_the_whole_collection(cluster, name):
    cluster.create(config_map("a"))
    with pytest.raises(ValueError, match="name is needed"):
        cluster.delete("cm", name)
    assert names(cluster.list("cm")) == ["a"]


def test_a_name_with_a_slash_never_reaches_a_subresource(cluster):
    cluster.create(deployment("web"))
    with pytest.raises(ValueError, match="name"):
        cluster.get("deploy", "web/scale")


@pytest.mark.parametrize(
    ("type_", "patch", "images"),
    [
        (
            "merge",
            {"spec": {"template": {"spec": {"containers": [{"name": "b", "image": "b"}]}}}},
            ["b"],
        ),
        (
            "strategic",
            {"spec": {"template": {"spec": {"containers": [{"name": "b", "image": "b"}]}}}},
            ["b", "app:1"],
        ),
        (
            "json",
            [{"op": "add", "path": "/spec/template/spec/containers/0/image", "value": "c"}],
            ["c"],
        ),
        ("apply", deployment("web", {"name": "d", "image": "d"}), ["app:1", "d"]),
    ],
)
def test_each_type_of_patch(cluster, type_, patch, images):
    cluster.create(deployment("web"))
    pod = cluster.patch("deploy", "web", patch, type=type_)["spec"]["template"]["spec"]
    assert [each["image"] for each in pod["containers"]] == images


def test_subresources(cluster):
    web = cluster.create(deployment("web"))
    assert cluster.update(web | {"status": {"replicas": 1}}, subresource="status")["status"] == {
        "replicas": 1
    }
    scale = cluster.get("deploy", "web", subresource="scale") | {"spec": {"replicas": 3}}
    cluster.update(scale, resource="deploy", subresource="scale")
    assert cluster.get("deploy", "web")["spec"]["replicas"] == 3

    cluster.create(
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": "p"},
            "spec": web["spec"]["template"]["spec"],
        }
    )
    cluster.create(
        {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "p"}},
        subresource="eviction",
    )
    assert cluster.list("pods") == []


def test_a_dry_run_stores_nothing(cluster):
    kept = cluster.create(config_map("kept"))
    cluster.create(config_map("a"), dry_run=True)
    cluster.apply(config_map("b"), dry_run=True)
    assert cluster.patch("cm", "kept", {"data": {"k": "v"}}, dry_run=True)["data"] == {"k": "v"}
    cluster.delete("cm", "kept", dry_run=True)
    assert cluster.list("cm") == [kept]


def test_a_typo_is_logged_or_refused_as_asked_and_never_printed(cluster, caplog, capsys):
    with caplog.at_level(logging.WARNING, "kubeling"):
        cluster.create(config_map("a") | {"dta": {}})
    assert caplog.messages == ['unknown field "dta"']
    assert capsys.readouterr() == ("", "")
    assert refusal(cluster.create, config_map("b") | {"dta": {}}, validation="Strict").code == 400


def test_apply_puts_definitions_and_namespaces_first_and_repeats_without_change(cluster):
    applied = cluster.apply(SHOP)
    assert [each["kind"] for each in applied[:2]] == ["Namespace", "CustomResourceDefinition"]
    assert cluster.apply(SHOP)[2:] == applied[2:]


def test_apply_takes_text_lists_and_a_fallback_namespace(cluster):
    text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\n# nothing\n"
    bundle = {"apiVersion": "v1", "kind": "List", "items": [config_map("b", namespace="default")]}
    applied = cluster.apply([text, bundle], namespace="kube-system")
    assert [each["metadata"]["namespace"] for each in applied] == ["kube-system", "default"]


def test_apply_conflicts_unless_forced(cluster):
    cluster.apply(config_map("a", k="1"), manager="ann")
    assert refusal(cluster.apply, config_map("a", k="2")).code == 409
    assert cluster.apply(config_map("a", k="2"), force=True)[0]["data"] == {"k": "2"}


def test_a_path_given_as_text_suggests_path(cluster):
    with pytest.raises(ValueError, match=r"Path\('deploy/web.yaml'\)"):
        cluster.apply("deploy/web.yaml")


def test_nothing_is_applied_if_anything_is_unreadable(cluster, tmp_path):
    (tmp_path / "a.yaml").write_text("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")
    (tmp_path / "b.yaml").write_text("kind: [")
    with pytest.raises(ValueError, match=r"b\.yaml:\d"):
        cluster.apply(tmp_path)
    with pytest.raises(ValueError, match=r"object 2 .* needs metadata.name"):
        cluster.apply([config_map("a"), config_map(None)])
    with pytest.raises(FileNotFoundError):
        cluster.apply([tmp_path / "a.yaml", tmp_path / "absent"])
    assert cluster.list("cm") == []


def test_a_watch_starts_when_it_is_opened_and_ends_at_its_timeout(cluster):
    cluster.create(config_map("old"))
    events = cluster.watch("cm", timeout=0.05)
    cluster.delete("cm", "old")
    assert [event["type"] for event in events] == ["ADDED", "DELETED"]


@pytest.mark.parametrize("until", ["Ready", "condition=ready", lambda obj: "status" in obj])
def test_wait_returns_the_object_once_it_is_as_wanted(cluster, until):
    cluster.apply([widget_definition(), widget("a")])
    ready = {"status": {"conditions": [{"type": "Ready", "status": "True"}]}}
    Timer(0.05, cluster.patch, ("wd", "a", ready), {"subresource": "status"}).start()
    assert cluster.wait("wd", "a", until)["status"] == ready["status"]


def test_wait_for_creation_and_deletion(cluster):
    Timer(0.05, cluster.create, [config_map("a")]).start()
    assert cluster.wait("cm", "a", "create")["kind"] == "ConfigMap"
    Timer(0.05, cluster.delete, ["cm", "a"]).start()
    assert cluster.wait("cm", "a", "delete") is None


def test_wait_says_what_it_saw_last(cluster):
    with pytest.raises(TimeoutError, match="does not exist"):
        cluster.wait("cm", "a", "create", timeout=0.01)


def test_a_client_works_over_a_server_with_only_legacy_discovery(cluster):
    class Older:
        def send(self, request):
            headers = {k: v for k, v in request.headers.items() if k != "accept"}
            return cluster.api.send(
                kubeling.Request(request.method, request.target, request.body, headers)
            )

    client = kubeling.Client(Older())
    client.apply(deployment("web"))
    assert client.get("deploy", "web", subresource="scale")["spec"] == {"replicas": 1}


def test_clusters_share_nothing(cluster):
    cluster.apply(SHOP)
    with kubeling.Cluster() as other:
        assert names(other.list("ns")) == [
            "default",
            "kube-node-lease",
            "kube-public",
            "kube-system",
        ]
        assert refusal(other.list, "orders").code == 404


def test_closing_ends_watches_and_refuses_later_requests(cluster):
    events = cluster.watch("cm")
    Timer(0.05, cluster.close).start()
    assert list(events) == []
    assert "closed" in str(refusal(cluster.list, "cm"))


def test_as_user_on_an_impersonating_client_gives_the_new_user(cluster):
    review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
    answer = cluster.as_user("ann", groups=["dev"]).as_user("bob").create(review)
    assert answer["status"]["userInfo"] == {"username": "bob", "groups": ["system:authenticated"]}
