"""How a client in this process calls a KubeApi and lets go of its streams.

`send` may block in admission code that calls back through the caller's own event loop, to any
depth. So a call that may block gets a thread of its own, never one from a pool.
"""

import contextvars
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, TypeAlias
from weakref import WeakSet

from ...ports.kube_api import KubeApi, Request, Response

if TYPE_CHECKING:
    from concurrent.futures import Future

MayBlock: TypeAlias = Callable[[Request], bool]


def always(request: Request) -> bool:
    """What must be assumed of an unknown KubeApi: any request may block."""
    return True


class _Closable(Protocol):
    def close(self) -> None: ...


class Caller:
    """One client's way to a KubeApi.

    Both calls raise `TimeoutError` after `timeout` seconds. As over a network, the request then
    still runs to its end, and its answer is thrown away.
    """

    def __init__(self, api: KubeApi, may_block: MayBlock) -> None:
        self._api = api
        self._may_block = may_block
        self._bodies: WeakSet[_Closable] = WeakSet()
        self._lock = threading.Lock()

    def send(self, request: Request, timeout: float | None) -> Response:
        if timeout is None or not self._may_block(request):
            return self._api.send(request)
        answer = self._start(request)
        try:
            return answer.result(timeout)
        except BaseException:
            answer.add_done_callback(_discard)
            raise

    async def asend(self, request: Request, timeout: float | None) -> Response:
        import asyncio

        if not self._may_block(request):
            # Without this, a task that polls would starve the task that it is waiting for.
            await asyncio.sleep(0)
            return self._api.send(request)
        answer = self._start(request)
        try:
            async with asyncio.timeout(timeout):
                return await asyncio.wrap_future(answer)
        except BaseException:
            answer.add_done_callback(_discard)
            raise

    def track(self, body: _Closable) -> None:
        """Have `close_bodies` close a streamed body, unless it is garbage by then."""
        with self._lock:
            self._bodies.add(body)

    def close_bodies(self) -> None:
        with self._lock:
            bodies = list(self._bodies)
        for body in bodies:
            body.close()

    def _start(self, request: Request) -> "Future[Response]":
        from concurrent.futures import Future

        answer: Future[Response] = Future()
        answer.set_running_or_notify_cancel()

        def run() -> None:
            try:
                answer.set_result(self._api.send(request))
            except BaseException as error:
                answer.set_exception(error)

        context = contextvars.copy_context()
        threading.Thread(target=context.run, args=(run,), name="kubeling-call", daemon=True).start()
        return answer


def _discard(answer: "Future[Response]") -> None:
    if answer.exception() is None and (stream := answer.result().stream) is not None:
        stream.close()
