"""What every `Fetcher` promises."""

import socket
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from attrs import evolve

from kubeling import Fetch, Response
from kubeling.adapters.http.certificates import loopback_tls
from kubeling.adapters.http.fetcher import HttpFetcher
from kubeling.adapters.http.site import Site
from support.certificates import issued
from support.fakes import PATIENCE
from support.webhooks import SERVICE_NAME, Reply, WebhookServer, closed_port


@pytest.fixture(params=[HttpFetcher])
def fetcher(request):
    with closing(request.param()) as made:
        yield made


@pytest.fixture
def server():
    with WebhookServer() as serving:
        serving.handlers["/"] = lambda body: {"got": body}
        yield serving


def get(server, path="/", **options):
    return Fetch("GET", server.url + path, **{"ca_bundle": server.ca} | options)


def test_a_request_arrives_as_given_and_its_reply_comes_back(fetcher, server):
    request = Fetch("POST", f"{server.url}/?a=b", b"[1]", {"X-One": "1"}, ca_bundle=server.ca)
    reply = fetcher.fetch(request)
    assert (reply.status, reply.body) == (200, b'{"got": [1]}')
    assert reply.headers["content-type"] == "application/json"
    [received] = server.received
    assert (received.method, received.target, received.headers["x-one"]) == ("POST", "/?a=b", "1")


@pytest.mark.parametrize("status", [302, 307, 404, 500])
def test_any_status_is_a_reply_and_no_redirect_is_followed(fetcher, server, status):
    server.handlers["/odd"] = lambda _: Reply(status, b"x", [("Location", "/")])
    assert fetcher.fetch(get(server, "/odd")).status == status
    assert [each.path for each in server.received] == ["/odd"]


def test_no_proxy_is_taken_from_the_environment(fetcher, monkeypatch):
    with WebhookServer(tls=False) as plain, WebhookServer(tls=False) as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        fetcher.fetch(get(plain))
        assert (len(plain.received), len(proxy.received)) == (1, 0)


def test_a_connection_is_reused_but_not_by_a_caller_that_would_not_trust_it(fetcher, server):
    fetcher.fetch(get(server))
    fetcher.fetch(get(server))
    assert len({each.client_port for each in server.received}) == 1
    with WebhookServer(names=("other.example",)) as other:
        for distrust in ({"ca_bundle": other.ca}, {"ca_bundle": b""}, {"server_name": "a.example"}):
            with pytest.raises(OSError, match="certificate verify failed"):
                fetcher.fetch(get(server, **distrust))
    assert len(server.received) == 2


def test_the_certificate_is_held_to_the_name_that_is_given(fetcher):
    with WebhookServer(names=(SERVICE_NAME,)) as server:
        assert fetcher.fetch(get(server, server_name=SERVICE_NAME)).status == 404
        with pytest.raises(OSError, match="certificate verify failed"):
            fetcher.fetch(get(server))


def test_the_timeout_is_for_the_whole_exchange(fetcher, server):
    over = threading.Event()

    def drip():
        while not over.wait(0.01):
            yield b"."

    server.handlers["/"] = lambda _: Reply(body=drip())
    with pytest.raises(TimeoutError):
        fetcher.fetch(get(server, timeout=0.2))
    over.set()


def test_a_reply_may_be_only_so_long(fetcher, server):
    server.handlers["/"] = lambda _: Reply(body=b"x" * 100)
    assert len(fetcher.fetch(get(server, max_reply=100)).body) == 100
    with pytest.raises(OSError, match="longer than 99 bytes"):
        fetcher.fetch(get(server, max_reply=99))


def test_every_other_failure_is_an_os_error(fetcher, server):
    with pytest.raises(ConnectionRefusedError):
        fetcher.fetch(Fetch("GET", f"http://127.0.0.1:{closed_port()}/"))
    for request in (
        Fetch("GET", "file:///"),
        Fetch("GET", "http://["),
        get(server, ca_bundle=b"x"),
    ):
        with pytest.raises(OSError, match=r"\w"):
            fetcher.fetch(request)


