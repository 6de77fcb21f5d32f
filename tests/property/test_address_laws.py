"""Addresses and networks, held against the standard library's reading of them."""

import ipaddress
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.kinds import addresses
from kubeling.domain.objects.ip import parse_cidr, parse_ip

plain = st.ip_addresses().filter(lambda ip: not getattr(ip, "ipv4_mapped", None))
networks = plain.flatmap(
    lambda ip: st.integers(0, ip.max_prefixlen).map(
        lambda length: ipaddress.ip_network((ip, length), strict=False)
    )
)
pieces = st.sampled_from(
    ["0", "1", "01", "255", "256", "ffff", "A", ":", "::", ".", "1.2.3.4", "/"]
)
near_misses = st.lists(pieces, max_size=9).map("".join) | st.text()


@given(plain)
def test_every_spelling_reads_as_the_same_address(ip):
    assert parse_ip(str(ip)) == parse_ip(ip.exploded.upper())
    assert (parse_ip(str(ip)).number, str(parse_ip(str(ip)))) == (int(ip), str(ip))


@given(near_misses)
def test_strict_means_canonical_and_is_what_draws_no_warning(text):
    canonical = False
    with suppress(ValueError):
        ip = ipaddress.ip_address(text)
        canonical = str(ip) == text and not getattr(ip, "ipv4_mapped", None) and "%" not in text
    assert (not addresses.strict_ip(text)) == canonical
    assert (not addresses.legacy_ip(text) and not addresses.ip_warnings("a", text)) == canonical


@given(near_misses, st.sampled_from(["", "/0", "/24", "/024", "/120", "/129"]))
def test_a_strict_network_is_a_lenient_one_that_draws_no_warning(host, suffix):
    text = host + suffix
    quiet = not addresses.legacy_cidr(text) and not addresses.cidr_warnings("a", text)
    assert (not addresses.strict_cidr(text)) == quiet


@given(networks, plain)
def test_a_network_holds_what_the_standard_library_says(network, ip):
    parsed = parse_cidr(str(network))
    assert (str(parsed), parsed.size) == (str(network), network.num_addresses)
    assert parsed.holds(parse_ip(str(ip))) == (ip in network)
    assert parsed.holds(parse_ip(str(network.network_address)))
