"""`UidAllocator`, mostly on simulated time."""

from base64 import b64decode

import pytest

import kubeling
from kubeling import Fault, UidAllocator
from kubeling.domain.allocation.record import definition
from support.allocation import (
    GROUPS,
    MCS,
    UIDS,
    annotated,
    annotations,
    await_block,
    blocks,
    events,
    keep_out,
    remove,
    vectors,
)
from support.objects import namespace

RANGE = "5000-5399/100"
HOURS = 3600


@pytest.fixture
def sim():
    with kubeling.Simulation(controllers=False) as simulation:
        keep_out(simulation)
        yield simulation


def start(sim, uid_range=RANGE, **options):
    handle = sim.install(UidAllocator(uid_range=uid_range, **options))
    sim.settle()
    return handle


def add(sim, *objects):
    """Creates namespaces, and gives the block of the last."""
    for each in objects:
        made = sim.create(namespace(each) if isinstance(each, str) else each)
        sim.settle()
    return blocks(sim)[made["metadata"]["name"]]


def data(sim):
    return sim.get("rangeallocation", "scc-uid")["data"]


def used(sim):
    return int.from_bytes(b64decode(data(sim)))


def refusing(sim, name):
    """Installs a validator that lets no annotation onto one namespace."""

    def refuse(request):
        return request.name != name or UIDS not in annotations(request.object)

    return sim.install(kubeling.Validator(refuse, resources=["namespaces"], operations=["UPDATE"]))


@vectors("allocate")
def test_one_round(sim, case):
    start(
        sim, case["range"], mcs_range=case["mcsRange"], labels_per_project=case["labelsPerProject"]
    )
    if case["expect"].get("error") == "uid range exceeded":  # or a repair would make room
        add(sim, annotated("holder", "5000-5999"))
    sim.patch("rangeallocation", "scc-uid", case["record"])
    add(sim, annotated("a", others=case["annotations"]))
    if error := case["expect"].get("error"):
        [warning] = sim.list("events", fields="type=Warning,involvedObject.name=a")
        assert warning["message"].startswith(error)
        assert (blocks(sim)["a"], data(sim)) == (None, case["record"]["data"])
    else:
        assert {"annotations": annotations(sim.get("ns", "a")), "data": data(sim)} == case["expect"]


@vectors("repair")
def test_the_repair_at_start(sim, case):
    for name, uids in case["namespaces"].items():
        sim.create(annotated(name, uids or "none"))
    start(sim, case["range"])
    assert data(sim) == case["expect"]["data"]
    reported = [name for name, _ in events(sim, "UIDRangeOverlap")]
    assert reported == [name for pair in case["expect"]["overlaps"] for name in pair]


def test_it_runs_in_threads_on_a_plain_client(cluster):
    with kubeling.Client(cluster.api).install(UidAllocator()):
        assert cluster.wait("rangeallocation", "scc-uid", "create")["range"].endswith("/10000")
        cluster.create(namespace("shop"))
        assert await_block(cluster, "shop") in (f"10000{n}0000/10000" for n in range(5))


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"uid_range": "9-1/1"}, ValueError, "'9-1/1': its start is above its end"),
        ({"uid_range": "1-9/10"}, ValueError, "from 1 to 9"),
        ({"uid_range": "1-4294967296/10"}, ValueError, "up to 4294967295"),
        ({"mcs_range": "s0"}, ValueError, "MCS range 's0': a range is PREFIX/K"),
        ({"mcs_range": "s0/2,1025"}, ValueError, "from 2 to 1024"),
        ({"labels_per_project": -1}, ValueError, "negative"),
        ({"labels_per_project": 1.5}, TypeError, "integer"),
        ({"uid_range": None}, TypeError, "uid_range is text"),
        ({"lease": "bare"}, ValueError, "NAMESPACE/NAME"),
    ],
)
def test_bad_settings_are_refused_with_the_reason(options, error, words):
    with pytest.raises(error, match=words):
        UidAllocator(**options)


def test_it_changes_only_the_annotations_and_says_so(sim):
    before = sim.create(namespace("a") | {"metadata": {"name": "a", "labels": {"team": "blue"}}})
    start(sim)
    after = sim.get("ns", "a")
    assert annotations(after) == {UIDS: "5000/100", GROUPS: "5000/100", MCS: "s0:c1,c0"}
    assert (after["metadata"]["labels"], after["spec"]) == (
        before["metadata"]["labels"],
        before["spec"],
    )
    assert events(sim, "CreatedSCCRanges") == [("a", "created SCC ranges for a namespace")]


