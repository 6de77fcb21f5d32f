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


def _running(folder, *options):
    try:
        yield Path(_real_cluster("up", folder, *options))
    finally:
        _real_cluster("down", folder)


@pytest.fixture(scope="session")
def real_kubeconfig(tmp_path_factory):
    """The kubeconfig of a real kube-apiserver that lives as long as the test run."""
    yield from _running(tmp_path_factory.mktemp("real"))


@pytest.fixture(scope="module")
def second_real_kubeconfig(tmp_path_factory):
    """The kubeconfig of another one, which is stopped when the module is done."""
    yield from _running(tmp_path_factory.mktemp("second"))


@pytest.fixture(scope="module")
def controlled_kubeconfig(tmp_path_factory):
    """The kubeconfig of one that has a controller-manager, for one module."""
    yield from _running(tmp_path_factory.mktemp("controlled"), "--controllers")
