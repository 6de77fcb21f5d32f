"""Small stand-ins for a KubeApi and its streams, for testing what sits in front of one."""

import asyncio
import json
import queue
import threading
from collections import deque

from kubeling.ports.kube_api import Response

PATIENCE = 10  # Seconds after which a test that waits for something is called hung.


class FakeStream:
    """Gives out what is `put`; ends after `end()`, or at once on `close()`."""

    def __init__(self, *chunks):
        self._chunks = deque(chunks)
        self._changed = threading.Condition()
        self.closed = threading.Event()
        self.awaited = threading.Event()

    def put(self, chunk):
        with self._changed:
            self._chunks.append(chunk)
            self._changed.notify_all()

    def end(self):
        self.put(b"")

    def close(self):
        with self._changed:
            self.closed.set()
            self._changed.notify_all()

    def read(self, timeout=None):
        with self._changed:
            if not self._chunks:
                self.awaited.set()
            if not self._changed.wait_for(self._ready, timeout):
                raise TimeoutError
            return b"" if self.closed.is_set() else self._chunks.popleft()

    async def aread(self, timeout=None):
        async with asyncio.timeout(timeout):
            while not self._ready():
                await asyncio.sleep(0.001)
        return self.read()

    def _ready(self):
        return bool(self._chunks) or self.closed.is_set()

    def __iter__(self):
        return iter(self.read, b"")

    async def __aiter__(self):
        while chunk := await self.aread():
            yield chunk


class FakeApi:
    """Records each request, and answers with a fixed response or with what a function returns."""

    def __init__(self, answer=None):
        self.answer = answer or json_response({})
        self.requests = []

    def send(self, request):
        self.requests.append(request)
        return self.answer(request) if callable(self.answer) else self.answer


class HeldApi:
    """Blocks in `send`, as admission code may, until it is given a response."""

    def __init__(self):
        self.entered = threading.Event()
        self._responses = queue.SimpleQueue()

    def release(self, response):
        self._responses.put(response)

    def send(self, request):
        self.entered.set()
        return self._responses.get(timeout=PATIENCE)


def json_response(body, status=200):
    return Response(status, {"Content-Type": "application/json"}, json.dumps(body).encode())


def streaming(stream):
    return Response(200, {"Content-Type": "application/json"}, stream=stream)


def config_map(name):
    metadata = {"name": name, "namespace": "default", "resourceVersion": "1"}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}


def added(name):
    return json.dumps({"type": "ADDED", "object": config_map(name)}).encode() + b"\n"
