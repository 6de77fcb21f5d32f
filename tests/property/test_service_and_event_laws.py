"""Laws of service defaults and allocation, and of the two forms of an event."""

from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

from kubeling.adapters.file.schemas import PackagedSchemas
from kubeling.domain.kinds.core import service
from kubeling.domain.kinds.core.services.allocation import (
    NODE_PORTS,
    Supply,
    allocate,
    held_address,
    held_ports,
)
from kubeling.domain.kinds.events import event
from kubeling.domain.objects.ip import parse_cidr
from kubeling.domain.schema.library import TypeLibrary
from kubeling.domain.schema.typed import Compiler
from support.strategies import some_of

LIBRARY = TypeLibrary(PackagedSchemas().digest)
SMALL = parse_cidr("192.0.2.0/27")
HOSTS = [f"192.0.2.{number}" for number in range(1, 31)]


def reader(type_, defaults):
    read = Compiler(LIBRARY, defaults).reader(type_)
    return lambda value: read(value, [])


def named_ports(ports):
    return [{"name": f"p{index}", "port": 80, **port} for index, port in enumerate(ports)]


read_service = reader("core.v1.Service", service.V1.defaults)
node_ports = st.integers(30000, 30005)
ports = some_of(port=st.integers(80, 82), protocol=st.just("UDP"), nodePort=node_ports)
services = st.builds(
    lambda spec, ports: read_service({"spec": {**spec, "ports": named_ports(ports)}}),
    some_of(
        type=st.sampled_from(["NodePort", "LoadBalancer", "ExternalName"]),
        clusterIP=st.sampled_from(["None", *HOSTS[:3]]),
        externalTrafficPolicy=st.just("Local"),
        healthCheckNodePort=node_ports,
        allocateLoadBalancerNodePorts=st.booleans(),
        sessionAffinity=st.just("ClientIP"),
    ),
    st.lists(ports, min_size=1, max_size=3),
)
seeds = st.integers(0, 2**64 - 1)


@given(services)
def test_defaulting_a_service_again_changes_nothing(given_service):
    assert read_service(given_service) == given_service


@given(st.lists(st.tuples(st.integers(0, 3), services, seeds), max_size=12))
def test_no_two_services_ever_hold_the_same_address_or_port(writes):
    stored = {}
    for name, wanted, seed in writes:
        addresses = [a for a in map(held_address, stored.values()) if a]
        used = [port for each in stored.values() for port in held_ports(each)]
        assert (len(addresses), len(used)) == (len(set(addresses)), len(set(used)))
        old = stored.get(name)
        outcome = allocate(wanted, old, Supply(addresses, used, seed, ranges=[SMALL]))
        new = outcome.value_or(None)
        if new and (old is None or held_address(old) in (None, held_address(new))):
            assert held_ports(new).isdisjoint(set(used) - held_ports(old))
            assert held_address(new) == held_address(old) or held_address(new) not in addresses
            stored[name] = new


@given(services, seeds, seeds)
def test_sending_the_same_manifest_again_keeps_the_address(wanted, seed, later):
    first = allocate(wanted, None, Supply((), (), seed, ranges=[SMALL])).value_or(None)
    if first is not None:
        supply = Supply([held_address(first)], held_ports(first), later, ranges=[SMALL])
        again = allocate(wanted, first, supply).value_or(first)
        assert held_address(again) == held_address(first)


@given(st.sampled_from(HOSTS), st.sampled_from(NODE_PORTS), seeds)
def test_the_last_free_address_and_port_are_found(address, port, seed):
    wanted = read_service({"spec": {"type": "NodePort", "ports": [{"port": 80}]}})
    supply = Supply(set(HOSTS) - {address}, set(NODE_PORTS) - {port}, seed, ranges=[SMALL])
    allocated = allocate(wanted, None, supply).unwrap()
    assert (held_address(allocated), held_ports(allocated)) == (address, {port})
    for full in (supply._replace(addresses=HOSTS), supply._replace(ports=NODE_PORTS)):
        refusal = allocate(wanted, None, full)
        assert isinstance(refusal, Failure)
        assert refusal.failure().message.endswith("range is full")


words = st.sampled_from(["", "a"])
references = some_of(kind=words, name=words)
core_events = some_of(
    involvedObject=references,
    related=references,
    message=words,
    source=some_of(host=words),
    count=st.integers(0, 2),
    series=some_of(count=st.integers(0, 2)),
    firstTimestamp=st.just("2001-01-01T00:00:00Z"),
    eventTime=st.just("2001-01-01T00:00:00.000001Z"),
    reportingComponent=words,
    reportingInstance=words,
).map(lambda fields: reader("core.v1.Event", {})({"apiVersion": "v1", **fields}))


@given(core_events)
def test_an_event_converts_to_a_well_formed_one_and_back(stored):
    served = event.V1.conversion.from_stored(stored)
    assert reader("events.v1.Event", {})(served) == served
    assert event.V1.conversion.to_stored(served) == stored
