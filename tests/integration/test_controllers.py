"""A user's controller on the runtime: one suite for threads and for the simulation, then timing."""

import threading
from itertools import pairwise

import pytest

import kubeling
from kubeling import ApiError, Controller, Fault
from support.controlling import Rounds, bare, mirroring, secret
from support.fakes import PATIENCE
from support.objects import config_map, names, namespace, widget, widget_definition


@pytest.fixture(params=["live", "simulated", "over the wire"])
def client(request):
    with bare() if request.param == "simulated" else kubeling.Cluster() as cluster:
        if request.param == "over the wire":
            with kubeling.connect(cluster.serve().kubeconfig) as connection:
                yield connection
        else:
            yield cluster


@pytest.fixture
def sim():
    with bare() as simulation:
        yield simulation


def test_it_sees_old_and_new_objects_and_mends_what_it_owns(client):
    client.create(config_map("old"))
    with client.install(mirroring()):
        client.create(config_map("new"))
        client.wait("secret", "new", "create")
        first = client.wait("secret", "old", "create")
        client.delete("secret", "old")
        again = client.wait("secret", "old", "create")["metadata"]
    assert again["uid"] != first["metadata"]["uid"]
    assert again["ownerReferences"][0]["uid"] == client.get("cm", "old")["metadata"]["uid"]
    assert [each["manager"] for each in again["managedFields"]] == ["configmaps-controller"]


def test_a_refusal_is_raised_at_the_yield_and_a_raw_request_is_answered(client):
    def reconcile(kube, namespace, name):
        try:
            yield kube.get("secret", "missing")
        except ApiError as error:
            response = yield kubeling.Request("GET", "/version")
            yield kube.apply(secret(name=f"got-{error.code}-{response.status}"))

    client.install(Controller("namespaces", reconcile))
    assert client.wait("secret", "got-404-200", "create")


def test_a_leader_gives_its_lease_up_when_it_stops(client):
    client.create(config_map())
    with client.install(mirroring(lease="default/mirror")):
        client.wait("secret", "a", "create")
        assert client.get("lease", "mirror")["spec"]["holderIdentity"]
    assert not client.get("lease", "mirror")["spec"]["holderIdentity"]


def test_closing_a_cluster_leaves_no_thread():
    before = set(threading.enumerate())
    with kubeling.Cluster(controllers=True) as cluster:
        cluster.as_user("admin", groups=["system:masters"]).install(mirroring(workers=3))
        cluster.create(config_map())
        cluster.wait("secret", "a", "create")
    assert set(threading.enumerate()) <= before


def test_stop_raises_a_bug_that_is_still_being_retried(cluster):
    tries = threading.Semaphore(0)

    def broken(kube, name):
        tries.release()
        raise KeyError("spec")

    cluster.create(config_map())
    handle = Rounds(broken).install(cluster)
    assert tries.acquire(timeout=PATIENCE) and tries.acquire(timeout=PATIENCE)
    with pytest.raises(KeyError, match="while cm-controller reconciled default/a"):
        handle.stop()


def test_a_reconciler_may_block_on_the_cluster_and_stop_itself(cluster):
    stopped = threading.Event()

    def blocking(kube, name):
        cluster.wait("secret", "go", "create")
        handle.stop()
        stopped.set()

    cluster.create(config_map())
    handle = Rounds(blocking).install(cluster)
    cluster.create(secret(name="go"))
    assert stopped.wait(PATIENCE)


def test_timers_follow_a_clock_that_is_set_by_hand():
    class Clock:
        time = 1e9

        def now(self):
            self.time += 1000 * bool(rounds)
            return self.time

    def hourly(kube, name):
        yield kube.apply(secret(name=f"round-{len(rounds)}"))
        return 3600

    rounds = Rounds(hourly)
    with kubeling.Cluster(clock=Clock()) as cluster:
        cluster.create(config_map())
        rounds.install(cluster)
        assert cluster.wait("secret", "round-2", "create")


def test_changes_that_come_before_a_round_share_it(sim):
    sim.create(config_map())
    for value in "123":
        sim.patch("cm", "a", {"data": {"n": value}})
    rounds = Rounds()
    rounds.install(sim)
    sim.settle()
    assert rounds.names == ["a"]


