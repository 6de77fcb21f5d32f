"""A real kube-apiserver calls two replicas of `kubeling webhook`, which have the shipped role."""

import itertools
import os
import selectors
import signal
import socket
import socketserver
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
import yaml

import kubeling
from support.policy_webhook import (
    CONFIGURATIONS,
    NAME,
    NAMESPACE,
    PATIENCE,
    SECRET,
    bundles,
    eventually,
    install,
    pem_in_secret,
    running_webhook,
)
from support.serving import PROJECT

SCENE = list(yaml.safe_load_all(Path(__file__).with_name("policy_webhook.yaml").read_text()))
SETTING, SUBJECTS = ([obj for obj in SCENE if ("case" in obj) == is_case] for is_case in (0, 1))


class Balancer(socketserver.ThreadingTCPServer):
    """Stands in for the Service: passes each connection to the next of `replicas`."""

    daemon_threads, request_queue_size = True, 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), None)
        self.url = f"https://127.0.0.1:{self.server_address[1]}"
        self.replicas, self._turns = [], itertools.count()

    def finish_request(self, client, _):
        replicas = self.replicas
        port = replicas[next(self._turns) % len(replicas)].port
        with (
            suppress(OSError),
            socket.create_connection(("127.0.0.1", port)) as replica,
            selectors.DefaultSelector() as selector,
        ):
            for source, sink in ((client, replica), (replica, client)):
                source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                selector.register(source, selectors.EVENT_READ, sink)
            while data := (ready := selector.select()[0][0]).fileobj.recv(65536):
                ready.data.sendall(data)


@pytest.fixture(scope="module")
def with_cue(tools):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{tools}{os.pathsep}{os.environ['PATH']}")
        yield


@pytest.fixture(scope="module")
def real(second_real_kubeconfig):
    with kubeling.connect(second_real_kubeconfig) as client:
        yield client


@pytest.fixture(scope="module")
def service(real, second_real_kubeconfig, with_cue, tmp_path_factory):
    kubeconfig = install(real, second_real_kubeconfig, tmp_path_factory.mktemp("webhook"))
    with Balancer() as balancer, ExitStack() as opened:
        threading.Thread(target=balancer.serve_forever, daemon=True).start()
        opened.callback(balancer.shutdown)
        # They start together, and so race for the Secret.
        balancer.replicas = [
            opened.enter_context(running_webhook(kubeconfig, "--url", balancer.url, ready=False))
            for _ in range(2)
        ]
        for replica in balancer.replicas:
            replica.logged("INFO ready")
        eventually(lambda: outcome(real, SETTING[0])[0] == "accepted")
        real.apply(SETTING)
        stored = sum(obj["kind"].endswith("Policy") for obj in SETTING)
        for replica in balancer.replicas:
            eventually(lambda r=replica: r.metrics()[1].count("policy_enable{") == stored)
        yield balancer


@pytest.fixture(scope="module")
def embedded(with_cue):
    with kubeling.Cluster() as cluster:
        cluster.install(kubeling.PolicyEngine())
        cluster.apply(SETTING)
        yield cluster


def outcome(client, obj, verb="create", **options):
    try:
        made = getattr(client, verb)(obj, **{"dry_run": True} | options)
    except kubeling.ApiError as error:
        return "refused", error.code, error.status["message"]
    metadata = {key: made["metadata"].get(key) for key in ("name", "labels", "annotations")}
    return "accepted", made | {"metadata": metadata}


@pytest.mark.parametrize("subject", SUBJECTS, ids=lambda subject: subject["case"])
def test_objects_come_out_as_on_the_embedded_cluster(service, real, embedded, subject):
    ours = outcome(embedded, subject["object"])
    assert outcome(real, subject["object"]) == ours
    for expected in subject["shows"]:
        assert expected in str(ours)


