"""What no recorded scenario can show: watch-list, bookmarks and history that has run out."""

import json

import pytest

import kubeling
from kubeling.app.server.verbs import watches
from support.objects import CONFIG_MAPS, ask, config_map, names, widget, widget_definition

WATCH_LIST = "sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true"


def watch(cluster, query, accept="application/json"):
    request = kubeling.Request(
        "GET", f"{CONFIG_MAPS}?watch=true&{query}", headers={"Accept": accept}
    )
    stream = cluster.api.send(request).stream
    return map(json.loads, iter(lambda: stream.read(10), b""))


def current_version(cluster):
    return ask(cluster.api, "GET", CONFIG_MAPS)[1]["metadata"]["resourceVersion"]


def outrun_the_history(cluster):
    for round_ in range(40):
        cluster.apply(config_map("large", text=str(round_ % 10) * 1_000_000))


def test_watch_list_sends_the_state_then_a_bookmark_then_changes(cluster):
    cluster.apply([config_map("b"), config_map("a")])
    version, events = current_version(cluster), watch(cluster, WATCH_LIST)
    cluster.delete("cm", "a")
    first, second, end, change = (next(events) for _ in range(4))
    assert [each["type"] for each in (first, second, end, change)] == [
        "ADDED",
        "ADDED",
        "BOOKMARK",
        "DELETED",
    ]
    assert names([first["object"], second["object"]]) == ["a", "b"]
    assert end["object"] == {
        "kind": "ConfigMap",
        "apiVersion": "v1",
        "metadata": {
            "resourceVersion": version,
            "annotations": {"k8s.io/initial-events-end": "true"},
        },
    }


def test_watch_list_of_metadata_ends_with_a_bookmark_of_that_kind(cluster):
    end = next(
        watch(cluster, WATCH_LIST, "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1")
    )
    assert (end["type"], end["object"]["kind"]) == ("BOOKMARK", "PartialObjectMetadata")
    assert end["object"]["metadata"]["annotations"] == {"k8s.io/initial-events-end": "true"}


def test_initial_events_can_be_declined(cluster):
    cluster.create(config_map("old"))
    events = watch(cluster, "sendInitialEvents=false&resourceVersionMatch=NotOlderThan")
    cluster.create(config_map("new"))
    assert next(events)["object"]["metadata"]["name"] == "new"


def test_a_bookmark_carries_the_version_of_writes_that_the_watch_did_not_see(cluster, monkeypatch):
    monkeypatch.setattr(watches, "_BOOKMARK_EVERY", 0.01)
    events = watch(cluster, "allowWatchBookmarks=true")
    elsewhere = cluster.create(config_map("a", namespace="kube-system"))
    bookmark = next(events)
    assert bookmark["type"] == "BOOKMARK"
    assert bookmark["object"]["metadata"] == {
        "resourceVersion": elsewhere["metadata"]["resourceVersion"]
    }


def test_resuming_from_forgotten_history_is_410(cluster):
    version = current_version(cluster)
    outrun_the_history(cluster)
    (event,) = watch(cluster, f"resourceVersion={version}")
    assert (event["type"], event["object"]["code"], event["object"]["reason"]) == (
        "ERROR",
        410,
        "Expired",
    )
    assert (
        ask(
            cluster.api,
            "GET",
            f"{CONFIG_MAPS}?resourceVersion={version}&resourceVersionMatch=Exact",
        )[0]
        == 410
    )


def test_a_watcher_that_does_not_read_falls_off_the_history(cluster):
    events = cluster.watch("cm", timeout=10)
    outrun_the_history(cluster)
    with pytest.raises(kubeling.ApiError, match="too old resource version"):
        next(events)


def test_an_expired_page_is_410_with_a_token_that_goes_on(cluster):
    cluster.apply([config_map("a"), config_map("b")])
    token = ask(cluster.api, "GET", f"{CONFIG_MAPS}?limit=1")[1]["metadata"]["continue"]
    outrun_the_history(cluster)
    status, refusal = ask(cluster.api, "GET", f"{CONFIG_MAPS}?continue={token}")
    assert (status, refusal["reason"]) == (410, "Expired")
    _, rest = ask(cluster.api, "GET", f"{CONFIG_MAPS}?continue={refusal['metadata']['continue']}")
    assert names(rest["items"]) == ["b", "large"]


def test_a_watch_sees_its_objects_go_and_ends_with_their_definition(cluster):
    cluster.apply([widget_definition(), widget("a")])
    events = cluster.watch("widgets")
    cluster.delete("crd", "widgets.example.com")
    assert [event["type"] for event in events] == ["ADDED", "DELETED"]
