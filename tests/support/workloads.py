"""Workloads for the controllers to run, and short ways to change and read them."""

import kubeling

KINDS = {kind.lower(): kind for kind in ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet")}
CLAIM = {
    "metadata": {"name": "data"},
    "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
}


def template(name="web", image="app:1", behavior=None):
    annotations = {"annotations": {"kubeling.invalid/behavior": behavior}} if behavior else {}
    return {
        "metadata": {"labels": {"app": name}, **annotations},
        "spec": {"containers": [{"name": "app", "image": image}]},
    }


def workload(kind, name="web", **spec):
    spec = {"selector": {"matchLabels": {"app": name}}, "template": template(name), **spec}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def change(sim, kind, **spec):
    sim.patch(kind, "web", {"spec": spec})
    sim.settle()


def image_of(pod):
    return pod["spec"]["containers"][0]["image"]


def images(sim):
    return sorted(map(image_of, sim.list("pods")))


def status(sim, kind):
    return sim.get(kind, "web")["status"]


def stored(obj):
    """As the server would hold it, with its defaults."""
    with kubeling.Cluster() as cluster:
        return cluster.create(obj)
