"""Clients that write PodTemplates: no controller touches those, and a delete tells its revision."""

import asyncio
from collections import Counter
from itertools import count, cycle

import orjson

from ..objects import deployment, namespace, widget, widget_definition
from .ledger import State

NAMESPACES = [f"team-{number}" for number in range(8)]
COLOURS = ("red", "blue")
FORBIDDEN = "black"
JSON, MERGE = "application/json", "application/merge-patch+json"
APPLY = "application/apply-patch+yaml"
COUNTERS = [(NAMESPACES[0], "counter"), (NAMESPACES[1], "counter")]
CONTENDED = NAMESPACES[2], "contended"
BALLAST = "default", "ballast"
# A history holds 32 MiB of superseded objects.
_BALLAST_SIZE, _BALLAST_WRITES = 1024 * 1024, 34
_DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def path(namespace=None, name=None):
    prefix = f"/api/v1/namespaces/{namespace}" if namespace else "/api/v1"
    return f"{prefix}/podtemplates/{name}" if name else f"{prefix}/podtemplates"


def owned(number):
    return NAMESPACES[number % len(NAMESPACES)], f"own-{number // len(NAMESPACES)}"


def template(key, colour, count, argument="serve"):
    metadata = {"namespace": key[0], "name": key[1]} | _marks(colour, count)["metadata"]
    spec = {"containers": [{"name": "app", "image": "app:1", "args": [argument]}]}
    kind = {"apiVersion": "v1", "kind": "PodTemplate"}
    return kind | {"metadata": metadata, "template": {"spec": spec}}


def _marks(colour, count, counter="count"):
    return {"metadata": {"labels": {"colour": colour}, "annotations": {counter: str(count)}}}


async def ask(line, method, target, body=None, media=JSON, *, also=()):
    """The answer if it is a success, or None if its status is among `also`."""
    status, answer = await line.ask(method, target, orjson.dumps(body) if body else b"", media)
    if status == 503 and b"closed" in answer:
        raise ConnectionError(answer)
    assert status < 300 or status in also, f"{method} {target}: {status} {answer}"
    return orjson.loads(answer) if status < 300 else None


class Writers:
    """Each job is a generator that pauses between writes, so that it can be halted there."""

    def __init__(self):
        self.acknowledged = []
        self.unanswered = Counter()
        self.conflicts = 0

    async def _write(self, line, method, key, body=None, media=JSON, *, also=()):
        target = path(key[0], None if method == "POST" else key[1])
        query = "?fieldManager=load&force=true" if media == APPLY else ""
        self.unanswered.update([key, (key, method)])
        answer = await ask(line, method, target + query, body, media, also=also)
        self.unanswered.subtract([key, (key, method)])
        if answer:
            self.acknowledged.append((State.of(answer), method == "DELETE"))
        return answer

    async def prepare(self, line):
        for name in NAMESPACES:
            await ask(line, "POST", "/api/v1/namespaces", namespace(name))
        for key in (*COUNTERS, CONTENDED):
            await self._write(line, "POST", key, template(key, "red", 1))

    async def flood(self, line):
        """Turn the history over, and fill the buffers of those who do not read."""
        await self._write(line, "POST", BALLAST, template(BALLAST, "grey", 1, "x" * _BALLAST_SIZE))
        for number in range(_BALLAST_WRITES):
            await self._write(line, "PATCH", BALLAST, _marks("grey", number + 2), MERGE)
        await self._write(line, "DELETE", BALLAST)

    async def own(self, line, number):
        """Every verb in turn on one object, which moves in and out of the selections."""
        key, counts, colours = owned(number), count(1), cycle(("red", "red", "blue"))
        verbs = ("POST", JSON), ("PATCH", MERGE), ("PUT", JSON), ("PATCH", APPLY)
        while True:
            for method, media in verbs:
                body = template(key, next(colours), next(counts))
                yield await self._write(line, method, key, body, media)
            yield await self._write(line, "DELETE", key)

    async def increment(self, line, number):
        key = COUNTERS[number % len(COUNTERS)]
        while True:
            obj = await ask(line, "GET", path(*key))
            obj["metadata"]["annotations"]["count"] = str(State.of(obj).count + 1)
            self.conflicts += not await self._write(line, "PUT", key, obj, also=[409])
            yield

    async def patch(self, line, number):
        """With no resourceVersion, so there is no excuse for a conflict."""
        for turn in count(1):
            marks = _marks(COLOURS[turn % 2], turn, f"writer-{number}")
            yield await self._write(line, "PATCH", CONTENDED, marks, MERGE)

    async def trespass(self, line, number):
        """A policy must refuse this for as long as the cluster answers at all."""
        body = template(("default", f"forbidden-{number}"), FORBIDDEN, 1)
        while True:
            assert not await ask(line, "POST", path("default"), body, also=[400, 403])
            yield

    async def redefine(self, line, number):
        """A definition is served when its create is answered, and takes its objects with it."""
        definition = widget_definition("Cluster")
        group = definition["spec"]["group"] = f"load-{number}.example.com"
        name = definition["metadata"]["name"] = f"widgets.{group}"
        target, obj = f"/apis/{group}/v1/widgets", widget("a") | {"apiVersion": f"{group}/v1"}
        while True:
            yield await ask(line, "POST", _DEFINITIONS, definition)
            yield await ask(line, "POST", target, obj)
            yield await ask(line, "DELETE", f"{_DEFINITIONS}/{name}")
            assert not await ask(line, "GET", target, also=[404])
            await asyncio.sleep(0.2)

    async def deploy(self, line, number):
        """Work for the controllers and the allocator."""
        for turn in count():
            name = f"passing-{number}-{turn}"
            yield await ask(line, "POST", "/api/v1/namespaces", namespace(name))
            deployments = f"/apis/apps/v1/namespaces/{name}/deployments"
            yield await ask(line, "POST", deployments, deployment())
            await asyncio.sleep(1)
            yield await ask(line, "DELETE", f"/api/v1/namespaces/{name}")
