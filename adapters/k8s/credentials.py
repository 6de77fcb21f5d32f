"""What a client shows to a real cluster, kept up to date as it rotates."""

import base64
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Protocol

from ...domain.json_types import Object

PLUGIN_SECONDS = 75.0
_CLOCK_SKEW_SECONDS = 10


class Identity(NamedTuple):
    authorization: str = ""
    certificate: bytes = b""  # PEM: the chain, then its key


class Credentials(Protocol):
    def current(self, refused: Identity | None = None) -> Identity:
        """What to show now, given what has just met a 401. Raises `PermissionError` for none."""


class Reread:
    """A file that is replaced now and then. While it is missing or empty, its last text holds."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._content = path.read_bytes()
        if not self._content.strip():
            raise ValueError(f"{path} is empty")

    def read(self) -> bytes:
        with suppress(OSError):
            self._content = self._path.read_bytes().strip() or self._content
        return self._content


def _now(source: Reread | bytes) -> bytes:
    return (source if isinstance(source, bytes) else source.read()).strip()


class Stored(NamedTuple):
    token: Reread | bytes = b""
    certificate: Reread | bytes = b""
    key: Reread | bytes = b""
    password: str = ""  # USER:PASSWORD

    def current(self, refused: Identity | None = None) -> Identity:
        pair = _now(self.certificate) + b"\n" + _now(self.key) if self.certificate else b""
        if token := _now(self.token):
            return Identity(f"Bearer {token.decode(errors='replace')}", pair)
        basic = base64.b64encode(self.password.encode()).decode()
        return Identity(f"Basic {basic}" if basic else "", pair)


class Plugin:
    """An exec plug-in. It runs when first needed, on expiry and after a 401, once at a time.

    One that is slow may be waiting for a person to log in. So requests give up, but it runs on.
    """

    def __init__(self, run: Callable[[], Object], stored: Stored, hint: str) -> None:
        self._run, self._stored, self._hint = run, stored, hint
        self._lock = threading.Lock()
        self._identity = Identity()
        self._expiry = -math.inf
        self._renewal: Future[Identity] | None = None

    def current(self, refused: Identity | None = None) -> Identity:
        with self._lock:
            if self._renewal is None:
                if refused is not self._identity and time.time() < self._expiry:
                    return self._identity
                self._renewal = Future()
                name, arguments = "kubeling-credentials", (self._renewal,)
                threading.Thread(target=self._renew, args=arguments, name=name, daemon=True).start()
            renewal = self._renewal
        try:
            return renewal.result(PLUGIN_SECONDS)
        except TimeoutError:
            why = f"the credential plug-in has not finished within {PLUGIN_SECONDS:g} s"
            raise PermissionError(why) from None

    def _renew(self, renewal: Future[Identity]) -> None:
        identity, expiry = self._identity, -math.inf
        failure = None
        try:
            identity, expiry = self._read(self._run())
        except Exception as error:
            hint = self._hint if isinstance(error, FileNotFoundError) else ""
            failure = PermissionError(f"the credential plug-in failed: {error}\n{hint}".strip())
        with self._lock:
            self._identity, self._expiry, self._renewal = identity, expiry, None
        if failure:
            renewal.set_exception(failure)
        else:
            renewal.set_result(identity)

    def _read(self, status: Object) -> tuple[Identity, float]:
        token = status.get("token")
        pair = [status.get("clientCertificateData") or "", status.get("clientKeyData") or ""]
        if not token and not all(pair):
            raise ValueError("it gave neither a token nor a certificate with its key")
        certificate = "\n".join(pair).encode() if all(pair) else self._stored.current().certificate
        stamp = status.get("expirationTimestamp")
        expiry = datetime.fromisoformat(stamp).timestamp() if stamp else math.inf
        early = min(_CLOCK_SKEW_SECONDS, max(expiry - time.time(), 0) / 10)
        return Identity(f"Bearer {token}" if token else "", certificate), expiry - early
