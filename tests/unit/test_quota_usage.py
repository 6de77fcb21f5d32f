"""What objects use, in states that only a node or a storage driver brings about."""

import pytest

from kubeling.domain.controllers.quota.usage import resource_of, usage_of
from support.lifecycle import pod, thing


def usage(resource, obj):
    return {name: str(amount) for name, amount in usage_of(resource, obj, 0).items()}


@pytest.mark.parametrize(
    ("name", "resource"),
    [
        ("count/deployments.apps", "deployments.apps"),
        ("count/events", None),
        ("services.nodeports", "services"),
        ("limits.ephemeral-storage", "pods"),
        ("requests.example.com/gpu", "pods"),
        ("limits.example.com/gpu", None),
        ("example.com/gpu", None),
        ("gold.storageclass.storage.k8s.io/requests.storage", "persistentvolumeclaims"),
    ],
)
def test_a_name_belongs_to_one_resource(name, resource):
    assert resource_of(name) == resource


@pytest.mark.parametrize(
    ("wanted", "actual", "reason", "charged"),
    [("2", "1", "Deferred", "2"), ("1", "2", "Deferred", "2"), ("2", "1", "Infeasible", "1")],
)
def test_a_pod_that_is_being_resized_is_charged_what_it_may_get(wanted, actual, reason, charged):
    status = {
        "conditions": [{"type": "PodResizePending", "reason": reason}],
        "containerStatuses": [{"name": "app", "resources": {"requests": {"cpu": actual}}}],
    }
    assert usage("pods", pod("a", wanted) | {"status": status})["cpu"] == charged


def test_overhead_is_added_to_requests_and_makes_no_limit():
    used = usage("pods", pod("a", "1", overhead={"cpu": "250m"}))
    assert used == {"count/pods": "1", "pods": "1", "cpu": "1250m", "requests.cpu": "1250m"}


def test_a_claim_is_charged_what_it_has_been_allocated_if_that_is_more():
    claim = thing("a", annotations={"volume.beta.kubernetes.io/storage-class": "old"}) | {
        "spec": {"resources": {"requests": {"storage": "1Gi"}}},
        "status": {"allocatedResources": {"storage": "3Gi"}},
    }
    used = usage("persistentvolumeclaims", claim)
    assert used["old.storageclass.storage.k8s.io/requests.storage"] == "3Gi"
