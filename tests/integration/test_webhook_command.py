"""`kubeling webhook` as a process, called by an embedded cluster that is served on loopback."""

import json
import signal
import socket
import ssl
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import kubeling
from kubeling.adapters.http.identity import TLS_VERSIONS, at_least, showing
from kubeling.adapters.http.site import Site
from kubeling.app.cli.main import main
from support.certificates import issued
from support.policy_webhook import (
    NAME,
    NAMESPACE,
    PATIENCE,
    bundles,
    command,
    environment,
    eventually,
    install,
    labelling,
    pem_in_secret,
    policy,
    refusal_of,
    running_webhook,
    unverified,
)
from support.webhooks import WebhookServer


@contextmanager
def installed(folder):
    with kubeling.Cluster() as cluster, cluster.serve() as server:
        yield cluster, install(cluster, server.kubeconfig, folder)


@contextmanager
def called(cluster, kubeconfig, *arguments):
    with running_webhook(kubeconfig, *arguments) as webhook:
        cluster.map_service(f"{NAMESPACE}/{NAME}", f"https://127.0.0.1:{webhook.port}")
        yield webhook


@pytest.fixture(scope="module")
def outside():
    with WebhookServer(tls=False) as server:
        yield server


@pytest.fixture(scope="module")
def both(tmp_path_factory, outside):
    flags = ["--enable-pprof", "--pre-cache-resources=Namespace/v1,Deployment/apps/v1"]
    flags += ["--allow-host", outside.url.removeprefix("http://")]
    with (
        installed(tmp_path_factory.mktemp("webhook")) as (cluster, kubeconfig),
        called(cluster, kubeconfig, *flags) as webhook,
    ):
        yield cluster, webhook


def config_map(name, namespace="default", **metadata):
    metadata |= {"name": name, "namespace": namespace}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}


def named(name):
    return {"apiVersion": "v1", "kind": "ConfigMap", "name": name}


def labels_of(cluster, obj):
    return cluster.create(obj, dry_run=True)["metadata"].get("labels", {})


def reading(kind, path="metadata.name", **where):
    return {"from": "k8s", "path": path, "k8s": {"apiVersion": "v1", "kind": kind} | where}


def test_it_serves_what_it_put_into_the_secret_and_the_configurations(both):
    cluster, webhook = both
    authority = pem_in_secret(cluster, "ca.crt")
    assert bundles(cluster) == {authority}
    trust = ssl.create_default_context(cadata=authority.decode())
    assert webhook.certificate(trust) == pem_in_secret(cluster, "tls.crt")
    trust.maximum_version = ssl.TLSVersion.TLSv1_2
    with pytest.raises(ssl.SSLError, match="PROTOCOL_VERSION"):
        webhook.certificate(trust)
    assert "flag --tls-min-version=1.3" in webhook.text
    assert "PRIVATE KEY" not in webhook.text


def test_probes_profiles_and_what_is_no_review(both):
    _, webhook = both
    assert webhook.ask("GET", "/healthz") == webhook.ask("GET", "/readyz") == (200, "ok")
    assert "[+]ping ok" in webhook.ask("GET", "/healthz?verbose")[1]
    assert [webhook.ask("GET", path)[0] for path in ("/mutate", "/metrics")] == [405, 404]
    for body in (b"", b"{", b"[]", b'{"kind": "AdmissionReview"}'):
        status, text = webhook.ask("POST", "/validate?timeout=3s", body)
        answer = json.loads(text)["response"]
        assert (status, answer["allowed"], answer["status"]["code"]) == (200, False, 400)
    assert "kubeling-accept" in webhook.metrics("/debug/pprof/threads")[1]
    assert "accept_until_woken" in webhook.metrics("/debug/pprof/profile?seconds=0.01")[1]
    assert "\nfunction " in "\n" + webhook.metrics("/debug/pprof/heap")[1]
    assert webhook.metrics("/debug/pprof/profile?seconds=x")[0] == 400


