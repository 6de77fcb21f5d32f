"""The slips that people make with the Python API are met at once, in words that say what to do."""

import gc
import io
import os
import subprocess
import sys
import time
import weakref
from threading import Timer
from types import MappingProxyType

import pytest

import kubeling
from support.objects import config_map, names


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda c: c.get(config_map("a"), "a"), "a resource is a name"),
        (lambda c: c.list("cm", namespace=c.get("ns", "default")), "a namespace is given by"),
        (lambda c: c.list("cm", labels=["a=b"]), "a selector is text"),
        (lambda c: c.list("cm", labels={"a": None}), "a selector is text"),
        (lambda c: c.list("cm", labels={"matchLabels": {"a": "b"}}), "a selector is text"),
        (lambda c: c.patch("cm", "a", [{"op": "remove", "path": "/data"}]), 'type="json"'),
        (lambda c: c.wait("cm", "a", None), "until is a function"),
        (lambda c: c.wait("cm", "a", "jsonpath={.data.a}=b"), "until is a function"),
        (lambda c: c.wait("cm", "a", "create", timeout="5s"), "a number of seconds"),
        (lambda c: c.watch("cm", timeout="5s"), "a number of seconds"),
        (lambda c: c.serve(port="8443"), "a port is a number"),
        (kubeling.Client, "such as cluster.api"),
        (lambda _: kubeling.Client("kubeconfig"), "a method send"),
        (lambda _: kubeling.Cluster(clock=time.time), "a method now"),
        (lambda _: kubeling.Cluster(entropy=os.urandom), "a method take"),
        (lambda _: kubeling.Cluster(fetcher=print), "a method fetch"),
        (lambda _: kubeling.Cluster(journal="state.db"), "a method record"),
        (lambda _: kubeling.ApiError("busy"), "takes a dict"),
    ],
)
def test_a_slip_is_explained(cluster, slip, words):
    with pytest.raises((TypeError, ValueError), match=words):
        slip(cluster)


def test_apply_reads_an_open_file_and_any_mapping(cluster):
    text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
    sources = [io.StringIO(text), io.BytesIO(text.encode()), MappingProxyType(config_map("b"))]
    assert names(cluster.apply(sources)) == ["a", "a", "b"]


def test_apply_says_how_to_give_it_a_model(cluster):
    from kubernetes.client import V1ConfigMap

    with pytest.raises(TypeError, match="sanitize_for_serialization"):
        cluster.apply(V1ConfigMap())


def test_a_name_may_hold_what_a_selector_is_made_of(cluster):
    name = r"cn=a,ou=b\c"
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role"}
    made = cluster.create(role | {"metadata": {"name": name}})
    assert cluster.wait("role", name, "create") == made
    assert cluster.list("role", fields={"metadata.name": name}) == [made]
    assert [event["object"] for event in cluster.watch("role", name, timeout=0)] == [made]


def test_an_endless_timeout_waits(cluster):
    maker = Timer(0.05, cluster.create, [config_map("a")])
    maker.start()
    assert names([cluster.wait("cm", "a", "create", timeout=float("inf"))]) == ["a"]
    maker.join()


@pytest.mark.parametrize(
    ("until", "words"),
    [("deleted", "lacks the condition 'deleted'"), ("delete", "with the finalizers .'a.io/b'.")],
)
def test_a_wait_that_runs_out_says_what_is_missing(cluster, until, words):
    cluster.create(config_map("a") | {"metadata": {"name": "a", "finalizers": ["a.io/b"]}})
    with pytest.raises(TimeoutError, match=words):
        cluster.wait("cm", "a", until, timeout=0)


def test_a_closed_cluster_does_not_listen(cluster, tmp_path):
    cluster.close()
    with pytest.raises(kubeling.ApiError, match=r"503 .* has been closed"):
        cluster.serve(kubeconfig=tmp_path / "kubeconfig")
    assert list(tmp_path.iterdir()) == []


def test_a_cluster_lets_go_of_a_closed_listener(cluster):
    with cluster.serve() as server:
        kept = weakref.ref(server)
    del server
    gc.collect()
    assert kept() is None


def test_a_program_that_never_closes_leaves_no_kubeconfig(tmp_path):
    program = (
        "import os, kubeling\n"
        "kubeconfig = kubeling.Cluster().serve().kubeconfig\n"
        "if os.fork():\n"
        "    os.wait()\n"
        "    print(kubeconfig.exists(), kubeconfig.parents[1])"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    said = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert said == f"True {tmp_path}\n"
    assert list(tmp_path.iterdir()) == []


def test_a_kubeconfig_may_be_named_from_the_home_folder(cluster, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert cluster.serve(kubeconfig="~/config").kubeconfig == tmp_path / "config"
    assert (tmp_path / "config").exists()