def test_a_missing_label_is_a_warning_and_an_empty_one_is_kept(sim):
    start(sim, mcs_range="s0/1,1")
    add(sim, annotated("a", mcs=""), "b")
    assert [annotations(sim.get("ns", name)).get(MCS) for name in "ab"] == ["", None]
    assert [name for name, _ in events(sim, "MCSRangeExceeded")] == ["b"]


def test_the_record_of_newer_openshift_releases_is_used_where_it_is_served(sim):
    crd, group = definition(), "security.internal.openshift.io"
    crd["metadata"]["name"], crd["spec"]["group"] = f"rangeallocations.{group}", group
    sim.create(crd)
    start(sim)
    add(sim, "a")
    assert len(sim.list("crds")) == 1
    assert sim.get(f"rangeallocations.{group}", "scc-uid")["data"] == "AQ=="


@pytest.mark.parametrize("kind", ["conflict", "error", "lost-reply", "timeout"])
def test_a_failed_namespace_write_uses_up_no_block(sim, kind):
    start(sim)
    sim.install(Fault(kind, verbs="patch", resources="namespaces", times=3))
    assert (add(sim, "a"), add(sim, "b"), used(sim)) == ("5000/100", "5100/100", 0b11)
    assert len(events(sim, "CreatedSCCRanges")) == 2


def test_a_reservation_outlasts_other_namespaces_and_a_repair(sim):
    start(sim)
    with refusing(sim, "a"):
        assert (add(sim, "a"), add(sim, "b")) == (None, "5100/100")
        sim.advance(9 * HOURS)
        assert used(sim) == 0b11
    sim.advance(1000)
    assert blocks(sim)["a"] == "5000/100"


@pytest.mark.parametrize("is_gone", [True, False])
def test_a_reservation_is_cleared_once_it_is_of_no_use(sim, is_gone):
    start(sim)
    with refusing(sim, "a"):
        add(sim, "a")
    if is_gone:
        remove(sim, "a")
    else:
        sim.patch("ns", "a", annotated("a", "77/1"))
    sim.settle()
    assert (used(sim), add(sim, "b")) == (0, "5000/100")


def test_a_reservation_yields_to_a_restored_namespace(sim):
    start(sim)
    with refusing(sim, "a"):
        add(sim, "a", annotated("restored", "5050/10"))
    sim.advance(1000)
    assert (blocks(sim)["a"], used(sim)) == ("5100/100", 0b11)


def test_a_restored_namespace_is_marked_at_once(sim):
    start(sim)
    add(sim, annotated("restored", "5050/100,5300-9000"))
    assert (used(sim), add(sim, "a")) == (0b1011, "5200/100")


def test_only_the_periodic_repair_frees_the_block_of_a_deleted_namespace(sim):
    start(sim)
    add(sim, "a")
    for free in (0b10, 0):
        remove(sim, "a")
        assert add(sim, "a") == ("5100/100" if free else "5000/100")
        sim.advance(8 * HOURS - 1)
        assert used(sim) == 0b11
        sim.advance(1)
        assert used(sim) == (free or 0b01)


def test_a_repair_trusts_the_server_and_not_a_stale_cache(sim):
    start(sim)
    sim.advance(8 * HOURS - 1)
    sim.install(Fault("stale-cache", resources="namespaces", seconds=60))
    sim.create(annotated("unseen", "5000/100"))
    sim.advance(2)
    assert used(sim) == 1


def test_a_full_range_is_reported_until_a_block_comes_free(sim):
    start(sim)
    assert add(sim, *"abcdef") is None
    assert events(sim, "UIDRangeExceeded") == [
        (name, f"uid range exceeded: {RANGE} is full") for name in "ef"
    ]
    sim.advance(HOURS)
    remove(sim, "b")
    sim.settle()
    assert {blocks(sim)["e"], blocks(sim)["f"]} == {"5100/100", None}


def test_a_repair_comes_before_the_range_is_called_full(sim):
    start(sim)
    add(sim, *"abcd")
    remove(sim, "c")
    assert (add(sim, "e"), events(sim, "UIDRangeExceeded")) == ("5200/100", [])


def test_many_starved_namespaces_share_one_repair(sim):
    for number in range(30):
        sim.create(namespace(f"n{number}"))
    start(sim)
    assert sim.trace().count("allocation-controller: GET /api/v1/namespaces ->") == 2


