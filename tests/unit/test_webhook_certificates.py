"""The decisions about the webhook's certificates."""

import base64
from datetime import UTC, datetime

import pytest
from attrs import evolve
from cryptography import x509
from cryptography.x509.verification import PolicyBuilder, Store

from kubeling.domain.webhook.certificates import Pems, flaw_in, renewed
from kubeling.domain.webhook.installation import Installation
from kubeling.domain.webhook.trust import bundle, injected, wait_before_serving
from support.certificates import DAY, NAMES, NOW, issued, key


def other():
    return issued(keys=(1, 0))


def test_new_certificates_are_as_documented_and_a_strict_client_takes_them():
    pems = issued()
    authority, serving = map(x509.load_pem_x509_certificate, (pems.ca_crt, pems.tls_crt))
    assert authority.subject.rfc4514_string() == "CN=kubeling-ca,O=kubeling"
    for certificate, days in ((authority, 3650), (serving, 365)):
        assert certificate.not_valid_before_utc.timestamp() == NOW - 3600
        assert certificate.not_valid_after_utc.timestamp() == NOW + days * DAY
        assert certificate.public_key().key_size == 2048
    strict = PolicyBuilder().store(Store([authority])).time(datetime.fromtimestamp(NOW, UTC))
    verifier = strict.build_server_verifier(x509.DNSName("kubeling-webhook.kubeling-system.svc"))
    assert verifier.verify(serving, []) == [serving, authority]
    assert "PRIVATE KEY" not in repr(pems)


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda p: Pems(), "the CA or its key is missing"),
        (lambda p: evolve(p, ca_crt=b"x"), "the CA or its key cannot be used"),
        (lambda p: evolve(p, ca_key=p.tls_key), "the CA does not belong to its key"),
        (lambda p: issued(names=NAMES._replace(authority="x")), "the CA is not for kubeling-ca"),
        (lambda p: issued(NOW + DAY), "the CA is not valid yet"),
        (lambda p: issued(NOW - 3561 * DAY), "the CA ends on 2027-04-14"),
        (lambda p: evolve(p, tls_key=b"x"), "the serving certificate or its key cannot be used"),
        (lambda p: issued(NOW - 276 * DAY), "the serving certificate ends on 2027-04-14"),
        (
            lambda p: issued(names=NAMES._replace(hosts=("127.0.0.1",))),
            "the serving certificate is not for kubeling-webhook.kubeling-system.svc",
        ),
        (
            lambda p: evolve(p, tls_crt=other().tls_crt, tls_key=other().tls_key),
            "the serving certificate is not signed by the CA",
        ),
    ],
)
def test_a_bad_ca_renews_both_and_a_bad_serving_certificate_only_itself(spoil, told):
    spoilt = spoil(issued())
    flaw = flaw_in(spoilt, NAMES, NOW)
    assert str(flaw) == told
    mended = renewed(spoilt, flaw, [key(2), key(1)][: flaw.keys_needed], NAMES, NOW + 1)
    assert mended.tls_crt != spoilt.tls_crt
    assert (mended.ca_crt != spoilt.ca_crt) == told.startswith("the CA")
    assert flaw_in(mended, NAMES, NOW) is None


def test_a_certificate_is_good_until_ninety_days_before_its_end():
    assert flaw_in(issued(), NAMES, NOW + 275 * DAY) is None


def test_the_rest_of_a_secret_is_left_alone():
    secret = issued().put_into({"type": "kubernetes.io/tls", "data": {"note": "eA=="}})
    assert (secret["type"], secret["data"]["note"]) == ("kubernetes.io/tls", "eA==")
    assert Pems.in_secret(secret) == issued()


def test_a_ca_stays_in_the_bundle_until_it_expires():
    old, new = issued(NOW - 3600 * DAY).ca_crt, other().ca_crt
    assert bundle(b"placeholder\n" + old, [new, old], NOW) == old + new
    assert bundle(old + new, [new], NOW + 51 * DAY) == new


def test_a_url_takes_the_place_of_the_service():
    service = {"service": {"name": "a"}}
    configuration = {"webhooks": [{"name": "a", "clientConfig": service}]}
    trust = {"caBundle": base64.b64encode(issued().ca_crt).decode()}
    for url, expected in ((None, service), ("https://a/b", {"url": "https://a/b"})):
        [hook] = injected(configuration, [issued().ca_crt], url, NOW)["webhooks"]
        assert hook == {"name": "a", "clientConfig": expected | trust}
    assert injected({}, [issued().ca_crt], None, NOW) == {}


def test_only_a_working_certificate_of_another_ca_is_worth_waiting_with():
    assert wait_before_serving(issued(), other(), 1, NOW) == 2
    assert wait_before_serving(issued(), other(), 3, NOW) == 0
    assert wait_before_serving(None, other(), 0, NOW) == 0
    assert wait_before_serving(evolve(other(), tls_crt=issued().tls_crt), other(), 0, NOW) == 0
    assert wait_before_serving(issued(), other(), 0, NOW + 366 * DAY) == 0


def test_the_environment_names_the_installation():
    given = {"NAMESPACE": "n", "SERVICE_NAME": "s", "SECRET": "", "CA_ORGANIZATION": "Örg"}
    installation = Installation.read(given, "https://[::1]:8443/")
    assert installation.names == ("kubeling-ca", "Örg", ("s.n.svc", "::1"))
    assert (installation.secret, installation.url) == (
        "kubeling-webhook-cert",
        "https://[::1]:8443",
    )
    with pytest.raises(ValueError, match="NAMESPACE is 'A b'"):
        Installation.read({"NAMESPACE": "A b"})


@pytest.mark.parametrize("url", ["", "http://a", "https://me@a", "https://a?b", "a:443"])
def test_a_url_that_an_api_server_would_refuse_is_refused(url):
    with pytest.raises(ValueError, match="--url is like"):
        Installation.read({}, url)
