import asyncio
import gc
import json
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor

import kubernetes
import kubernetes.aio
import pytest
from urllib3.exceptions import ReadTimeoutError

from kubeling.adapters.k8s.official import api_client
from kubeling.adapters.k8s.official_async import async_api_client
from support.fakes import (
    PATIENCE,
    FakeApi,
    FakeStream,
    HeldApi,
    added,
    config_map,
    json_response,
    streaming,
)

MISSING = json_response({"kind": "Status", "reason": "NotFound", "code": 404}, 404)
RESOURCE = {"name": "configmaps", "kind": "ConfigMap", "namespaced": True, "verbs": ["get"]}
DISCOVERY = {
    "/version": {"major": "1", "minor": "34"},
    "/apis": {"kind": "APIGroupList", "groups": []},
    "/api/v1": {"kind": "APIResourceList", "resources": [RESOURCE]},
    "/api/v1/namespaces/default/configmaps/a": config_map("a"),
}


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise OSError("no network in this test")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, "http://proxy.invalid")
    yield
    assert attempts == []


def core(api):
    return kubernetes.client.CoreV1Api(api_client(api))


def with_async_core(api, use):
    async def main():
        async with async_api_client(api) as client:
            return await asyncio.wait_for(use(kubernetes.aio.client.CoreV1Api(client)), PATIENCE)

    return asyncio.run(main())


def discoverable(request):
    if "watch" in request.target:
        return streaming(FakeStream(added("b"), b""))
    return json_response(DISCOVERY[request.target])


def test_a_typed_call_sends_and_returns_models():
    api = FakeApi(json_response(config_map("a"), 201))
    made = core(api).create_namespaced_config_map("default", config_map("a"), dry_run="All")
    [request] = api.requests
    assert request.target == "/api/v1/namespaces/default/configmaps?dryRun=All"
    assert (request.method, json.loads(request.body)) == ("POST", config_map("a"))
    assert "authorization" not in request.headers
    assert made.metadata.name == "a"


def test_a_refusal_is_the_clients_own_exception():
    with pytest.raises(kubernetes.client.exceptions.NotFoundException) as caught:
        core(FakeApi(MISSING)).read_namespaced_config_map("a", "default")
    assert (caught.value.reason, json.loads(caught.value.body)["code"]) == ("Not Found", 404)


def test_custom_objects_are_plain():
    custom = kubernetes.client.CustomObjectsApi(api_client(FakeApi(json_response({"a": 1}, 201))))
    assert custom.create_cluster_custom_object("x.io", "v1", "things", {"a": 1}) == {"a": 1}


def test_raw_responses_can_be_read_in_pieces():
    api = FakeApi(json_response({"a": 1}))
    assert core(api).list_namespace(_preload_content=False).data == b'{"a": 1}'
    api.answer = streaming(FakeStream(b"one\ntw", b"o\n", b"rest", b""))
    raw = core(api).list_namespace(watch=True, _preload_content=False)
    assert [raw.readline(), raw.read(4), raw.read()] == [b"one\n", b"two\n", b"rest"]


def test_a_watch_streams_until_another_thread_stops_it():
    line = added("a")
    stream, watch = FakeStream(line[:9], line[9:]), kubernetes.watch.Watch()
    events = watch.stream(core(FakeApi(streaming(stream))).list_namespaced_config_map, "default")
    assert next(events)["object"].metadata.name == "a"
    with ThreadPoolExecutor() as pool:
        rest = pool.submit(list, events)
        assert stream.awaited.wait(PATIENCE)
        watch.stop()
        assert rest.result(PATIENCE) == []
    assert stream.closed.is_set()


@pytest.mark.parametrize("timeout", [0.01, (5.0, 0.01)])
def test_a_silent_watch_times_out(timeout):
    stream = FakeStream()
    listing = core(FakeApi(streaming(stream))).list_namespace
    with pytest.raises(ReadTimeoutError):
        next(kubernetes.watch.Watch().stream(listing, _request_timeout=timeout))
    assert stream.closed.wait(PATIENCE)


