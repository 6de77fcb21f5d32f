"""Corners of the workload plans that the recorded scenarios do not reach."""

import pytest

from kubeling.domain.controllers import owners, revisions
from kubeling.domain.controllers.amounts import scaled
from kubeling.domain.controllers.conditions import set_condition
from kubeling.domain.controllers.daemon_set.daemons import daemon_spec
from kubeling.domain.controllers.deployment import history
from kubeling.domain.controllers.deployment.family import EARLIER_REVISIONS, REVISION, family_of
from kubeling.domain.controllers.pods import deletion_order
from kubeling.domain.controllers.stateful_set import claims
from kubeling.domain.controllers.stateful_set.members import is_member
from kubeling.domain.objects.paths import put, with_metadata
from support.objects import names
from support.workloads import CLAIM, stored, workload


def pod(name, node=None, ready_since=None, restarts=0, **metadata):
    ready = [{"type": "Ready", "status": "True", "lastTransitionTime": ready_since}]
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "uid": name, "labels": {"app": "web"}, **metadata},
        "spec": {"nodeName": node},
        "status": {
            "phase": "Running",
            "conditions": ready if ready_since else [],
            "containerStatuses": [{"restartCount": restarts}],
        },
    }


@pytest.mark.parametrize(
    ("amount", "up", "down"), [("25%", 3, 2), ("30%", 3, 3), ("0%", 0, 0), (4, 4, 4), (None, 0, 0)]
)
def test_a_share_of_ten(amount, up, down):
    assert (scaled(amount, 10, round_up=True), scaled(amount, 10, round_up=False)) == (up, down)


def test_pods_go_from_crowded_nodes_then_by_how_little_they_have_served():
    early, late = "2020-01-01T00:00:00Z", "2021-01-01T00:00:00Z"
    pods = [
        pod("steady", "a", early),
        pod("restarted", "b", early, restarts=3),
        pod("fresh", "c", late),
        pod("crowded", "d", early),
        pod("unready", "e"),
        pod("unplaced"),
    ]
    order = deletion_order(pods, [*pods, pod("neighbour", "d")])
    assert names(order) == names(reversed(pods))


def test_a_condition_keeps_its_time_while_it_keeps_its_status():
    old = {"type": "A", "status": "True", "reason": "One", "lastTransitionTime": "then"}
    new = old | {"reason": "Two", "lastTransitionTime": "now"}
    assert set_condition([old], new) == [new | {"lastTransitionTime": "then"}]
    assert set_condition([old], new | {"status": "False"}) == [new | {"status": "False"}]


def test_nothing_changes_hands_during_a_deletion_or_from_another_controller():
    owner = stored(workload("ReplicaSet"))
    ours = owners.controller_reference(owner)
    pods = [
        pod("orphan"),
        pod("leaving", deletionTimestamp="2020-01-01T00:00:00Z"),
        pod("foreign", ownerReferences=[ours | {"uid": "other"}]),
        pod("kept", ownerReferences=[ours]),
        pod("relabelled", ownerReferences=[ours], labels={}),
    ]
    assert list(map(names, owners.claim(owner, pods))) == [["kept"], ["orphan"], ["relabelled"]]
    deleting = with_metadata(owner, deletionTimestamp="2020-01-01T00:00:00Z")
    assert list(map(names, owners.claim(deleting, pods))) == [["kept"], [], []]


def test_the_name_of_a_replica_set_fits_however_long_the_deployments_is():
    deployment = stored(with_metadata(workload("Deployment"), name="a" * 253))
    made = stored(history.new_set(family_of(deployment, [])))
    assert made["metadata"]["name"].endswith("a-" + made["metadata"]["labels"]["pod-template-hash"])


def test_the_list_of_earlier_revisions_drops_its_oldest():
    deployment = stored(workload("Deployment"))
    made = history.new_set(family_of(deployment, []))
    notes = {REVISION: "2000", EARLIER_REVISIONS: ",".join(map(str, range(1000, 1400)))}
    reused = with_metadata(made, annotations=notes)
    other = with_metadata(put(made, ("spec", "template"), {}), annotations={REVISION: "2001"})
    latest = history.as_latest(family_of(deployment, [reused, other]), reused)
    after = latest["metadata"]["annotations"]
    assert after[REVISION] == "2002"
    assert after[EARLIER_REVISIONS] == ",".join(map(str, [*range(1001, 1400), 2000]))


@pytest.mark.parametrize("name", ["web", "web-", "web-x", "web-01", "web-a-1", "webs-1"])
def test_a_member_is_named_by_its_set_and_a_number(name):
    assert is_member(workload("StatefulSet"), pod("web-10"))
    assert not is_member(workload("StatefulSet"), pod(name))


@pytest.mark.parametrize("kind", ["Backup", "StatefulSet"])
def test_a_claim_that_something_else_controls_is_not_taken(kind):
    policy = {"persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Delete"}}
    owner = stored(workload("StatefulSet", volumeClaimTemplates=[CLAIM], **policy))
    other = owners.controller_reference(owner) | {"kind": kind, "uid": "other"}
    held = with_metadata(CLAIM, ownerReferences=[other])
    assert list(claims.apply_retention(owner, pod("web-0"), lambda _: held)) == []
    assert len(list(claims.apply_retention(owner, pod("web-0"), lambda _: CLAIM))) == 1


def test_a_revision_of_an_older_release_still_holds_its_template():
    owner = stored(workload("StatefulSet"))
    [write] = revisions.record(owner, [], lambda _: None)
    older = put(write.obj, ("data", "spec", "template", "metadata"), {})
    older["data"]["spec"]["template"]["metadata"] |= {
        "labels": {"app": "web"},
        "creationTimestamp": None,
    }
    assert revisions.is_recorded(owner, [older])


def test_a_daemon_tolerates_an_unreachable_node_for_ever():
    ever = {"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute"}
    path = ("spec", "template", "spec", "tolerations")
    owner = put(workload("DaemonSet"), path, [ever | {"tolerationSeconds": 5}])
    tolerations = daemon_spec(owner)["tolerations"]
    assert [each for each in tolerations if each["key"] == ever["key"]] == [ever]
