"""The composition root: `Client` and `Cluster`, wired to their adapters as each is first needed."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from io import IOBase
from os import PathLike, fspath
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

from ..adapters.file.schemas import PACKAGED
from ..adapters.system.sources import SystemClock, SystemEntropy
from ..domain.json_types import Object
from ..domain.objects.status import CLOSED
from ..ports.clock import Clock
from ..ports.entropy import Entropy
from ..ports.kube_api import KubeApi, Request
from .arguments import require_method
from .client import sources
from .client.errors import ApiError
from .client.impersonation import Impersonating
from .client.verbs import MANAGER, Objects, Verbs
from .install import Handle, Installable
from .pace import Pace
from .server.plane import MAX_BODY, Plane, load_part
from .server.server import Server

if TYPE_CHECKING:
    from ..adapters.http.fetcher import HttpFetcher
    from ..adapters.http.server import LoopbackServer
    from ..adapters.http.transport import Transport
    from ..ports.fetcher import Fetcher
    from ..ports.journal import Journal
    from .runtime.running import Running
    from .wiring.journals import OwnJournal

NODES = 3
Source: TypeAlias = PathLike[str] | str | bytes | Object


class Client(Verbs):
    """Verbs on plain dicts, and ways in for other clients, over any `KubeApi`."""

    def __init__(self, api: KubeApi) -> None:
        if isinstance(api, Client):
            raise TypeError("Client takes a KubeApi, such as cluster.api, not another client")
        require_method(api, "send", "a KubeApi")
        super().__init__(api)
        self._may_block: Callable[[Request], bool] = lambda _: True
        self._serves_at_once: Callable[[Object], bool] = lambda definition: False
        self._plane: Plane | None = None
        self._installed: dict[Handle, None] = {}

    def apply(
        self,
        source: Source | Iterable[Source],
        *,
        namespace: str | None = None,
        subresource: str | None = None,
        manager: str = MANAGER,
        force: bool = False,
        dry_run: bool = False,
    ) -> Objects:
        """Server-side apply of a file, a folder, YAML text, a dict, or a list of these.

        Everything is read before anything is applied. Definitions and namespaces go first, and
        a definition is served by the time this returns. `namespace` is for objects that name none.
        """
        objects = sources.in_order(objects_in(source))
        options = namespace, subresource, manager, force, dry_run
        applied = [self._apply(obj, *options) for obj in objects if sources.goes_first(obj)]
        if late := [o for o in applied if sources.is_definition(o) and not self._serves_at_once(o)]:
            from .client.establishing import await_served

            await_served(self.api, () if dry_run else late, objects)
            self._resources.forget()
        return applied + [self._apply(obj, *options) for obj in objects[len(applied) :]]

    def install(self, extension: Installable) -> Handle:
        """Put a `Controller`, a `Validator` or the like to work, until the result is stopped."""
        if isinstance(extension, type) or not hasattr(extension, "_install"):
            raise TypeError(f"install takes something like Validator(function), not {extension!r}")
        handle = Handle(extension._install(self.api, self._plane), self._uninstalled)
        self._installed[handle] = None
        return handle

    def _uninstalled(self, handle: Handle) -> None:
        del self._installed[handle]

    def _stop_installed(self) -> None:
        for handle in reversed(list(self._installed)):
            with suppress(Exception):  # What it died of was logged when it did.
                handle.stop()

    def as_user(self, user: str, *, groups: Iterable[str] = ()) -> "Client":
        """A client that impersonates `user`."""
        client = Client(Impersonating(self.api, user, groups))
        client._may_block, client._serves_at_once = self._may_block, self._serves_at_once
        client._installed = self._installed
        return client

    def transport(self) -> "Transport":
        """For `transport=` of an httpx or httpx2 client, sync or async."""
        from ..adapters.http.transport import transport_for

        return transport_for(self.api, self._may_block)

    def api_client(self) -> Any:
        """A `kubernetes.client.ApiClient` that uses no socket."""
        from ..adapters.k8s.official import api_client

        return api_client(self.api, self._may_block)

    def async_api_client(self) -> Any:
        """A `kubernetes.aio.client.ApiClient` that uses no socket."""
        from ..adapters.k8s.official_async import async_api_client

        return async_api_client(self.api, self._may_block)


def objects_in(source: object) -> Iterable[Object]:
    if isinstance(source, str | bytes):
        return sources.objects_in_text(source)
    if isinstance(source, Mapping):
        return sources.objects_given(dict(source))
    if isinstance(source, IOBase):
        return sources.objects_in_text(source.read())
    if hasattr(source, "to_dict"):
        raise TypeError(
            f"apply takes plain dicts, not a {type(source).__name__}; the official client's "
            "ApiClient.sanitize_for_serialization() makes one of a model"
        )
    if isinstance(source, Iterable):
        return [obj for each in source for obj in objects_in(each)]
    if not isinstance(source, PathLike):
        raise TypeError(f"apply takes a Path, YAML text, a dict or a list of these, not {source!r}")
    from pathlib import Path

    from ..adapters.file.manifests import read_manifests

    path = Path(source)
    path.stat()  # a missing path is a FileNotFoundError
    return sources.objects_read(read_manifests(path), fspath(path))


class LazyHttp:
    """Importing httpx takes longer than starting a cluster, and most never call out."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._fetcher: HttpFetcher | None = None
        self._closed = False

    def open(self) -> "HttpFetcher":
        from ..adapters.http.fetcher import HttpFetcher

        with self._lock:
            if self._closed:
                raise OSError("the cluster has been closed")
            self._fetcher = self._fetcher or HttpFetcher()
            return self._fetcher

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._fetcher:
            self._fetcher.close()