def test_policies_act_from_their_creation_to_their_deletion_and_are_counted(both):
    cluster, webhook = both
    rule = labelling("team", value={"string": "blue"})
    condition = {"cond": "Exist", "dataRef": {"from": "current", "path": "/metadata/labels/bad"}}
    check = {"type": "condition", "condition": condition | {"message": "bad label"}}
    cluster.create(policy("OverridePolicy", "default/paint", named("a"), overriders=rule))
    cluster.create(policy("ClusterValidatePolicy", "no-bad", named("b"), template=check))
    assert eventually(lambda: labels_of(cluster, config_map("a"))) == {"team": "blue"}
    refusal = eventually(lambda: refusal_of(cluster, config_map("b", labels={"bad": "1"})))
    assert (refusal.code, "bad label" in str(refusal)) == (403, True)
    assert not refusal_of(cluster, config_map("b", "kube-system", labels={"bad": "1"}))
    assert {
        'kcloudlabs_policy_total_number{policy_type="ClusterValidatePolicy"} 1',
        'kcloudlabs_policy_enable{name="default/paint",policy_type="OverridePolicy"} 1',
        *(
            f'kcloudlabs_{metric}_count{{name="{name}",resource_type="/v1/ConfigMap"}} 1'
            for metric, name in [
                ("override_policy_matched", "default/paint"),
                ("override_policy_override", "default/paint"),
                ("policy_success", "default/paint"),
                ("validate_policy_matched", "no-bad"),
                ("validate_policy_reject", "no-bad"),
            ]
        ),
    } <= set(webhook.metrics()[1].splitlines())
    webhook.logged(r'policy.kcloudlabs.io/applied-overrides=\[\{"policyName":"paint"')
    cluster.delete("op", "paint")
    eventually(lambda: not labels_of(cluster, config_map("a")))
    assert 'policy_enable{name="default/paint"' not in webhook.metrics()[1]


def test_a_policy_is_checked_even_in_a_namespace_whose_objects_are_not(both):
    rule = labelling("x", valueRef=reading("Secret", name="any"))
    bad = policy("OverridePolicy", "kube-system/peek", named("c"), overriders=rule)
    assert "Secret" in str(refusal_of(both[0], bad))


@pytest.mark.parametrize(
    ("name", "where"),
    [
        ("by-name", {"name": "by-name-1"}),
        ("by-label", {"labelSelector": {"matchLabels": {"source": "by-label"}}}),
        (
            "by-key",
            {"labelSelector": {"matchExpressions": [{"key": "by-key", "operator": "Exists"}]}},
        ),
    ],
)
def test_references_follow_the_cluster(both, name, where):
    cluster, _ = both
    for number in "21":
        source = config_map(f"{name}-{number}", labels={"source": name, name: ""})
        cluster.create(source | {"data": {"value": number}})
    rule = labelling("seen", valueRef=reading("ConfigMap", "data.value", **where))
    cluster.create(policy("ClusterOverridePolicy", name, named(name), overriders=rule))
    eventually(lambda: labels_of(cluster, config_map(name)) == {"seen": "1"})
    cluster.patch("cm", f"{name}-1", {"data": {"value": "3"}})
    eventually(lambda: labels_of(cluster, config_map(name)) == {"seen": "3"})


@pytest.mark.parametrize(("kind", "why"), [("Secret", "forbidden"), ("Nothing", "no matches")])
def test_a_kind_that_cannot_be_read_is_an_error_that_is_counted(both, kind, why):
    cluster, webhook = both
    name = kind.lower()
    rule = labelling("x", valueRef=reading(kind, name="any"))
    cluster.create(policy("ClusterOverridePolicy", f"read-{name}", named(name), overriders=rule))
    refusal = eventually(lambda: refusal_of(cluster, config_map(name)))
    assert (refusal.code, f"read-{name}" in str(refusal), why in str(refusal)) == (500, True, True)
    assert f'{{error_type="prepare_cue_params_error",name="read-{name}"' in webhook.metrics()[1]
    eventually(lambda: f'sync_error_count{{resource_type="/v1/{kind}"}}' in webhook.metrics()[1])


def test_a_token_is_fetched_for_a_stored_policy_and_is_told_to_nobody(both, outside):
    cluster, webhook = both
    outside.handlers |= {"/token": lambda _: {"token": "t0ken"}, "/team": lambda _: {"team": "red"}}
    auth = {"authUrl": f"{outside.url}/token", "username": "me", "password": "pa55word"}
    source = {
        "from": "http",
        "path": "body.team",
        "http": {"url": f"{outside.url}/team", "auth": auth},
    }
    asking = policy(
        "OverridePolicy", "default/ask", named("d"), overriders=labelling("t", valueRef=source)
    )
    cluster.create(asking, dry_run=True)
    assert not outside.received
    cluster.create(asking)
    eventually(lambda: outside.received)
    assert eventually(lambda: labels_of(cluster, config_map("d"))) == {"t": "red"}
    assert [each.path for each in outside.received] == ["/token", "/team"]
    assert outside.received[1].headers["authorization"] == "Bearer t0ken"
    webhook.logged('"policyName":"ask"')
    assert "pa55word" not in webhook.text
    assert "t0ken" not in webhook.text + str(cluster.get("op", "ask"))


