"""kubectl, helm and the Python clients do real work against `kubeling serve`."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from support.serving import serving
from support.workloads import KINDS, workload

RUNNER = Path(__file__).parent / "journeys" / "run"
JOURNEYS = list(runpy.run_path(str(RUNNER))["JOURNEYS"])


@pytest.fixture(scope="module")
def kubeconfig(tmp_path_factory):
    path = tmp_path_factory.mktemp("journeys") / "kubeconfig"
    with serving(path):
        yield path


@pytest.fixture(scope="module")
def with_controllers(tmp_path_factory):
    path = tmp_path_factory.mktemp("workloads") / "kubeconfig"
    with serving(path, "--controllers"):
        yield path


@pytest.mark.parametrize("journey", JOURNEYS)
def test_a_real_client_gets_its_work_done(tools, request, journey):
    server = "with_controllers" if journey.startswith("workloads-") else "kubeconfig"
    kubeconfig = request.getfixturevalue(server)
    command = [sys.executable, RUNNER, "--kubeconfig", kubeconfig, "--only", journey]
    done = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("kind", ["deployment", "statefulset", "daemonset"])
def test_kubectl_restarts_and_undoes_a_rollout(tools, with_controllers, tmp_path, kind):
    def kubectl(words, **options):
        command = [tools / "kubectl", "--kubeconfig", with_controllers, "--cache-dir", tmp_path]
        done = subprocess.run([*command, *words.split()], capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def history_once_rolled_out():
        kubectl(f"rollout status {kind}/{kind} --timeout 30s")
        return re.findall(r"^\d+", kubectl(f"rollout history {kind}/{kind}"), re.MULTILINE)

    kubectl("create -f -", input=json.dumps(workload(KINDS[kind], kind)))
    assert history_once_rolled_out() == ["1"]
    kubectl(f"rollout restart {kind}/{kind}")
    assert history_once_rolled_out() == ["1", "2"]
    assert "restartedAt" in kubectl(f"rollout history {kind}/{kind} --revision 2")
    assert "rolled back" in kubectl(f"rollout undo {kind}/{kind}")
    assert history_once_rolled_out() == ["2", "3"]
    assert "restartedAt" not in kubectl(f"get {kind}/{kind} -o yaml")
    assert "skipped rollback" in kubectl(f"rollout undo {kind}/{kind} --to-revision 3")
