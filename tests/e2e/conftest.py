"""The real programs that the end-to-end tests are held against."""

import subprocess
from pathlib import Path

import pytest

REAL_CLUSTER = Path(__file__).parents[2] / "tools" / "real-cluster"


def _real_cluster(*arguments):
    command = [REAL_CLUSTER, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@pytest.fixture(scope="session")
def tools():
    """The folder that holds kubectl, helm and the server programs."""
    return Path(_real_cluster("tools"))


@pytest.fixture(scope="session")
def real_kubeconfig(tmp_path_factory):
    """The kubeconfig of a real kube-apiserver that lives as long as the test run."""
    folder = tmp_path_factory.mktemp("real")
    try:
        yield Path(_real_cluster("up", folder))
    finally:
        _real_cluster("down", folder)