def test_a_signal_lets_the_review_under_way_finish(tmp_path, outside):
    entered, release = threading.Event(), threading.Event()
    outside.handlers["/slow"] = lambda _: {"a": str((entered.set(), release.wait(PATIENCE))[1])}
    source = {"from": "http", "path": "body.a", "http": {"url": f"{outside.url}/slow"}}
    slow = policy(
        "ClusterOverridePolicy", "slow", named("e"), overriders=labelling("a", valueRef=source)
    )
    with installed(tmp_path) as (cluster, kubeconfig), called(cluster, kubeconfig) as webhook:
        assert webhook.metrics("/debug/pprof/")[0] == 404
        cluster.create(slow)
        eventually(lambda: 'name="slow"' in webhook.metrics()[1])
        with ThreadPoolExecutor() as pool:
            labels = pool.submit(labels_of, cluster, config_map("e"))
            assert entered.wait(PATIENCE)
            webhook.process.send_signal(signal.SIGTERM)
            webhook.logged("stopping")
            release.set()
        assert labels.result() == {"a": "True"}
        assert webhook.process.wait(PATIENCE) == 0


def test_a_pair_in_the_folder_is_served_and_followed(tmp_path):
    def supply(pems):
        (tmp_path / "tls.key").write_bytes(pems.tls_key)
        (tmp_path / "tls.crt").write_bytes(pems.tls_crt)
        return pems.tls_crt

    first, old_client = supply(issued()), unverified()
    old_client.maximum_version = ssl.TLSVersion.TLSv1_2
    with (
        installed(tmp_path) as (cluster, kubeconfig),
        running_webhook(kubeconfig, "--cert-dir", tmp_path, "--tls-min-version=1.2") as webhook,
    ):
        assert webhook.certificate(old_client) == first
        second = supply(issued(keys=(1, 0)))
        webhook.logged("serving the new certificate")
        assert webhook.certificate() == second
        assert (cluster.list("secrets"), bundles(cluster)) == ([], {b""})


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion:DeprecationWarning")
@pytest.mark.parametrize("least", TLS_VERSIONS)
def test_the_least_tls_version_is_served_and_none_below_it(least):
    def shakes_hands(version):
        client = at_least(version, unverified())
        client.maximum_version = TLS_VERSIONS[version]
        with socket.create_connection(("127.0.0.1", site.port)) as plain:
            try:
                client.wrap_socket(plain).close()
            except ssl.SSLError:
                return False
        return True

    pems = issued()
    with Site(print, tls=showing(pems.tls_crt + pems.tls_key, least)) as site:
        served = list(filter(shakes_hands, TLS_VERSIONS))
    assert served == [version for version in TLS_VERSIONS if version >= least]


def test_a_start_that_fails_ends_the_process_and_says_why(tmp_path):
    with installed(tmp_path) as (cluster, kubeconfig):
        cluster.delete("validatingwebhookconfigurations", NAME)
        cluster.delete("mutatingwebhookconfigurations", NAME)
        cluster.delete("crd", "clustervalidatepolicies.policy.kcloudlabs.io")
        options = {"capture_output": True, "text": True, "timeout": PATIENCE, "env": environment()}
        ended = subprocess.run(command(kubeconfig), **options)
    assert ended.returncode == 1
    assert ended.stderr.endswith("apply deploy/policies/crds.yaml first\n")
    assert "Traceback" not in ended.stderr


@pytest.mark.parametrize(
    "argument",
    [
        "serve",
        "--bind-address=localhost",
        "--secure-port=65536",
        "--metrics-bind-address=8080",
        "--tls-min-version=1.4",
        "--kube-api-qps=0",
        "--kube-api-burst=-1",
        "--pre-cache-resources=Pod",
        "--enable-pprof=perhaps",
        "--allow-host=http://a",
    ],
)
def test_a_bad_argument_is_quoted(argument, capsys, tmp_path):
    with pytest.raises(SystemExit) as ended:
        main([*command(tmp_path / "missing")[1:], argument])
    assert ended.value.code == 2
    assert repr(argument.rpartition("=")[2]) in capsys.readouterr().err


def test_it_tells_its_version(capfd):
    assert main(["webhook", "version"]) == 0
    assert capfd.readouterr().out.startswith("kubeling ")
