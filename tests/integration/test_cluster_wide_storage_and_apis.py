"""Default storage classes and API services act on a whole cluster, so no scenario can have one."""

import pytest

import kubeling

DEFAULT = "storageclass.kubernetes.io/is-default-class"
OLD_DEFAULT = "storageclass.beta.kubernetes.io/is-default-class"
OLD_CLASS = "volume.beta.kubernetes.io/storage-class"


class Clock:
    seconds = 1e9

    def now(self):
        return self.seconds


def storage_class(name, annotations):
    return {
        "apiVersion": "storage.k8s.io/v1",
        "kind": "StorageClass",
        "metadata": {"name": name, "annotations": annotations},
        "provisioner": "example.com/disk",
    }


def claim(name, annotations=None, **spec):
    small = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return {
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": {"name": name, "annotations": annotations},
        "spec": small | spec,
    }


@pytest.mark.parametrize(
    ("annotations", "named", "stored"),
    [({}, None, "b"), ({}, "", ""), ({}, "other", "other"), ({OLD_CLASS: ""}, None, None)],
)
def test_only_a_new_claim_that_names_no_class_gets_the_default(annotations, named, stored):
    with kubeling.Cluster() as cluster:
        cluster.create(claim("earlier"))
        cluster.create(storage_class("a", {DEFAULT: "True"}))
        cluster.create(storage_class("b", {OLD_DEFAULT: "true"}))
        new = cluster.create(claim("new", annotations, storageClassName=named))
        assert new["spec"].get("storageClassName") == stored
        earlier = cluster.patch("pvc", "earlier", {"metadata": {"labels": {"a": "b"}}})
        assert "storageClassName" not in earlier["spec"]


def test_the_newest_default_wins_and_then_the_first_by_name():
    clock = Clock()
    with kubeling.Cluster(clock=clock) as cluster:
        cluster.create(storage_class("a", {DEFAULT: "true"}))
        clock.seconds += 1
        cluster.create(storage_class("c", {DEFAULT: "true"}))
        cluster.create(storage_class("b", {DEFAULT: "true"}))
        assert cluster.create(claim("a"))["spec"]["storageClassName"] == "b"


def availability(cluster):
    (condition,) = cluster.get("apiservice", "v1.example.com")["status"]["conditions"]
    return condition["status"], condition["reason"], condition["message"]


def test_an_api_service_is_available_only_while_it_is_local():
    spec = {
        "group": "example.com",
        "version": "v1",
        "groupPriorityMinimum": 1,
        "versionPriority": 1,
    }
    with kubeling.Cluster() as cluster:
        created = cluster.create(
            {
                "apiVersion": "apiregistration.k8s.io/v1",
                "kind": "APIService",
                "metadata": {"name": "v1.example.com"},
                "spec": spec | {"service": {"namespace": "default", "name": "absent"}},
            }
        )
        assert created["status"] == {}
        missing = 'service/absent in "default" is not present'
        assert availability(cluster) == ("False", "ServiceNotFound", missing)
        cluster.patch("apiservice", "v1.example.com", {"spec": {"service": None}})
        assert availability(cluster) == ("True", "Local", "Local APIServices are always available")
