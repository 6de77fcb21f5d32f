"""The plug-in, in the test runs of a project of its own."""

import os
import re
import subprocess
import sys

from support.serving import PROJECT

BASE = """
import pytest

@pytest.fixture(scope="session")
def kubeling_base(kubeling_base):
    kubeling_base.apply("{apiVersion: v1, kind: Namespace, metadata: {name: prepared}}")
    return kubeling_base
"""
FORKS = """
import pytest

@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize("fixture", ["kubeling_cluster", "kubeling_simulation"])
def test_each_has_its_own(request, fixture, turn):
    cluster = request.getfixturevalue(fixture)
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "once"}}
    cluster.create(secret, namespace="prepared")

@pytest.mark.kubeling(controllers=True, nodes=1)
def test_settings(kubeling_cluster):
    assert len(kubeling_cluster.list("nodes")) == 1

@pytest.mark.parametrize("kubeling_simulation", [41], indirect=True)
def test_that_fails(kubeling_simulation):
    kubeling_simulation.delete("namespace", "prepared")
    assert not kubeling_simulation.get("namespace", "prepared")["metadata"]["uid"]
"""
UNCHANGED = """
import asyncio, os, kubernetes, kubernetes.aio, pytest
from kubernetes import client, config

config.load_kube_config()
EARLY, DECOY = client.CoreV1Api(), os.environ["KUBECONFIG"]

def has_prepared(api):
    return "prepared" in [each.metadata.name for each in api.list_namespace().items]

@pytest.mark.parametrize("load", [
    lambda: None, config.load_kube_config, config.load_config, config.load_incluster_config,
    lambda: config.load_kube_config("~/.kube/config"), lambda: config.load_kube_config(DECOY),
])
def test_every_way_leads_to_the_test_cluster(kubeling_kubeconfig, load):
    load()
    assert has_prepared(client.CoreV1Api())
    assert has_prepared(client.CoreV1Api(config.new_client_from_config()))
    assert os.environ["KUBECONFIG"] == str(kubeling_kubeconfig)
    assert "HELM_KUBEAPISERVER" not in os.environ

def test_so_does_the_async_client(kubeling_kubeconfig):
    async def read():
        await kubernetes.aio.config.load_kube_config()
        async with kubernetes.aio.client.ApiClient() as api:
            return await kubernetes.aio.client.CoreV1Api(api).read_namespace("prepared")
    assert asyncio.run(read())

def test_a_client_from_before_is_refused(kubeling_kubeconfig, kubeling_cluster):
    with pytest.raises(RuntimeError, match="only its own cluster"):
        EARLY.list_namespace()
    with pytest.raises(Exception, match="only its own cluster"):
        kubernetes.stream.stream(EARLY.connect_get_namespaced_pod_exec, "a", "b", command=["ls"])
    assert has_prepared(client.CoreV1Api(kubeling_cluster.api_client()))

def test_afterwards_all_is_as_it_was():
    assert os.environ["KUBECONFIG"] == config.KUBE_CONFIG_DEFAULT_LOCATION == DECOY
    assert client.Configuration.get_default().host == EARLY.api_client.configuration.host
"""


def run(folder, tests, *arguments, **variables):
    (folder / "test_theirs.py").write_text(tests)
    command = [sys.executable, "-m", "pytest", "-q", "--strict-markers", *arguments]
    options = {"cwd": folder, "env": os.environ | variables, "timeout": 300}
    return subprocess.run(command, capture_output=True, text=True, **options).stdout


def test_tests_are_forked_from_the_base_and_a_failure_replays_under_xdist_and_alone(tmp_path):
    spread = run(tmp_path, BASE + FORKS, "-n", "2")
    assert "1 failed, 9 passed" in spread, spread
    assert "seed 41 (replay with --kubeling-seed=41)" in spread
    assert "kubeling: DELETE /api/v1/namespaces/prepared -> 200" in spread
    alone = run(tmp_path, BASE + FORKS, "-k", "fails", "--kubeling-seed=5")
    assert "seed 5 (" in alone
    assert re.search(r"assert not '[-\w]{36}'", spread)[0] in alone


def test_unchanged_code_reaches_the_test_cluster_and_never_the_decoy(tmp_path, cluster):
    from kubeling.app.simulation.trace import Trace

    calls = cluster._server.plane.trace = Trace(cluster._server.plane)
    (tmp_path / ".kube").mkdir()
    cluster.serve(kubeconfig=tmp_path / ".kube" / "config")
    decoy = cluster.serve()
    report = run(
        tmp_path,
        BASE + UNCHANGED,
        HOME=str(tmp_path),
        KUBECONFIG=str(decoy.kubeconfig),
        HELM_KUBEAPISERVER=decoy.url,
        KUBERNETES_SERVICE_HOST="127.0.0.1",
        KUBERNETES_SERVICE_PORT=decoy.url.rpartition(":")[2],
    )
    assert "9 passed" in report and "failed" not in report, report
    assert not calls.entries


def test_a_run_that_does_not_use_it_imports_none_of_it(tmp_path):
    tests = """
import sys
def test_modules():
    loaded = {name for name in sys.modules if name.startswith(("kubeling", "kubernetes", "orjson"))}
    assert loaded == {"kubeling", "kubeling.app", "kubeling.app.pytest_plugin"}
"""
    assert "1 passed" in run(tmp_path, tests)


def test_the_examples_of_the_guide_pass(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/testing.md").read_text(), re.S)
    (tmp_path / "examples").symlink_to(PROJECT / "examples")
    report = run(tmp_path, "\n".join(examples), "test_theirs.py")
    count = sum(example.count("def test_") for example in examples)
    assert f"{count} passed" in report and "failed" not in report, report
