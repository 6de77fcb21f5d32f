"""`connect`, hybrids and moved data, against a real kube-apiserver."""

import json
import os
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import kubeling
from support import serving
from support.kube_api_contract import KubeApiContract
from support.moving import assert_arrived, fill
from support.objects import names, widget, widget_definition

TESTS = Path(__file__).parents[1]
RUNNER = runpy.run_path(str(TESTS / "conformance" / "run"))
AREAS = (
    *("admission", "apply", "crd", "crud", "defaults", "deletion", "discovery", "list"),
    *("managed-fields", "patch", "rbac", "subresources", "tables", "validation", "watch"),
)
DEPLOYMENT_JOURNEYS = (
    *("discovery", "create", "apply", "backup", "apply-server-side", "diff", "mistakes", "get"),
    *("describe", "explain", "patch", "scale", "rollout"),
)


@pytest.fixture(scope="module")
def upstream(second_real_kubeconfig):
    """A server that holds nothing from other modules."""
    return second_real_kubeconfig


@pytest.fixture(scope="module")
def real(upstream):
    with kubeling.connect(upstream) as client:
        yield client


def test_objects_move_to_a_real_cluster_and_back(real, upstream, tmp_path):
    def move(*arguments):
        done = serving.kubeling(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with kubeling.Cluster(path=tmp_path / "first.db") as first:
        fill(first)
    move("export", "--data", tmp_path / "first.db", tmp_path / "there")
    assert move("import", "--kubeconfig", upstream, tmp_path / "there").startswith("9 imported")
    assert_arrived(real)
    assert move("export", "--kubeconfig", upstream, tmp_path / "back").startswith("9 exported")
    move("import", "--data", tmp_path / "second.db", tmp_path / "back")
    with kubeling.Cluster(path=tmp_path / "second.db") as second:
        assert_arrived(second)
    real.delete("deploy", "web", namespace="shop")


class TestContract(KubeApiContract):
    @pytest.fixture(params=["real", "hybrid"])
    def api(self, request, real):
        with kubeling.Cluster(upstream=real, local=["apps/v1"]) as hybrid:
            yield real.api if request.param == "real" else hybrid.api


def test_apply_puts_objects_of_a_new_definition(real):
    definition = widget_definition() | {"metadata": {"name": "widgets.new.example"}}
    definition["spec"]["group"] = "new.example"
    real.apply([widget("a") | {"apiVersion": "new.example/v1"}, definition])
    assert names(real.list("widgets.new.example")) == ["a"]


@pytest.fixture(scope="module")
def local_apps(upstream, tmp_path_factory):
    path = tmp_path_factory.mktemp("hybrid") / "kubeconfig"
    with serving.serving(path, "--upstream", upstream, "--local", "apps/v1"):
        yield path


@pytest.mark.parametrize("journey", DEPLOYMENT_JOURNEYS)
def test_kubectl_works_on_deployments_that_the_real_server_never_sees(real, local_apps, journey):
    runner = TESTS / "e2e" / "journeys" / "run"
    command = [sys.executable, runner, "--kubeconfig", local_apps, "--only", f"kubectl-{journey}"]
    before = real.list("deployments")
    done = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr
    assert real.list("deployments") == before == []


@pytest.mark.parametrize("is_up", [True, False])
def test_kubectl_defines_and_uses_a_local_group(tools, real, tmp_path, is_up):
    def kubectl(line, *objects):
        command = [tools / "kubectl", "--kubeconfig", front.kubeconfig, *line.split()]
        environment = os.environ | {"KUBECACHEDIR": str(tmp_path)}
        text = "\n".join(map(json.dumps, objects))
        done = subprocess.run(command, input=text, capture_output=True, text=True, env=environment)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with kubeling.Cluster() as gone:
        unreachable = kubeling.connect(gone.serve().kubeconfig)
    definition = widget_definition() | {"metadata": {"name": "widgets.near.example"}}
    definition["spec"]["group"] = "near.example"
    sides = {"upstream": real if is_up else unreachable, "local": ["near.example/v1"]}
    with unreachable, kubeling.Cluster(**sides) as hybrid:
        front = hybrid.serve()
        kubectl("apply -f -", definition)
        kubectl("wait --for condition=Established crd/widgets.near.example")
        kubectl("apply -f -", widget("a") | {"apiVersion": "near.example/v1"})
        assert kubectl("get widgets.near.example -o name") == "widget.near.example/a\n"
        assert "Widget" in kubectl("explain widgets --api-version near.example/v1")
        assert not is_up or "widgets.near.example" in kubectl("get crd")
        assert "widgets.near.example" not in names(real.list("crd"))
        kubectl("delete -f -", definition)


def test_the_scenarios_pass_through_a_hybrid(upstream, tmp_path):
    files = (TESTS / "conformance" / "cases" / f"{area}.yaml" for area in AREAS)
    scenarios = [each for file in files for each in RUNNER["load"](file)]
    with serving.serving(tmp_path / "k", "--upstream", upstream, "--local", "near.example/v1"):
        server = RUNNER["Server"](tmp_path / "k")
        with ThreadPoolExecutor(RUNNER["THREADS"]) as pool:
            differences = list(pool.map(lambda each: each.check(server, record=False), scenarios))
    failed = {f"{s.area}/{s.name}": d for s, d in zip(scenarios, differences, strict=True) if d}
    assert scenarios
    assert failed == {}
