"""`connect`: configuration, credentials, and a network that fails."""

import json
import os
import select
import socket
import sys
import threading

import pytest
from kubernetes.client import Configuration
from kubernetes.config import incluster_config

import kubeling
from kubeling import Request
from kubeling.adapters.k8s import credentials, remote
from support.objects import CONFIG_MAPS
from support.scripted import SERVER_NAME, ScriptedServer, encoded, hang_up, key_pair, reply

GET, POST = Request("GET", CONFIG_MAPS), Request("POST", CONFIG_MAPS, "{}")
PLUGIN = """
import json, os, pathlib
runs = pathlib.Path("runs")
runs.write_text(runs.read_text() + "x" if runs.exists() else "x")
status = {"token": runs.read_text()} | json.loads(os.environ["STATUS"])
print(json.dumps({"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential",
                  "status": status}))
"""


@pytest.fixture(autouse=True)
def nothing_ambient(tmp_path, monkeypatch):
    """No default may lead to the machine's own files or cluster."""
    for name in list(os.environ):
        if name.startswith("KUBE") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(incluster_config, "SERVICE_TOKEN_FILENAME", str(tmp_path / "token"))
    monkeypatch.setattr(incluster_config, "SERVICE_CERT_FILENAME", str(tmp_path / "ca.crt"))


@pytest.fixture
def server(tmp_path):
    with ScriptedServer(tmp_path) as running:
        yield running


def send(kubeconfig, *requests, **options):
    with kubeling.connect(kubeconfig, **options) as client:
        return [client.api.send(request) for request in requests][-1]


def message(response):
    return json.loads(response.body)["message"]


def plugin(**status):
    return {
        "exec": {
            "apiVersion": "client.authentication.k8s.io/v1",
            "command": sys.executable,
            "args": ["-S", "-c", PLUGIN],
            "env": [{"name": "STATUS", "value": json.dumps(status)}],
        }
    }


def test_neither_the_kubeconfig_nor_the_global_default_is_touched(server):
    path, default = server.kubeconfig(), Configuration._default
    before = path.read_bytes()
    assert send(path, GET).status == 200
    assert (server.tokens(), path.read_bytes()) == (["theirs"], before)
    assert Configuration._default is default


def test_the_target_goes_below_the_servers_path_as_it_is(server):
    send(server.kubeconfig(server=f"{server.url}/k8s/c-1/"), Request("GET", "/a/../b%2Fc?d=%20+é"))
    assert server.seen[0].target == "/k8s/c-1/a/../b%2Fc?d=%20+%C3%A9"


@pytest.mark.parametrize("request_", [Request("GET", "api"), Request("GET", "/", b"", {"A": "\n"})])
def test_what_http_cannot_carry_is_400(server, request_):
    assert (send(server.kubeconfig(), request_).status, server.seen) == (400, [])


def test_several_files_are_merged_and_the_first_names_the_context(server, monkeypatch, tmp_path):
    other = {
        "current-context": "other",
        "contexts": [{"name": "other", "context": {"cluster": "test", "user": "other"}}],
        "users": [{"name": "other", "user": {"username": "a", "password": "b"}}],
    }
    (tmp_path / "other").write_text(json.dumps(other))
    paths = [tmp_path / "absent", server.kubeconfig(), tmp_path / "other"]
    monkeypatch.setenv("KUBECONFIG", os.pathsep.join(map(str, paths)))
    send(None, GET)
    send(None, GET, context="other")
    assert server.tokens() == ["theirs", f"Basic {encoded('a:b')}"]


def test_the_default_is_the_home_folder_and_then_the_pods_account(server, monkeypatch, tmp_path):
    with pytest.raises(FileNotFoundError, match="no kubeconfig"):
        kubeling.connect()
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(server.server_port))
    (tmp_path / "ca.crt").write_text(key_pair(SERVER_NAME)[0])
    (tmp_path / "token").write_text("first")
    with kubeling.connect() as client:
        client.api.send(GET)
        (tmp_path / "token").write_text("second")
        client.api.send(GET)
    (tmp_path / ".kube").mkdir()
    server.kubeconfig(name=".kube/config")
    send(None, GET)
    assert server.tokens() == ["first", "second", "theirs"]
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "mistyped"))
    with pytest.raises(FileNotFoundError, match="mistyped"):
        kubeling.connect()


def test_a_token_file_may_rotate_or_be_missing_for_a_moment(server, tmp_path):
    (tmp_path / "t").write_text("first\n")
    with kubeling.connect(server.kubeconfig({"tokenFile": "t"})) as client:
        client.api.send(GET)
        (tmp_path / "t").unlink()
        client.api.send(GET)
        (tmp_path / "t").write_text("second")
        client.api.send(GET)
    assert server.tokens() == ["first", "first", "second"]


