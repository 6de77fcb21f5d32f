"""kubectl, helm and the Python clients do real work against `kubeling serve`."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from support.serving import serving

RUNNER = Path(__file__).parent / "journeys" / "run"
# The workload journeys need controllers, which an API server does not have.
JOURNEYS = [n for n in runpy.run_path(str(RUNNER))["JOURNEYS"] if not n.startswith("workloads-")]


@pytest.fixture(scope="module")
def kubeconfig(tmp_path_factory):
    path = tmp_path_factory.mktemp("journeys") / "kubeconfig"
    with serving(path):
        yield path


@pytest.mark.parametrize("journey", JOURNEYS)
def test_a_real_client_gets_its_work_done(tools, kubeconfig, journey):
    command = [sys.executable, RUNNER, "--kubeconfig", kubeconfig, "--only", journey]
    done = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr
