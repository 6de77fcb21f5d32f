import base64
import errno
import http.client
import json
import socket
import ssl
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import yaml
from cryptography import x509
from cryptography.x509.verification import PolicyBuilder, Store

from kubeling.adapters.http import connection
from kubeling.adapters.http.server import LoopbackServer
from kubeling.ports.kube_api import Response
from support.fakes import PATIENCE, FakeApi, FakeStream, HeldApi, streaming

LIMIT = 3 * 1024 * 1024


def echo(request):
    return Response(200, body=f"{request.method} {request.target} ".encode() + request.body)


@pytest.fixture
def api():
    return FakeApi(echo)


@pytest.fixture
def server(api, capfd):
    with LoopbackServer(api, accepts_token="robot".__eq__) as server:
        yield server
    assert capfd.readouterr() == ("", "")


def port_of(server):
    return int(server.url.rpartition(":")[2])


def trust(server):
    cluster = yaml.safe_load(server.kubeconfig.read_text())["clusters"][0]["cluster"]
    authority = base64.b64decode(cluster["certificate-authority-data"]).decode()
    context = ssl.create_default_context(cadata=authority)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    return context


def dial(server):
    return socket.create_connection(("127.0.0.1", port_of(server)), PATIENCE)


def connect(server, name="127.0.0.1"):
    return trust(server).wrap_socket(dial(server), server_hostname=name)


def head(server, line="GET /", *headers):
    lines = [f"{line} HTTP/1.1", "Host: x", f"Authorization: Bearer {server.token}", *headers]
    return ("\r\n".join(lines) + "\r\n\r\n").encode()


def reply(client, method="GET"):
    response = http.client.HTTPResponse(client, method=method)
    response.begin()
    return response


def exchange(server, data):
    with connect(server) as client:
        client.sendall(data)
        with reply(client) as response:
            return response.status, response.read()


def everything(client):
    return b"".join(iter(client.recv, b""))


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_one_verified_connection_serves_many_requests(server, name):
    with connect(server, name) as client:
        for target in ("/a?b=%2F", "/c"):
            client.sendall(head(server, f"PUT {target}", "Content-Length: 2") + b"hi")
            assert reply(client).read() == f"PUT {target} hi".encode()


def test_the_certificates_satisfy_an_independent_verifier(server):
    with connect(server) as client:
        leaf = x509.load_der_x509_certificate(client.getpeercert(binary_form=True))
        [authority] = map(x509.load_der_x509_certificate, client.context.get_ca_certs(True))
    policy = PolicyBuilder().store(Store([authority]))
    verifier = policy.build_server_verifier(x509.DNSName("localhost"))
    assert verifier.verify(leaf, []) == [leaf, authority]


def test_another_servers_authority_is_not_trusted(server, api):
    with LoopbackServer(api) as other, pytest.raises(ssl.SSLCertVerificationError):
        trust(other).wrap_socket(dial(server), server_hostname="localhost")


def test_pipelined_requests_are_answered_in_order_up_to_a_malformed_one(server):
    with connect(server) as client:
        client.sendall(head(server, "GET /1") + head(server, "GET /2") + b"nonsense\r\n\r\n")
        answers = everything(client)
    assert answers.index(b"GET /1") < answers.index(b"GET /2") < answers.index(b"HTTP/1.1 400")


def test_a_request_may_arrive_byte_by_byte_in_chunks_with_trailers(server, api):
    data = head(server, "POST /long", "Transfer-Encoding: chunked", "A: 1", "A: 2")
    with connect(server) as client:
        for byte in data + b"2\r\nbo\r\n2\r\ndy\r\n0\r\nA: 3\r\n\r\n":
            client.sendall(bytes([byte]))
        assert reply(client).read() == b"POST /long body"
    assert api.requests[0].headers.get_all("a") == ["1", "2"]


def test_a_client_that_expects_it_is_told_to_continue(server):
    with connect(server) as client:
        client.sendall(head(server, "POST /", "Expect: 100-continue", "Content-Length: 2"))
        assert client.recv() == b"HTTP/1.1 100 Continue\r\n\r\n"
        client.sendall(b"hi")
        assert reply(client).read() == b"POST / hi"


def test_head_has_a_length_and_no_body(server):
    with connect(server) as client:
        client.sendall(head(server, "HEAD /", "Connection: close"))
        assert everything(client).endswith(b"Content-Length: 7\r\nConnection: close\r\n\r\n")


