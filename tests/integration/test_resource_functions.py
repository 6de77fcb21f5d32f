"""What every function of a resource can count on."""

import asyncio
import threading

import httpx
import pytest

import kubeling
from support.objects import config_map, names, widget
from support.resources import WIDGETS, widgets

ROLES = {
    "prepare": lambda f: {"prepare": f},
    "validate": lambda f: {"validate": f},
    "selectable": lambda f: {"selectable": {"size": f}},
    "mutator": lambda f: {"admission": [kubeling.Mutator(f)]},
    "validator": lambda f: {"admission": [kubeling.Validator(f)]},
}
each_role = pytest.mark.parametrize("using", ROLES.values(), ids=ROLES)


@each_role
def test_an_exception_is_a_500_that_names_the_function(cluster, using):
    def careless(*_):
        raise KeyError("size")

    cluster.install(widgets(**using(careless)))
    with pytest.raises(kubeling.ApiError, match=r"500 .*\"careless\" failed.*KeyError: 'size'"):
        cluster.create(widget("a"))
    assert cluster.list("widgets") == []


@each_role
@pytest.mark.parametrize(("code", "answered"), [(409, 409), (200, 500), ("409", 500)])
def test_an_api_error_is_the_answer(cluster, using, code, answered):
    def busy(*_):
        raise kubeling.ApiError({"code": code, "reason": "Conflict", "message": "busy"})

    cluster.install(widgets(**using(busy)))
    with pytest.raises(kubeling.ApiError, match="Conflict: busy") as caught:
        cluster.create(widget("a"))
    assert caught.value.code == answered
    assert cluster.list("widgets") == []


@pytest.mark.parametrize("role", ["prepare", "validate", "selectable"])
@pytest.mark.parametrize("result", [1.5, {"spec": {}}, [object()]], ids=["float", "dict", "list"])
def test_a_senseless_result_is_a_500(cluster, role, result):
    cluster.install(widgets(**ROLES[role](lambda *_: result)))
    with pytest.raises(kubeling.ApiError, match=r"500 .*<lambda>.*TypeError"):
        cluster.create(widget("a"))


def test_an_async_function_is_refused():
    async def later(*_):
        pass

    with pytest.raises(TypeError, match="plain function"):
        widgets(prepare=later)


def test_functions_get_their_own_copies(cluster):
    kept = []

    def wreck(*objects):
        for obj in filter(None, objects):
            obj["spec"].clear()

    def prepare(new, old):
        kept.append(new)
        wreck(old)

    fields = {"wrecked": wreck, "size": lambda obj: obj["spec"]["size"]}
    cluster.install(widgets(prepare=prepare, validate=wreck, selectable=fields))
    cluster.create(widget("a", size=1))
    assert cluster.patch("widgets", "a", {"spec": {"size": 1}})["metadata"]["generation"] == 1
    wreck(*kept)
    assert cluster.list("widgets", fields="size=1")[0]["spec"] == {"size": 1}


@each_role
def test_a_function_may_call_back_through_the_callers_event_loop(cluster, using):
    async def main():
        loop, calls = asyncio.get_running_loop(), []
        http = httpx.AsyncClient(transport=cluster.transport(), base_url="https://kubeling.invalid")

        def nested(*_):
            calls.append(None)
            if len(calls) == 1:
                inner = http.post(WIDGETS, json=widget("inner"))
                asyncio.run_coroutine_threadsafe(inner, loop).result(10)
                cluster.install(kubeling.Resource("example.com/v1", "Cog", "cogs"))
                cluster.create(config_map("note"))

        cluster.install(widgets(**using(nested)))
        return await http.post(WIDGETS, json=widget("outer"))

    assert asyncio.run(main()).status_code == 201
    assert names(cluster.list("widgets")) == ["inner", "outer"]


def test_a_watch_of_older_objects_runs_no_function_on_the_event_loop(cluster):
    threads = set()

    def size(obj):
        threads.add(threading.current_thread())
        return obj["spec"]["size"]

    with cluster.install(widgets()):
        since = cluster.create(widget("a", size=1))["metadata"]["resourceVersion"]
        cluster.patch("widgets", "a", {"spec": {"size": 2}})
        cluster.create(widget("b", size=2))
    handle = cluster.install(widgets(selectable={"size": size}))

    async def main():
        http = httpx.AsyncClient(transport=cluster.transport(), base_url="https://kubeling.invalid")
        query = {"watch": "1", "fieldSelector": "size=2", "resourceVersion": since}
        async with http.stream("GET", WIDGETS, params=query) as response:
            cluster.delete("widgets", "b")
            handle.stop()
            return [line.split('"')[3] async for line in response.aiter_lines()]

    assert asyncio.run(main()) == ["ADDED", "ADDED", "DELETED"]
    assert threads
    assert threading.current_thread() not in threads
