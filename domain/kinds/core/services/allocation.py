"""Giving a service its cluster address and node ports, before it is validated.

The low end of each range is handed out last, which leaves it to those who ask by number.
A dry run gets stand-ins, and is spared some checks, as on a real server.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ....json_types import Json, Object
from ....objects import status
from ....objects.field_errors import Errors, invalid
from ....objects.ip import IPV4, Address, Network, parse_ip
from ....objects.paths import without
from ....objects.status import Status, Subject
from ...addresses import SERVICE_RANGE
from ...checks import each, repeated
from . import traits
from .families import with_families
from .updates import with_cluster_ips, with_inherited

NODE_PORTS = range(30000, 32768)
_PORTS_GIVEN_LAST = 86
# A prime above the size of any IPv4 range, so that stepping by it visits every place once.
_STRIDE = 4_294_967_311


class Supply(NamedTuple):
    addresses: Container[str]  # in use, in canonical form
    ports: Container[int]  # in use
    seed: int
    dry_run: bool = False
    ranges: Sequence[Network] = (SERVICE_RANGE,)


class _Refused(Exception):
    def __init__(self, why: Status | Errors) -> None:
        self.why = why


def held_address(service: Object | None) -> str | None:
    """In canonical form."""
    if service is None or not traits.takes_cluster_ip(service["spec"]):
        return None
    address = parse_ip(service["spec"].get("clusterIP", ""))
    return address and str(address)


def held_ports(service: Object | None) -> set[int]:
    if service is None or not traits.takes_node_ports(spec := service["spec"]):
        return set()
    health = spec.get("healthCheckNodePort") if traits.takes_health_check(spec) else None
    return traits.node_ports(spec) | ({health} if health else set())


def lacks_any(service: Object) -> bool:
    """Whether it has not been through `allocate`."""
    spec = service["spec"]
    if traits.takes_cluster_ip(spec) and not (spec.get("clusterIPs") and spec.get("ipFamilies")):
        return True
    if traits.takes_health_check(spec) and "healthCheckNodePort" not in spec:
        return True
    portless = any("nodePort" not in port for port in spec.get("ports", ()))
    return portless and traits.takes_node_ports(spec) and traits.is_given_node_ports(spec)


def without_held(service: Object, held: Container[object]) -> Object:
    """The service, less the address and the node ports that others hold."""
    spec = service["spec"]
    if held_address(service) in held:
        spec = without(spec, "clusterIP", "clusterIPs")
    if spec.get("healthCheckNodePort") in held:
        spec = without(spec, "healthCheckNodePort")
    if "ports" in spec:
        ports = [without(p, "nodePort") if p.get("nodePort") in held else p for p in spec["ports"]]
        spec = {**spec, "ports": ports}
    return {**service, "spec": spec}


def allocate(service: Object, old: Object | None, supply: Supply) -> Result[Object, Status]:
    """The service with all that it needs. What it holds and `old` did not was free in `supply`."""
    before = old and old["spec"]
    spec = with_inherited(service["spec"], before) if before else service["spec"]
    settled = with_families(with_cluster_ips(spec, before), before)
    try:
        if isinstance(settled, Failure):
            raise _Refused(settled.failure())
        spec = settled.unwrap()
        if traits.takes_cluster_ip(spec) and not (before and traits.takes_cluster_ip(before)):
            spec = _with_address(spec, supply)
        if traits.takes_node_ports(spec):
            spec = _with_node_ports(spec, before, _PortPicker(supply))
    except _Refused as refused:
        if isinstance(refused.why, Status):
            return Failure(refused.why)
        name = service["metadata"].get("name", "")
        return Failure(status.invalid(Subject("", "Service"), name, refused.why))
    return Success({**service, "spec": spec})


def _shuffled(numbers: range, given_last: int, seed: int) -> Iterator[int]:
    for band in (numbers[given_last:], numbers[:given_last]):
        size = len(band)
        yield from (band[(seed + step * _STRIDE) % size] for step in range(size))


def _hosts(network: Network) -> range:
    """Neither the network's own address nor its broadcast address."""
    return range(network.first.number + 1, network.first.number + network.size - 1)