def test_a_blocked_call_times_out():
    api = HeldApi()
    with pytest.raises(ReadTimeoutError):
        core(api).delete_namespace("a", _request_timeout=0.01)
    api.release(MISSING)


def test_dynamic_clients_share_no_discovery_and_leave_no_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def use():
        api = FakeApi(discoverable)
        dynamic = kubernetes.dynamic.DynamicClient(api_client(api))
        maps = dynamic.resources.get(api_version="v1", kind="ConfigMap")
        assert maps.get("a", namespace="default").metadata.name == "a"
        assert [event["object"].metadata.name for event in maps.watch(timeout=1)] == ["b"]
        assert "/api/v1" in [request.target for request in api.requests]
        return dynamic

    clients = [use(), use()]
    clients.clear()
    gc.collect()
    assert list(tmp_path.iterdir()) == []


def test_exec_and_port_forward_fail_before_any_network():
    v1 = core(FakeApi())
    with pytest.raises(kubernetes.client.ApiException, match="in-process"):
        kubernetes.stream.stream(v1.connect_get_namespaced_pod_exec, "a", "default", command=["a"])
    with pytest.raises(kubernetes.client.ApiException, match="in-process"):
        kubernetes.stream.portforward(
            v1.connect_get_namespaced_pod_portforward, "a", "default", ports="80"
        )


def test_async_calls_return_models_and_raise_typed_errors():
    api = FakeApi(json_response(config_map("a"), 201))
    made = with_async_core(api, lambda v1: v1.create_namespaced_config_map("x", config_map("a")))
    assert (made.metadata.name, json.loads(api.requests[0].body)) == ("a", config_map("a"))
    with pytest.raises(kubernetes.aio.client.exceptions.NotFoundException):
        with_async_core(FakeApi(MISSING), lambda v1: v1.read_namespace("a"))


def test_an_async_watch_regroups_chunks_into_events():
    both = added("a") + added("b")
    stream = FakeStream(both[:9], both[9:])

    async def two_names(v1):
        async with kubernetes.aio.watch.Watch() as watch:
            events = watch.stream(v1.list_namespaced_config_map, "default")
            names = [(await anext(events))["object"].metadata.name for _ in range(2)]
        return names, stream.closed.is_set()

    assert with_async_core(FakeApi(streaming(stream)), two_names) == (["a", "b"], True)


def test_a_silent_async_watch_times_out():
    stream = FakeStream()

    async def wait(v1):
        watch = kubernetes.aio.watch.Watch()
        with pytest.raises(TimeoutError):
            await anext(watch.stream(v1.list_namespace, timeout_seconds=60, _request_timeout=0.05))

    with_async_core(FakeApi(streaming(stream)), wait)
    assert stream.closed.wait(PATIENCE)


def test_closing_the_async_client_ends_its_watches():
    stream = FakeStream()
    reply = with_async_core(
        FakeApi(streaming(stream)), lambda v1: v1.list_namespace_without_preload_content(watch=True)
    )
    assert (reply.status, stream.closed.is_set()) == (200, True)


def test_the_loop_runs_while_an_async_write_blocks():
    api = HeldApi()

    async def write(v1):
        call = asyncio.create_task(v1.create_namespaced_config_map("default", config_map("a")))
        await asyncio.to_thread(api.entered.wait, PATIENCE)
        api.release(json_response(config_map("a"), 201))
        return await call

    assert with_async_core(api, write).metadata.name == "a"


def test_the_async_dynamic_client_discovers_and_gets():
    async def get(v1):
        dynamic = await kubernetes.aio.dynamic.DynamicClient(v1.api_client)
        maps = await dynamic.resources.get(api_version="v1", kind="ConfigMap")
        return await maps.get("a", namespace="default")

    assert with_async_core(FakeApi(discoverable), get).metadata.name == "a"
