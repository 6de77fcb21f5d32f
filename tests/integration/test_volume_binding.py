"""Claims and volumes in a cluster with simulated nodes."""

import pytest

import kubeling
from support.scheduling import LATE, WEB, ZONE, apart, claim, outcome, pod, storage_class, volume
from support.simulated_nodes import names, reasons, run, told

MANY = ("ReadWriteOnce", "ReadWriteMany")


@pytest.fixture
def sim():
    with kubeling.Simulation() as simulation:
        simulation.settle()
        yield simulation


def phase(sim, kind="pvc", name="data"):
    sim.settle()
    return sim.get(kind, name)["status"]["phase"]


@pytest.mark.parametrize("name", [None, "standard", "fast"])
def test_a_volume_is_made_for_a_claim_and_goes_with_it(sim, name):
    bound = run(sim, storage_class("fast"), claim(storage_class=name))
    assert bound["status"] == {
        "phase": "Bound",
        "accessModes": ["ReadWriteOnce"],
        "capacity": {"storage": "1Gi"},
    }
    assert names(sim, "pv") == [f"pvc-{bound['metadata']['uid']}"] == [bound["spec"]["volumeName"]]
    sim.delete("pvc", "data")
    sim.settle()
    assert names(sim, "pv") == []


def test_the_smallest_volume_that_will_do_is_taken(sim):
    run(sim, volume("small"), volume("huge", size="9Gi"), volume("enough", size="3Gi"))
    run(sim, volume("other", "x", "2Gi"), volume("block", size="2Gi", volumeMode="Block"))
    run(sim, volume("shared", size="2Gi", modes=MANY))
    bound = run(sim, claim(storage_class=None, size="2Gi"))
    assert (bound["spec"]["volumeName"], bound["status"]["capacity"]) == (
        "enough",
        {"storage": "3Gi"},
    )
    assert (phase(sim, "pv", "enough"), phase(sim, "pv", "huge")) == ("Bound", "Available")


@pytest.mark.parametrize(
    ("name", "reason", "remedy"),
    [
        ("", "FailedBinding", volume("v")),
        ("fast", "ProvisioningFailed", storage_class("fast")),
        ("manual", "ProvisioningFailed", volume("v", "manual")),
    ],
)
def test_a_claim_says_why_it_waits(sim, name, reason, remedy):
    run(sim, claim(storage_class=name))
    assert (phase(sim), reasons(sim, "data")) == ("Pending", [reason])
    sim.create(remedy)
    assert phase(sim) == "Bound"


def test_a_selector_picks_by_label(sim):
    run(sim, volume("v"), claim(selector={"matchLabels": WEB}))
    assert phase(sim) == "Pending"
    sim.patch("pv", "v", {"metadata": {"labels": WEB}})
    assert phase(sim) == "Bound"


def test_either_side_may_name_the_other(sim):
    run(sim, volume("kept", claimRef={"namespace": "default", "name": "logs"}), volume("tiny"))
    run(sim, claim(volumeName="tiny", size="2Gi"), claim("thief", volumeName="kept"))
    assert told(sim, "data") == [
        ("VolumeMismatch", 'Cannot bind to requested volume "tiny": requested PV is too small')
    ]
    assert reasons(sim, "thief") == ["FailedBinding"]
    assert run(sim, claim("logs", "any"))["spec"]["volumeName"] == "kept"


@pytest.mark.parametrize(("policy", "then"), [("Retain", "Released"), ("Recycle", "Available")])
def test_a_volume_outlives_its_claim(sim, policy, then):
    run(sim, volume("v", persistentVolumeReclaimPolicy=policy), claim())
    sim.delete("pvc", "data")
    assert phase(sim, "pv", "v") == then
    sim.create(claim())
    assert phase(sim) == ("Bound" if policy == "Recycle" else "Pending")


def test_a_claim_whose_volume_is_torn_away_is_lost(sim):
    run(sim, volume("v"), claim())
    sim.delete("pv", "v")
    sim.patch("pv", "v", {"metadata": {"finalizers": None}})
    assert phase(sim) == "Lost"


def test_a_late_claim_waits_for_a_pod_and_keeps_to_its_zones(sim):
    zones = [{"matchLabelExpressions": [{"key": ZONE, "values": ["simulated-b"]}]}]
    run(sim, storage_class("late", allowedTopologies=zones, **LATE), claim("data", "late"))
    assert (phase(sim), reasons(sim, "data")) == ("Pending", ["WaitForFirstConsumer"])
    assert outcome(run(sim, pod(claims=["data"]))) == "node-2"
    assert (phase(sim), "FailedScheduling" in reasons(sim)) == ("Bound", False)


def test_pods_that_shun_each_other_get_local_volumes_apart(sim):
    sim.create(storage_class("local", "kubernetes.io/no-provisioner", **LATE))
    for name, node in (("a", "node-1"), ("b", "node-1"), ("c", "node-2")):
        run(sim, volume(name, "local", on=node), claim(name, "local"))
    for name in "ab":
        sim.create(pod(name, WEB, claims=[name], affinity=apart("web")))
    sim.settle()
    assert sorted(map(outcome, sim.list("pods"))) == ["node-1", "node-2"]


def test_a_claim_grows(sim):
    run(sim, storage_class("fast", allowVolumeExpansion=True), claim("data", "fast"))
    sim.patch("pvc", "data", {"spec": {"resources": {"requests": {"storage": "5Gi"}}}})
    sim.settle()
    assert sim.get("pvc", "data")["status"]["capacity"] == {"storage": "5Gi"}
    assert sim.list("pv")[0]["spec"]["capacity"] == {"storage": "5Gi"}


def test_an_ephemeral_claim_comes_and_goes_with_its_pod(sim):
    template = {"volumeClaimTemplate": {"spec": claim(storage_class=None)["spec"]}}
    running = run(sim, pod(volumes=[{"name": "scratch", "ephemeral": template}]))
    assert (running["status"]["phase"], names(sim, "pvc")) == ("Running", ["subject-scratch"])
    sim.delete("pod", "subject")
    sim.settle()
    assert names(sim, "pvc") == names(sim, "pv") == []
