"""A KubeApi behind TLS on the loopback address, for clients outside this process."""

import hmac
import math
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from ...ports.kube_api import Headers, KubeApi
from .certificates import loopback_tls
from .holder import Holder
from .kubeconfig import new_token, write_kubeconfig
from .site import Site

_GRACE_SECONDS = 0.25


def _no_other_token(token: str) -> bool:
    return False


class LoopbackServer(Holder):
    """Listens from the moment it is built until it is closed.

    `token` is the administrator's and never reaches `api`. Another bearer token is passed on if
    `accepts_token` knows it; every other request gets 401. Without a `kubeconfig` path, the file
    is put in a temporary folder that goes with the server.

    Raises an `OSError` that says why if the port or the path cannot be had.
    """

    def __init__(
        self,
        api: KubeApi,
        *,
        port: int = 0,
        kubeconfig: Path | None = None,
        max_body: int = 3 * 1024 * 1024,
        accepts_token: Callable[[str], bool] = _no_other_token,
        on_close: Callable[["LoopbackServer"], object] = lambda _: None,
    ) -> None:
        super().__init__()
        self._accepts_token = accepts_token
        self.token = new_token()
        tls, authority = loopback_tls()
        site = Site(
            api.send,
            port=port,
            tls=tls,
            max_body=max_body,
            idle=math.inf,
            grace=_GRACE_SECONDS,
            authenticate=self._authenticate,
        )
        self.url = site.url
        with ExitStack() as resources:
            resources.enter_context(site)
            if kubeconfig is None:
                kubeconfig = Path(tempfile.mkdtemp(prefix="kubeling-"), "kubeconfig")
                # A finalizer also runs when the program ends without closing.
                resources.callback(weakref.finalize(self, _remove, kubeconfig.parent, os.getpid()))
            self.kubeconfig = Path(kubeconfig).expanduser().absolute()
            write_kubeconfig(self.kubeconfig, url=self.url, authority=authority, token=self.token)
            resources.callback(on_close, self)
            self._resources = resources.pop_all()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.url}>"

    def _authenticate(self, headers: list[tuple[str, str]]) -> Headers | None:
        others = [pair for pair in headers if pair[0].lower() != "authorization"]
        if len(others) != len(headers) - 1:
            return None
        credentials = next(value for name, value in headers if name.lower() == "authorization")
        scheme, _, token = credentials.partition(" ")
        if scheme.lower() != "bearer" or not token:
            return None
        if hmac.compare_digest(token.encode(), self.token.encode()):
            return Headers(others)
        return Headers(headers) if self._accepts_token(token) else None


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # A forked child leaves it to its parent.
        shutil.rmtree(folder, ignore_errors=True)
