"""The store against a plain model of it, and the server's watches against its lists."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kubeling
from kubeling.app.server.store.history import Limits
from kubeling.app.server.store.interest import Interest
from kubeling.app.server.store.store import Forgotten, Store
from kubeling.domain.objects.record import draft_record
from support.objects import config_map, namespace

NAMESPACES = ("a", "a-b", "b")
keys = st.tuples(st.sampled_from(NAMESPACES), st.sampled_from("wxyz"))
# None deletes the object; a letter becomes its label.
writes = st.lists(st.tuples(keys, st.sampled_from([None, "p", "q"])), max_size=30)


def write(store, key, label):
    current = store.get("things", *key)
    if label:
        obj = config_map(key[1], {"l": label}, key[0])
        store.swap("things", current, draft_record(obj, (), ""))
    elif current:
        store.remove("things", current)


@given(writes, writes, st.integers(1, 4), st.sampled_from([None, *NAMESPACES]))
def test_pages_come_from_one_snapshot_whatever_is_written_meanwhile(before, meanwhile, size, space):
    store = Store()
    for key, label in before:
        write(store, key, label)
    whole, revision, _ = store.page("things", space)
    assert [f"{r.namespace}/{r.name}" for r in whole] == sorted(
        f"{r.namespace}/{r.name}" for r in whole
    )

    seen, later = [], iter(meanwhile)
    while len(seen) < len(whole):
        for _, (key, label) in zip(range(5), later, strict=False):
            write(store, key, label)
        after = seen[-1].order if seen else ("", "")
        page = store.page("things", space, revision=revision, after=after, most=size)
        seen += page.records
        assert page.records
        assert page.remaining == len(whole) - len(seen)
    assert seen == whole


@given(writes, st.integers(2, 12))
def test_a_watcher_gets_every_change_in_order_or_learns_that_it_cannot(changes, kept):
    store = Store(limits=Limits(changes=kept))
    start = store.revision
    cursor = store.follow("things", Interest(), start, lambda: None)
    for key, label in changes:
        write(store, key, label)
    revisions = list(range(start + 1, store.revision + 1))
    if len(revisions) > kept:
        with pytest.raises(Forgotten):
            store.advance(cursor)
    else:
        assert [change.record.revision for change in store.advance(cursor)] == revisions


@given(writes)
def test_a_waiting_watcher_is_woken_only_by_its_own_namespace_and_never_falls_behind(changes):
    store, woken = Store(limits=Limits(changes=2)), []
    cursor = store.follow("things", Interest("b"), store.revision, lambda: woken.append(True))
    for key, label in changes:
        assert store.advance(cursor) == []
        woken.clear()
        before = store.revision
        write(store, key, label)
        concerned = key[0] == "b" and store.revision > before
        assert len(woken) == len(store.advance(cursor)) == concerned


def change(cluster, key, label):
    if label:
        cluster.apply(config_map(key[1], {"l": label}, key[0]))
    else:
        with suppress(kubeling.ApiError):
            cluster.delete("cm", key[1], namespace=key[0])


@given(writes, writes, st.sampled_from([None, "l=p"]), st.sampled_from([None, "a"]), st.booleans())
def test_a_watch_replays_to_the_same_state_as_a_list(before, after, labels, space, resume):
    def key_of(obj):
        return obj["metadata"]["namespace"], obj["metadata"]["name"]

    def listed():
        return {key_of(obj): obj for obj in cluster.list("cm", namespace=space, labels=labels)}

    with kubeling.Cluster() as cluster:
        cluster.apply(map(namespace, NAMESPACES))
        for key, label in before:
            change(cluster, key, label)
        page = json.loads(cluster.api.send(kubeling.Request("GET", "/api/v1/configmaps")).body)
        state, since = (listed(), page["metadata"]["resourceVersion"]) if resume else ({}, None)
        events = cluster.watch(
            "cm", namespace=space, labels=labels, resource_version=since, timeout=0
        )
        for key, label in after:
            change(cluster, key, label)
        for event in events:
            key = key_of(event["object"])
            assert (key in state) == (event["type"] != "ADDED")
            state[key] = event["object"]
            if event["type"] == "DELETED":
                del state[key]
        assert state == listed()


@pytest.fixture(scope="module")
def eager_thread_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def race(count, attempt):
    """What each of `count` threads got: the stored object, or the refusal's reason."""
    barrier = Barrier(count)

    def run(number):
        barrier.wait()
        try:
            return attempt(number)
        except kubeling.ApiError as error:
            return error.reason

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


@settings(max_examples=25)
@given(st.integers(2, 8))
def test_of_racing_writers_on_one_version_exactly_one_wins(eager_thread_switches, count):
    with kubeling.Cluster() as cluster:
        created = race(count, lambda n: cluster.create(config_map("a", by=str(n))))
        stored = cluster.get("cm", "a")
        assert sorted(created, key=str) == ["AlreadyExists"] * (count - 1) + [stored]

        updated = race(count, lambda n: cluster.update(stored | {"data": {"then": str(n)}}))
        assert sorted(updated, key=str) == ["Conflict"] * (count - 1) + [cluster.get("cm", "a")]


@settings(max_examples=25)
@given(st.integers(2, 8))
def test_racing_patches_all_land(eager_thread_switches, count):
    with kubeling.Cluster() as cluster:
        cluster.create(config_map("a"))
        race(count, lambda n: cluster.patch("cm", "a", {"data": {f"k{n}": "v"}}))
        assert len(cluster.get("cm", "a")["data"]) == count
