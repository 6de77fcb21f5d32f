"""The two sides of a comparison, behind one way of asking."""

import base64
import json
import ssl
import time
import traceback
from http.client import HTTPSConnection, RemoteDisconnected
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

import orjson
import yaml

HEADERS = {"Accept": "application/json", "User-Agent": "conformance/1"}
HUNG_UP = 598  # What kube-apiserver does when a handler panics.
CRASHED = 599
_IDLE = 30.0


class Answer(NamedTuple):
    code: int
    body: Any
    warnings: tuple = ()


class Server:
    patience = 15.0
    young_definition = 5.5  # kube-apiserver delays each create on a definition younger than this.

    def ask(self, step):
        """Carry out a scenario's step, waiting while the server is still filling a cache."""
        method, target = step["request"].split(" ", 1)
        if step.get("query"):
            target += "?" + urlencode(step["query"])
        headers, body = dict(HEADERS), step.get("body")
        if body is not None:
            headers["Content-Type"] = "application/json"
            body = (body if isinstance(body, str) else _as_go_writes(body)).encode()
        headers |= step.get("headers", {})
        deadline = time.monotonic() + self.patience
        while True:
            code, content, warnings = self.send(method, target, body, headers)
            if code != 429 or b"initializing" not in content or time.monotonic() > deadline:
                return Answer(code, _decoded(content), tuple(warnings))
            time.sleep(0.1)

    def wait(self, path, is_ready):
        """Read `path` until `is_ready` holds for what is there, or it cannot be read."""
        deadline = time.monotonic() + self.patience
        while True:
            answer = self.ask({"request": f"GET {path}"})
            if answer.code != 200 or is_ready(answer.body) or time.monotonic() > deadline:
                return answer
            time.sleep(0.02)


def _as_go_writes(value):
    text = json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    return text.translate({ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&"})


def _decoded(content):
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError:
        return content.decode(errors="replace")


class Remote(Server):
    """The server of a kubeconfig with one cluster and a bearer token, on one connection."""

    def __init__(self, kubeconfig):
        config = yaml.safe_load(Path(kubeconfig).read_text())
        cluster = config["clusters"][0]["cluster"]
        authority = base64.b64decode(cluster.get("certificate-authority-data", "")).decode()
        tls = ssl.create_default_context(
            cafile=cluster.get("certificate-authority"), cadata=authority or None
        )
        self._credentials = {"Authorization": f"Bearer {config['users'][0]['user']['token']}"}
        address = urlsplit(cluster["server"]).netloc
        self._connection = HTTPSConnection(address, timeout=70, context=tls)
        self._last_used = time.monotonic()

    def send(self, method, target, body, headers):
        if time.monotonic() - self._last_used > _IDLE:
            self._connection.close()
        self._last_used = time.monotonic()
        self._connection.request(method, target, body, headers | self._credentials)
        try:
            response = self._connection.getresponse()
        except RemoteDisconnected:
            self._connection.close()
            return HUNG_UP, b"the server hung up", []
        return response.status, response.read(), response.headers.get_all("Warning") or []

    def close(self):
        self._connection.close()


class Embedded(Server):
    """Kubeling in this process. An exception is an answer like any other, so that runs go on."""

    patience = 0.2
    young_definition = 0.0

    def __init__(self):
        import kubeling

        self._request = kubeling.Request
        self._cluster = kubeling.Cluster()

    def send(self, method, target, body, headers):
        try:
            request = self._request(method, target, body=body, headers=headers)
            response = self._cluster.api.send(request)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = "/".join(Path(frame.filename).parts[-3:])
            return CRASHED, f"{where}:{frame.lineno} {error!r}".encode(), []
        return response.status, response.body, response.headers.get_all("Warning")

    def close(self):
        self._cluster.__exit__(None, None, None)


def add_arguments(parser):
    parser.add_argument("--real", required=True, metavar="KUBECONFIG", help="the reference")
    parser.add_argument("--against", metavar="KUBECONFIG", help="default: Kubeling, in process")


def connect(arguments):
    """The reference and the server that is held against it."""
    return Remote(arguments.real), Remote(arguments.against) if arguments.against else Embedded()