def _files_at(
    path: PathLike[str] | str | None, format_: str | None, journal: "Journal | None"
) -> "OwnJournal | None":
    if path is None:
        if format_ is not None:
            raise ValueError("a format needs a path")
        return None
    if journal is not None:
        raise ValueError("give a path or a journal, not both")
    from .wiring.journals import open_journal

    return open_journal(path, format_)


def _require_forkable(base: object, *, alone: bool) -> None:
    if not isinstance(base, Cluster):
        raise TypeError(f"a base is a kubeling.Cluster, not {base!r}")
    if base._hybrid:
        raise ValueError("a hybrid cannot be forked: the copy would share the real cluster")
    if not alone:
        raise ValueError("a fork lives in memory, and takes no path, journal or upstream")
    base._require_open()


class Cluster(Client):
    """A Kubernetes API server in this process. It has no thread, socket or key until `serve`."""

    def __init__(
        self,
        *,
        path: PathLike[str] | str | None = None,
        format: Literal["sqlite", "yaml"] | None = None,
        journal: "Journal | None" = None,
        upstream: Client | KubeApi | None = None,
        local: Iterable[str] = (),
        clock: Clock | None = None,
        entropy: Entropy | None = None,
        fetcher: "Fetcher | None" = None,
        services: Mapping[str, str] | None = None,
        max_body: int = MAX_BODY,
        controllers: bool = False,
        nodes: int = NODES,
        base: "Cluster | None" = None,
        reported_version: str | None = None,
        without: Iterable[str] = (),
    ) -> None:
        without = (without,) if isinstance(without, str) else tuple(without)
        is_disguised = reported_version is not None or without
        if is_disguised and upstream is not None:
            raise ValueError("a hybrid reports the version and the groups of its upstream")
        if base is not None:
            _require_forkable(base, alone=path is None and journal is None and upstream is None)
        self._settings: dict[str, Any] = {
            "clock": clock,
            "entropy": entropy,
            "fetcher": fetcher,
            "max_body": max_body,
            "controllers": controllers,
            "nodes": nodes,
            "reported_version": reported_version,
            "without": without,
        }
        if not isinstance(nodes, int) or nodes < 0:
            raise ValueError(f"nodes is how many simulated nodes to start with, not {nodes!r}")
        if controllers and upstream is not None:
            raise ValueError("a hybrid runs no controllers: they would act on the real cluster")
        if max_body < 1:
            raise ValueError(f"max_body is a number of bytes, not {max_body!r}")
        for adapter, method, protocol in (
            (clock, "now", "a clock"),
            (entropy, "take", "an entropy source"),
            (fetcher, "fetch", "a fetcher"),
            (journal, "record", "a journal"),
        ):
            if adapter is not None:
                require_method(adapter, method, protocol)
        sides = None
        if upstream is not None or local != ():
            from .wiring.hybrid import sides_of

            sides = sides_of(upstream, local)
        self._http = LazyHttp()
        self._files = _files_at(path, format, journal)
        journal = self._files or journal
        try:
            supplies = clock or SystemClock(), entropy or SystemEntropy()
            plane = Plane(PACKAGED, *supplies, max_body, journal, base._plane if base else None)
            plane.pace, plane.has_controllers = self._new_pace(clock, entropy), controllers
            if is_disguised:
                load_part("disguise").disguise(plane.catalog, reported_version, without)
            plane.has_namespaces = sides is None or "v1" in sides.local
            plane.outside.fetcher = self._http.open if fetcher is None else lambda: fetcher
            for service, url in (services or {}).items():
                plane.outside.map_service(service, url)
            make_server = Server if journal is None else load_part("durability").DurableServer
            self._server: Server = make_server(plane)
        except BaseException:
            if self._files:
                self._files.close()
            raise
        self._listeners: set[LoopbackServer] = set()
        self._hybrid = sides.joined(self._server) if sides else None
        front = self._hybrid or self._server
        super().__init__(front)
        self._may_block = front.may_block
        self._serves_at_once = sides.local.hold_definition if sides else lambda definition: True
        self._plane = plane
        self._built_in: Running | None = None
        if controllers:
            self._start_controllers(nodes)

    def _new_pace(self, clock: Clock | None, entropy: Entropy | None) -> Pace:
        return Pace(clock, entropy)

    def _start_controllers(self, nodes: int) -> None:
        from .components.manager import start_built_in

        try:
            self._built_in = start_built_in(self, nodes)
        except BaseException:
            self.close()
            raise

    def fork(self) -> "Cluster":
        """An independent cluster in memory: the same objects and settings, nothing installed."""
        return Cluster(base=self, **self._settings)

    def map_service(self, service: str, url: str | None) -> None:
        """Call `url` for webhooks that name the Service `NAMESPACE/NAME` or `NAMESPACE/NAME:PORT`.

        The certificate of an `https` URL must be for `NAME.NAMESPACE.svc`. None ends the mapping.
        """
        self._server.plane.outside.map_service(service, url)

    def serve(
        self, *, port: int = 0, kubeconfig: PathLike[str] | str | None = None
    ) -> "LoopbackServer":
        """Listen on loopback with TLS and a token, until the result or the cluster closes."""
        from pathlib import Path

        from ..adapters.http.server import LoopbackServer

        self._require_open()
        listener = LoopbackServer(
            self.api,
            port=port,
            kubeconfig=None if kubeconfig is None else Path(kubeconfig),
            max_body=self._server.plane.max_body,
            accepts_token=self._server.accepts_token,
            on_close=self._forget,
        )
        self._listeners.add(listener)
        self._server.plane.administrator_tokens.add(listener.token)
        if self._server.closed:  # by another thread, which may have missed this listener
            listener.close()
            self._require_open()
        if self._files:
            self._files.lock.sign(f"; reach it with the kubeconfig {listener.kubeconfig}")
        return listener

    def close(self) -> None:
        """Stop what is installed, all watches and all listeners. Later requests get 503."""
        # Requests go on while controllers stop, and must still meet their admission and types.
        self._server.plane.outside.is_sealed = True
        self._stop_installed()
        if self._built_in:
            with suppress(Exception):  # What they died of was logged when they did.
                self._built_in.stop()
        self._server.close()
        if self._hybrid:
            self._hybrid.close()
        if self._files:
            self._files.close()
        self._http.close()
        for listener in self._listeners.copy():
            listener.close()

    def _forget(self, listener: "LoopbackServer") -> None:
        self._listeners.discard(listener)
        self._server.plane.administrator_tokens.discard(listener.token)

    def _require_open(self) -> None:
        if self._server.closed:
            raise ApiError(CLOSED.as_object())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