def test_a_failing_name_is_retried_ever_later_and_success_resets_that(sim):
    rounds = Rounds(lambda kube, name: _needing(kube))
    sim.create(config_map())
    rounds.install(sim, resync=None)
    sim.advance(3400)
    assert rounds.pauses == [min(round(0.005 * 2**n, 3), 1000) for n in range(20)]
    sim.create(secret(name="needed"))
    sim.advance(1000)
    sim.delete("secret", "needed")
    rounds.clear()
    sim.patch("cm", "a", {"data": {"n": "1"}})
    sim.advance(0.02)
    assert rounds.pauses == [0.005, 0.01]


def _needing(kube):
    yield kube.get("secret", "needed")


def test_all_retries_together_keep_to_ten_a_second_after_a_burst(sim):
    sim.apply([config_map(f"c{n}") for n in range(150)])
    rounds = Rounds(lambda kube, name: _needing(kube))
    rounds.install(sim)
    sim.advance(5.01)
    assert len(rounds) == 150 + 100 + 50


def test_a_returned_delay_and_the_resync_bring_rounds_that_settle_does_not_wait_for(sim):
    sim.create(config_map())
    asked, resynced = Rounds(lambda kube, name: 30), Rounds()
    asked.install(sim)
    resynced.install(sim, resync=45)
    sim.settle()
    assert (len(asked), len(resynced)) == (1, 1)
    sim.advance(100)
    assert (asked.pauses, resynced.pauses) == ([30, 30, 30], [45, 45])


@pytest.mark.parametrize("seed", range(10))
def test_a_stale_cache_never_makes_it_repeat_its_own_write(seed):
    def reconcile(kube, namespace, name):
        config = kube.cached("cm", name)
        owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": name, "controller": True}
        owners = [owner | {"uid": config["metadata"]["uid"]}]
        if len(kube.cached_list("secret", owner=config)) < 3:
            yield kube.create(secret(generateName="s", ownerReferences=owners))
        return 0.01

    with bare(seed) as sim:
        sim.install(Fault("stale-cache", chance=0.7))
        sim.create(config_map())
        sim.install(Controller("cm", reconcile, owns="secrets", namespace="default", workers=2))
        sim.advance(5)
        assert len(sim.list("secrets")) == 3


def test_after_410_it_lists_again_and_learns_of_what_went_meanwhile(sim):
    sim._server.plane.store._limits = sim._server.plane.store._limits._replace(changes=4)
    sim.apply([widget_definition(), widget("gone"), widget("kept")])
    seen = {}
    sim.install(
        Controller("wd", lambda kube, _, name: seen.update({name: kube.cached("wd", name)}))
    )
    sim.settle()
    sim.delete("widget", "gone")
    for size in range(10):
        sim.apply(widget("kept", size=size))
    sim.settle()
    assert (seen["gone"], seen["kept"]["spec"]) == (None, {"size": 9})


def test_it_goes_on_when_its_definition_is_deleted_and_made_again(sim):
    sim.apply([widget_definition(), widget("first")])
    seen = []
    sim.install(Controller("widgets", lambda kube, _, name: seen.append(name)))
    sim.settle()
    sim.delete("crd", "widgets.example.com")
    sim.advance(100)
    sim.apply([widget_definition(), widget("second")])
    sim.advance(30)
    assert seen == ["first", "first", "second"]


def test_watches_labels_and_namespace_decide_what_is_reconciled(sim):
    rounds = Rounds()
    sim.apply([namespace("other"), config_map("elsewhere", {"a": "b"}, "other")])
    sim.apply([config_map("labelled", {"a": "b"}), config_map("plain")])
    watches = {"secrets": lambda obj: [("default", f"for-{obj['metadata']['name']}")], "sa": None}
    rounds.install(sim, labels="a=b", watches=watches)
    sim.create(secret(name="s"))
    sim.settle()
    assert sorted(rounds.names) == ["for-s", "labelled"]


def test_a_repeated_event_is_counted_and_a_flood_is_cut_off(sim):
    def chatty(kube, name):
        for _ in range(40):
            yield kube.event(kube.cached("cm", name), "Odd", "it is odd", warning=True)

    sim.create(config_map())
    Rounds(chatty).install(sim, name="chatterbox")
    sim.settle()
    (event,) = sim.list("events")
    assert (event["count"], event["type"], event["involvedObject"]["name"]) == (25, "Warning", "a")
    assert event["source"] == {"component": "chatterbox"}