def test_no_call_waits_for_another(fetcher, server):
    together = threading.Barrier(110, timeout=PATIENCE)
    server.handlers["/"] = lambda _: {"place": together.wait()}
    with ThreadPoolExecutor(together.parties) as pool:
        replies = list(pool.map(fetcher.fetch, [get(server)] * together.parties))
    assert len({reply.body for reply in replies}) == together.parties


def test_closing_fails_the_calls_under_way_and_later_ones(fetcher, server):
    over = threading.Event()
    server.handlers["/"] = lambda _: {"closed": fetcher.close(), "over": over.wait(PATIENCE)}
    for _ in range(2):
        with pytest.raises(OSError, match="closed"):
            fetcher.fetch(get(server))
    over.set()


def test_an_address_that_may_not_be_dialled_gets_no_request_on_any_connection(fetcher, server):
    asked = []

    def refuse(address):
        asked.append(address)
        return False

    fetcher.fetch(get(server, may_dial=lambda _: True))
    with pytest.raises(OSError, match="may not be called"):
        fetcher.fetch(get(server, may_dial=refuse))
    assert (set(asked), len(server.received)) == ({"127.0.0.1"}, 1)


def test_it_is_the_address_that_is_judged_and_not_the_name(fetcher):
    asked = []
    with WebhookServer(tls=False) as plain, pytest.raises(OSError, match="localhost is at"):
        fetcher.fetch(
            Fetch("GET", plain.url.replace("127.0.0.1", "localhost"), may_dial=asked.append)
        )
    assert "127.0.0.1" in asked
    assert not plain.received


def test_a_header_cannot_end_its_line_and_the_error_does_not_quote_it(fetcher, server):
    with pytest.raises(OSError, match="HTTP") as refusal:
        fetcher.fetch(Fetch("GET", server.url, b"", {"A": "secret\r\nB: c"}, ca_bundle=server.ca))
    assert "secret" not in str(refusal.value)
    assert not server.received


def test_trailers_go_both_ways(fetcher):
    def answer(listener):
        with listener.accept()[0] as client, client.makefile("rb") as lines:
            received = b"".join(iter(lines.readline, b"X-Sum: 3\r\n")) + lines.readline()
            client.sendall(
                b"HTTP/1.1 200 OK\r\nTrailer: X-Sum\r\nTransfer-Encoding: chunked\r\n\r\n"
                b"2\r\n{}\r\n0\r\nX-Sum: 2\r\nLocation: /unannounced\r\n\r\n"
            )
        return received

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        received = pool.submit(answer, listener)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        reply = fetcher.fetch(Fetch("POST", url, b"abc", trailers={"X-Sum": "3"}))
    assert received.result().endswith(b"\r\n\r\n3\r\nabc\r\n0\r\n\r\n")
    assert (reply.body, reply.headers["x-sum"], "location" in reply.headers) == (b"{}", "2", False)


def test_a_connection_that_the_server_has_closed_is_not_used_again(fetcher, server):
    fetcher.fetch(get(server))
    for connection in server.connections.copy():
        socket.socket.shutdown(connection, socket.SHUT_RDWR)
    assert fetcher.fetch(get(server)).status == 200


def test_a_client_certificate_is_shown_only_by_the_calls_that_have_it(fetcher):
    pems, (tls, authority) = issued(time.time()), loopback_tls()
    tls.load_verify_locations(cadata=pems.ca_crt.decode())
    tls.verify_mode = ssl.CERT_REQUIRED
    with Site(lambda _: Response(200), tls=tls) as site:
        request = Fetch("GET", site.url, ca_bundle=authority)
        identity = pems.ca_crt + pems.ca_key
        assert fetcher.fetch(evolve(request, client_identity=identity)).status == 200
        with pytest.raises(OSError, match=r"\w"):
            fetcher.fetch(request)
