"""The webhook's start, its readiness and its choice of a cluster."""

import pytest
from kubernetes.config import incluster_config

import kubeling
from kubeling import Request
from kubeling.adapters.k8s.settings import load_settings
from kubeling.adapters.system.cue import CueProgram
from kubeling.app.components.policy.calls import Caller
from kubeling.app.components.webhook.service import Equipment, Service
from kubeling.domain.policy.hosts import Hosts
from support.policy_webhook import DEPLOY
from support.scripted import ScriptedServer


@pytest.fixture
def sim():
    with kubeling.Simulation(controllers=False) as fresh:
        fresh.apply(DEPLOY / "policies")
        yield fresh


def started(sim, failures, pre_cached):
    caller = Caller(pytest.fail, sim, Hosts())
    equipment = Equipment(
        api=sim.api, hurried_api=sim.api, caller=caller, cue=CueProgram(), pre_cached=pre_cached
    )
    service = Service(equipment, failures.append)
    service.start(None)
    return service


def statuses(service):
    asked = [("GET", "/healthz"), ("GET", "/readyz"), ("POST", "/mutate"), ("POST", "/validate")]
    return [service.routes.respond(Request(*each)).status for each in asked]


def test_it_is_ready_from_its_caches_being_filled_until_it_leaves(sim):
    failures = []
    service = started(sim, failures, [("v1", "Pod")])
    assert statuses(service) == [200, 503, 503, 503]
    sim.settle()
    assert (statuses(service), failures) == ([200, 200, 200, 200], [])
    service.routes.leave()
    assert statuses(service) == [200, 503, 200, 200]


@pytest.mark.parametrize(
    ("kind", "why"), [("Pod", "cannot watch pods: 500"), ("Nothing", "cannot pre-cache Nothing")]
)
def test_a_kind_that_cannot_be_pre_cached_is_fatal(sim, kind, why):
    failures = []
    sim.install(kubeling.Fault("error", resources="pods", times=1))
    service = started(sim, failures, [("v1", kind)])
    sim.settle()
    assert [failure[: len(why)] for failure in failures] == [why]
    assert statuses(service) == [200, 503, 503, 503]


def test_the_pods_account_goes_before_the_home_folder_but_not_the_variable(tmp_path, monkeypatch):
    for name, file in (("SERVICE_TOKEN_FILENAME", "token"), ("SERVICE_CERT_FILENAME", "pod.crt")):
        (tmp_path / file).write_text("x")
        monkeypatch.setattr(incluster_config, name, str(tmp_path / file))
    pod = {"KUBERNETES_SERVICE_HOST": "pod.invalid", "KUBERNETES_SERVICE_PORT": "1"}
    for name, value in (pod | {"HOME": str(tmp_path), "KUBECONFIG": ""}).items():
        monkeypatch.setenv(name, value)
    (tmp_path / ".kube").mkdir()
    with ScriptedServer(tmp_path) as server:
        home = server.kubeconfig(name=".kube/config")
    assert load_settings(None, None, pod_first=True).server == "https://pod.invalid:1"
    monkeypatch.setenv("KUBECONFIG", str(home))
    assert load_settings(None, None, pod_first=True).server.endswith(f":{server.server_port}")