@pytest.mark.parametrize("seed", range(5))
def test_two_replicas_never_work_at_once_and_one_stops_before_its_lease_lapses(seed):
    work = []
    with bare(seed) as sim:
        sim.create(config_map())
        for replica in ("one", "two"):
            noting = Rounds(lambda kube, _, who=replica: work.append((kube.now(), who)) or 0.5)
            noting.install(sim, lease="default/shared")
        sim.advance(20)
        assert len({who for _, who in work}) == 1
        renewed = sim.now()
        with sim.install(Fault("error", resources="leases")):
            sim.advance(60)
        assert renewed + 7 < work[-1][0] < renewed + 10.01
        with sim.install(Fault("error", resources="leases", chance=0.7)):
            sim.advance(900)
    turns = [b[0] - a[0] for a, b in pairwise(work) if a[1] != b[1]]
    assert turns and min(turns) >= 5


@pytest.mark.parametrize(
    ("then", "error", "words"),
    [
        (lambda kube, name: kube.get("cm", name) and None, TypeError, "without `yield`"),
        (lambda kube, name: (yield 5), TypeError, "yields a call"),
        (lambda kube, name: True, TypeError, "returns seconds"),
        (lambda kube, name: kube.cached("pods", name), ValueError, "not among what"),
    ],
)
def test_a_slip_in_a_reconciler_is_raised_by_settle(sim, then, error, words):
    sim.create(config_map())
    Rounds(then).install(sim)
    with pytest.raises(error, match=words):
        sim.settle()


@pytest.mark.parametrize(("resource", "logged"), [("secrts", True), ("secrets", False)])
def test_a_misspelt_resource_is_logged_and_a_missing_object_is_not(sim, caplog, resource, logged):
    def reconcile(kube, namespace, name):
        yield kube.get(resource, name)

    sim.create(config_map())
    sim.install(Controller("configmaps", reconcile))
    sim.settle()
    assert bool(caplog.messages) == logged
    assert all('resource type "secrts"' in each for each in caplog.messages)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"workers": 0}, "workers"),
        ({"resync": 0}, "resync"),
        ({"labels": "a in"}, "labels"),
        ({"lease": "no-namespace"}, "NAMESPACE/NAME"),
        ({"lease": "bare"}, "not 'bare'$"),
        ({"lease": True}, "NAMESPACE/NAME, not True"),
        ({"resync": "10s"}, "resync is a number of seconds"),
        ({"watches": ["pods"]}, "dict"),
        ({"owns": "widgets"}, 'resource type "widgets"'),
    ],
)
def test_bad_settings_are_refused_at_once(cluster, options, words):
    with pytest.raises((TypeError, ValueError, ApiError), match=words):
        cluster.install(Controller("pods", Rounds(), **options))


def test_a_cached_object_is_the_reconcilers_own_copy(sim):
    seen = []

    def spoiling(kube, name):
        seen.append(names(kube.cached_list("cm", labels="a=b")))
        kube.cached("cm", name)["metadata"].clear()
        kube.cached_list("cm")[0]["metadata"].clear()
        return 1

    sim.apply([config_map("b", {"a": "b"}), config_map("a")])
    Rounds(spoiling).install(sim)
    sim.advance(1)
    assert seen == [["b"]] * 4


def test_labels_may_be_a_dict_as_for_the_client():
    seen = []

    def note(kube, name):
        seen.append((name, len(kube.cached_list("cm", labels={"size": "s"}))))

    with bare() as sim:
        for name, labels in {"a": {"app": "web", "size": "s"}, "b": {"size": "s"}}.items():
            sim.create(config_map(name) | {"metadata": {"name": name, "labels": labels}})
        Rounds(note).install(sim, labels={"app": "web"})
        sim.settle()
    assert seen == [("a", 1)]


def test_a_watch_without_a_function_is_refused():
    with pytest.raises(TypeError, match="a function or None"):
        kubeling.Controller("pods", print, watches={"secrets": "pods"})
