"""Laws of the webhook's certificates and of the calls that policies make."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address

import httpx
from hypothesis import given, settings
from hypothesis import strategies as st

from kubeling.domain.policy.hops import first_hop, next_hop
from kubeling.domain.policy.hosts import Hosts, read_url
from kubeling.domain.policy.needs import HttpCall, Unavailable
from kubeling.domain.policy.renewal import granted
from kubeling.domain.webhook.certificates import flaw_in, renewed
from kubeling.domain.webhook.trust import bundle
from support.certificates import DAY, NAMES, NOW, issued, key

AGES = st.lists(st.sampled_from([0, 1000, 3600, 4000]), max_size=4)
LOCATIONS = ["/b", "//a.example/", "https://A.example:443/", "http://a.example/", "//b.example"]


def authorities(ages):
    return [issued(NOW - days * DAY).ca_crt for days in ages]


@settings(max_examples=6)
@given(st.integers(-10, 5000), st.sampled_from(["a.b.svc", "x" * 63 + ".b.svc", "10.0.0.1", "::1"]))
def test_what_was_renewed_needs_no_renewal(days, host):
    now, names = NOW + days * DAY, NAMES._replace(hosts=(host,))
    flaw = flaw_in(issued(), names, now)
    assert flaw_in(renewed(issued(), flaw, [key(0), key(1)], names, now), names, now) is None


@given(AGES, AGES, AGES)
def test_two_replicas_never_undo_each_others_bundle(present, mine, yours):
    first = bundle(b"".join(authorities(present)), authorities(mine), NOW)
    both = bundle(first, authorities(yours), NOW)
    assert bundle(both, authorities(mine), NOW) == both
    for days in {*present, *mine, *yours}:
        assert both.count(*authorities([days])) == (days < 3650)


@given(st.ip_addresses(v=4), st.integers(0, 3), st.sampled_from(["{}", "0x{:x}", "0{:o}"]))
def test_an_address_is_read_as_the_resolver_reads_it(address, dots, spelling):
    parts = [*address.packed[:dots], int.from_bytes(address.packed[dots:])]
    host = ".".join(map(spelling.format, parts))
    assert IPv4Address(socket.inet_aton(host)) == address
    assert read_url(f"http://{host}/").origin.host == str(address)


@given(st.lists(st.sampled_from([*"@:/\\.[]#?% \t", "a.example", "b", "80", "é"])).map("".join))
def test_a_url_that_passes_confinement_names_the_listed_host_to_the_http_library(rest):
    with suppress(Unavailable, httpx.InvalidURL):
        destination = read_url(f"http://{rest}")
        Hosts.parse(["a.example"]).check(destination.origin, confined=True)
        assert httpx.URL(destination.url).host.removesuffix(".") == "a.example"


@given(st.lists(st.tuples(st.sampled_from([301, 302, 303, 307, 308]), st.sampled_from(LOCATIONS))))
def test_a_token_is_sent_just_while_the_origin_has_never_changed(redirects):
    start = read_url("https://a.example/")
    hop, at_home = first_hop(HttpCall("POST", start.url), start, "t"), True
    for status, location in redirects:
        hop = next_hop(hop, status, location)
        at_home &= hop.origin == start.origin
        assert ("Authorization" in hop.headers) == at_home


@given(st.integers(60, 10**6), st.lists(st.integers(0, 100)))
def test_failures_never_shorten_a_token_nor_delay_a_retry_beyond_a_minute(lifetime, pauses):
    holding, now = granted({"token": "t"}, 0, lifetime), 0
    assert 0 < holding.due < lifetime
    for pause in pauses:
        now += pause
        holding = holding.after_failure(now, "down")
        assert 1 <= holding.due - now <= 60
        assert holding.serves(now) == (now < lifetime)
