"""Admission webhooks. tests/e2e holds every review and answer against a real server's."""

import json
import socket
import subprocess
import sys
import threading

import pytest

import kubeling
from kubeling import ApiError
from support.admission import (
    binding,
    configuration,
    policy,
    rule,
    webhook,
    widget,
    widget_definition,
)
from support.fakes import PATIENCE, json_response
from support.objects import config_map
from support.webhooks import SERVICE, SERVICE_NAME, Reply, WebhookServer, answer, patching

BOTH = pytest.mark.parametrize("phase", ["Mutating", "Validating"])


@pytest.fixture
def server():
    with WebhookServer() as serving:
        yield serving


def allow(review):
    return answer(review, allowed=True)


def setting(key):
    return lambda review: patching(review, {"op": "add", "path": f"/data/{key}", "value": "x"})


def refusal(cluster, obj=None):
    with pytest.raises(ApiError) as raised:
        cluster.create(obj or config_map())
    return raised.value.code, raised.value.status["message"]


def test_mutators_run_in_order_and_again_only_if_needed_and_then_validators(cluster, server):
    def hook(name, handler=allow, **more):
        return webhook(name, server.client_config(f"/{name}", handler), **more)

    again = {"reinvocationPolicy": "IfNeeded"}
    cluster.create(configuration("Validating", hook("judge"), name="a"))
    cluster.create(configuration("Mutating", hook("z", setting("z"), **again), name="c"))
    cluster.create(configuration("Mutating", hook("y", setting("y"), **again), hook("x"), name="b"))
    made = cluster.create(config_map(k="v"))
    assert [each.path for each in server.received] == ["/y", "/x", "/z", "/y", "/judge"]
    assert made["data"] == server.received[-1].review["request"]["object"]["data"]
    assert set(made["data"]) == {"k", "y", "z"}
    [owner] = made["metadata"]["managedFields"]
    assert owner["fieldsV1"] == {"f:data": {".": {}, "f:k": {}}}


@BOTH
def test_a_denial_carries_the_webhooks_code_and_warnings(cluster, server, caplog, phase):
    given = {"status": {"code": 403, "message": "no"}, "warnings": ["careful"]}
    config = server.client_config("/", lambda review: answer(review, **given))
    cluster.create(configuration(phase, webhook("a", config, failurePolicy="Ignore")))
    assert refusal(cluster) == (403, 'admission webhook "a.example.com" denied the request: no')
    assert caplog.messages == ["careful"]


@BOTH
@pytest.mark.parametrize(
    ("handler", "cause"),
    [
        (lambda _: Reply(404), "the server could not find the requested resource"),
        (lambda _: Reply(200), "0-length response"),
        (lambda _: Reply(200, b"[]"), "couldn't get version/kind"),
        (lambda _: {}, "webhook response was absent"),
        (lambda review: answer(review, allowed=True, uid="x"), "expected response.uid="),
        (lambda review: answer(review, allowed="yes"), "cannot unmarshal string"),
        (lambda review: answer(review, allowed=True, patch="W10="), "response.patch"),
        (lambda review: allow(review) | {"kind": "Other"}, "no kind"),
    ],
)
def test_a_bad_reply_follows_the_failure_policy(cluster, server, phase, handler, cause):
    hook = webhook("a", server.client_config("/", handler))
    cluster.apply(configuration(phase, hook))
    code, message = refusal(cluster)
    assert (code, cause in message) == (500, True), message
    cluster.apply(configuration(phase, hook | {"failurePolicy": "Ignore"}))
    assert cluster.create(config_map())


def test_a_patch_that_does_not_apply_refuses_whatever_the_failure_policy(cluster, server):
    config = server.client_config("/", setting("a/b"))
    cluster.create(configuration("Mutating", webhook("a", config, failurePolicy="Ignore")))
    assert refusal(cluster)[0] == 500


def test_validating_webhooks_run_at_once_and_may_call_back(cluster, server):
    together = threading.Barrier(3, timeout=PATIENCE)

    def meet(review):
        name = f"from-{together.wait()}"
        return cluster.create(config_map(name) | {"kind": "Secret"}) and allow(review)

    hooks = [webhook(name, server.client_config("/", meet)) for name in "abc"]
    cluster.create(configuration("Validating", *hooks))
    cluster.create(config_map())
    assert len(cluster.list("secrets", namespace="default")) == 3


def test_a_webhook_is_given_the_version_that_it_names(cluster, server):
    paint = {"op": "add", "path": "/spec/color", "value": "red"}
    config = server.client_config("/", lambda review: patching(review, paint))
    rules = [rule("widgets", versions="v1")]
    exact = webhook("b", config, rules=rules, matchPolicy="Exact")
    cluster.apply(
        [widget_definition(), configuration("Mutating", webhook("a", config, rules=rules), exact)]
    )
    made = cluster.create(widget("v2"))
    assert (made["apiVersion"], made["spec"]["color"]) == ("example.com/v2", "red")
    [received] = server.received
    assert received.review["request"]["object"]["apiVersion"] == "example.com/v1"


