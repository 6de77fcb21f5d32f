"""Real client libraries write to and watch one cluster, through each way in."""

import asyncio
import json

import httpx
import httpx2
import kubernetes
import lightkube
import pytest
from kubernetes.aio import client as aio_client
from kubernetes.aio import watch as aio_watch
from lightkube import codecs
from lightkube.resources.core_v1 import ConfigMap

from support.objects import CONFIG_MAPS, config_map

BASE = "https://kubeling.invalid"


@pytest.mark.parametrize("library", [httpx, httpx2])
def test_httpx(cluster, library):
    with (
        library.Client(transport=cluster.transport(), base_url=BASE) as client,
        client.stream("GET", CONFIG_MAPS, params={"watch": "true"}) as watch,
    ):
        created = client.post(CONFIG_MAPS, json=config_map("a")).json()
        assert json.loads(next(watch.iter_lines()))["object"] == created == cluster.get("cm", "a")


@pytest.mark.parametrize("library", [httpx, httpx2])
def test_async_httpx(cluster, library):
    async def write_and_watch():
        async with (
            library.AsyncClient(transport=cluster.transport(), base_url=BASE) as client,
            client.stream("GET", CONFIG_MAPS, params={"watch": "true"}) as watch,
        ):
            event = asyncio.ensure_future(anext(watch.aiter_lines()))
            await asyncio.sleep(0)
            await client.post(CONFIG_MAPS, json=config_map("a"))
            return json.loads(await event)

    assert asyncio.run(write_and_watch())["object"] == cluster.get("cm", "a")


def test_lightkube(cluster):
    settings = lightkube.KubeConfig.from_one(
        cluster=lightkube.config.models.Cluster(server=BASE), user=lightkube.config.models.User()
    )
    client = lightkube.Client(settings, transport=cluster.transport(), trust_env=False)
    client.create(codecs.from_dict(config_map("a", k="v")))
    type_, seen = next(iter(client.watch(ConfigMap)))
    assert (type_, seen.data) == ("ADDED", cluster.get("cm", "a")["data"])


@pytest.mark.parametrize("socket", [False, True])
def test_the_official_client(cluster, socket):
    if socket:
        connection = kubernetes.config.new_client_from_config(str(cluster.serve().kubeconfig))
    else:
        connection = cluster.api_client()
    with connection:
        core, watcher = kubernetes.client.CoreV1Api(connection), kubernetes.watch.Watch()
        core.create_namespaced_config_map("default", config_map("a"))
        events = watcher.stream(core.list_namespaced_config_map, "default", _request_timeout=10)
        assert next(events)["type"] == "ADDED"
        cluster.delete("cm", "a")
        assert next(events)["type"] == "DELETED"
        events.close()
        with pytest.raises(kubernetes.client.ApiException, match="not found"):
            core.read_namespaced_config_map("a", "default")


def test_the_official_asyncio_client(cluster):
    async def write_and_watch():
        async with cluster.async_api_client() as connection, aio_watch.Watch() as watcher:
            core = aio_client.CoreV1Api(connection)
            event = asyncio.ensure_future(
                anext(watcher.stream(core.list_namespaced_config_map, "default"))
            )
            await asyncio.sleep(0)
            await core.create_namespaced_config_map("default", config_map("a"))
            return await asyncio.wait_for(event, 10)

    assert asyncio.run(write_and_watch())["raw_object"] == cluster.get("cm", "a")