def test_updates_and_deletes_are_judged_as_on_the_embedded_cluster(service, real, embedded):
    def story(client):
        locked = {"name": "locked", "namespace": "shop", "labels": {"locked": "yes"}}
        made = client.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": locked})
        with pytest.raises(kubeling.ApiError, match="it is locked") as refusal:
            client.delete("configmaps", "locked", namespace="shop")
        made["metadata"]["labels"] = {}
        unlocked = outcome(client, made, "update", dry_run=False)
        client.delete("configmaps", "locked", namespace="shop")
        return refusal.value.status, unlocked

    ours = story(embedded)
    assert story(real) == ours
    assert ours[1][1]["metadata"]["annotations"] == {"was-locked": "yes"}


def test_the_role_was_enough(service):
    for replica in service.replicas:
        assert "forbidden" not in replica.text
        assert "Traceback" not in replica.text


@contextmanager
def under_load(real):
    """Yields a function that waits for more creates. None of them may fail or go unchanged."""
    over, outcomes = threading.Event(), []
    subject = {"apiVersion": "v1", "kind": "ConfigMap"}
    subject["metadata"] = {"name": "load", "namespace": "shop"}
    expected = outcome(real, subject)
    assert expected[1]["metadata"]["labels"] == {"team": "blue"}

    def work():
        while not over.is_set():
            outcomes.append(outcome(real, subject))

    def go_on():
        goal = len(outcomes) + 50
        eventually(lambda: len(outcomes) >= goal)

    with ThreadPoolExecutor() as pool:
        workers = [pool.submit(work) for _ in range(3)]
        try:
            go_on()
            yield go_on
            go_on()
        finally:
            over.set()
    assert [each.result() for each in workers] == [None] * 3
    assert [each for each in outcomes if each != expected] == []


def test_a_forced_rotation_of_the_ca_fails_no_request(service, real):
    def has_switched(replica, before):
        # The API server keeps its connections, so this is what would meet a new one.
        trust = ssl.create_default_context(cadata=min(bundles(real), key=len).decode())
        return replica.certificate(trust) != before

    forcings = [
        lambda: real.delete("secrets", SECRET, namespace=NAMESPACE),
        lambda: real.patch("secrets", SECRET, {"data": {"ca.key": ""}}, namespace=NAMESPACE),
    ]
    authorities = pem_in_secret(real, "ca.crt")
    with under_load(real) as go_on:
        for force in forcings:
            before = pem_in_secret(real, "tls.crt")
            force()
            for replica in service.replicas:
                eventually(lambda r=replica, b=before: has_switched(r, b))
                assert replica.certificate() == pem_in_secret(real, "tls.crt")
            authorities += pem_in_secret(real, "ca.crt")
            go_on()
    assert bundles(real) == {authorities}


def test_a_replica_that_leaves_fails_no_request(service, real):
    with under_load(real):
        leaving, *service.replicas = service.replicas
        leaving.process.send_signal(signal.SIGTERM)
        assert leaving.process.wait(PATIENCE) == 0


def test_the_documented_condition_sends_labelled_objects_and_all_policies(service, real):
    page = (PROJECT / "docs" / "webhook.md").read_text()
    addition = yaml.safe_load(page.partition("```yaml")[2].partition("```")[0])
    [(key, value)] = addition.items()
    subjects = {each["case"]: each["object"] for each in SUBJECTS}
    plain = subjects["a reference by name"]
    label = {"kinitiras.kcloudlabs.io/webhook": "enabled"}
    labelled = plain | {"metadata": plain["metadata"] | {"labels": label}}

    def change(operation):
        for resource in CONFIGURATIONS:
            step = {"op": operation, "path": f"/webhooks/0/{key}", "value": value}
            real.patch(resource, NAME, [step], type="json")

    change("add")
    try:
        eventually(lambda: outcome(real, plain)[1]["metadata"]["labels"] is None)
        assert outcome(real, labelled)[1]["metadata"]["labels"] == label | {"team": "blue"}
        assert outcome(real, subjects["an invalid policy"])[:2] == ("refused", 422)
    finally:
        change("remove")
    eventually(lambda: outcome(real, plain)[1]["metadata"]["labels"])