def test_match_conditions_choose_and_fail_closed(cluster, server):
    conditions = [{"name": "a", "expression": "object.data.call == 'yes'"}]
    hook = webhook("a", server.client_config("/", allow), matchConditions=conditions)
    cluster.create(configuration("Validating", hook))
    cluster.create(config_map("a", call="yes"))
    cluster.create(config_map("b", call="no"))
    assert refusal(cluster, config_map("c"))[0] == 403
    assert [each.review["request"]["name"] for each in server.received] == ["a"]


def test_an_unmapped_service_is_never_looked_up_and_can_be_removed(cluster, monkeypatch):
    lookups = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *given: lookups.append(given) or [])
    cluster.create(
        configuration("Mutating", webhook("a", {"service": SERVICE}, rules=[rule("*/*")]))
    )
    code, message = refusal(cluster)
    assert (code, lookups) == (500, [])
    assert 'Cluster(services={"hooks/hook": URL})' in message
    cluster.delete("mutatingwebhookconfiguration", "hooks")
    assert cluster.create(config_map())


@pytest.mark.parametrize("tls", [True, False])
def test_a_mapped_service_is_called_under_its_own_name(tls):
    with (
        WebhookServer(tls=tls, names=(SERVICE_NAME,)) as server,
        kubeling.Cluster(services={"hooks/hook": f"{server.url}/any/"}) as cluster,
    ):
        server.handlers |= {"/any/check": allow, "/one/check": allow}
        service = SERVICE | {"port": 8443, "path": "/check"}
        config = {"service": service, "caBundle": server.ca_bundle}
        cluster.create(configuration("Validating", webhook("a", config)))
        cluster.create(config_map("a"))
        cluster.map_service("hooks/hook:8443", f"{server.url}/one")
        cluster.create(config_map("b"))
        cluster.map_service("hooks/hook:8443", None)
        cluster.create(config_map("c"))
    assert [each.path for each in server.received] == ["/any/check", "/one/check", "/any/check"]
    assert server.received[0].headers["host"] == f"{SERVICE_NAME}:8443"


def test_a_mapped_service_must_have_the_services_certificate(cluster):
    with WebhookServer(names=("127.0.0.1",)) as server:
        cluster.map_service("hooks/hook", server.url)
        config = {"service": SERVICE, "caBundle": server.ca_bundle}
        cluster.create(configuration("Validating", webhook("a", config)))
        assert "failed to verify certificate" in refusal(cluster)[1]


@pytest.mark.parametrize(
    "services",
    [
        *({name: "https://127.0.0.1"} for name in ("a", "/a", "a/b/c", "a/b:", "a/b:0", "a/b:x")),
        *(
            {"a/b": url}
            for url in ("127.0.0.1:1", "ftp://a", "https://", "http://a:x", "http://a?b")
        ),
    ],
)
def test_a_bad_mapping_is_refused(services):
    with pytest.raises(ValueError, match="a service"):
        kubeling.Cluster(services=services)


def test_serve_maps_services(tmp_path):
    config = {"service": SERVICE}
    manifests = [configuration("Validating", webhook("a", config)), config_map()]
    (tmp_path / "all.json").write_text(
        json.dumps({"apiVersion": "v1", "kind": "List", "items": manifests})
    )
    main = "import sys; from kubeling.app.cli.main import main; sys.exit(main(sys.argv[1:]))"
    with WebhookServer(tls=False) as server:
        server.handlers["/"] = allow
        options = ["--service", f"hooks/hook={server.url}", "-f", tmp_path]
        command = [sys.executable, "-c", main, "serve", *options, "--", sys.executable, "-V"]
        subprocess.run(command, check=True, capture_output=True, timeout=60)
    assert len(server.received) == 1


def test_a_users_own_fetcher_makes_the_calls():
    class Slow:
        def fetch(self, request):
            if b'"slow"' in request.body:
                raise TimeoutError
            assert (request.url, request.timeout) == ("https://127.0.0.1/a?timeout=3s", 3)
            return json_response(allow(json.loads(request.body)))

    with kubeling.Cluster(fetcher=Slow()) as cluster:
        hook = webhook("a", {"url": "https://127.0.0.1/a"}, timeoutSeconds=3)
        cluster.create(configuration("Validating", hook))
        assert cluster.create(config_map())
        assert refusal(cluster, config_map("slow"))[1].endswith("context deadline exceeded")


@BOTH
def test_webhooks_can_be_skipped_with_a_warning(cluster, server, caplog, phase):
    cluster.api.plane.outside.skips_webhooks = True
    config = server.client_config("/")
    cluster.create(configuration(phase, webhook("a", config), webhook("b", config, rules=[])))
    cluster.create(config_map())
    cluster.get("configmap", "a")
    assert (caplog.messages, server.received) == (['skipped webhook "a.example.com"'], [])


def test_only_a_write_that_may_meet_a_webhook_may_block(cluster):
    read, write = kubeling.Request("GET", "/api/v1/pods"), kubeling.Request("POST", "/api/v1/pods")
    cluster.apply([policy("true"), binding()])
    assert not cluster.api.may_block(write)
    cluster.create(configuration("Validating", webhook("a", {"service": SERVICE})))
    assert (cluster.api.may_block(read), cluster.api.may_block(write)) == (False, True)
