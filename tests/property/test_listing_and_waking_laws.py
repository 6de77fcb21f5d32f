"""The store's shortcuts against the plain ways: sorting everything, and asking every watcher."""

import json
from contextlib import closing, suppress
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kubeling
from kubeling.app.server.store import index, store
from kubeling.app.server.store.listing import Listing
from kubeling.domain.objects.record import Record, listing_order
from support.objects import ask

keys = st.tuples(st.sampled_from(["a", "a-b", "b"]), st.sampled_from(["w", "w-x", "x", "y", "z"]))


def record(key, revision=0):
    return Record(*key, revision, b"", {}, (), "")


@given(
    st.sets(keys),
    st.lists(st.tuples(keys, st.booleans()), max_size=60),
    keys,
    st.none() | st.integers(1, 6),
    st.integers(1, 3),
)
def test_a_listing_reads_as_its_sorted_records_do(first, writes, place, most, run):
    model = {key: record(key) for key in first}
    listing = Listing(model.values(), run)
    for revision, (key, removes) in enumerate(writes):
        if removes and key in model:
            listing.remove(model.pop(key))
        else:
            model[key] = record(key, revision)
            listing.put(model[key])
        for after in (("", ""), listing_order(*place)):
            later = sorted((r for r in model.values() if r.order > after), key=lambda r: r.order)
            assert listing.scan(after, most) == (later[:most], len(later))


# Events are stored as the first of these, and their `reason` can change and can be selected by.
ROOTS = ["/api/v1", "/apis/events.k8s.io/v1"]
queries = st.fixed_dictionaries(
    {
        "labelSelector": st.sampled_from(["", "l=p", "l in (p,q)", "l!=p", "l=", "l", "l=p,m"]),
        "fieldSelector": st.sampled_from(
            ["", "reason=p", "reason!=p", "reason=", "metadata.name=x", "metadata.namespace!=a"]
        ),
    }
)
labels = st.dictionaries(st.sampled_from("lm"), st.sampled_from(["", "p", "q"]))
states = st.none() | st.tuples(labels, st.sampled_from(["", "p", "q"]))


def write(cluster, name, state):
    target = f"/api/v1/namespaces/default/events/{name}"
    if state is None:
        assert ask(cluster.api, "DELETE", target)[0] in (200, 404)
        return
    metadata = {"name": name, "labels": state[0]}
    event = {"metadata": metadata, "reason": state[1], "involvedObject": {"namespace": "default"}}
    assert ask(cluster.api, "PUT", target, event)[0] in (200, 201)


@given(st.sampled_from(ROOTS), queries, st.lists(st.tuples(st.sampled_from("xy"), states)))
def test_a_watcher_that_waits_between_writes_misses_none_that_a_list_shows(root, query, writes):
    target, seen = f"{root}/events?{urlencode(query)}", {}
    with (
        kubeling.Cluster() as cluster,
        closing(cluster.api.send(kubeling.Request("GET", f"{target}&watch=1")).stream) as stream,
    ):
        for name, state in writes:
            write(cluster, name, state)
            with suppress(TimeoutError):
                while event := json.loads(stream.read(0)):
                    metadata = event["object"]["metadata"]
                    assert (seen.pop(metadata["name"], None) is None) == (event["type"] == "ADDED")
                    if event["type"] != "DELETED":
                        seen[metadata["name"]] = metadata
            listed = [item["metadata"] for item in ask(cluster.api, "GET", target)[1]["items"]]
            assert seen == {metadata["name"]: metadata for metadata in listed}


@given(
    st.lists(
        st.tuples(
            st.sampled_from("uvwxyz"),
            states,
            st.sampled_from(ROOTS),
            st.sampled_from(["", "/namespaces/default", "/namespaces/kube-system"]),
            queries,
            st.integers(0, 3),
        ),
        min_size=8,
    )
)
def test_a_list_is_the_same_whether_its_records_are_looked_up_or_read_through(steps):
    with kubeling.Cluster() as cluster, pytest.MonkeyPatch.context() as patch:
        patch.setattr(index, "_MOST_GROUPINGS", 2)
        for name, state, root, scope, query, limit in steps:
            write(cluster, name, state)
            answers = []
            for few in (0, 100):
                patch.setattr(store, "_FEW", few)
                target = f"{root}{scope}/events?limit={limit}&{urlencode(query)}"
                answers.append(ask(cluster.api, "GET", target))
            assert answers[0] == answers[1]
