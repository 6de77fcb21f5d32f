"""Every recorded scenario, replayed against `kubeling serve`."""

import runpy
from pathlib import Path

import pytest

from support.serving import serving

HERE = Path(__file__).parent
RUNNER = runpy.run_path(str(HERE / "run"))
EVERY = [each for file in sorted(HERE.glob("cases/*.yaml")) for each in RUNNER["load"](file)]
CONTROLLED = [each for each in EVERY if each.area.startswith("controllers")]
SCENARIOS = [each for each in EVERY if each not in CONTROLLED]


def _served(tmp_path_factory, *options):
    kubeconfig = tmp_path_factory.mktemp("conformance") / "kubeconfig"
    with serving(kubeconfig, *options):
        yield RUNNER["Server"](kubeconfig)


def _label(scenario):
    return f"{scenario.area}/{scenario.name}"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    yield from _served(tmp_path_factory)


@pytest.fixture(scope="module")
def controlled_server(tmp_path_factory):
    """Like the reference, it has no scheduler and no kubelet."""
    yield from _served(tmp_path_factory, "--controllers", "--nodes", "0")


@pytest.mark.parametrize("scenario", SCENARIOS, ids=_label)
def test_the_answers_are_those_of_the_real_server(server, scenario):
    difference = scenario.check(server, record=False)
    assert difference is None, difference


@pytest.mark.parametrize("scenario", CONTROLLED, ids=_label)
def test_the_controllers_do_what_the_real_ones_do(controlled_server, scenario):
    difference = scenario.check(controlled_server, record=False)
    assert difference is None, difference