@pytest.mark.parametrize(
    ("framing", "sent", "body"),
    [
        ("A: b", b"", b""),
        ("Content-Length: 2", b"hi", b"hi"),
        ("Transfer-Encoding: chunked", b"2\r\nhi\r\n0\r\n\r\n", b"hi"),
    ],
)
def test_an_upgrade_is_a_plain_request(server, api, framing, sent, body):
    upgrade = head(server, "POST /exec", "Connection: Upgrade", "Upgrade: SPDY/3.1", framing)
    with connect(server) as client:
        client.sendall(upgrade + sent + head(server, "GET /next", "Connection: close"))
        everything(client)
    assert [(r.target, r.body) for r in api.requests] == [("/exec", body), ("/next", b"")]


def test_response_headers_repeat_and_cannot_end_their_line(server, api):
    api.answer = Response(200, [("Warning", "a\r\nEvil: 1"), ("Warning", "b")], b"x" * 200_000)
    with connect(server) as client:
        client.sendall(head(server))
        response = reply(client)
        assert response.headers.get_all("Warning") == ["a  Evil: 1", "b"]
        assert response.read() == api.answer.body


@pytest.mark.parametrize("credentials", ["A: b", "Authorization: Bearer é", "Authorization: robot"])
def test_a_stranger_gets_401_before_the_body_is_sent(server, api, credentials):
    data = f"POST /healthz HTTP/1.1\r\n{credentials}\r\nContent-Length: 9\r\n\r\n".encode()
    assert exchange(server, data) == (
        401,
        b'{"kind":"Status","apiVersion":"v1","metadata":{},"status":"Failure",'
        b'"message":"Unauthorized","reason":"Unauthorized","code":401}\n',
    )
    assert api.requests == []


def test_only_other_accepted_tokens_are_passed_on(server, api):
    exchange(server, head(server))
    exchange(server, b"GET / HTTP/1.1\r\nAuthorization: Bearer robot\r\n\r\n")
    assert [r.headers.text("authorization") for r in api.requests] == ["", "Bearer robot"]


def test_a_body_at_the_limit_is_served(server):
    data = head(server, "PUT /", f"Content-Length: {LIMIT}") + b"x" * LIMIT
    assert exchange(server, data) == (200, b"PUT / " + b"x" * LIMIT)


@pytest.mark.parametrize(
    ("framing", "prefix", "size"),
    [
        (f"Content-Length: {LIMIT + 1}", b"", 0),
        (f"Content-Length: {8 * LIMIT}", b"", 8 * LIMIT),
        ("Transfer-Encoding: chunked", b"fffffff\r\n", 8 * LIMIT),
    ],
)
def test_a_larger_body_gets_413_whether_or_not_the_client_sends_on(
    server, api, framing, prefix, size
):
    status, body = exchange(server, head(server, "PUT /", framing) + prefix + b"x" * size)
    assert (status, api.requests) == (413, [])
    assert json.loads(body)["message"] == "Request entity too large: limit is 3145728"


@pytest.mark.parametrize(
    ("headers", "rest", "code"),
    [
        (["Content-Length: -1"], b"", 400),
        (["Content-Length: 1", "Transfer-Encoding: chunked"], b"", 400),
        (["Transfer-Encoding: chunked"], b"zz\r\n", 400),
        (["A: " + "x" * 2 * connection.MAX_HEAD], b"", 431),
    ],
)
def test_bad_http_gets_a_status(server, headers, rest, code):
    status, body = exchange(server, head(server, "POST /", *headers) + rest)
    assert status == json.loads(body)["code"] == code


def test_plain_http_is_told_of_its_mistake(server):
    with dial(server) as client:
        client.sendall(b"GET / HTTP/1.1\r\n\r\n")
        assert client.recv(999).startswith(b"HTTP/1.0 400")


def test_an_exception_becomes_a_500_status(server, api):
    api.answer = lambda request: 1 / 0
    status, body = exchange(server, head(server))
    assert (status, json.loads(body)["reason"]) == (500, "InternalError")


def test_stalled_clients_are_dropped(server, monkeypatch):
    monkeypatch.setattr(connection, "REQUEST_SECONDS", 0.05)
    assert exchange(server, head(server, "PUT /", "Content-Length: 1"))[0] == 408
    monkeypatch.setattr(connection, "HANDSHAKE_SECONDS", 0.05)
    with dial(server) as silent:
        assert silent.recv(1) == b""


