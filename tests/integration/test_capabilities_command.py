"""Detection on an embedded cluster that may be in disguise, and `kubeling capabilities`."""

import json

import pytest

import kubeling
from support.objects import ask, deployment
from support.serving import kubeling as command

OLD = {"reported_version": "v1.20.3-eks-1", "without": ["discovery.k8s.io/v1"]}


@pytest.fixture(scope="module")
def old():
    with kubeling.Cluster(**OLD) as cluster:
        yield cluster


def test_a_plain_cluster_can_do_everything(cluster):
    assert all(kubeling.detect_capabilities(cluster.api).flags.values())


@pytest.mark.parametrize("discovery", [True, False])
def test_a_disguise_is_detected_in_a_fork_too(old, discovery):
    with old.fork() as twin:
        found = kubeling.detect_capabilities(twin.api, discovery=discovery)
    assert str(found.version) == "1.20.3"
    assert list(found.flags.values()) == [True, False, False, discovery]


def test_a_hidden_group_version_is_nowhere(old):
    assert ask(old.api, "GET", "/version")[1]["minor"] == "20"
    for page in ("/", "/apis", "/openapi/v3", "/openapi/v2"):
        assert "discovery.k8s.io/v1" not in json.dumps(
            ask(old.api, "GET", page)[1].get("paths", "")
        )
    assert "discovery.k8s.io" not in json.dumps(ask(old.api, "GET", "/apis")[1])
    for path in ("", "/v1", "/v1/endpointslices"):
        assert ask(old.api, "GET", f"/apis/discovery.k8s.io{path}")[0] == 404


def test_the_controllers_do_without_what_is_hidden():
    with kubeling.Simulation(**OLD) as sim:
        sim.create(deployment())
        assert sim.wait("deploy", "a", "Available")


def test_an_unreadable_version_can_be_reported_and_a_misspelt_group_cannot_be_hidden():
    nightly = kubeling.Cluster(reported_version="nightly")
    with nightly, pytest.raises(kubeling.DetectionError, match=r"^cannot parse .*nightly"):
        kubeling.detect_capabilities(nightly.api)
    for wrong in ("discovery.k8s.io", "discovery/v1"):
        with pytest.raises(ValueError, match=wrong):
            kubeling.Cluster(without=[wrong])


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--require leases_resource_lock --require >=1.20 --require v1/Pod", 0, "v1 lists Pod"),
        ("--require endpointSliceV1", 1, "does not list discovery.k8s.io/v1"),
        ("--require leasesResourceLock --disable-leases", 1, "have been disabled"),
        ("--require minimalVersionMet --minimum 1.21", 1, "1.20.3 is not >=1.21.0"),
        ("--require slices", 2, "--require takes one of"),
    ],
)
def test_require_decides_the_exit_status(old, arguments, status, words):
    with old.serve() as server:
        done = command("capabilities", "--kubeconfig", server.kubeconfig, *arguments.split())
    assert done.returncode == status
    assert words in (done.stderr if status else done.stdout)


def test_a_forced_version_needs_no_cluster(tmp_path):
    arguments = "--force-version", "1.30", "--require", "endpointSliceV1"
    done = command("capabilities", "--kubeconfig", tmp_path / "missing", *arguments)
    assert (done.returncode, "1.30.0" in done.stdout) == (0, True)


def test_json_holds_the_version_the_flags_and_their_evidence(old):
    with old.serve() as server:
        done = command("capabilities", "--kubeconfig", server.kubeconfig, "-o", "json")
    assert json.loads(done.stdout) == kubeling.detect_capabilities(old.api).as_dict()
