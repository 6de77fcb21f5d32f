"""A webhook server on loopback, with TLS, whose answers are Python functions."""

import base64
import datetime
import functools
import ipaddress
import json
import socket
import ssl
import tempfile
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

SERVICE = {"namespace": "hooks", "name": "hook"}
SERVICE_NAME = "hook.hooks.svc"


class Received(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes
    client_port: int

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def review(self):
        return json.loads(self.body)


class Reply(NamedTuple):
    """For an answer that is not plain JSON. A body that is not bytes is an iterable of chunks."""

    status: int = 200
    body: object = b""
    headers: tuple = (("Content-Type", "application/json"),)


def answer(review, **response):
    """The review that answers `review`, be it for admission or for conversion."""
    kind = {key: review[key] for key in ("apiVersion", "kind")}
    return kind | {"response": {"uid": review["request"]["uid"], **response}}


def patching(review, *operations):
    patch = base64.b64encode(json.dumps(operations).encode()).decode()
    return answer(review, allowed=True, patchType="JSONPatch", patch=patch)


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


class WebhookServer:
    """`handlers[path]` gets the decoded body, if any, and returns a dict or a `Reply`."""

    def __init__(self, *, tls=True, names=("127.0.0.1", SERVICE_NAME)):
        self.handlers, self.received, self.connections = {}, [], set()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self._server.context, self.ca = _identity(names) if tls else (None, b"")
        self.ca_bundle = base64.b64encode(self.ca).decode()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def client_config(self, path, handler=None):
        """The `clientConfig` of a webhook that is served at `path`."""
        if handler:
            self.handlers[path] = handler
        return {"url": self.url + path, "caBundle": self.ca_bundle}

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        for connection in self.connections.copy():
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def finish_request(self, connection, address):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError):  # clients hang up on bad certificates and slow answers
            if self.context:
                connection = self.context.wrap_socket(connection, server_side=True)
            self.owner.connections.add(connection)
            try:
                super().finish_request(connection, address)
            finally:
                self.owner.connections.discard(connection)
                connection.close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        owner, body = self.server.owner, self.rfile.read(int(self.headers["Content-Length"] or 0))
        headers = {name.lower(): value for name, value in self.headers.items()}
        received = Received(self.command, self.path, headers, body, self.client_address[1])
        owner.received.append(received)
        handler = owner.handlers.get(received.path, lambda _: Reply(404))
        reply = handler(received.review if body else None)
        self._send(reply if isinstance(reply, Reply) else Reply(body=json.dumps(reply).encode()))

    do_GET = do_POST  # noqa: N815

    def _send(self, reply):
        whole = isinstance(reply.body, bytes)
        framing = ("Content-Length", len(reply.body)) if whole else ("Connection", "close")
        self.send_response(reply.status)
        for name, value in (*reply.headers, framing):
            self.send_header(name, value)
        self.end_headers()
        for chunk in [reply.body] if whole else reply.body:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass


@functools.cache
def _identity(names):
    """A server's context, and its self-signed certificate."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "+".join(names))])
    alternatives = [
        x509.IPAddress(ipaddress.ip_address(name)) if name[0].isdigit() else x509.DNSName(name)
        for name in names
    ]
    day = datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName(alternatives), critical=False)
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "identity.pem")
        path.write_bytes(certificate + secret)
        context.load_cert_chain(path)
    return context, certificate
