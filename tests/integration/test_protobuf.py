"""Protobuf bodies, written out by hand from the field numbers."""

import pytest

from support.objects import ask
from support.protobuf import message, varint

MEDIA = "application/vnd.kubernetes.protobuf"


def create(cluster, path, api_version, kind, *fields):
    body = b"k8s\0" + message((1, ((1, api_version), (2, kind))), (2, fields))
    return ask(cluster.api, "POST", path, body, MEDIA)


def create_pod(cluster, *spec):
    container = (2, ((1, b"app"), (2, b"app:1")))
    path = "/api/v1/namespaces/default/pods"
    return create(cluster, path, b"v1", b"Pod", (1, ((1, b"p"), (8, ()))), (2, (container, *spec)))


def test_a_zero_is_kept_only_behind_a_pointer(cluster):
    _, pod = create_pod(cluster, (4, 0), (11, 0))
    assert pod["spec"]["terminationGracePeriodSeconds"] == 0
    assert "hostNetwork" not in pod["spec"]


def test_a_negative_number(cluster):
    _, refusal = create_pod(cluster, (5, -3))
    assert "spec.activeDeadlineSeconds: Invalid value: -3" in refusal["message"]


def test_an_inline_struct_and_a_quantity(cluster):
    empty_dir = (2, ((2, ((1, b"1024Mi"),)),))
    _, pod = create_pod(cluster, (1, ((1, b"scratch"), (2, (empty_dir,)))))
    assert pod["spec"]["volumes"] == [{"name": "scratch", "emptyDir": {"sizeLimit": "1Gi"}}]


@pytest.mark.parametrize("groups", [((4, 1), (4, 300)), ((4, varint(1) + varint(300)),)])
def test_repeated_numbers_packed_or_not(cluster, groups):
    _, pod = create_pod(cluster, (14, groups))
    assert pod["spec"]["securityContext"] == {"supplementalGroups": [1, 300]}


def test_a_map_of_bytes_and_an_unknown_field(cluster):
    path, entry = "/api/v1/namespaces/default/secrets", ((1, b"k"), (2, b"\xff\x00"))
    _, secret = create(cluster, path, b"v1", b"Secret", (1, ((1, b"s"),)), (2, entry), (99, 1))
    assert secret["data"] == {"k": "/wA="}


def test_a_time_in_microseconds(cluster):
    path, renewed = (
        "/apis/coordination.k8s.io/v1/namespaces/default/leases",
        ((1, 981173106), (2, 7000)),
    )
    _, lease = create(
        cluster, path, b"coordination.k8s.io/v1", b"Lease", (1, ((1, b"l"),)), (2, ((4, renewed),))
    )
    assert lease["spec"] == {"renewTime": "2001-02-03T04:05:06.000007Z"}


def test_another_kind_is_refused(cluster):
    status, refusal = create(cluster, "/api/v1/namespaces/default/pods", b"v1", b"Secret")
    assert status == 400
    assert "cannot be handled as a Pod" in refusal["message"]
