"""Custom subresources: reads with options, named creates and streamed connections."""

import asyncio
import json
import queue
import threading

import httpx
import pytest

import kubeling
from support.controlling import bare
from support.objects import ask, widget
from support.resources import PREFIX, WIDGETS, send, widgets

CALL = f"{WIDGETS}/a/call"


@pytest.fixture
def answering(cluster):
    def install(function, *methods, **options):
        custom = kubeling.Subresource(function, *methods, **options)
        handle = cluster.install(widgets(subresources={"call": custom}))
        cluster.create(widget("a", size=1))
        return handle

    return install


class Feed:
    """A reply that yields what it is fed, and raises what is an exception."""

    def __init__(self):
        self.items, self.finished = queue.SimpleQueue(), threading.Event()

    def __call__(self, request):
        try:
            yield b""
            while (item := self.items.get(timeout=30)) is not None:
                if isinstance(item, Exception):
                    raise item
                yield item
        finally:
            self.finished.set()


def test_a_read_gets_the_object_and_its_options(cluster, answering):
    answering(lambda r: [r.object["spec"], r.options, r.query, dict(r.headers)])
    response = send(cluster, "GET", f"{CALL}?n=1&n=a+b", Accept="text/x", Authorization="Bearer x")
    expected = [{"size": 1}, {"n": "1"}, {"n": ["1", "a b"]}, {"accept": "text/x"}]
    assert (response.status, json.loads(response.body)) == (200, expected)
    assert ask(cluster.api, "GET", f"{WIDGETS}/b/call")[1]["details"]["name"] == "b"


def test_a_named_create_gets_the_body_and_may_write(cluster, answering):
    def resize(request):
        name, patch = request.object["metadata"]["name"], {"spec": request.json()["spec"]}
        return cluster.patch("widgets", name, patch, dry_run=request.dry_run)

    answering(resize, "POST")
    assert ask(cluster.api, "POST", CALL, widget("a", size=2))[0] == 201
    tried = cluster.create(widget("a", size=3), subresource="call", dry_run=True)
    assert (tried["spec"], cluster.get("widgets", "a")["spec"]) == ({"size": 3}, {"size": 2})
    assert ask(cluster.api, "POST", CALL, "{")[0] == 400


@pytest.mark.parametrize("trailing", [False, True])
def test_it_has_just_the_methods_and_paths_that_it_names(cluster, answering, trailing):
    answering(lambda r: f"{r.method} {r.path}", ["put", "GET", "OPTIONS"], trailing_path=trailing)
    assert send(cluster, "PUT", CALL).body == b"PUT "
    assert send(cluster, "DELETE", CALL).headers["Allow"] == "GET, OPTIONS, PUT"
    below = send(cluster, "GET", f"{CALL}/x/y%20z/?q=1")
    assert below.body == b"GET x/y z/" if trailing else below.status == 404
    assert send(cluster, "DELETE", f"{CALL}/x").status == (405 if trailing else 404)
    entry = ask(cluster.api, "GET", PREFIX)[1]["resources"][1]
    assert (entry["name"], entry["verbs"]) == ("widgets/call", ["get", "update"])
    for document in (f"/openapi/v3{PREFIX}", "/openapi/v2"):
        paths = ask(cluster.api, "GET", document)[1]["paths"]
        template = f"{PREFIX}/namespaces/{{namespace}}/widgets/{{name}}/call"
        assert sorted(paths[template]) == ["get", "options", "parameters", "put"]
        assert (f"{template}/{{path}}" in paths) == trailing


@pytest.mark.parametrize("methods", [[], "FETCH"])
def test_an_unknown_method_is_refused(methods):
    with pytest.raises(ValueError, match="methods are some of"):
        kubeling.Subresource(str, methods)


@pytest.mark.parametrize(
    ("reply", "status", "media", "body"),
    [
        (None, 204, None, b""),
        ({}, 200, "application/json", b"{}"),
        ("é", 200, "text/plain; charset=utf-8", "é".encode()),
        (b"\0", 200, "application/octet-stream", b"\0"),
        (iter([b"a", "", "é"]), 200, "application/octet-stream", "aé".encode()),
        (iter([]), 200, "application/octet-stream", b""),
        (kubeling.Response(202, {"Content-Type": "a/b"}, b"x"), 202, "a/b", b"x"),
        (kubeling.Response(200, {"Content-Type": "a/b"}, stream=iter([b"x"])), 200, "a/b", b"x"),
    ],
)
def test_what_it_returns_is_the_reply(cluster, answering, reply, status, media, body):
    answering(lambda _: reply)
    response = send(cluster, "GET", CALL)
    assert (response.status, response.headers.get("Content-Type")) == (status, media)
    assert b"".join(response.stream or [response.body]) == body