def test_a_watch_streams_and_its_connection_is_used_again(server, api):
    stream = FakeStream(b"one\n")
    api.answer = streaming(stream)
    with connect(server) as client:
        client.sendall(head(server))
        response = reply(client)
        assert response.readline() == b"one\n"
        stream.put(b"two\n")
        stream.end()
        assert response.read() == b"two\n"
        api.answer = echo
        client.sendall(head(server))
        assert reply(client).read() == b"GET / "
    assert stream.closed.is_set()


def test_the_stream_of_a_vanished_client_is_closed(server, api):
    stream = FakeStream()
    api.answer = streaming(stream)
    with connect(server) as client:
        client.sendall(head(server))
        reply(client).close()
    assert stream.closed.wait(PATIENCE)


def test_admission_code_can_call_back_through_the_server(server, api):
    def answer(request):
        depth = len(request.target)
        inner = head(server, "GET " + "/" * (depth + 1))
        return Response(200, body=b"bottom" if depth == 20 else exchange(server, inner)[1])

    api.answer = answer
    assert exchange(server, head(server)) == (200, b"bottom")


def test_closing_leaves_nothing_whatever_clients_are_doing(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = set(threading.enumerate())
    streams = {"/quiet": FakeStream(), "/unread": FakeStream(b"x" * 30_000_000)}
    server = LoopbackServer(FakeApi(lambda request: streaming(streams[request.target])))
    with (
        dial(server),
        connect(server),
        connect(server) as halfway,
        connect(server) as quiet,
        connect(server) as unread,
    ):
        halfway.sendall(b"GET / HT")
        quiet.sendall(head(server, "GET /quiet"))
        unread.sendall(head(server, "GET /unread"))
        with reply(quiet) as watch, reply(unread):
            server.close()
            server.close()
            assert watch.read() == b""
            assert set(threading.enumerate()) <= before
    assert all(stream.closed.is_set() for stream in streams.values())
    assert list(tmp_path.iterdir()) == []
    LoopbackServer(FakeApi(), port=port_of(server)).close()


def test_closing_does_not_wait_for_stuck_admission_code():
    api, late = HeldApi(), FakeStream()
    with LoopbackServer(api) as server, ThreadPoolExecutor() as pool:
        call = pool.submit(exchange, server, head(server))
        assert api.entered.wait(PATIENCE)
        server.close()
        assert isinstance(call.exception(PATIENCE), OSError)
    api.release(streaming(late))
    assert late.closed.wait(PATIENCE)


def test_a_given_kubeconfig_is_private_outlives_the_server_and_is_reused(api, tmp_path):
    path = tmp_path / "config"
    path.touch(0o644)
    for _ in range(2):
        with LoopbackServer(api, kubeconfig=path) as server:
            config = yaml.safe_load(path.read_text())
        assert config["users"][0]["user"] == {"token": server.token}
        assert config["contexts"][0]["context"]["namespace"] == "default"
        assert path.stat().st_mode & 0o777 == 0o600
        path.write_text(yaml.safe_dump(config))  # As `kubectl config` rewrites it.
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda ours: ours.replace(b"users:", b"- {name: production, cluster: {}}\nusers:"),
        lambda ours: ours.replace(b"token: kubeling-", b"token: "),
        lambda ours: b"my notes",
        lambda ours: b"\xff{",
    ],
)
def test_somebody_elses_file_is_never_replaced(server, api, tmp_path, spoil):
    path, content = tmp_path / "config", spoil(server.kubeconfig.read_bytes())
    path.write_bytes(content)
    with pytest.raises(FileExistsError, match="Kubeling did not write it"):
        LoopbackServer(api, kubeconfig=path)
    assert path.read_bytes() == content


def test_errors_name_their_cause(api, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"kubeconfig .*nowhere.config: No such file"):
        LoopbackServer(api, kubeconfig=tmp_path / "nowhere" / "config")
    with closing(LoopbackServer(api)) as first:
        with pytest.raises(OSError, match=f"cannot listen on .*:{port_of(first)}") as caught:
            LoopbackServer(api, port=port_of(first), kubeconfig=tmp_path / "config")
        assert caught.value.errno == errno.EADDRINUSE
    assert list(tmp_path.iterdir()) == []
