"""What `KubeApi` promises, over the embedded server and what wraps it."""

import asyncio
import json
from threading import Timer

import pytest

from kubeling import Request
from support.objects import CONFIG_MAPS, ask, config_map


@pytest.fixture(params=["embedded", "impersonating"])
def api(request, cluster):
    return (
        cluster.api
        if request.param == "embedded"
        else cluster.as_user("ann", groups=["system:masters"]).api
    )


@pytest.fixture
def stream(api):
    opened = api.send(Request("GET", f"{CONFIG_MAPS}?watch=true")).stream
    yield opened
    opened.close()


def soon(action, *arguments):
    Timer(0.05, action, arguments).start()


def test_a_write_is_read_back(api):
    status, created = ask(api, "POST", CONFIG_MAPS, config_map("a", k="v"))
    assert (status, created["data"]) == (201, {"k": "v"})
    assert ask(api, "GET", f"{CONFIG_MAPS}/a") == (200, created)


def test_a_refusal_is_a_response_with_a_status(api):
    response = api.send(Request("GET", f"{CONFIG_MAPS}/absent"))
    assert (response.status, response.stream) == (404, None)
    assert response.headers["content-TYPE"] == "application/json"
    assert json.loads(response.body)["kind"] == "Status"


def test_a_wrong_method_is_told_the_right_ones(api):
    assert api.send(Request("PUT", CONFIG_MAPS)).headers["Allow"] == "DELETE, GET, POST"


def test_each_warning_is_a_header_of_its_own(api):
    body = json.dumps(config_map("a") | {"x": 1, "y": 2})
    warnings = api.send(Request("POST", CONFIG_MAPS, body)).headers.get_all("Warning")
    assert warnings == [r'299 - "unknown field \"x\""', r'299 - "unknown field \"y\""']


def test_a_blocked_reader_gets_the_next_event(api, stream):
    soon(ask, api, "POST", CONFIG_MAPS, config_map("a"))
    assert json.loads(next(iter(stream)))["type"] == "ADDED"


def test_a_stream_outlives_a_timeout(api, stream):
    with pytest.raises(TimeoutError):
        stream.read(0.01)
    ask(api, "POST", CONFIG_MAPS, config_map("a"))
    assert json.loads(stream.read(10))["object"]["metadata"]["name"] == "a"


def test_closing_from_another_thread_ends_a_read(stream):
    soon(stream.close)
    assert stream.read(10) == b""
    assert list(stream) == []


def test_an_async_reader_is_woken_from_other_threads(api, stream):
    async def read_all():
        soon(ask, api, "POST", CONFIG_MAPS, config_map("a"))
        async for chunk in stream:
            yield json.loads(chunk)["type"]
            soon(stream.close)

    async def collect():
        async with asyncio.timeout(10):
            return [each async for each in read_all()]

    assert asyncio.run(collect()) == ["ADDED"]


def test_cancelling_an_async_read_loses_nothing(api, stream):
    async def cancel_then_read():
        reading = asyncio.create_task(stream.aread())
        await asyncio.sleep(0)
        ask(api, "POST", CONFIG_MAPS, config_map("a"))
        reading.cancel()
        return await stream.aread(10)

    assert json.loads(asyncio.run(cancel_then_read()))["type"] == "ADDED"
