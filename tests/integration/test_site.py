"""The listener that the webhook, the allocator's probes and the schema server stand behind."""

import http.client
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from kubeling.adapters.http import connection
from kubeling.adapters.http.certificates import loopback_tls
from kubeling.adapters.http.site import Site
from kubeling.ports.kube_api import Response
from support.fakes import PATIENCE, FakeStream, HeldApi, streaming


def echo(request):
    return Response(200, body=f"{request.method} {request.target} ".encode() + request.body)


def dial(site, authority=None):
    if authority is None:
        return closing(http.client.HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE))
    trust = ssl.create_default_context(cadata=authority.decode())
    return closing(http.client.HTTPSConnection("127.0.0.1", site.port, context=trust))


def ask(client, body=None):
    client.request("POST", "/a?b", body)
    reply = client.getresponse()
    return reply.status, reply.read(), reply.getheader("Connection")


def test_one_plain_connection_carries_many_calls():
    with Site(echo) as site, dial(site) as client:
        assert ask(client, b"1") == (200, b"POST /a?b 1", None)
        first = client.sock
        assert ask(client, b"2") == (200, b"POST /a?b 2", None)
        assert client.sock is first
        assert site.url == f"http://127.0.0.1:{site.port}"


def test_a_new_certificate_greets_new_connections_and_breaks_no_old_one():
    (old, old_authority), (new, new_authority) = loopback_tls(), loopback_tls()
    with Site(echo, tls=old) as site, dial(site, old_authority) as before:
        assert ask(before)[0] == 200
        site.use_tls(new)
        with dial(site, new_authority) as after:
            assert (ask(before)[0], ask(after)[0]) == (200, 200)
        with dial(site, old_authority) as late, pytest.raises(ssl.SSLCertVerificationError):
            ask(late)


def test_a_stream_arrives_as_it_comes_and_is_closed_when_its_client_leaves(monkeypatch):
    monkeypatch.setattr(connection, "_LIVENESS_SECONDS", 0.01)
    stream = FakeStream(b"one\n")
    with Site(lambda _: streaming(stream)) as site:
        with httpx.stream("GET", site.url, trust_env=False) as reply:
            lines = reply.iter_lines()
            assert next(lines) == "one"
            assert stream.awaited.wait(PATIENCE)
            stream.put(b"two\n")
            assert next(lines) == "two"
        assert stream.closed.wait(PATIENCE)


def test_a_body_that_is_too_long_and_a_handler_that_raises_are_answered():
    with Site(lambda _: 1 / 0, max_body=3) as site:
        with dial(site) as client:
            assert ask(client, b"1234")[0] == 413
        with dial(site) as client:
            assert ask(client, b"123")[0] == 500


def test_a_resting_client_is_dropped(monkeypatch):
    with Site(echo, idle=0) as site, dial(site) as client:
        ask(client)
        monkeypatch.setattr(connection, "REQUEST_SECONDS", 0.05)
        with dial(site) as resting:
            ask(resting)
            assert resting.sock.recv(1) == b""


def test_draining_answers_and_sends_the_client_away():
    with Site(echo) as site, dial(site) as client:
        ask(client)
        site.drain()
        assert ask(client) == ask(client) == (200, b"POST /a?b ", "close")


def test_closing_finishes_the_call_under_way_and_takes_no_other():
    api = HeldApi()
    site = Site(api.send)
    with ThreadPoolExecutor() as pool, dial(site) as client, dial(site) as resting:
        resting.connect()
        answer = pool.submit(ask, client)
        assert api.entered.wait(PATIENCE)
        closer = threading.Thread(target=site.close)
        closer.start()
        assert resting.sock.recv(1) == b""
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", site.port))
        api.release(Response(200, body=b"done"))
        assert answer.result(PATIENCE) == (200, b"done", "close")
        closer.join(PATIENCE)
    assert not closer.is_alive()


def test_an_address_that_is_taken_is_named():
    with Site(echo) as site, pytest.raises(OSError, match=f"listen on 127.0.0.1:{site.port}: "):
        Site(echo, port=site.port)
