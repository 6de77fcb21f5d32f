"""A default IngressClass acts on the whole cluster, so no recorded scenario can have one."""

import pytest

import kubeling

DEFAULT = "ingressclass.kubernetes.io/is-default-class"


def manifest(kind, name, annotations, **spec):
    metadata = {"name": name, "annotations": annotations}
    return {"apiVersion": "networking.k8s.io/v1", "kind": kind, "metadata": metadata, "spec": spec}


def ingress_class(name, default):
    return manifest("IngressClass", name, {DEFAULT: default}, controller="example.com/a")


@pytest.mark.parametrize(
    ("annotations", "named", "stored"),
    [({}, None, "b"), ({}, "other", "other"), ({"kubernetes.io/ingress.class": ""}, None, None)],
)
def test_only_a_new_ingress_that_names_no_class_gets_the_default(annotations, named, stored):
    with kubeling.Cluster() as cluster:
        cluster.create(manifest("Ingress", "earlier", {}, rules=[{}]))
        cluster.create(ingress_class("a", "True"))
        cluster.create(ingress_class("b", "true"))
        new = manifest("Ingress", "new", annotations, rules=[{}], ingressClassName=named)
        assert cluster.create(new)["spec"].get("ingressClassName") == stored
        earlier = cluster.patch("ingress", "earlier", {"metadata": {"labels": {"a": "b"}}})
        assert "ingressClassName" not in earlier["spec"]


def test_the_newest_default_wins_and_then_the_first_by_name():
    class Clock:
        seconds = 1e9

        def now(self):
            return self.seconds

    clock = Clock()
    with kubeling.Cluster(clock=clock) as cluster:
        cluster.create(ingress_class("a", "true"))
        clock.seconds += 1
        cluster.create(ingress_class("c", "true"))
        cluster.create(ingress_class("b", "true"))
        stored = cluster.create(manifest("Ingress", "a", {}, rules=[{}]))
        assert stored["spec"]["ingressClassName"] == "b"
