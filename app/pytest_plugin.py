"""Fixtures for pytest. pytest loads this for every project, so the rest is imported on use."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import pytest

if TYPE_CHECKING:
    from pathlib import Path

    from .cluster import Cluster
    from .wiring.simulation import Simulation

C = TypeVar("C", bound="Cluster")
_IN_USE = pytest.StashKey[dict[str, "Cluster"]]()
_LAST_CALLS = 30


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("kubeling").addoption(
        "--kubeling-seed", type=int, metavar="N", help="the seed of every kubeling_simulation"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "kubeling(**settings): arguments for kubeling_cluster or kubeling_simulation"
    )


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    for title, cluster in item.stash.get(_IN_USE, {}).items() if report.failed else ():
        if trace := cluster._server.plane.trace:
            report.sections.append((title, trace.text(_LAST_CALLS) or "no calls"))


def _settings(request: pytest.FixtureRequest) -> dict[str, Any]:
    """The nearest marker wins."""
    settings: dict[str, Any] = {}
    for marker in request.node.iter_markers("kubeling"):
        if marker.args:
            raise TypeError("the kubeling marker takes keywords, such as controllers=True")
        settings = {**marker.kwargs, **settings}
    return settings


def _reported(request: pytest.FixtureRequest, title: str, cluster: C) -> C:
    request.node.stash.setdefault(_IN_USE, {})[title] = cluster
    request.addfinalizer(lambda: request.node.stash[_IN_USE].pop(title))
    request.addfinalizer(cluster.close)
    return cluster


@pytest.fixture(scope="session")
def kubeling_base() -> Iterator["Cluster"]:
    """What each test's cluster is forked from. Override it, asking for this one, to prepare it."""
    from .wiring.simulation import reproducible_cluster

    with reproducible_cluster() as base:
        yield base


@pytest.fixture
def kubeling_cluster(request: pytest.FixtureRequest, kubeling_base: "Cluster") -> "Cluster":
    """A cluster for this test alone."""
    from .cluster import Cluster
    from .simulation.trace import Trace

    settings = _settings(request)
    settings.pop("seed", None)
    cluster = Cluster(base=kubeling_base, **settings)
    cluster._server.plane.trace = Trace(cluster._server.plane)
    return _reported(request, "kubeling_cluster: the last calls", cluster)


@pytest.fixture
def kubeling_simulation(request: pytest.FixtureRequest, kubeling_base: "Cluster") -> "Simulation":
    """A simulation for this test alone. Parametrize it indirectly to give it seeds."""
    from .wiring.simulation import Simulation

    settings = _settings(request)
    given = request.config.getoption("kubeling_seed"), getattr(request, "param", None)
    marked = settings.pop("seed", 0)
    seed = next((each for each in given if each is not None), marked)
    title = f"kubeling_simulation: seed {seed} (replay with --kubeling-seed={seed}), the last calls"
    return _reported(request, title, Simulation(seed, base=kubeling_base, **settings))


@pytest.fixture
def kubeling_kubeconfig(kubeling_cluster: "Cluster") -> Iterator["Path"]:
    """Points `KUBECONFIG` and the official client at `kubeling_cluster`, and at nothing else."""
    from ..adapters.k8s.ambient import redirected

    with kubeling_cluster.serve() as server, redirected(server.kubeconfig):
        yield server.kubeconfig
