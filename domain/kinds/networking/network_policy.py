"""NetworkPolicy."""

from collections.abc import Iterable, Iterator

from ...json_types import Object
from ...objects.field_errors import Errors, forbidden, invalid, required
from ...objects.ip import parse_cidr
from ...objects.labels import selector_from_object
from ...objects.metadata import validate_label_selector
from .. import addresses
from ..checks import each, named, one_of, required_name
from ..rules import Rules, spec
from ..tables import AGE, NAME, Column, Table

# Each direction, and what its rules call their peers.
_DIRECTIONS = (("ingress", "from"), ("egress", "to"))


def _spec_defaults(spec: Object) -> Object:
    return {"policyTypes": ["Ingress", "Egress"] if "egress" in spec else ["Ingress"], **spec}


def _rules(policy: Object) -> Iterator[tuple[str, Object, str]]:
    for direction, peers in _DIRECTIONS:
        for path, rule in each(f"spec.{direction}", policy["spec"].get(direction)):
            yield path, rule, peers


def _validate_port(path: str, entry: Object) -> Errors:
    port, end, end_path = entry.get("port"), entry.get("endPort"), f"{path}.endPort"
    yield from one_of(f"{path}.protocol", entry["protocol"], ("TCP", "UDP", "SCTP"))
    yield from addresses.validate_port_or_name(f"{path}.port", port)
    if end is None:
        return
    if port is None:
        yield invalid(end_path, end, "may not be specified when `port` is not specified")
    elif isinstance(port, str):
        yield invalid(end_path, end, "may not be specified when `port` is non-numeric")
    else:
        if end < port:
            yield invalid(end_path, port, "must be greater than or equal to `port`")
        yield from addresses.validate_port(end_path, end)


def _length(cidr: str) -> int:
    """As written, even for an IPv4 network in IPv6 form."""
    return int(cidr.partition("/")[2][-3:])


def _validate_block(path: str, block: Object) -> Errors:
    yield from required_name(f"{path}.cidr", block["cidr"], addresses.legacy_cidr)
    if not (whole := parse_cidr(block["cidr"])):
        return
    for at, text in each(f"{path}.except", block.get("except")):
        part = parse_cidr(text)
        if not part:
            yield from named(at, text, addresses.legacy_cidr)
        elif not whole.holds(part.first) or _length(text) <= _length(block["cidr"]):
            yield invalid(at, text, "must be a strict subset of `cidr`")


def _validate_peer(path: str, peer: Object) -> Errors:
    for key in ("podSelector", "namespaceSelector"):
        yield from validate_label_selector(peer.get(key), f"{path}.{key}")
    if not peer:
        yield required(path, "must specify a peer")
    elif "ipBlock" in peer:
        yield from _validate_block(f"{path}.ipBlock", peer["ipBlock"])
        if len(peer) > 1:
            yield forbidden(path, "may not specify both ipBlock and another peer")


def _validate(policy: Object) -> Errors:
    yield from validate_label_selector(policy["spec"]["podSelector"], "spec.podSelector")
    for path, rule, peers in _rules(policy):
        for at, port in each(f"{path}.ports", rule.get("ports")):
            yield from _validate_port(at, port)
        for at, peer in each(f"{path}.{peers}", rule.get(peers)):
            yield from _validate_peer(at, peer)
    types = policy["spec"]["policyTypes"]
    if len(types) > 2:
        yield invalid("spec.policyTypes", types, "may not specify more than two policyTypes")
        return
    for path, type_ in each("spec.policyTypes", types):
        yield from one_of(path, type_, ("Ingress", "Egress"))


def _warnings(policy: Object, _: Object | None) -> Iterable[str]:
    for path, rule, peers in _rules(policy):
        for at, peer in each(f"{path}.{peers}", rule.get(peers)):
            if block := peer.get("ipBlock"):
                yield from addresses.cidr_warnings(f"{at}.ipBlock.cidr", block["cidr"])
                for where, cidr in each(f"{at}.ipBlock.except", block.get("except")):
                    yield from addresses.cidr_warnings(where, cidr)


def _selector(policy: Object, _: float) -> str:
    text = selector_from_object(policy["spec"]["podSelector"]).map(str).value_or("<error>")
    return text or "<none>"


V1 = Rules(
    defaults={
        "networking.v1.NetworkPolicyPort": {"protocol": "TCP"},
        "networking.v1.NetworkPolicySpec": _spec_defaults,
    },
    generation=spec,
    as_sent=(("spec",),),
    validate=_validate,
    warnings=_warnings,
    table=Table((NAME, Column("Pod-Selector", _selector), AGE)),
)