def test_overlaps_are_reported_on_both_sides_and_never_rewritten(sim, caplog):
    start(sim)
    add(sim, "live", annotated("twin", "5000/100", "s0:c0,c1"), annotated("odd", "junk"))
    ids = "namespaces live and twin share the ids 5000-5099"
    label = "namespaces live and twin share the MCS label s0:c1,c0"
    assert events(sim, "UIDRangeOverlap") == [("live", ids), ("twin", ids)]
    assert events(sim, "MCSLabelOverlap") == [("live", label), ("twin", label)]
    assert [name for name, _ in events(sim, "InvalidSCCAnnotation")] == ["odd"]
    assert caplog.messages.count(ids) == 1
    sim.advance(8 * HOURS + 1)
    assert caplog.messages.count(ids) == 2
    assert [blocks(sim)[name] for name in ("live", "twin", "odd")] == ["5000/100"] * 2 + ["junk"]


def test_a_granted_label_that_another_namespace_has_is_reported(sim):
    start(sim)
    add(sim, annotated("restored", "77/1", "s0:c1,c0"), "a")
    assert [name for name, _ in events(sim, "MCSLabelOverlap")] == ["a", "restored"]


@pytest.mark.parametrize("damage", ["!?", "////", "", None])
def test_a_damaged_record_gives_no_block_twice(sim, damage):
    start(sim)
    add(sim, "a")
    sim.patch("rangeallocation", "scc-uid", {"data": damage})
    assert (add(sim, "b"), used(sim)) == ("5100/100", 0b11)
    assert len(events(sim, "RangeAllocationRebuilt")) == bool(damage)


@pytest.mark.parametrize(
    "lost", [("rangeallocation", "scc-uid"), ("crd", "rangeallocations.security.openshift.io")]
)
def test_a_deleted_record_comes_back(sim, lost):
    start(sim)
    add(sim, "a")
    sim.delete(*lost)
    assert (add(sim, "b"), used(sim)) == ("5100/100", 0b11)


def test_a_record_of_another_range_stops_allocation_until_a_repair(sim):
    start(sim)
    sim.patch("rangeallocation", "scc-uid", {"range": "1-9/1"})
    assert add(sim, "a") is None
    [(_, message)] = events(sim, "UIDRangeConflict")
    assert "'1-9/1'" in message and RANGE in message
    sim.advance(9 * HOURS)
    assert blocks(sim)["a"] == "5000/100"


def test_nothing_is_allocated_before_the_first_repair_which_is_tried_every_ten_seconds(sim):
    sim.create(namespace("a"))
    sim.install(Fault("error", verbs="create", resources="rangeallocations", times=3))
    sim.install(UidAllocator(uid_range=RANGE))
    sim.advance(29)
    assert blocks(sim)["a"] is None
    sim.advance(2)
    assert blocks(sim)["a"] == "5000/100"


def test_it_gives_up_on_the_first_repair_after_five_minutes(sim):
    sim.install(Fault("error", resources="rangeallocations"))
    sim.install(UidAllocator())
    sim.advance(299)
    with pytest.raises(RuntimeError, match=r"in 5 minutes: 500 InternalError"):
        sim.advance(2)


def test_an_idle_day_writes_nothing(sim):
    start(sim)
    add(sim, "a")
    with sim.watch("rangeallocations", timeout=24 * HOURS) as changes:
        assert [change["type"] for change in changes] == ["ADDED"]
    assert [each["count"] for each in sim.list("events")] == [1]


def test_replicas_with_a_lease_take_over_from_each_other(sim):
    first = start(sim, lease="default/allocator")
    start(sim, "7000-7999/100", lease="default/allocator")
    assert add(sim, "a") == "5000/100"
    first.stop()
    sim.advance(5)
    assert add(sim, "b") == "7000/100"


def test_without_a_lease_it_holds_no_election_and_stops_when_told(sim):
    start(sim).stop()
    assert (sim.list("leases"), add(sim, "a")) == ([], None)


def test_giving_up_is_logged_without_a_traceback(sim, caplog):
    sim.install(Fault("error", resources="rangeallocations"))
    sim.install(UidAllocator())
    with pytest.raises(RuntimeError):
        sim.advance(301)
    [fatal] = [record for record in caplog.records if record.levelname == "ERROR"]
    assert "in 5 minutes" in fatal.getMessage()
    assert not fatal.exc_info
