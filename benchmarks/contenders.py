"""The servers in the race, and the ways in to them."""

import base64
import compileall
import os
import ssl
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPResponse, HTTPSConnection
from pathlib import Path
from shutil import rmtree
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx
import yaml

import kubeling

REAL_CLUSTER = Path(__file__).parents[1] / "tools" / "real-cluster"
KUBELING = Path(sys.executable).with_name("kubeling")
FIRST_REQUEST = "/api/v1/namespaces"
JSON = "application/json"


class Contender(NamedTuple):
    # From method, target, body and content type to the status and the reply, which is not parsed.
    send: Callable[[str, str, bytes, str], tuple[int, bytes]]
    # Opens a watch that lasts as long as the stack, and gives what waits for its next event.
    watch: Callable[[str, ExitStack], Callable[[], bytes]]
    pids: list[int]


@contextmanager
def over_tls(kubeconfig: Path, pids: list[int]) -> Iterator[Contender]:
    config = yaml.safe_load(kubeconfig.read_text())
    cluster, token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
    embedded = base64.b64decode(cluster.get("certificate-authority-data", "")).decode()
    tls = ssl.create_default_context(
        cafile=cluster.get("certificate-authority"), cadata=embedded or None
    )
    connect = partial(HTTPSConnection, urlsplit(cluster["server"]).netloc, context=tls, timeout=120)

    def ask(
        connection: HTTPSConnection, method: str, target: str, body: bytes, media: str
    ) -> HTTPResponse:
        headers = {"Authorization": f"Bearer {token}", "Content-Type": media, "User-Agent": "race"}
        connection.request(method, target, body, headers)
        return connection.getresponse()

    def send(method: str, target: str, body: bytes, media: str) -> tuple[int, bytes]:
        response = ask(kept, method, target, body, media)
        return response.status, response.read()

    def watch(target: str, stack: ExitStack) -> Callable[[], bytes]:
        return ask(stack.enter_context(closing(connect())), "GET", target, b"", JSON).readline

    with closing(connect()) as kept:
        yield Contender(send, watch, pids)


@contextmanager
def real_cluster(folder: Path, *flags: str) -> Iterator[Path]:
    """Gives its kubeconfig. Keys in `folder` are reused, so only the first start makes them."""
    rmtree(folder / "etcd-data", ignore_errors=True)
    try:
        subprocess.run([REAL_CLUSTER, "up", folder, *flags], check=True, stdout=subprocess.DEVNULL)
        yield folder / "kubeconfig"
    finally:
        subprocess.run([REAL_CLUSTER, "down", folder], check=True)


@contextmanager
def real(folder: Path) -> Iterator[Contender]:
    with real_cluster(folder) as kubeconfig:
        pids = [int((folder / f"{name}.pid").read_text()) for name in ("kube-apiserver", "etcd")]
        with over_tls(kubeconfig, pids) as contender:
            yield contender


@contextmanager
def loopback(folder: Path, durable: bool = False) -> Iterator[Contender]:
    own = folder / ("sqlite" if durable else "loopback")
    rmtree(own, ignore_errors=True)
    own.mkdir()
    command = [KUBELING, "serve", "--write-kubeconfig", own / "kubeconfig"]
    command += ["--data", own / "state.db"] if durable else []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout and server.stdout.readline(), "kubeling serve did not start"
            with over_tls(own / "kubeconfig", [server.pid]) as contender:
                yield contender
        finally:
            server.terminate()


@contextmanager
def direct(_: Path) -> Iterator[Contender]:
    with kubeling.Cluster() as cluster:

        def send(method: str, target: str, body: bytes, media: str) -> tuple[int, bytes]:
            headers = {"Content-Type": media, "User-Agent": "race"}
            response = cluster.api.send(kubeling.Request(method, target, body, headers))
            return response.status, response.body

        def watch(target: str, stack: ExitStack) -> Callable[[], bytes]:
            stream = cluster.api.send(kubeling.Request("GET", target)).stream
            return stack.enter_context(closing(stream)).read

        yield Contender(send, watch, [os.getpid()])


@contextmanager
def through_httpx(_: Path) -> Iterator[Contender]:
    with (
        kubeling.Cluster() as cluster,
        httpx.Client(transport=cluster.transport(), base_url="https://kubeling.invalid") as client,
    ):

        def send(method: str, target: str, body: bytes, media: str) -> tuple[int, bytes]:
            response = client.request(method, target, content=body, headers={"Content-Type": media})
            return response.status_code, response.content

        def watch(target: str, stack: ExitStack) -> Callable[[], bytes]:
            return stack.enter_context(client.stream("GET", target)).iter_bytes().__next__

        yield Contender(send, watch, [os.getpid()])


CONTENDERS = {
    "real": real,
    "direct": direct,
    "httpx": through_httpx,
    "loopback": loopback,
    # Over loopback too, and each write is synced before it is answered, as etcd's are.
    "sqlite": partial(loopback, durable=True),
}

# The ways in that have no process of their own get one, with nothing of the benchmark in it.
_SENDERS = {
    "direct": """
def send(method, target, body):
    return cluster.api.send(kubeling.Request(method, target, body, headers)).status
""",
    "httpx": """
import httpx
client = httpx.Client(transport=cluster.transport(), base_url="https://kubeling.invalid")
def send(method, target, body):
    return client.request(method, target, content=body, headers=headers).status_code
""",
}
_PROGRAM = """
import sys, kubeling
cluster = kubeling.Cluster()
headers = {"Content-Type": "application/json", "User-Agent": "race"}
%s
for line in sys.stdin:
    print(send(*line[:-1].split(" ", 2)), flush=True)
"""
IN_PROCESS = _SENDERS.keys()


@contextmanager
def apart(name: str, folder: Path) -> Iterator[Contender]:
    """The contender in a new process. An in-process way then tells only each reply's status."""
    if name not in IN_PROCESS:
        with CONTENDERS[name](folder) as contender:
            yield contender
        return
    command = [sys.executable, "-c", _PROGRAM % _SENDERS[name]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:

        def send(method: str, target: str, body: bytes, _: str) -> tuple[int, bytes]:
            child.stdin.write(b"%b %b %b\n" % (method.encode(), target.encode(), body))
            child.stdin.flush()
            return int(child.stdout.readline()), b""

        yield Contender(send, None, [child.pid])


def cold_start(name: str, folder: Path) -> float:
    """Seconds from starting a new process to its first list of namespaces."""
    began = time.perf_counter()
    with apart(name, folder) as contender:
        assert contender.send("GET", FIRST_REQUEST, b"", JSON)[0] == 200
        return time.perf_counter() - began


def prepare() -> Path:
    """Compile Kubeling as an install does, and fetch the real programs. Returns their folder."""
    for layer in Path(kubeling.__file__).parent.iterdir():
        compileall.compile_dir(layer, quiet=2)
    return Path(subprocess.check_output([REAL_CLUSTER, "tools"], text=True).strip())
