"""Each kind of fault, as a client meets it."""

import httpx
import pytest

import kubeling
from kubeling import ApiError, Fault
from support.controlling import Rounds, bare, mirroring
from support.fakes import PATIENCE
from support.objects import CONFIG_MAPS, config_map, names

KINDS = [
    "conflict",
    "throttle",
    "error",
    "timeout",
    "lost-reply",
    "dropped-watch",
    "stale-cache",
    "restart",
]


@pytest.fixture(params=["direct", "simulated", "over the wire"])
def sides(request):
    """The cluster, and a client of it."""
    with bare() if request.param == "simulated" else kubeling.Cluster() as cluster:
        cluster.create(config_map())
        if request.param == "over the wire":
            with kubeling.connect(cluster.serve().kubeconfig) as connection:
                yield cluster, connection
        else:
            yield cluster, cluster


@pytest.mark.parametrize(
    ("kind", "code", "reason", "lands"),
    [
        ("conflict", 409, "Conflict", False),
        ("throttle", 429, "TooManyRequests", False),
        ("error", 500, "InternalError", False),
        ("timeout", 504, "Timeout", False),
        ("lost-reply", 504, "Timeout", True),
    ],
)
def test_a_struck_write_gets_the_refusal_of_its_kind(sides, kind, code, reason, lands):
    cluster, client = sides
    with cluster.install(Fault(kind)), pytest.raises(ApiError) as raised:
        client.update(config_map(changed="yes"))
    assert (raised.value.code, raised.value.reason) == (code, reason)
    assert ("data" in client.get("cm", "a")) == lands


def test_an_open_watch_is_dropped_and_its_client_resumes(sides):
    cluster, client = sides
    raw = client.api.send(
        kubeling.Request("GET", f"{CONFIG_MAPS}?watch=1&fieldSelector=metadata.name=b")
    )
    fault = Fault("dropped-watch", resources="cm", times=1)
    with cluster.install(fault):
        cluster.create(config_map("b"))
        assert raw.stream.read(PATIENCE) == b""
    with client.watch("cm", "c", timeout=PATIENCE) as events, cluster.install(fault):
        cluster.create(config_map("c"))
        assert names([next(events)["object"]]) == ["c"]
    assert fault.strikes == 2


def test_late_events_keep_their_order(sides):
    cluster, client = sides
    with client.watch("secrets", timeout=PATIENCE) as events:
        cluster.install(Fault("stale-cache", seconds=0.01, chance=0.5))
        for name in "abcdef":
            cluster.create({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}})
        assert names(next(events)["object"] for _ in range(6)) == list("abcdef")


def test_a_stale_cache_and_a_timeout_last_their_seconds():
    with bare() as sim:
        rounds, began = Rounds(), sim.now()
        rounds.install(sim)
        sim.settle()
        with sim.install(Fault("stale-cache", seconds=7)):
            sim.create(config_map())
            sim.settle()
        assert rounds == [(pytest.approx(began + 7, abs=1e-3), "a")]
        with sim.install(Fault("timeout", seconds=60)), pytest.raises(ApiError):
            sim.get("cm", "a")
        assert sim.now() == pytest.approx(began + 67, abs=1e-3)


def test_a_restart_drops_the_round_under_way_and_spares_other_clients():
    finished = []

    def then(kube, name):
        yield kube.get("cm", name)
        finished.append(name)

    with bare() as sim:
        rounds = Rounds(then)
        sim.install(Fault("restart", verbs="get", times=2))
        sim.create(config_map())
        sim.get("cm", "a")
        rounds.install(sim)
        sim.settle()
    assert (rounds.names, finished) == (["a"] * 3, ["a"])


@pytest.mark.parametrize(
    ("options", "struck"),
    [
        ({"verbs": "get"}, True),
        ({"verbs": ["list", "create"]}, False),
        ({"resources": ["pods", "cm"]}, True),
        ({"resources": "configmaps/status"}, False),
        ({"namespace": "other"}, False),
        ({"callers": "python-*", "spare_test": True}, True),
        ({"callers": "kopf"}, False),
        ({"chance": 0}, False),
        ({"times": 0}, False),
    ],
)
def test_it_strikes_only_what_fits(cluster, options, struck):
    cluster.install(Fault("throttle", **options))
    with httpx.Client(transport=cluster.transport(), base_url="https://kubeling.invalid") as http:
        reply = http.get(f"{CONFIG_MAPS}/a")
    assert (reply.status_code, reply.headers.get("Retry-After")) == (
        (429, "1") if struck else (404, None)
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("make", [kubeling.Cluster, bare])
def test_a_controller_gets_there_in_spite_of_each_kind(make, kind):
    seconds = {"seconds": 0.01} if kind == "stale-cache" else {}
    fault = Fault(kind, times=4, spare_test=True, **seconds)
    with make() as cluster:
        cluster.install(fault)
        cluster.install(mirroring())
        for name in "abc":
            cluster.create(config_map(name))
            cluster.wait("secret", name, "create")
    assert fault.strikes


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("flood", {}, "one of conflict"),
        ("conflict", {"verbs": "get"}, "can strike update"),
        ("error", {"chance": 30}, "from 0 to 1"),
        ("error", {"seconds": 1}, "seconds go with"),
        ("error", {"resources": []}, "resources"),
    ],
)
def test_bad_settings_are_refused(kind, options, words):
    with pytest.raises(ValueError, match=words):
        Fault(kind, **options)


def test_it_cannot_be_installed_outside_the_server(cluster):
    with pytest.raises(TypeError, match="hybrid"):
        kubeling.Client(cluster.api).install(Fault("error"))


def test_a_misspelt_resource_is_logged_when_the_fault_ends(caplog):
    with kubeling.Cluster() as cluster:
        cluster.install(Fault("error", resources=["podz", "pods/status", "pods/stats"]))
    assert [message.rpartition(" ")[2] for message in caplog.messages] == ["podz", "pods/stats"]
