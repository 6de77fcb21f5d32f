"""The ways into a cluster, behind one async face.

`connect()` gives one client's line. Its `ask` returns a status and a body, and its `watch` a status
and the chunks to come. A line that the server has ended raises `ConnectionError` or `EOFError`.
"""

import asyncio
import base64
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing

import httpx
import yaml

import kubeling

_BUFFER = 16 * 1024
_BASE = "https://kubeling.invalid"


class Loopback:
    """Speaks HTTP by hand, so that the clients leave most of the machine to the server."""

    def __init__(self, kubeconfig):
        config = yaml.safe_load(kubeconfig.read_text())
        cluster = config["clusters"][0]["cluster"]
        authority = base64.b64decode(cluster["certificate-authority-data"]).decode()
        self.tls = ssl.create_default_context(cadata=authority)
        self.address = "127.0.0.1", int(cluster["server"].rpartition(":")[2])
        self._token = config["users"][0]["user"]["token"]
        # One thread shakes hands for all clients; with hundreds at once it would time them out.
        self._door = asyncio.Semaphore(16)

    def request(self, method, target, body=b"", media="application/json"):
        return (
            f"{method} {target} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {media}\r\n"
            f"Authorization: Bearer {self._token}\r\nContent-Length: {len(body)}\r\n\r\n"
        ).encode() + body

    @asynccontextmanager
    async def connect(self, *, secure=True):
        tls = self.tls if secure else None
        async with self._door:
            reader, writer = await asyncio.open_connection(*self.address, limit=_BUFFER, ssl=tls)
        try:
            yield _Wire(self, reader, writer)
        finally:
            writer.transport.abort()


class _Wire:
    def __init__(self, way, reader, writer):
        self._way, self._reader, self._writer = way, reader, writer
        self.send = writer.write

    def reset_on_close(self):
        linger_not = b"\1\0\0\0\0\0\0\0"
        self._writer.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_LINGER, linger_not
        )

    async def _head(self, *request):
        self.send(self._way.request(*request))
        return await self._reader.readuntil(b"\r\n\r\n")

    async def ask(self, *request):
        head = await self._head(*request)
        length = head.partition(b"Content-Length: ")[2].partition(b"\r")[0]
        return int(head[9:12]), await self._reader.readexactly(int(length))

    async def watch(self, target):
        return int((await self._head("GET", target))[9:12]), self._chunks()

    async def _chunks(self):
        while size := int(await self._reader.readuntil(b"\r\n"), 16):
            yield (await self._reader.readexactly(size + 2))[:-2]
        await self._reader.readexactly(2)


class _OnThread:
    """Each client has a thread of its own."""

    def __init__(self, cluster):
        self._cluster, self._thread = cluster, ThreadPoolExecutor(1)

    def _run(self, function, *arguments):
        return asyncio.wrap_future(self._thread.submit(function, *arguments))

    async def _chunks(self, chunks):
        while chunk := await self._run(next, chunks, b""):
            yield chunk

    def close(self):
        self._thread.shutdown(wait=False)


class _Direct(_OnThread):
    async def ask(self, method, target, body, media):
        request = kubeling.Request(method, target, body, {"Content-Type": media})
        response = await self._run(self._cluster.api.send, request)
        return response.status, response.body

    async def watch(self, target):
        response = await self._run(self._cluster.api.send, kubeling.Request("GET", target))
        return response.status, self._chunks(iter(response.stream or ()))


class _SyncHttpx(_OnThread):
    def __init__(self, cluster):
        super().__init__(cluster)
        self._http = httpx.Client(transport=cluster.transport(), base_url=_BASE, timeout=600)

    async def ask(self, *request):
        response = await self._run(self._http.send, _built(self._http, *request))
        return response.status_code, response.content

    async def watch(self, target):
        request = _built(self._http, "GET", target)
        response = await self._run(lambda: self._http.send(request, stream=True))
        return response.status_code, self._chunks(response.iter_raw())


class _AsyncHttpx:
    def __init__(self, cluster):
        self._transport = cluster.transport()
        self._http = httpx.AsyncClient(transport=self._transport, base_url=_BASE, timeout=600)

    async def ask(self, *request):
        response = await self._http.send(_built(self._http, *request))
        return response.status_code, response.content

    async def watch(self, target):
        response = await self._http.send(_built(self._http, "GET", target), stream=True)
        return response.status_code, response.aiter_raw()

    def close(self):
        self._transport.close()


def _built(http, method, target, body=b"", media="application/json"):
    return http.build_request(method, target, content=body, headers={"Content-Type": media})


class InProcess:
    """Clients use `cluster.api`, sync httpx and async httpx by turns."""

    def __init__(self, cluster):
        self._cluster, self._lines = cluster, 0

    @asynccontextmanager
    async def connect(self):
        self._lines += 1
        with closing((_Direct, _SyncHttpx, _AsyncHttpx)[self._lines % 3](self._cluster)) as line:
            yield line