def test_a_client_certificate_may_rotate_one_file_at_a_time(server, tmp_path):
    files = [tmp_path / "crt", tmp_path / "key"]
    for file, text in zip(files, key_pair("ann"), strict=True):
        file.write_text(text)
    with kubeling.connect(
        server.kubeconfig({"client-certificate": "crt", "client-key": "key"})
    ) as client:
        for file, text in zip(files, key_pair("bob"), strict=True):
            file.write_text(text)
            client.api.send(GET)
    assert [each.client for each in server.seen] == ["ann", "bob"]


def test_a_requests_own_token_replaces_all_of_the_connections_credentials(server):
    certificate, key = map(encoded, key_pair("ann"))
    user = {"client-certificate-data": certificate, "client-key-data": key, "as": "x"}
    send(server.kubeconfig(user), GET, Request("GET", "/", b"", {"Authorization": "Bearer mine"}))
    assert [(s.client, s.headers["Impersonate-User"]) for s in server.seen] == [
        ("ann", "x"),
        ("", None),
    ]
    assert server.tokens() == ["", "mine"]


@pytest.mark.parametrize(("year", "tokens"), [(2999, ["x", "x"]), (2001, ["x", "xx"])])
def test_a_plugin_runs_again_once_its_token_has_expired(server, year, tokens):
    send(server.kubeconfig(plugin(expirationTimestamp=f"{year}-01-01T00:00:00Z")), GET, GET)
    assert server.tokens() == tokens


def test_a_401_renews_the_credentials_once(server):
    server.script = [reply(401)]
    assert send(server.kubeconfig(plugin()), POST).status == 200
    server.otherwise = reply(401)
    assert send(server.kubeconfig(plugin()), POST).status == 401
    assert send(server.kubeconfig(), POST).status == 401
    assert server.tokens() == ["x", "xx", "xxx", "xxxx", "theirs"]


def test_a_plugin_may_give_a_certificate(server):
    certificate, key = key_pair("bob")
    send(
        server.kubeconfig(plugin(token="", clientCertificateData=certificate, clientKeyData=key)),
        GET,
    )
    assert server.seen[0].client == "bob"


def test_a_failing_plugin_is_401_and_nothing_is_sent(server, tmp_path, capfd):
    missing = plugin()["exec"] | {"command": str(tmp_path / "absent"), "installHint": "Get it."}
    response = send(server.kubeconfig({"exec": missing}), GET)
    assert (response.status, server.seen, capfd.readouterr().err) == (401, [], "")
    assert message(response).endswith("Get it.")


def test_a_request_gives_up_on_a_slow_plugin_whose_token_serves_the_next(monkeypatch):
    logged_in, runs = threading.Event(), []

    def run():
        runs.append(logged_in.wait())
        return {"token": "late"}

    slow = credentials.Plugin(run, credentials.Stored(), "")
    with monkeypatch.context() as patch, pytest.raises(PermissionError, match="not finished"):
        patch.setattr(credentials, "PLUGIN_SECONDS", 0)
        slow.current()
    logged_in.set()
    assert (slow.current().authorization, runs) == ("Bearer late", [True])


def test_an_auth_providers_token_is_used(server):
    token = f"a.{encoded(json.dumps({'exp': 32e9})).rstrip('=')}.b"
    send(server.kubeconfig({"auth-provider": {"name": "oidc", "config": {"id-token": token}}}), GET)
    assert server.tokens() == [token]


def test_the_kubeconfig_impersonates_unless_the_caller_does(server):
    user = {"as": "ann", "as-groups": ["a", "b"], "as-user-extra": {"x/y": ["z"]}}
    with kubeling.connect(server.kubeconfig(user)) as client:
        client.api.send(GET)
        client.as_user("bob").api.send(GET)
    assert [[v for k, v in s.headers.items() if "Impersonate" in k] for s in server.seen] == [
        ["ann", "a", "b", "z"],
        ["bob"],
    ]
    assert server.seen[0].headers["Impersonate-Extra-x%2Fy"] == "z"


@pytest.mark.parametrize(
    ("cluster", "status"),
    [
        ({"tls_server_name": SERVER_NAME}, 200),
        ({"tls_server_name": "other.test"}, 503),
        ({"certificate_authority_data": encoded(key_pair("ann")[0])}, 503),
        ({"certificate_authority_data": ""}, 503),
        ({"certificate_authority_data": "", "insecure_skip_tls_verify": True}, 200),
    ],
)
def test_the_servers_certificate_is_checked(server, cluster, status):
    assert send(server.kubeconfig(**cluster), GET).status == status


