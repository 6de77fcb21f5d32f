"""Every recorded scenario, replayed against `kubeling serve`: in memory and on each journal."""

import runpy
from pathlib import Path

import pytest

from support.serving import serving

HERE = Path(__file__).parent
RUNNER = runpy.run_path(str(HERE / "run"))
SCENARIOS = [each for file in sorted(HERE.glob("cases/*.yaml")) for each in RUNNER["load"](file)]


@pytest.fixture(scope="module", params=["memory", "state.db", "tree"])
def server(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("conformance")
    kubeconfig = folder / "kubeconfig"
    data = () if request.param == "memory" else ("--data", folder / request.param)
    with serving(kubeconfig, *data):
        yield RUNNER["Server"](kubeconfig)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda each: f"{each.area}/{each.name}")
def test_the_answers_are_those_of_the_real_server(server, scenario):
    difference = scenario.check(server, record=False)
    assert difference is None, difference
