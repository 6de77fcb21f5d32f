"""What `KubeApi` promises. A test module subclasses this and supplies the fixture `api`."""

import asyncio
import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from threading import Timer

import pytest

from kubeling import ApiError, Client, Request

from .objects import ask, config_map, names, namespace


def soon(action, *arguments):
    Timer(0.05, action, arguments).start()


def next_event(stream):
    line = b""
    while not line.endswith(b"\n"):
        chunk = stream.read(10)
        assert chunk
        line += chunk
    return json.loads(line)


class KubeApiContract:
    @pytest.fixture
    def space(self, api):
        name = f"contract-{secrets.token_hex(4)}"
        assert ask(api, "POST", "/api/v1/namespaces", namespace(name))[0] == 201
        return name

    @pytest.fixture
    def maps(self, space):
        return f"/api/v1/namespaces/{space}/configmaps"

    @pytest.fixture
    def stream(self, api, maps):
        version = ask(api, "GET", maps)[1]["metadata"]["resourceVersion"]
        opened = api.send(Request("GET", f"{maps}?watch=true&resourceVersion={version}")).stream
        yield opened
        opened.close()

    def test_a_write_is_read_back(self, api, maps):
        status, created = ask(api, "POST", maps, config_map("a", k="é"))
        assert (status, created["data"]) == (201, {"k": "é"})
        assert ask(api, "GET", f"{maps}/a") == (200, created)

    def test_a_large_list_is_a_whole_body(self, api, maps):
        for name in "ab":
            ask(api, "POST", maps, config_map(name, k="x" * 700_000))
        assert names(ask(api, "GET", maps)[1]["items"]) == ["a", "b"]

    def test_a_refusal_is_a_response_with_a_status(self, api, maps):
        response = api.send(Request("GET", f"{maps}/absent"))
        assert (response.status, response.stream) == (404, None)
        assert response.headers["content-TYPE"] == "application/json"
        assert json.loads(response.body)["kind"] == "Status"

    def test_a_refused_watch_has_no_stream(self, api, maps):
        response = api.send(Request("GET", f"{maps}?watch=true&fieldSelector=a%3Db"))
        assert (response.status, response.stream) == (400, None)

    def test_a_wrong_method_is_405(self, api, maps):
        assert ask(api, "PUT", maps, config_map("a"))[1]["reason"] == "MethodNotAllowed"

    def test_each_warning_is_a_header_of_its_own(self, api, maps):
        body = json.dumps(config_map("a") | {"x": 1, "y": 2})
        warnings = api.send(Request("POST", maps, body)).headers.get_all("Warning")
        assert warnings == [r'299 - "unknown field \"x\""', r'299 - "unknown field \"y\""']

    def test_one_of_many_racing_writers_wins(self, api, maps):
        with ThreadPoolExecutor(6) as pool:
            codes = pool.map(lambda _: ask(api, "POST", maps, config_map("a"))[0], range(6))
        assert sorted(codes) == [201] + [409] * 5

    def test_a_blocked_reader_gets_the_next_event(self, api, maps, stream):
        soon(ask, api, "POST", maps, config_map("a"))
        assert next_event(stream)["type"] == "ADDED"

    def test_a_stream_outlives_a_timeout(self, api, maps, stream):
        with pytest.raises(TimeoutError):
            stream.read(0.01)
        with pytest.raises(TimeoutError):
            asyncio.run(stream.aread(0.01))
        ask(api, "POST", maps, config_map("a"))
        assert next_event(stream)["object"]["metadata"]["name"] == "a"

    def test_closing_from_another_thread_ends_a_read(self, stream):
        soon(stream.close)
        assert stream.read(10) == b""
        assert list(stream) == []

    def test_an_async_reader_is_woken_from_other_threads(self, api, maps, stream):
        async def read_all():
            soon(ask, api, "POST", maps, config_map("a"))
            chunks = []
            async with asyncio.timeout(10):
                async for chunk in stream:
                    chunks.append(chunk)
                    if chunk.endswith(b"\n"):
                        soon(stream.close)
            return b"".join(chunks)

        assert json.loads(asyncio.run(read_all()))["type"] == "ADDED"

    def test_cancelling_an_async_read_loses_nothing(self, api, maps, stream):
        async def cancel_a_read():
            reading = asyncio.create_task(stream.aread())
            await asyncio.sleep(0)
            ask(api, "POST", maps, config_map("a"))
            reading.cancel()

        asyncio.run(cancel_a_read())
        assert next_event(stream)["type"] == "ADDED"

    def test_a_client_watches_and_waits(self, api, space):
        client = Client(api)
        client.create(config_map("a", namespace=space))
        with client.watch("cm", namespace=space, timeout=10) as events:
            soon(client.create, config_map("b", namespace=space))
            assert client.wait("cm", "b", "create", namespace=space)["kind"] == "ConfigMap"
            assert names(next(events)["object"] for _ in range(2)) == ["a", "b"]

    def test_another_user_has_only_their_own_rights(self, api, space):
        with pytest.raises(ApiError, match='User "bob" cannot list'):
            Client(api).as_user("bob").list("cm", namespace=space)