@pytest.mark.parametrize("named_by", ["kubeconfig", "environment"])
def test_a_proxy_carries_the_connection(server, tmp_path, monkeypatch, named_by):
    def tunnel(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        handler.close_connection = True
        with socket.create_connection(server.server_address) as far:
            peers = {far: handler.connection, handler.connection: far}
            while data := (ready := select.select(list(peers), [], [])[0][0]).recv(65536):
                peers[ready].sendall(data)

    with ScriptedServer(tmp_path, tls=False) as proxy:
        proxy.otherwise, url = tunnel, proxy.url.replace("//", "//me:p%40ss@")
        cluster = {"server": "https://far.invalid:6443", "tls_server_name": SERVER_NAME}
        if named_by == "environment":
            monkeypatch.setenv("HTTPS_PROXY", url)
            assert (send(server.kubeconfig(), GET).status, proxy.seen) == (200, [])
        else:
            cluster["proxy_url"] = url
        assert send(server.kubeconfig(**cluster), GET).status == 200
    (asked,) = proxy.seen
    assert (asked.target, proxy.tokens()) == ("far.invalid:6443", [""])
    assert asked.headers["Proxy-Authorization"] == f"Basic {encoded('me:p@ss')}"


@pytest.mark.parametrize(
    ("request_", "code", "after", "tries"),
    [
        (GET, 429, "0", 6),
        (POST, 429, "0", 6),
        (GET, 503, "0", 6),
        (POST, 503, "0", 1),
        (GET, 429, "3600", 1),
        (GET, 429, "soon", 1),
        (Request("POST", "/api/v1/namespaces/a/pods/b/proxy/"), 429, "0", 1),
        (Request("GET", CONFIG_MAPS, b"", {"Host": "relayed"}), 429, "0", 1),
    ],
)
def test_retry_after_is_honoured_within_bounds(server, request_, code, after, tries):
    server.otherwise = reply(code, Retry_After=after)
    response = send(server.kubeconfig(), request_)
    assert (response.status, response.headers["Retry-After"], len(server.seen)) == (
        code,
        after,
        tries,
    )


def test_the_pause_is_the_one_asked_for(server, monkeypatch):
    server.script, pauses = [reply(429, Retry_After="7")], []
    with kubeling.connect(server.kubeconfig()) as client:
        monkeypatch.setattr(client.api._closed, "wait", pauses.append)
        assert (client.api.send(POST).status, pauses) == (200, [7])


def test_a_lost_answer_repeats_a_read_but_never_a_write(server):
    server.script = [hang_up, reply(), hang_up]
    assert send(server.kubeconfig(), GET).status == 200
    response = send(server.kubeconfig(), POST)
    assert (response.status, len(server.seen)) == (504, 3)
    assert "may or may not have taken effect" in message(response)


def test_a_silent_server_is_given_up_on(server, monkeypatch):
    monkeypatch.setattr(remote, "ANSWER_SECONDS", 0.05)
    server.otherwise = lambda handler: handler.rfile.read(1)
    assert [send(server.kubeconfig(), each).status for each in (GET, POST)] == [503, 504]


def test_a_quiet_watch_is_not_given_up_on(cluster, monkeypatch):
    monkeypatch.setattr(remote, "ANSWER_SECONDS", 0.5)
    with kubeling.connect(cluster.serve().kubeconfig) as client, pytest.raises(TimeoutError):
        client.api.send(Request("GET", f"{CONFIG_MAPS}?watch=true")).stream.read(0.7)


def test_an_unreachable_server_is_named(cluster):
    with cluster.serve() as listener:
        client = kubeling.connect(listener.kubeconfig)
    with client, pytest.raises(kubeling.ApiError, match=f"503.*cannot reach .*{listener.url}"):
        client.list("pods")


def test_closing_ends_watches_and_refuses_later_requests(cluster):
    with kubeling.connect(cluster.serve().kubeconfig) as client:
        events = client.watch("cm", namespace="default")
    assert list(events) == []
    assert client.api.send(GET).status == 503


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "empty"),
        ("token: [secret", "not YAML"),
        ("- a", "not laid out as a kubeconfig"),
        ("kind: Config", "no context is current"),
        ("current-context: a", "no context 'a'"),
        ("{current-context: a, contexts: [{name: a, context: {cluster: b}}]}", "no cluster 'b'"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, complaint):
    (tmp_path / "bad").write_text(text)
    with pytest.raises(ValueError, match=f"bad.*{complaint}") as raised:
        kubeling.connect(tmp_path / "bad")
    assert "secret" not in str(raised.value).replace(str(tmp_path), "")


@pytest.mark.parametrize(
    ("user", "cluster", "complaint"),
    [
        ({}, {"server": ""}, "has no server"),
        ({}, {"server": "ftp://127.0.0.1"}, "must be a URL"),
        ({}, {"server": "https://127.0.0.1:port"}, "must be a URL"),
        ({}, {"proxy_url": "ftp://127.0.0.1"}, "must be a URL"),
        ({}, {"certificate_authority_data": "!"}, "not base64"),
        ({}, {"certificate_authority_data": "AAAA"}, "no PEM certificate"),
        ({}, {"insecure_skip_tls_verify": True}, "cannot go with"),
        ({"client-key-data": "AAAA"}, {}, "given together"),
        ({"client-key-data": "AAAA", "client-certificate-data": "AAAA"}, {}, "matching"),
        ({"token": 1}, {}, "token must be text"),
        ({"exec": {"args": []}}, {}, "command"),
    ],
)
def test_a_bad_entry_is_explained(server, user, cluster, complaint):
    with pytest.raises(ValueError, match=complaint):
        kubeling.connect(server.kubeconfig(user, **cluster))
