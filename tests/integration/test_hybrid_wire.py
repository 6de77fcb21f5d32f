"""What passes through a served hybrid, byte by byte."""

import gzip
import os
import socket
import ssl
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import httpx
import pytest

import kubeling
from support import serving
from support.objects import CONFIG_MAPS, deployment
from support.scripted import ScriptedServer, reply

POD = "/api/v1/namespaces/default/pods/a"
SWITCHING = b"HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: SPDY/3.1\r\n\r\n"


@pytest.fixture
def far(tmp_path):
    with ScriptedServer(tmp_path) as server:
        yield server


@pytest.fixture
def front(far):
    with (
        kubeling.connect(far.kubeconfig()) as real,
        kubeling.Cluster(upstream=real, local=["apps/v1"]) as hybrid,
    ):
        yield hybrid.serve()


@pytest.fixture
def client(front):
    headers = {"Authorization": f"Bearer {front.token}"}
    with httpx.Client(base_url=front.url, headers=headers, verify=False, trust_env=False) as http:
        yield http


@contextmanager
def upgraded(front, early=b""):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    address = ("127.0.0.1", int(front.url.rpartition(":")[2]))
    with context.wrap_socket(socket.create_connection(address, 20)) as connection:
        head = f"POST {POD}/exec HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {front.token}\r\n"
        connection.sendall(
            f"{head}Connection: Upgrade\r\nUpgrade: SPDY/3.1\r\n\r\n".encode() + early
        )
        with connection.makefile("rb") as incoming:
            assert incoming.read(len(SWITCHING)) == SWITCHING
            yield connection, incoming


def test_bodies_and_headers_pass_untouched_but_for_the_token(far, front, client):
    packed, media = gzip.compress(b"k8s\0\xff"), "application/vnd.kubernetes.protobuf"
    far.otherwise = reply(201, packed, Content_Type=media, Content_Encoding="gzip", Audit_Id="7")
    offers = f"base64url.bearer.authorization.k8s.io.{front.token}, v5.channel.k8s.io"
    headers = {"Accept": media, "Accept-Encoding": "gzip", "Sec-WebSocket-Protocol": offers}
    with client.stream(
        "POST", f"{CONFIG_MAPS}?a=%2F", content=b"\0\1", headers=headers
    ) as response:
        assert (response.status_code, b"".join(response.iter_raw())) == (201, packed)
    assert (response.headers["Audit-Id"], response.headers["Content-Type"]) == ("7", media)
    (seen,) = far.seen
    assert (seen.target, seen.body, seen.headers["Accept"]) == (
        f"{CONFIG_MAPS}?a=%2F",
        b"\0\1",
        media,
    )
    assert seen.headers["Sec-WebSocket-Protocol"] == "v5.channel.k8s.io"
    client.get("/apis")
    assert far.tokens() == ["theirs"] * 2
    assert not any(front.token in str(each.headers) for each in far.seen)


@pytest.mark.parametrize(
    "target", [f"{POD}/log?follow=true", f"{CONFIG_MAPS}?watch=1", CONFIG_MAPS]
)
def test_a_chunk_arrives_before_the_reply_ends_and_hanging_up_is_passed_on(far, client, target):
    hung_up = Event()

    def trickle(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\none\r\n")
        try:
            handler.rfile.read(1)
        finally:
            hung_up.set()

    far.otherwise = trickle
    with client.stream("GET", target) as response:
        assert next(response.iter_raw()) == b"one"
    assert hung_up.wait(20)


def test_an_upgrade_is_tunnelled_both_ways(far, front):
    data = os.urandom(3_000_000)

    def echo(handler):
        handler.wfile.write(SWITCHING + b"hello")
        handler.wfile.write(handler.rfile.read(5))
        handler.wfile.write(handler.rfile.read(len(data)))
        handler.close_connection = True

    far.otherwise = echo
    with upgraded(front, b"early") as (connection, incoming):
        assert incoming.read(10) == b"helloearly"
        connection.sendall(data)
        assert incoming.read() == data
    assert (far.seen[0].headers["Upgrade"], far.tokens()) == ("SPDY/3.1", ["theirs"])


def test_a_tunnel_carries_much_in_both_directions_at_once(far, front):
    def echo(handler):
        handler.wfile.write(SWITCHING)
        while chunk := handler.rfile.read1(65536):
            handler.wfile.write(chunk)

    far.otherwise, data, received = echo, os.urandom(20_000_000), bytearray()
    asking = {"Connection": "Upgrade", "Upgrade": "SPDY/3.1"}
    with kubeling.connect(front.kubeconfig) as real, ThreadPoolExecutor(1) as pool:
        tunnel = real.api.send(kubeling.Request("POST", f"{POD}/exec", headers=asking)).stream
        pool.submit(tunnel.write, data)
        while len(received) < len(data) and (chunk := tunnel.read(20)):
            received += chunk
    assert received == data


@pytest.mark.parametrize("closing", ["client", "server"])
def test_closing_one_end_of_a_tunnel_closes_the_other(far, front, closing):
    hung_up = Event()

    def listen(handler):
        handler.wfile.write(SWITCHING)
        try:
            handler.rfile.read()
        finally:
            hung_up.set()

    far.otherwise = listen
    with upgraded(front) as (_, incoming):
        if closing == "server":
            front.close()
            assert incoming.read() == b""
    assert hung_up.wait(20)


def test_a_refused_upgrade_is_an_ordinary_answer(far, client):
    far.otherwise = reply(403, b'{"kind": "Status"}')
    response = client.get(f"{POD}/exec", headers={"Connection": "Upgrade", "Upgrade": "websocket"})
    assert (response.status_code, response.json()) == (403, {"kind": "Status"})


def test_the_command_serves_a_hybrid(cluster):
    steps = f"c.create({deployment('web')}); c.delete('cm', 'a')"
    program = f"import kubeling; c = kubeling.connect(); {steps}"
    cluster.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}})
    sides = ["--upstream", cluster.serve().kubeconfig, "--local", "batch/v1", "apps/v1"]
    done = serving.kubeling("serve", *sides, "--", sys.executable, "-c", program)
    assert done.returncode == 0, done.stderr
    assert cluster.list("deploy") == cluster.list("cm", namespace="default") == []


@pytest.mark.parametrize(
    ("option", "complaint"), [("--local", "like apps/v1"), ("--upstream", "No such file")]
)
def test_the_command_explains_a_bad_side(tmp_path, option, complaint):
    done = serving.kubeling("serve", option, tmp_path / "absent")
    assert (done.returncode, complaint in done.stderr, "Traceback" in done.stderr) == (
        2,
        True,
        False,
    )
