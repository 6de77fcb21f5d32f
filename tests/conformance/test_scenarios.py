"""Every recorded scenario, replayed against `kubeling serve`."""

import runpy
from pathlib import Path

import pytest

from support.serving import serving

HERE = Path(__file__).parent
RUNNER = runpy.run_path(str(HERE / "run"))
SCENARIOS = [each for file in sorted(HERE.glob("cases/*.yaml")) for each in RUNNER["load"](file)]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    kubeconfig = tmp_path_factory.mktemp("conformance") / "kubeconfig"
    with serving(kubeconfig):
        yield RUNNER["Server"](kubeconfig)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda each: f"{each.area}/{each.name}")
def test_the_answers_are_those_of_the_real_server(server, scenario):
    difference = scenario.check(server, record=False)
    assert difference is None, difference