@pytest.mark.parametrize("reply", [7, {1: object()}, iter([7]), kubeling.Response(200, body="x")])
def test_a_senseless_reply_is_a_500(cluster, answering, reply):
    answering(lambda _: reply)
    code, status = ask(cluster.api, "GET", CALL)
    assert code == 500
    assert 'function "<lambda>" failed on widgets.example.com/call "a"' in status["message"]


def test_the_client_reads_a_streamed_reply_whole(cluster, answering):
    answering(lambda _: iter(["one\n", "two\n"]))
    assert cluster.get("widgets", "a", subresource="call") == "one\ntwo\n"


def test_a_generator_can_refuse_until_it_has_yielded(cluster, answering):
    def log(request):
        yield str(cluster.get("configmaps", request.options["name"]))

    answering(log)
    assert ask(cluster.api, "GET", f"{CALL}?name=x")[1]["message"] == 'configmaps "x" not found'
    assert '"log" failed' in ask(cluster.api, "GET", CALL)[1]["message"]


def test_admission_sees_it_as_a_connect(cluster, answering):
    answering(lambda _: "reached")
    cluster.install(kubeling.Validator(lambda r: r.name, "widgets/call", operations="CONNECT"))
    assert ask(cluster.api, "GET", CALL)[1]["message"].endswith("denied the request: a")


def test_chunks_arrive_one_by_one_and_a_later_failure_breaks_the_stream(cluster, answering):
    answering(feed := Feed())
    stream = send(cluster, "GET", CALL).stream
    with pytest.raises(TimeoutError):
        stream.read(0.01)
    feed.items.put(b"one")
    assert stream.read(10) == b"one"
    feed.items.put(KeyError("two"))
    with pytest.raises(ConnectionError, match=r'"Feed" failed.*KeyError'):
        stream.read(10)


def test_a_stream_is_read_without_holding_the_event_loop(cluster, answering):
    answering(feed := Feed())

    async def main():
        http = httpx.AsyncClient(transport=cluster.transport(), base_url="https://kubeling.invalid")
        async with http.stream("GET", CALL) as response:
            for item in (b"a", b"b", None):
                asyncio.get_running_loop().call_later(0.01, feed.items.put, item)
            return await response.aread()

    assert asyncio.run(main()) == b"ab"


@pytest.mark.parametrize("ender", ["stream", "handle", "cluster"])
def test_another_thread_can_end_a_stream_that_blocks(cluster, answering, ender):
    handle = answering(feed := Feed())
    stream = send(cluster, "GET", CALL).stream
    with pytest.raises(TimeoutError):
        stream.read(0.01)
    end = {"stream": stream.close, "handle": handle.stop, "cluster": cluster.close}[ender]
    threading.Timer(0.01, end).start()
    assert stream.read(10) == b""
    feed.items.put(b"too late")
    assert feed.finished.wait(10)
    assert stream.read(10) == b""


def test_a_generator_runs_no_further_than_it_is_read_and_ends_when_dropped(cluster, answering):
    made, finished = [], threading.Event()

    def count(_):
        try:
            while True:
                made.append(threading.current_thread())
                yield b"x"
        finally:
            finished.set()

    answering(count)
    stream = send(cluster, "GET", CALL).stream
    assert [stream.read(10) for _ in range(3)] == [b"x"] * 3
    del stream
    assert finished.wait(10)
    assert (len(made), len(set(made))) == (3, 1)


def test_a_stream_of_the_cluster_can_be_passed_on(cluster, answering):
    handle = answering(lambda _: send(cluster, "GET", "/api/v1/watch/namespaces/default"))
    stream = send(cluster, "GET", CALL).stream
    assert b"ADDED" in stream.read(10)
    handle.stop()
    assert stream.read(10) == b""


@pytest.fixture
def simulated():
    def call(function):
        sim.install(widgets(subresources={"call": kubeling.Subresource(function)}))
        sim.create(widget("a"))
        return send(sim, "GET", CALL)

    with bare() as sim:
        yield sim, call


def test_in_a_simulation_a_stream_runs_in_its_reader_and_on_virtual_time(simulated):
    (sim, call), threads = simulated, []

    def after_a_minute(request):
        due = sim.now() + 60
        try:
            yield "soon"
            while sim.now() < due:
                yield b""
            yield "now"
        finally:
            threads.append(threading.current_thread())

    stream = call(after_a_minute).stream
    assert stream.read() == b"soon"
    with pytest.raises(TimeoutError):
        stream.read(59)
    assert list(stream) == [b"now"]
    assert threads == [threading.current_thread()]


def test_in_a_simulation_a_failure_before_the_first_chunk_is_the_answer(simulated):
    assert simulated[1](lambda request: (1 / 0 for _ in "a")).status == 500


def test_in_a_simulation_a_later_failure_breaks_the_stream(simulated):
    stream = simulated[1](lambda request: (str(1 // n) for n in (1, 0))).stream
    assert stream.read() == b"1"
    with pytest.raises(ConnectionAbortedError):
        stream.read()
