"""A small application with everything that makes moving it hard."""

from .objects import config_map, deployment, namespace, widget, widget_definition


def owned_by(owner):
    reference = {key: owner[key] for key in ("apiVersion", "kind")}
    reference |= {key: owner["metadata"][key] for key in ("name", "uid")}
    return {"metadata": {"ownerReferences": [reference]}}


def service(name, **spec):
    spec = {"ports": [{"port": 80}]} | spec
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}


def fill(client):
    pod = {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}
    job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "once"}}
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole"}
    objects = [
        widget_definition(),
        namespace("shop"),
        widget("w", size=1),
        deployment("web"),
        config_map("settings", switch="on", mode="0644"),
        service("web", clusterIP="10.96.0.77"),
        job | {"spec": {"template": {"spec": pod}}},
        role | {"metadata": {"name": "shop:Reader"}},
    ]
    _, _, thing, _, settings, *_ = client.apply(objects, namespace="shop")
    client.create(config_map("elsewhere"))
    client.patch("cm", "settings", owned_by(thing), namespace="shop")
    client.patch("wd", "w", owned_by(settings), namespace="shop")
    for resource, name in (("wd", "w"), ("deploy", "web")):
        status = {"status": {"replicas": 3}}
        client.patch(resource, name, status, namespace="shop", subresource="status")


def assert_arrived(client):
    thing, settings, web = (
        client.get(*each, namespace="shop")
        for each in (("wd", "w"), ("cm", "settings"), ("deploy", "web"))
    )
    assert settings["data"] == {"switch": "on", "mode": "0644"}
    assert thing["status"] == web["status"] == {"replicas": 3}
    for owner, owned in ((thing, settings), (settings, thing)):
        assert owned_by(owner)["metadata"].items() <= owned["metadata"].items()
    assert client.get("svc", "web", namespace="shop")["spec"]["clusterIP"] == "10.96.0.77"
    job = client.get("job", "once", namespace="shop")
    assert list(job["spec"]["selector"]["matchLabels"].values()) == [job["metadata"]["uid"]]
    assert client.get("clusterrole", "shop:Reader")
    changed = deployment("web", {"name": "app", "image": "app:2"})
    client.apply(changed, namespace="shop", dry_run=True)  # Its fields are still the applier's.
