"""Laws of the plans behind the simulated nodes."""

from copy import deepcopy
from functools import cache, reduce

from hypothesis import given
from hypothesis import strategies as st

import kubeling
from kubeling.domain.controllers import placement
from kubeling.domain.controllers.kubelet.addresses import pod_address
from kubeling.domain.controllers.kubelet.plan import Host, plan_pod
from kubeling.domain.controllers.kubelet.steering import read_scripts
from kubeling.domain.controllers.nodes.node import new_node, tainted
from kubeling.domain.controllers.nodes.strays import patience
from kubeling.domain.controllers.scheduling.decision import decide
from kubeling.domain.controllers.scheduling.fit import Surroundings
from kubeling.domain.controllers.scheduling.load import Load, Site, load_of, room_of
from kubeling.domain.controllers.scheduling.volumes import Claims
from kubeling.domain.controllers.storage.matching import best_volume, mismatch, size_of
from kubeling.domain.kinds.core.pods.status import validate_status
from kubeling.domain.objects.ip import ip_family
from support.scheduling import WEB, apart, claim, container, node, pod, volume
from support.simulated_nodes import steered

NOW, START = "2026-01-01T00:00:00Z", 1_767_225_600
HOST = Host("172.18.0.2", lambda kind, name: None, lambda: "10.244.0.1")
INIT = [container("init"), container("side", restartPolicy="Always")]


@cache
def _server():
    return kubeling.Cluster()


def stored(obj):
    """With the server's defaults."""
    return _server().create(obj, dry_run=True)


def _tenant(cpu, priority, port, shy):
    ports = [{"hostPort": 80}] * port
    made = stored(pod("p", WEB, {"cpu": f"{cpu}m"}, ports, affinity=apart("web") if shy else {}))
    return made | {"spec": made["spec"] | {"priority": priority}}


rarely = st.sampled_from([False, False, False, True])
tenants = st.builds(
    cache(_tenant), st.sampled_from([0, 700, 1500]), st.integers(0, 2), rarely, rarely
)
effects = st.sampled_from(["NoSchedule", "PreferNoSchedule", "NoExecute"])
taints = st.fixed_dictionaries({"key": st.sampled_from("kl"), "effect": effects})
tolerations = st.fixed_dictionaries(
    {"operator": st.just("Exists")}, optional={"key": st.sampled_from("kl"), "effect": effects}
)
behaviors = st.sampled_from(["run", "unready", "complete", "crash", "fail-to-pull"])
settings = st.fixed_dictionaries(
    {},
    optional={f"behavior{name}": behaviors for name in ("", ".init", ".side")}
    | {"after": st.sampled_from(["0", "15"]), "exit-code": st.sampled_from(["0", "2"])},
)
modes = st.sampled_from(
    [("ReadWriteOnce",), ("ReadWriteMany",), ("ReadWriteOnce", "ReadWriteMany")]
)
sizes = st.sampled_from(["1Gi", "2G", "2Gi"])


def total(pods):
    return reduce(Load.plus, map(load_of, pods), Load())


@given(st.lists(tenants, max_size=4), tenants)
def test_a_load_adds_in_any_order_and_subtracts_without_trace(pods, more):
    assert total(pods) == total(pods[::-1]) == total([more, *pods]).minus(load_of(more))


@given(st.lists(tenants, max_size=7))
def test_no_order_of_arrival_overfills_a_node_or_displaces_an_equal(arrivals):
    nodes = {name: stored(node(name)) for name in "ab"}
    held = {name: [] for name in nodes}
    for each in map(deepcopy, arrivals):
        sites = {name: Site(it, room_of(it), total(held[name])) for name, it in nodes.items()}
        around = Surroundings(sites, lambda _: {}, None)
        decision = decide(each, load_of(each), Claims(), around, held.get)
        assert decision.node or decision.problem
        assert all(v["spec"]["priority"] < each["spec"]["priority"] for v in decision.victims)
        if decision.node:
            staying = [p for p in held[decision.node] if all(p is not v for v in decision.victims)]
            held[decision.node] = [*staying, each]
    for pods in held.values():
        load = total(pods)
        assert load.amounts.get("cpu", 0) <= 2000
        assert sum(load.ports.values()) <= 1
        assert not load.repelled or len(pods) == 1


@given(st.lists(taints, max_size=3), st.lists(tolerations, max_size=3))
def test_a_pod_may_stay_where_it_may_start_and_is_then_not_evicted(node_taints, tolerated):
    spec, host = {"tolerations": tolerated}, node("a", taints=node_taints)
    assert placement.may_stay(spec, host) >= placement.may_start(spec, host)
    assert placement.may_stay(spec, host) == (patience({"spec": spec}, host) is None)


@given(st.lists(taints, max_size=1), st.sampled_from(["True", "False", "Unknown"]), st.booleans())
def test_tainting_settles_at_once_and_keeps_the_users_taints(own, ready, cordoned):
    host = new_node(1, NOW) | {"spec": {"taints": own, "unschedulable": cordoned}}
    host["status"]["conditions"] = [{"type": "Ready", "status": ready}]
    once = tainted(host, NOW)
    assert tainted(once, "2027-01-01T00:00:00Z") == once
    assert once["spec"].get("taints", [])[: len(own)] == own
    assert len(once["spec"].get("taints", [])) == len(own) + cordoned + 2 * (ready != "True")


@given(
    st.sampled_from(["Always", "OnFailure", "Never"]),
    st.lists(st.tuples(settings, st.sampled_from([0, 10, 700])), min_size=1, max_size=4),
)
def test_a_pod_comes_to_rest_by_steps_that_the_server_allows(policy, history):
    current, now = stored(pod(restartPolicy=policy, initContainers=INIT, nodeName="a")), START
    for steering, seconds in history:
        current, now = steered(current, steering), now + seconds
        for _ in range(9):
            before = deepcopy(current)
            move = plan_pod(current, HOST, now)
            assert current == before
            if move.verb is None:
                break
            assert list(validate_status(move.obj, current)) == []
            assert current["status"]["phase"] in ("Pending", "Running")
            current = move.obj
        assert move.verb is None
        assert move.wake_at is None or move.wake_at > now
    assert policy != "Always" or current["status"]["phase"] in ("Pending", "Running")


@given(
    st.sampled_from(["behavior", "after", "exit-code", "reason", "after.x"]),
    st.text("0259smh.- \n²x"),
)
def test_any_annotation_is_read_or_named_in_the_complaint(key, value):
    subject = steered(pod(restartPolicy="Always"), {key: value})
    read = read_scripts(subject)
    assert "app" in read.value_or(()) or read.failure().startswith(f"kubeling.invalid/{key} ")


@given(st.integers(0, 700_000), st.integers(1, 70_000))
def test_pod_addresses_are_valid_and_differ(number, gap):
    assert ip_family(pod_address(number))
    assert pod_address(number) != pod_address(number + gap)


@given(st.lists(st.tuples(sizes, modes), max_size=4), sizes, modes)
def test_the_best_volume_will_do_and_none_like_it_is_smaller(offers, size, wanted):
    volumes = [volume(f"v{i}", "", *offer, volumeMode="Block") for i, offer in enumerate(offers)]
    asking = stored(claim("c", "", size, wanted, volumeMode="Block"))
    best, fitting = (
        best_volume(asking, volumes, None),
        [v for v in volumes if not mismatch(v, asking)],
    )
    assert best == best_volume(asking, volumes[::-1], None)
    assert best in (fitting or [None])
    alike = (v for v in fitting if v["spec"]["accessModes"] == best["spec"]["accessModes"])
    assert all(size_of(best) <= size_of(v) for v in alike)
