"""Replicas that keep their certificates on a simulated cluster, with its clock and its races."""

import itertools
from contextlib import suppress

import pytest
from cryptography import x509
from cryptography.exceptions import InvalidSignature

import kubeling
from kubeling.app.components.webhook.rotation import Certification, Rotation
from kubeling.app.runtime.running import start
from kubeling.domain.webhook.installation import Installation
from support.certificates import DAY, NOW, issued, key
from support.policy_webhook import DEPLOY, NAMESPACE, SECRET, bundles, pem_in_secret

REGISTRATION = DEPLOY / "webhook" / "3-registration.yaml"
EMPTY = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": SECRET, "namespace": NAMESPACE}}


class Replica:
    def __init__(self, sim, keys=(2, 3)):
        self.served, self.rounds = [], []
        numbers = itertools.cycle(keys)
        means = Certification(Installation.read({}), lambda: key(next(numbers)), self.served.append)
        start(sim.api, "webhook", lambda runtime: Rotation(runtime, means, self.rounds.append))

    def serves_the_secret(self, sim):
        return self.served[-1].startswith(pem_in_secret(sim, "tls.crt"))

    def is_trusted_by(self, bundle):
        certificate = x509.load_pem_x509_certificate(self.served[-1])
        for authority in x509.load_pem_x509_certificates(bundle):
            with suppress(InvalidSignature):
                certificate.verify_directly_issued_by(authority)
                return True
        return False


def simulation(pems=None, *, seed=0, registered=True):
    sim = kubeling.Simulation(seed, controllers=False, start=NOW)
    sim.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}})
    if pems:
        sim.create(pems.put_into(EMPTY))
    if registered:
        sim.apply(REGISTRATION)
    return sim


@pytest.mark.parametrize("seed", range(2))
def test_replicas_that_race_to_renew_agree_and_are_trusted_throughout(seed):
    with simulation(issued(), seed=seed) as sim:
        replicas = [Replica(sim), Replica(sim, keys=(3, 2))]
        sim.settle()
        sim.install(kubeling.Fault("lost-reply", chance=0.3, spare_test=True))
        stale = bundles(sim)
        sim.delete("secrets", SECRET, namespace=NAMESPACE)
        for _ in range(3):
            # An API server that is two seconds behind must still be able to call.
            sim.advance(2)
            assert all(r.is_trusted_by(each) for r in replicas for each in stale | bundles(sim))
            stale = bundles(sim)
        assert all(replica.serves_the_secret(sim) for replica in replicas)
        assert bundles(sim) == {issued().ca_crt + pem_in_secret(sim, "ca.crt")}
        assert [len(replica.served) for replica in replicas] == [2, 2]


def test_a_serving_certificate_is_renewed_at_the_first_check_that_finds_it_old():
    old = issued(NOW - 275 * DAY + 3600)
    with simulation(old) as sim:
        replica = Replica(sim)
        sim.advance(12 * 3600 - 1)
        assert pem_in_secret(sim, "tls.crt") == old.tls_crt
        sim.advance(2)
        assert pem_in_secret(sim, "tls.crt") != old.tls_crt
        assert replica.serves_the_secret(sim)
        assert bundles(sim) == {old.ca_crt}


def test_a_ca_that_is_replaced_at_the_start_stays_for_the_replicas_that_use_it():
    old = issued(NOW - 3600 * DAY)
    with simulation(old) as sim:
        Replica(sim)
        sim.settle()
        assert bundles(sim) == {old.ca_crt + pem_in_secret(sim, "ca.crt")}


def test_a_configuration_is_filled_when_it_appears(caplog):
    with simulation(issued(), registered=False) as sim:
        replica = Replica(sim)
        sim.settle()
        assert (replica.rounds, "is missing" in caplog.text) == ([None], True)
        sim.apply(REGISTRATION)
        sim.settle()
        assert bundles(sim) == {issued().ca_crt}


def test_a_write_is_tried_ten_times_before_the_round_fails():
    with simulation(issued()) as sim:
        sim.install(kubeling.Fault("conflict", times=10))
        replica = Replica(sim)
        sim.advance(5.1)
        assert replica.rounds == replica.served == []
        sim.settle()
        assert replica.rounds[0].startswith("cannot write mutatingwebhookconfigurations")
        assert replica.serves_the_secret(sim)
