"""The servers in the race, and the ways in to them, each as one function that sends a request."""

import base64
import ssl
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPSConnection
from pathlib import Path
from shutil import rmtree
from urllib.parse import urlsplit

import httpx
import yaml

import kubeling

Send = Callable[[str, str, bytes, str], int]
"""From method, target, body and content type to the status, with the reply read but not parsed."""

REAL_CLUSTER = Path(__file__).parents[1] / "tools" / "real-cluster"
FIRST_REQUEST = "/api/v1/namespaces"
_FIRST_ANSWER = {
    "direct": f"cluster.api.send(kubeling.Request('GET', '{FIRST_REQUEST}')).status",
    "httpx": "__import__('httpx').Client(transport=cluster.transport(), "
    f"base_url='https://kubeling.invalid').get('{FIRST_REQUEST}').status_code",
}


@contextmanager
def over_tls(kubeconfig: Path) -> Iterator[Send]:
    config = yaml.safe_load(kubeconfig.read_text())
    cluster, token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
    embedded = base64.b64decode(cluster.get("certificate-authority-data", "")).decode()
    tls = ssl.create_default_context(
        cafile=cluster.get("certificate-authority"), cadata=embedded or None
    )
    with closing(HTTPSConnection(urlsplit(cluster["server"]).netloc, context=tls)) as connection:

        def send(method: str, target: str, body: bytes, media: str) -> int:
            headers = {
                "Authorization": f"Bearer {token}",
                "Content-Type": media,
                "User-Agent": "race",
            }
            connection.request(method, target, body, headers)
            response = connection.getresponse()
            response.read()
            return response.status

        yield send


@contextmanager
def real(folder: Path) -> Iterator[Send]:
    """Keys and certificates in `folder` are reused, so only the first start makes them."""
    rmtree(folder / "etcd-data", ignore_errors=True)
    try:
        subprocess.run([REAL_CLUSTER, "up", folder], check=True, stdout=subprocess.DEVNULL)
        with over_tls(folder / "kubeconfig") as send:
            yield send
    finally:
        subprocess.run([REAL_CLUSTER, "down", folder], check=True)


@contextmanager
def loopback(folder: Path, data: str | None = None) -> Iterator[Send]:
    kubeconfig = folder / f"kubeling-{data or 'memory'}-kubeconfig"
    command = [
        Path(sys.executable).with_name("kubeling"),
        "serve",
        "--write-kubeconfig",
        kubeconfig,
        *(["--data", folder / data] if data else []),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout and server.stdout.readline(), "kubeling serve did not start"
            with over_tls(kubeconfig) as send:
                yield send
        finally:
            server.terminate()


@contextmanager
def direct(_: Path) -> Iterator[Send]:
    with kubeling.Cluster() as cluster:

        def send(method: str, target: str, body: bytes, media: str) -> int:
            headers = {"Content-Type": media, "User-Agent": "race"}
            return cluster.api.send(kubeling.Request(method, target, body, headers)).status

        yield send


@contextmanager
def through_httpx(_: Path) -> Iterator[Send]:
    with (
        kubeling.Cluster() as cluster,
        httpx.Client(transport=cluster.transport(), base_url="https://kubeling.invalid") as client,
    ):

        def send(method: str, target: str, body: bytes, media: str) -> int:
            return client.request(
                method, target, content=body, headers={"Content-Type": media}
            ).status_code

        yield send


CONTENDERS = {
    "real": real,
    "direct": direct,
    "httpx": through_httpx,
    "loopback": loopback,
    # Over loopback too, and each write is synced before it is answered, as etcd's are.
    "sqlite": partial(loopback, data="state.db"),
}


def cold_start(name: str, folder: Path) -> float:
    """Seconds from starting a new process to its first list of namespaces."""
    began = time.perf_counter()
    if name in _FIRST_ANSWER:
        answer = _FIRST_ANSWER[name]
        program = f"import kubeling; cluster = kubeling.Cluster(); print({answer}, flush=True)"
        with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
            assert child.stdout and child.stdout.readline().strip() == b"200"
            return time.perf_counter() - began
    with CONTENDERS[name](folder) as send:
        assert send("GET", FIRST_REQUEST, b"", "application/json") == 200
        return time.perf_counter() - began
