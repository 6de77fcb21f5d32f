"""Detection against a real server. `KUBE_VERSION` picks its release, such as 1.20.3 or 1.25.3."""

import os

import pytest

import kubeling

RELEASE = kubeling.Version.parse(os.environ.get("KUBE_VERSION", "1.34.3"))
DEAD = {
    "apiVersion": "apiregistration.k8s.io/v1",
    "kind": "APIService",
    "metadata": {"name": "v1.dead.example.com"},
    "spec": {
        "group": "dead.example.com",
        "version": "v1",
        "groupPriorityMinimum": 100,
        "versionPriority": 100,
        "insecureSkipTLSVerify": True,
        "service": {"namespace": "default", "name": "no-such-service"},
    },
}
DECLARED = [
    kubeling.Capability("cron", kind="batch/v1/CronJob"),
    kubeling.Capability("dead", kind="dead.example.com/v1/Thing"),
]


@pytest.fixture(scope="module", params=["healthy", "with a dead APIService"])
def real(request, second_real_kubeconfig):
    with kubeling.connect(second_real_kubeconfig) as connection:
        if request.param != "healthy":
            connection.create(DEAD)
            connection.wait("apiservice", DEAD["metadata"]["name"], "Available=False")
        yield connection


@pytest.mark.parametrize("discovery", [True, False])
def test_the_flags_are_those_of_the_release(real, discovery):
    found = kubeling.detect_capabilities(real.api, discovery=discovery, declared=DECLARED)
    recent = RELEASE.satisfies(">=1.21")
    assert found.version == RELEASE
    assert found.flags == {
        "minimalVersionMet": True,
        "endpointSlice": True,
        "endpointSliceV1": recent,
        "leasesResourceLock": discovery,
        "cron": discovery and recent,
        "dead": False,
    }


def test_with_no_list_of_groups_the_probes_find_the_same(real):
    class Forbidding:
        def send(self, request):
            return kubeling.Response(403) if request.target == "/apis" else real.api.send(request)

    probed = kubeling.detect_capabilities(Forbidding())
    assert probed.flags == kubeling.detect_capabilities(real.api).flags
    assert "a probe" in probed.evidence["leasesResourceLock"]
