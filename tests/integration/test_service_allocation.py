"""Service addresses and node ports under racing writers and failing writes."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import kubeling

NETWORKING = "networking.k8s.io/v1"


class Constant:
    """Entropy that makes every writer want the same address and port."""

    def take(self, count):
        return bytes(count)


@pytest.fixture
def cluster():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with kubeling.Cluster(entropy=Constant()) as cluster:
        yield cluster
    sys.setswitchinterval(interval)


def service(name, node_port=None, **spec):
    spec = {"type": "NodePort", "ports": [{"port": 80, "nodePort": node_port}], **spec}
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}


def cluster_wide(kind, name, spec, **metadata):
    metadata = {"name": name, **metadata}
    return {"apiVersion": NETWORKING, "kind": kind, "metadata": metadata, "spec": spec}


def holding(stored):
    return stored["spec"]["clusterIP"], stored["spec"]["ports"][0]["nodePort"]


def code_of(write, *arguments):
    try:
        write(*arguments)
    except kubeling.ApiError as error:
        return error.code
    return 200


def test_racing_writers_are_never_given_the_same_address_or_port(cluster):
    def churn(number):
        cluster.create(service(f"s{number}"))
        if number % 3 == 0:
            cluster.delete("service", f"s{number}")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(churn, range(120)))
    stored = cluster.list("services")
    addresses, ports = zip(
        *(holding(s) for s in stored if s["spec"]["type"] == "NodePort"), strict=True
    )
    assert len(set(addresses)) == len(set(ports)) == 80
    owners = {
        a["metadata"]["name"]: a["spec"]["parentRef"]["name"] for a in cluster.list("ipaddresses")
    }
    assert owners == {s["spec"]["clusterIP"]: s["metadata"]["name"] for s in stored}


@pytest.mark.parametrize("wish", [{"node_port": 30001}, {"clusterIP": "10.96.0.9"}])
def test_one_of_those_who_race_for_the_same_thing_gets_it(cluster, wish):
    with ThreadPoolExecutor(8) as pool:
        codes = pool.map(lambda n: code_of(cluster.create, service(f"s{n}", **wish)), range(16))
    assert sorted(codes) == [200] + [422] * 15


def test_a_write_that_fails_or_is_a_dry_run_holds_nothing(cluster):
    first = holding(cluster.create(service("a")))
    cluster.delete("service", "a")
    assert code_of(cluster.create, service("b", sessionAffinity="Sticky")) == 422
    assert code_of(cluster.create, service("kubernetes")) == 409
    cluster.create(service("b", first[1], clusterIP=first[0]), dry_run=True)
    assert holding(cluster.create(service("b"))) == first


def test_a_deleted_service_holds_on_until_its_last_finalizer_goes(cluster):
    address, port = holding(cluster.create(service("a")))
    cluster.patch("service", "a", {"metadata": {"finalizers": ["example.com/hold"]}})
    cluster.delete("service", "a")
    assert code_of(cluster.create, service("b", port)) == 422
    cluster.patch("service", "a", {"metadata": {"finalizers": None}})
    assert holding(cluster.create(service("b", port, clusterIP=address))) == (address, port)


def test_an_address_is_in_use_while_a_service_or_an_ip_address_has_it(cluster):
    parent = {"parentRef": {"resource": "gateways", "name": "a"}}
    cluster.create(cluster_wide("IPAddress", "10.96.0.9", parent))
    cluster.delete("ipaddress", "10.96.0.1")
    for address in ("10.96.0.1", "10.96.0.9", "10.96.0.09"):
        assert code_of(cluster.create, service("a", clusterIP=address)) == 422


def test_a_service_cidr_adds_a_range(cluster):
    wanted = service("a", clusterIP="192.0.2.7")
    assert code_of(cluster.create, wanted) == 422
    cluster.create(cluster_wide("ServiceCIDR", "more", {"cidrs": ["192.0.2.0/24"]}))
    assert code_of(cluster.create, wanted) == 200


def test_the_default_service_cidr_comes_back(cluster):
    before = cluster.get("servicecidr", "kubernetes")
    cluster.delete("servicecidr", "kubernetes")
    after = cluster.get("servicecidr", "kubernetes")
    assert after["metadata"]["resourceVersion"] != before["metadata"]["resourceVersion"]
    assert (after["spec"], after["status"]["conditions"][0]["status"]) == (before["spec"], "True")
