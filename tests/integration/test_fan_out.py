"""All watches of a listener share one thread, which no client and no hook may hold up."""

import json
import threading
from contextlib import ExitStack

import httpx
import pytest

from kubeling.adapters.http import connection
from support.fakes import PATIENCE
from support.load.ways import Loopback
from support.objects import config_map, widget
from support.resources import WIDGETS, widgets

CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"


@pytest.fixture
def watch(cluster, monkeypatch):
    # The periodic check on clients would cover up for a lost wake-up.
    monkeypatch.setattr(connection, "_LIVENESS_SECONDS", 600)
    server = cluster.serve()
    settings = {"headers": {"Authorization": f"Bearer {server.token}"}, "timeout": PATIENCE}
    settings |= {"verify": Loopback(server.kubeconfig).tls, "trust_env": False}
    with httpx.Client(base_url=server.url, **settings) as http, ExitStack() as opened:

        def names(path, **query):
            reply = opened.enter_context(http.stream("GET", path, params=query | {"watch": True}))
            return (json.loads(line)["object"]["metadata"]["name"] for line in reply.iter_lines())

        yield names


def test_a_watcher_that_stops_reading_holds_up_no_other_and_misses_nothing(cluster, watch):
    stalled, reading = watch(CONFIG_MAPS), watch(CONFIG_MAPS)
    names = [f"big-{number}" for number in range(40)]
    for name in names:
        cluster.create(config_map(name, filling="x" * 500_000))
        assert next(reading) == name
    assert [next(stalled) for _ in names] == names
    cluster.create(config_map("last"))
    assert next(stalled) == next(reading) == "last"


def test_a_backlog_of_many_batches_arrives_whole(cluster, watch):
    names = [f"small-{number:03}" for number in range(300)]
    for name in names:
        cluster.create(config_map(name, filling="x" * 1000))
    events = watch(CONFIG_MAPS)
    assert [next(events) for _ in names] == names


def test_a_quiet_watch_ends_at_its_timeout(watch):
    assert list(watch(CONFIG_MAPS, timeoutSeconds=1)) == []


def test_a_watch_that_runs_a_stuck_function_holds_up_no_other(cluster, watch):
    entered, released = threading.Event(), threading.Event()

    def colour(_):
        entered.set()
        assert released.wait(PATIENCE * 2)
        return "red"

    with cluster.install(widgets()):
        cluster.create(widget("a"))
    cluster.install(widgets(selectable={"spec.colour": colour}))
    stuck = watch(WIDGETS, fieldSelector="spec.colour=red")
    assert entered.wait(PATIENCE)
    other = watch(CONFIG_MAPS)
    cluster.create(config_map("b"))
    assert next(other) == "b"
    released.set()
    assert next(stuck) == "a"
