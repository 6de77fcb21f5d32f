"""A server on loopback that answers as a test tells it to, and kubeconfigs that lead to it."""

import base64
import datetime
import functools
import json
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

SERVER_NAME = "api.cluster.test"
CLIENTS = ("ann", "bob")


class Seen(NamedTuple):
    method: str
    target: str
    headers: object
    body: bytes
    client: str  # the name in its certificate


@functools.cache
def key_pair(name):
    """A self-signed certificate and its key. The server's is also good for 127.0.0.1."""
    from ipaddress import ip_address

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    subject, day = x509.Name.from_rfc4514_string(f"CN={name}"), datetime.timedelta(days=1)
    names = [x509.DNSName(name), x509.IPAddress(ip_address("127.0.0.1"))]
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    return certificate.public_bytes(pem).decode(), secret.decode()


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def reply(code=200, body=b"{}", **headers):
    def act(handler):
        handler.send_response(code)
        for name, value in ({"Content_Type": "application/json"} | headers).items():
            handler.send_header(name.replace("_", "-"), value)
        handler.send_header("Content-Length", str(len(body)))
        handler.end_headers()
        handler.wfile.write(body)

    return act


def hang_up(handler):
    handler.close_connection = True


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        peer = getattr(self.connection, "getpeercert", dict)()
        client = peer["subject"][0][0][1] if peer else ""
        self.server.seen.append(Seen(self.command, self.path, self.headers, body, client))
        (self.server.script.pop(0) if self.server.script else self.server.otherwise)(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_CONNECT = answer  # noqa: N815

    def log_message(self, *_):
        pass


class ScriptedServer(ThreadingHTTPServer):
    """Each request is handed to the next function in `script`, or else to `otherwise`."""

    def __init__(self, folder, *, tls=True):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.seen, self.script, self.otherwise = folder, [], [], reply()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self._tls = _server_context() if tls else None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def finish_request(self, request, address):
        with suppress(OSError):
            secured = self._tls.wrap_socket(request, server_side=True) if self._tls else request
            with secured:
                super().finish_request(secured, address)

    def kubeconfig(self, user=None, name="kubeconfig", **cluster):
        trusted = {"certificate-authority-data": encoded(key_pair(SERVER_NAME)[0])}
        given = {key.replace("_", "-"): value for key, value in cluster.items()}
        config = {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": {"server": self.url} | trusted | given}],
            "users": [{"name": "test", "user": {"token": "theirs"} if user is None else user}],
        }
        (self.folder / name).write_text(json.dumps(config))
        return self.folder / name

    def tokens(self):
        return [each.headers.get("Authorization", "").removeprefix("Bearer ") for each in self.seen]

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


@functools.cache
def _server_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.verify_mode = ssl.CERT_OPTIONAL
    context.load_verify_locations(cadata="".join(key_pair(name)[0] for name in CLIENTS))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pair").write_text("".join(key_pair(SERVER_NAME)))
        context.load_cert_chain(Path(folder, "pair"))
    return context
