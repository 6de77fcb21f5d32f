import asyncio
import subprocess
import sys
import threading

import httpx
import httpx2
import lightkube
import pytest
from lightkube.config.models import Cluster, User
from lightkube.resources.core_v1 import ConfigMap

from kubeling.adapters.http.transport import transport_for
from kubeling.ports.kube_api import Response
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

URL = "https://kubeling.invalid"


@pytest.fixture(params=[httpx, httpx2], ids=["httpx", "httpx2"])
def library(request):
    return request.param


def client_of(library, api, **options):
    return library.Client(transport=transport_for(api, **options), base_url=URL)


def async_client_of(library, api, **options):
    return library.AsyncClient(transport=transport_for(api, **options), base_url=URL)


def test_a_request_and_its_answer_pass_unchanged(library):
    api = FakeApi(Response(201, [("Warning", "é"), ("Warning", "b")], b"made"))
    groups = [("Impersonate-Group", "a"), ("Impersonate-Group", "b")]
    with client_of(library, api) as client:
        response = client.post("/a%2Fb?x=1%2C2", content=iter([b"bo", b"dy"]), headers=groups)
    [request] = api.requests
    assert (request.method, request.target, request.body) == ("POST", "/a%2Fb?x=1%2C2", b"body")
    assert request.headers.get_all("impersonate-group") == ["a", "b"]
    assert type(response) is library.Response
    assert (response.status_code, response.content) == (201, b"made")
    assert response.headers.get_list("warning") == ["é", "b"]


def test_head_has_a_length_and_no_body(library):
    response = client_of(library, FakeApi(Response(200, body=b"four"))).head("/")
    assert (response.headers["content-length"], response.content) == ("4", b"")


def test_neither_library_is_imported_for_a_transport():
    program = (
        "import sys; from kubeling.adapters.http.transport import transport_for;"
        "transport_for(None); print({'httpx', 'httpx2', 'asyncio'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_watch_arrives_event_by_event_and_closes_with_its_response(library):
    stream = FakeStream(b"one\n")
    with client_of(library, FakeApi(streaming(stream))).stream("GET", "/") as response:
        lines = response.iter_lines()
        assert next(lines) == "one"
        stream.put(b"two\n")
        assert next(lines) == "two"
    assert stream.closed.is_set()


def test_closing_the_client_ends_its_watches(library):
    stream = FakeStream()
    with client_of(library, FakeApi(streaming(stream))) as client:
        response = client.send(client.build_request("GET", "/"), stream=True)
    assert stream.closed.is_set()
    assert response.read() == b""


def get_sync(library, api):
    client_of(library, api).get("/", timeout=0.01)


def get_async(library, api):
    asyncio.run(async_client_of(library, api).get("/", timeout=0.01))


@pytest.mark.parametrize("get", [get_sync, get_async])
def test_a_silent_watch_times_out(library, get):
    stream = FakeStream()
    with pytest.raises(library.ReadTimeout):
        get(library, FakeApi(streaming(stream)))
    assert stream.closed.wait(PATIENCE)


@pytest.mark.parametrize("get", [get_sync, get_async])
def test_a_blocked_call_times_out_and_its_late_stream_is_closed(library, get):
    api, stream = HeldApi(), FakeStream()
    with pytest.raises(library.ReadTimeout):
        get(library, api)
    api.release(streaming(stream))
    assert stream.closed.wait(PATIENCE)


def test_an_async_watch_streams_and_closes_when_cancelled(library):
    stream = FakeStream(b"one\n")

    async def main():
        seen = asyncio.Queue()

        async def watch():
            client = async_client_of(library, FakeApi(streaming(stream)))
            async with client.stream("GET", "/") as response:
                async for line in response.aiter_lines():
                    seen.put_nowait(line)

        task = asyncio.create_task(watch())
        assert await asyncio.wait_for(seen.get(), PATIENCE) == "one"
        task.cancel()
        await asyncio.wait([task])

    asyncio.run(main())
    assert stream.closed.is_set()


def test_admission_code_can_call_back_through_the_loop_deeper_than_any_pool(library):
    async def main():
        loop = asyncio.get_running_loop()

        def answer(request):
            if (depth := int(request.body)) == 50:
                return Response(200, body=b"bottom")
            inner = client.post("/", content=str(depth + 1))
            return Response(
                200, body=asyncio.run_coroutine_threadsafe(inner, loop).result().content
            )

        client = async_client_of(library, FakeApi(answer))
        return await client.post("/", content="0")

    assert asyncio.run(main()).content == b"bottom"


def test_a_call_that_cannot_block_stays_on_the_callers_thread(library):
    api = FakeApi(lambda _: Response(200, body=threading.current_thread().name.encode()))
    inline = {"may_block": lambda request: False}
    here = threading.current_thread().name
    assert client_of(library, api, **inline).get("/").text == here
    assert asyncio.run(async_client_of(library, api, **inline).get("/")).text == here


def test_a_bug_behind_the_transport_reaches_the_caller(library):
    with pytest.raises(ZeroDivisionError):
        asyncio.run(async_client_of(library, FakeApi(lambda _: 1 / 0)).get("/"))


def test_lightkube_gets_and_watches():
    api = FakeApi(json_response(config_map("a")))
    config = lightkube.KubeConfig.from_one(cluster=Cluster(server=URL), user=User())
    client = lightkube.Client(config, transport=transport_for(api), trust_env=False)
    assert client.get(ConfigMap, "a").metadata.name == "a"
    api.answer = streaming(FakeStream(added("b")))
    kind, seen = next(client.watch(ConfigMap))
    assert (kind, seen.metadata.name) == ("ADDED", "b")
