"""A pod's DNS settings, host aliases and use of the host's network."""

import re

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import Errors, invalid, required
from ...addresses import legacy_ip
from ...checks import each, named, present

_SEARCH_PART = "_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?"
_SEARCH = rf"{_SEARCH_PART}(\.{_SEARCH_PART})*"


def validate_host_ports(spec: Object, path: str, *, is_pod: bool) -> Errors:
    """On the host's network. A template may leave `hostPort` for the pod's defaults to fill."""
    for at, container in each(f"{path}.containers", spec["containers"]):
        for place, port in each(f"{at}.ports", container.get("ports")):
            host_port = port.get("hostPort", 0)
            if host_port != port["containerPort"] and (host_port or is_pod):
                detail = "must match `containerPort` when `hostNetwork` is true"
                yield invalid(f"{place}.hostPort", host_port, detail)


def validate_dns_config(spec: Object, path: str) -> Errors:
    config, at = spec.get("dnsConfig"), f"{path}.dnsConfig"
    when = "when `dnsPolicy` is None"
    if config is None:
        yield required(at, f"must provide `dnsConfig` {when}")
    elif spec["dnsPolicy"] == "None" and "nameservers" not in config:
        yield required(f"{at}.nameservers", f"must provide at least one DNS nameserver {when}")
    else:
        yield from _nameservers(config.get("nameservers", []), f"{at}.nameservers")
        yield from _searches(config.get("searches", []), f"{at}.searches")
        for place, option in each(f"{at}.options", config.get("options")):
            yield from present(place, option.get("name"), "must not be empty")


def _nameservers(servers: list[str], path: str) -> Errors:
    if len(servers) > 3:
        yield invalid(path, servers, "must not have more than 3 nameservers")
    for at, server in each(path, servers):
        yield from named(at, server, legacy_ip)


def _searches(searches: list[str], path: str) -> Errors:
    if len(searches) > 32:
        yield invalid(path, searches, "must not have more than 32 search paths")
    if len(" ".join(searches).encode()) > 2048:
        detail = "must not have more than 2048 characters (including spaces) in the search list"
        yield invalid(path, searches, detail)
    for at, search in each(path, searches):
        if search != ".":
            yield from named(at, search.removesuffix("."), _search_domain)


def _search_domain(text: str) -> list[str]:
    problems = names.at_most(text, 253)
    if re.fullmatch(_SEARCH, text):
        return problems
    rule = (
        "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, "
        "'_', '-' or '.', and must start and end with an alphanumeric character"
    )
    return [*problems, names.pattern_message(rule, _SEARCH, "example.com")]


def validate_host_aliases(aliases: list[Object], path: str) -> Errors:
    for at, alias in each(path, aliases):
        yield from named(f"{at}.ip", alias["ip"], legacy_ip)
        for place, hostname in each(f"{at}.hostnames", alias.get("hostnames")):
            yield from named(place, hostname, names.dns_subdomain)