def _free_address(supply: Supply) -> str:
    for network in supply.ranges:
        if supply.dry_run:
            return str(network.first)
        given_last = min(max(16, network.size // 16), 256)
        for number in _shuffled(_hosts(network), given_last, supply.seed):
            if (address := str(Address(IPV4, number))) not in supply.addresses:
                return address
    raise _Refused(status.internal_error("failed to allocate a serviceIP: range is full"))


def _why_not_address(address: Address, supply: Supply) -> str:
    if any(address.number in _hosts(network) for network in supply.ranges):
        in_use = not supply.dry_run and str(address) in supply.addresses
        return "provided IP is already allocated" if in_use else ""
    if supply.dry_run and supply.ranges:
        valid = f"The range of valid IPs is {supply.ranges[0]}"
        return f"the provided IP ({address}) is not in the valid range. {valid}"
    return "the provided network does not match the current range"


def _with_address(spec: Object, supply: Supply) -> Object:
    if "clusterIP" not in spec:
        free = _free_address(supply)
        return {**spec, "clusterIP": free, "clusterIPs": [free]}
    wanted = parse_ip(spec["clusterIP"])
    if wanted and (why := _why_not_address(wanted, supply)):
        detail = f"failed to allocate IP {spec['clusterIP']}: {why}"
        raise _Refused([invalid("spec.clusterIPs", spec["clusterIPs"], detail)])
    return spec


class _PortPicker:
    """Remembers what one service has been given so far."""

    def __init__(self, supply: Supply) -> None:
        self._supply = supply
        self._given: list[int] = []
        self._shuffled = _shuffled(NODE_PORTS, _PORTS_GIVEN_LAST, supply.seed)

    def try_to_take(self, port: int) -> str:
        """Why it cannot be had, or nothing once it is taken."""
        if port not in NODE_PORTS and not self._supply.dry_run:
            valid = f"The range of valid ports is {NODE_PORTS[0]}-{NODE_PORTS[-1]}"
            return f"provided port is not in the valid range. {valid}"
        if port in self._supply.ports or port in self._given:
            return "provided port is already allocated"
        self._given.append(port)
        return ""

    def take(self, path: str, port: int | None) -> int:
        """The port that a service's port asks for, or else any."""
        if port is None:
            return self.take_any("a nodePort")
        if why := self.try_to_take(port):
            raise _Refused([invalid(f"{path}.nodePort", port, why)])
        return port

    def take_any(self, purpose: str) -> int:
        stand_ins = count(max(self._given, default=NODE_PORTS.stop) + 1)
        for port in stand_ins if self._supply.dry_run else self._shuffled:
            if not self.try_to_take(port):
                return port
        raise _Refused(status.internal_error(f"failed to allocate {purpose}: range is full"))


def _with_node_ports(spec: Object, old: Object | None, picker: _PortPicker) -> Object:
    if "ports" in spec:
        ports = _changed_ports(spec, old, picker) if old else _first_ports(spec, picker)
        spec = {**spec, "ports": list(ports)}
    if not traits.takes_health_check(spec) or (old and traits.takes_health_check(old)):
        return spec
    if (wanted := spec.get("healthCheckNodePort")) is None:
        return {**spec, "healthCheckNodePort": picker.take_any("a HealthCheck NodePort 0")}
    if why := picker.try_to_take(wanted):
        problem = f"failed to allocate requested HealthCheck NodePort {wanted}: {why}"
        raise _Refused(status.internal_error(problem))
    return spec


def _first_ports(spec: Object, picker: _PortPicker) -> Iterator[Object]:
    """In a new service, ports of one number share a node port unless they name their own."""
    asked = {p["port"]: p["nodePort"] for p in reversed(spec["ports"]) if "nodePort" in p}
    shared: dict[int, int] = {}
    for path, port in each("spec.ports", spec["ports"]):
        number, wanted = port["port"], port.get("nodePort")
        if wanted is None and not traits.is_given_node_ports(spec):
            yield port
            continue
        if number not in shared:
            shared[number] = picker.take(path, asked.get(number))
        elif wanted not in (None, shared[number]):
            picker.take(path, wanted)
        yield {"nodePort": shared[number], **port}


def _changed_ports(spec: Object, old: Object, picker: _PortPicker) -> Iterator[Object]:
    owned = traits.node_ports(old) if traits.takes_node_ports(old) else set()
    seen: set[Json] = set()
    for path, port in each("spec.ports", spec["ports"]):
        number = port.get("nodePort")
        if number is None and not traits.is_given_node_ports(spec):
            yield port
            continue
        if number is None or number not in owned:
            if number is not None:
                owned.add(number)
            number = picker.take(path, number)
        if repeated(seen, (port["protocol"], number)):
            raise _Refused(status.failure(f"duplicate nodePort: {{{port['protocol']} {number}}}"))
        yield {**port, "nodePort": number}
